import type { Event } from '../../artifacts/event.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { codeOf } from '../../artifacts/references.js';
import type { Span } from '../../text/span.js';
import { HOLE, type Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import { capture, print } from '../commands/streams.js';
import type { Binding } from './bindings.js';
import { bodyOf, calleesOf } from './changes.js';
import type { Progress } from './progress.js';
import { copyState, type Shell, type ShellFunction } from './shell.js';
import { actionAt, type Status } from './status.js';

/** In an entry of fewer steps, every call is followed. */
export const STEPS_BEFORE_REUSE = 1000;

/** What a call did to its caller. */
interface Outcome {
  readonly changed: readonly Binding[];
  readonly printed: readonly FileArtifact[];
  readonly isAnswer: boolean | undefined;
}

/** A function with those that it may call, and the words in them that may name a variable. */
interface Reach {
  readonly callees: readonly ShellFunction[];
  readonly names: readonly string[];
}

const outcomes = new WeakMap<Progress, Map<unknown, Map<string, Outcome>>>();
const reaches = new WeakMap<Shell['functions'], Map<ShellFunction, Reach>>();
const variableNames = new WeakMap<Text, readonly string[]>();

function reachOf(shell: Shell, callee: ShellFunction): Reach {
  return getOrCreate(
    getOrCreate(reaches, shell.functions, () => new Map<ShellFunction, Reach>()),
    callee,
    () => {
      const callees = calleesOf(shell, [callee.name]);
      const names = callees
        .map((one) => bodyOf(one).text)
        .flatMap((text) => getOrCreate(variableNames, text, () => [...new Set(text.value.match(/\w+/g))]));
      return { callees, names: [...new Set(names)] };
    },
  );
}

/** Equal for two calls whose inputs differ in nothing that is known. */
function inputsOf(shell: Shell, { names }: Reach, args: readonly Text[]): string {
  const { machine, cwd, user } = shell.placement;
  let key = `${machine?.id ?? ''} ${cwd ?? ''} ${user ?? ''} ${shell.stdin?.text.value ?? ''}`;
  for (const { value } of args) key += `\0${value}`;
  for (const name of names) for (const { value } of shell.lookUp(name)?.items ?? []) key += `\0${name}=${value}`;
  return key;
}

/** What was unknown the first time may be something else now. */
function renewed(shell: Shell, text: Text, at: Span): Text {
  return text.mapHoles((hole) => ({ ...hole, symbol: hole.symbol && shell.progress.uniqueName(at) }));
}

function repeat(
  shell: Shell,
  { changed, printed, isAnswer }: Outcome,
  reach: Reach,
  written: Text,
  args: readonly Text[],
): Status {
  const { unwrapper, placement } = shell;
  const { at } = written;
  for (const callee of reach.callees) callee.isCalled = true;
  for (const binding of changed) {
    const items = binding.items.map((item) => renewed(shell, item, at));
    shell.state.variables.set(binding.name.value, { ...binding, items, arms: undefined });
  }
  for (const output of printed) print(unwrapper, { ...output, text: renewed(shell, output.text, at), placement });
  const words = (): string =>
    [...args, ...reach.callees.map((callee) => bodyOf(callee).text)].map(({ value }) => codeOf(value)).join('\n');
  unwrapper.record.opaque({ at, placement, what: 'a call that was followed elsewhere', words });
  return isAnswer ?? actionAt(shell, written);
}

/**
 * Large scripts call the same helpers from every arm of every condition. One that leads to no installer is followed
 * once for equal inputs; after that its outcome is used again, and it may touch whatever it names.
 */
export function onceForEqualInputs(
  shell: Shell,
  callee: ShellFunction,
  args: readonly Text[],
  written: Text,
  call: () => Status,
): Status {
  if (shell.progress.steps < STEPS_BEFORE_REUSE) return call();
  const { unwrapper, progress, functions } = shell;
  const reach = reachOf(shell, callee);
  const earlier = getOrCreate(
    getOrCreate(outcomes, progress, () => new Map<unknown, Map<string, Outcome>>()),
    bodyOf(callee),
    () => new Map<string, Outcome>(),
  );
  const inputs = inputsOf(shell, reach, args);
  const outcome = earlier.get(inputs);
  if (outcome) return repeat(shell, outcome, reach, written, args);

  const before = copyState(shell.state);
  const [departures, firstEvent] = [shell.departures.length, unwrapper.found.events.length];
  let status!: Status;
  const printed = capture(unwrapper, () => (status = call()));
  for (const output of printed) print(unwrapper, output);
  const { state } = shell;
  const isPlain =
    !state.left &&
    state.rest === before.rest &&
    shell.functions === functions &&
    shell.departures.length === departures &&
    state.placement.cwd === before.placement.cwd &&
    state.placement.guards.length === before.placement.guards.length &&
    (typeof status === 'boolean' || status.isAction === true);
  if (isPlain && !unwrapper.found.events.slice(firstEvent).some((event) => isNeeded(shell, event))) {
    const changed = [...before.variables.namesApartFrom(state.variables)].flatMap((name) => {
      const binding = state.variables.get(name);
      return binding && binding !== before.variables.get(name) ? binding : [];
    });
    earlier.set(inputs, { changed, printed, isAnswer: typeof status === 'boolean' ? status : undefined });
  }
  return status;
}

/** A later step may read what is written, other than a log, and each run of an installer may be a node. */
function isNeeded({ unwrapper }: Shell, event: Event): boolean {
  if (event.kind === 'write') return !/log|^\/dev\//i.test(event.destination) && !event.destination.includes(HOLE);
  if (event.kind === 'opaque') return !event.words;
  return unwrapper.workspace.vocabulary.runsInstaller(event.command);
}
