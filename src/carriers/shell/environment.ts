import type { Environment, LostVariable, Variable } from '../../artifacts/command.js';
import type { Binding } from './bindings.js';

interface Sources {
  /** The shell's variables as they were when the command started. */
  readonly bindings: () => readonly Binding[];
  readonly alreadyLost: readonly LostVariable[];
  readonly prefixes: readonly Variable[];
  readonly strays: readonly Variable[];
}

type Sorted = Pick<Environment, 'variables' | 'lost'>;

/** Few of a script's commands are ever asked for their variables, so those are sorted out on first use. */
export function environmentOf(rest: Environment['rest'], expanded: ReadonlySet<string>, sources: Sources): Environment {
  let sorted: Sorted | undefined;
  return {
    rest,
    expanded,
    get variables() {
      return (sorted ??= sortOut(rest, expanded, sources)).variables;
    },
    get lost() {
      return (sorted ??= sortOut(rest, expanded, sources)).lost;
    },
  };
}

function sortOut(rest: Environment['rest'], expanded: ReadonlySet<string>, sources: Sources): Sorted {
  const variables = new Map<string, Variable>();
  const lost = new Map<string, LostVariable>();
  const lose = ({ name, value }: Variable, why: LostVariable['why'], wasExpanded = false): void => {
    lost.set(name.value, { name, value, why, isExpanded: wasExpanded || expanded.has(name.value) });
  };
  for (const earlier of sources.alreadyLost) lose(earlier, earlier.why, earlier.isExpanded);
  for (const { name, items, exported } of sources.bindings()) {
    const [value] = items;
    if (!value || items.length > 1) continue;
    if (exported) variables.set(name.value, { name, value });
    // An unseen file may have exported the name, which lasts through later assignments.
    else if (rest !== 'unseen') lose({ name, value }, 'not-exported');
  }
  for (const stray of sources.strays) lose(stray, 'other-command-in-pipeline');
  for (const prefix of sources.prefixes) variables.set(prefix.name.value, prefix);
  return { variables, lost: [...lost.values()].filter(({ name }) => !variables.has(name.value)) };
}
