import type { Environment, Variable } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { inherited, inheritedName } from '../../artifacts/inherited.js';
import type { Placement } from '../../artifacts/placement.js';
import type { Slip } from '../../artifacts/slip.js';
import type { Syntax } from '../../syntax/shell/index.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import type { Guard } from '../../values/guard.js';
import type { Script } from '../carrier.js';
import type { Unwrapper } from '../unwrapper.js';
import { narrow, type Binding } from './bindings.js';
import { environmentOf } from './environment.js';
import type { Mode } from './options.js';
import { progressOf, type Progress } from './progress.js';
import { VariableLog } from './variable-log.js';
import { ShellVariables } from './variables.js';

export interface Range {
  readonly pos: number;
  readonly end: number;
}

export interface Departure {
  readonly by: 'exit' | 'return' | 'break' | 'continue';
  readonly fails: boolean;
  /** It follows an action that is only taken to have succeeded. */
  readonly isPresumed?: boolean;
}

/** What a branch or a subshell works on a copy of. */
export interface State {
  readonly variables: ShellVariables;
  placement: Placement;
  /** `$1` and on. Undefined if they are unknown. */
  args: readonly Text[] | undefined;
  /** Tells unknown arguments apart: it changes with each `shift`. */
  argsSymbol: string;
  rest: Environment['rest'];
  exportsAll: boolean;
  /** Defaults that a condition on the way here has shown not to hold. */
  overridden: readonly Binding[];
  left?: Departure | undefined;
}

export interface ShellFunction {
  readonly name: string;
  readonly body: Syntax.Function['body'];
  readonly source: Text;
  readonly guards: readonly Guard[];
  /** The definition that holds where `guards` do not. */
  readonly otherwise: ShellFunction | undefined;
  isCalled: boolean;
}

export function copyState(state: State): State {
  const { variables, placement, args, argsSymbol, rest, exportsAll, overridden, left } = state;
  return { variables: variables.copy(), placement, args, argsSymbol, rest, exportsAll, overridden, left };
}

/** One shell process, run in the abstract. */
export class Shell {
  state: State;
  /** The text that the positions of the running statements point into. */
  source: Text;
  stdin: FileArtifact | undefined;
  /** A loop is handing it to `read` line by line. */
  isStdinOneLine = false;
  readonly progress: Progress;
  /** Replaced on each change, so that a subshell can put it back. */
  functions: ReadonlyMap<string, ShellFunction> = new Map();
  /** For each running function, what its local variables hide. */
  readonly frames: Map<string, Binding | undefined>[] = [];
  /** The states in which arms of conditions left a loop or a function early. */
  departures: State[] = [];
  /** The defaults that expansions have relied on since this was last emptied. */
  assumptions: (Binding | 'inline')[] = [];
  readonly folderStack: (string | undefined)[] = [];
  /** A command's name was unknown, so any function may have been called. */
  callsUnknown = false;
  /** Variables that change in ways which we do not follow, such as the two ends of a name reference. */
  untracked: ReadonlySet<string> = new Set();
  /** The options that are on, of those that change what commands do. */
  readonly options = new Set<Mode>();
  readonly aliases = new Set<string>();
  readonly arrays = new Set<string>();
  readonly readOnly = new Set<string>();
  /** dash may run it, and nothing has been said of that yet. */
  isForSh: boolean;
  forks = 0;
  loopDepth = 0;
  /** The running functions, innermost last. */
  readonly callees: ShellFunction[] = [];
  readonly log = new VariableLog(this);
  readonly #expandedNames = new Set<string>();

  constructor(
    readonly script: Script,
    readonly unwrapper: Unwrapper,
  ) {
    const { text, env, placement, args, stdin } = script;
    const variables = ShellVariables.empty();
    for (const [key, { name, value }] of env.variables) variables.set(key, { name, items: [value], exported: true });
    const argsSymbol = `arguments of ${text.at.file.path}`;
    this.state = {
      variables,
      placement,
      args,
      argsSymbol,
      rest: env.rest,
      exportsAll: false,
      overridden: [],
      left: undefined,
    };
    this.source = text;
    this.isForSh = (script.isForSh ?? /^#! ?\/bin\/sh\b/.test(text.value)) && !text.value.includes('BASH_VERSION');
    if (script.isStrict ?? /^#!.* -\w*e/.test(text.value)) this.options.add('errexit');
    this.stdin = stdin;
    this.progress = progressOf(unwrapper);
  }

  get placement(): Placement {
    return this.state.placement;
  }

  textOf({ pos, end }: Range): Text {
    return this.source.slice(pos, end);
  }

  /** Notes a slip in the command that is being run. */
  slip(kind: Slip['kind'], at: Span, message: string, more?: Pick<Slip, 'subject' | 'guess' | 'related'>): void {
    this.unwrapper.record.slip({ kind, at, message, placement: this.placement, ...more });
  }

  withSource<T>(source: Text, work: () => T): T {
    const outer = this.source;
    this.source = source;
    try {
      return work();
    } finally {
      this.source = outer;
    }
  }

  /** Does work whose changes to variables and to the working folder do not last. */
  inSubshell<T>(work: () => T): T {
    const { state, departures } = this;
    const { functions } = this;
    const options = [...this.options];
    this.state = copyState(state);
    this.departures = [];
    try {
      return work();
    } finally {
      this.state = state;
      this.departures = departures;
      this.functions = functions;
      this.options.clear();
      for (const option of options) this.options.add(option);
    }
  }

  lookUp(name: string): Binding | undefined {
    return this.#tracked(inEffect(this.state.variables.get(name), this.placement.guards, this.state.overridden));
  }

  #tracked(binding: Binding | undefined, untracked = this.#untrackedNow()): Binding | undefined {
    if (!binding || !(untracked === 'all' || untracked.has(binding.name.value))) return binding;
    const { name, exported } = binding;
    return {
      name,
      exported,
      items: [this.unknown(name.rewritten(`$${name.value}`), 'changes in a way that is not followed')],
    };
  }

  #untrackedNow(): ReadonlySet<string> | 'all' {
    return this.options.has('not understood') ? 'all' : this.untracked;
  }

  /** From here on, the variable's value is never known. */
  untrack(name: Text): void {
    this.forget(name, 'changes in a way that is not followed');
    this.untracked = new Set(this.untracked).add(name.value);
  }

  assign(name: Text, value: Pick<Binding, 'items' | 'keys' | 'assumed'>): void {
    this.log.assign(name);
    const exported = this.state.exportsAll || this.lookUp(name.value)?.exported === true;
    // Shells differ in how much they skip after they refuse to change a variable.
    const isRefused =
      this.readOnly.has(name.value) && this.lookUp(name.value)?.items[0]?.identity !== value.items[0]?.identity;
    if (isRefused) this.untracked = new Set(this.untracked).add(name.value);
    this.state.variables.set(name.value, { ...value, name, exported });
  }

  restore(name: string, binding: Binding | undefined): void {
    this.state.variables.set(name, binding);
  }

  /** A value that equals itself and nothing else. */
  unknown(written: Text, reason: string, single?: boolean): Text {
    const symbol = this.progress.uniqueName(written.at);
    return Text.hole({ written: written.display.replace(/\n[^]*/, ' ...'), symbol, reason, single }, written.at);
  }

  /** An item such as `list[1]` takes its whole array with it. */
  forget(target: Text, reason: string): void {
    const [name] = target.splitOnce('[');
    this.assign(name, { items: [this.unknown(name.rewritten(`$${name.value}`), reason)] });
  }

  /** Variables were loaded from a place that is not in the repository, and may override those set so far. */
  loadUnseen(): void {
    this.state.rest = 'unseen';
    for (const binding of this.state.variables.values()) {
      if (binding.items.every((item) => item.length === 0))
        this.forget(binding.name, 'may be set by a file that is not here');
      else this.state.variables.set(binding.name.value, { ...binding, assumed: true });
    }
  }

  noteExpandedNames(text: Text): void {
    for (const [, name = ''] of text.value.matchAll(/\$\{?[#!]?(\w+)/g)) this.#expandedNames.add(name);
  }

  /** The characters at which expansions are split into words, if they are known. */
  get separators(): string | undefined {
    const binding = this.lookUp('IFS');
    const [value] = binding?.items ?? [];
    // `IFS=$OLD_IFS` puts back what the shell started with.
    if (!value || inheritedName(value.holes[0]) === 'IFS') return ' \t\n';
    return value.hasHoles ? undefined : value.value;
  }

  /** What a command would be started with. `strays` are meant for it, but stand before its neighbours in a pipeline. */
  environment(prefixes: readonly Variable[] = [], strays: readonly Variable[] = []): Environment {
    const { variables, rest, placement, overridden } = this.state;
    const [frozen, untracked] = [variables.copy(), this.#untrackedNow()];
    return environmentOf(rest, this.#expandedNames, {
      bindings: () =>
        frozen
          .values()
          .flatMap((binding) => inEffect(this.#tracked(binding, untracked), placement.guards, overridden) ?? []),
      alreadyLost: this.script.env.lost,
      prefixes,
      strays: [...strays],
    });
  }
}

function inEffect(
  stored: Binding | undefined,
  guards: readonly Guard[],
  overridden: readonly Binding[],
): Binding | undefined {
  return unlessOverridden(narrow(stored, guards), overridden);
}

/** Where a test has ruled its default out, a variable holds whatever the caller gave. */
export function unlessOverridden(binding: Binding | undefined, overridden: readonly Binding[]): Binding | undefined {
  if (!binding || !overridden.includes(binding)) return binding;
  return { ...binding, items: [inherited(binding.name.value, binding.name)], assumed: false };
}
