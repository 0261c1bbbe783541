import { guardedBy } from '../../artifacts/placement.js';
import { Text } from '../../text/text.js';
import { areExclusive, isImplied, looksLikeVersionTest, type Guard } from '../../values/guard.js';
import { capture, print, unknownLines } from '../commands/streams.js';
import { mergeBindings } from './bindings.js';
import { isLastResort } from './fallbacks.js';
import { copyState, unlessOverridden, type Shell, type State } from './shell.js';
import type { Side, Status } from './status.js';
import type { ShellVariables } from './variables.js';

export interface Arm extends Side {
  readonly run?: (() => unknown) | undefined;
}

interface Result {
  readonly guards: readonly Guard[];
  readonly state: State;
  readonly ranCommands: boolean;
  readonly printed: readonly Text[];
}

export function branchOn(shell: Shell, written: Text, status: Status, yes: Arm['run'], no?: Arm['run']): void {
  if (typeof status === 'boolean') {
    (status ? yes : no)?.();
    return;
  }
  const testsVersion = looksLikeVersionTest(written.value);
  const armOf = (side: Side, run: Arm['run']): Arm => ({
    ...side,
    guards: side.guards.map((guard) => ({ ...guard, testsVersion })),
    run,
  });
  branch(shell, written, [armOf(status.yes, yes), armOf(status.no, no)]);
}

/** Runs each arm that can happen from the same state, under its guards, and goes on with what they have in common. */
export function branch(shell: Shell, written: Text, arms: readonly Arm[]): void {
  const before = shell.state;
  const results = arms
    .filter(({ guards }) => !areExclusive(guards, before.placement.guards))
    .map((arm) => runArm(shell, before, arm));
  const live = results.filter(({ state }) => !state.left);
  const gone = results.filter(({ state }) => state.left && !state.left.fails);
  printArms(
    shell,
    written,
    results.filter(({ state }) => !(state.left?.by === 'exit' && state.left.fails)),
  );
  if (live.length === 0) {
    const survivors = gone.filter(({ state }) => state.left?.by !== 'exit');
    const [last] = [...survivors, ...results];
    shell.state = merge(shell, written, before, survivors.length > 0 ? survivors : results);
    shell.state.left = last?.state.left;
    return;
  }
  shell.departures.push(...gone.map(({ state }) => state));
  shell.state = merge(shell, written, before, live);
  // After an arm that did its work and left, the rest is the other arm.
  const [only] = live;
  if (only && live.length === 1 && gone.some(({ ranCommands }) => ranCommands))
    shell.state.placement = only.state.placement;
}

function runArm(shell: Shell, before: State, { guards, overrides = [], run }: Arm): Result {
  const { unwrapper } = shell;
  const added = guards.filter((guard) => !isImplied([guard], before.placement.guards));
  shell.state = copyState(before);
  shell.state.placement = guardedBy(before.placement, ...added);
  if (overrides.length > 0) shell.state.overridden = [...before.overridden, ...overrides];
  const count = unwrapper.found.commands.length;
  const printed = capture(unwrapper, () => run?.()).map(({ text }) => text);
  return { guards, state: shell.state, ranCommands: unwrapper.found.commands.length > count, printed };
}

function printArms(shell: Shell, written: Text, results: readonly Result[]): void {
  const { unwrapper, placement } = shell;
  const printed = results.flatMap((result) => result.printed);
  if (printed.length === 0) return;
  if (results.length === 1) print(unwrapper, { text: Text.concat(printed), placement });
  else {
    const text = unknownLines('...', 'depends on a condition', written.at);
    print(unwrapper, { text, placement }, results.some(({ state }) => state.left) ? 'instead of the rest' : 'next');
  }
}

function merge(
  shell: Shell,
  written: Text,
  before: State,
  results: readonly Pick<Result, 'guards' | 'state'>[],
): State {
  const [first, ...others] = results.map(({ state }) => state);
  if (!first) return before;
  const agree = (read: (state: State) => unknown): boolean => others.every((state) => read(state) === read(first));
  const variables = others.length === 0 ? first.variables : mergeVariables(shell, written, first.variables, results);
  const sameArgs = agree(({ args }) => args) && agree(({ argsSymbol }) => argsSymbol);
  return {
    variables,
    placement: { ...before.placement, cwd: agree(({ placement }) => placement.cwd) ? first.placement.cwd : undefined },
    args: sameArgs ? first.args : undefined,
    argsSymbol: sameArgs ? first.argsSymbol : shell.progress.uniqueName(written.at),
    rest: agree(({ rest }) => rest) ? first.rest : 'unseen',
    exportsAll: results.some(({ state }) => state.exportsAll),
    overridden: first.overridden.filter((binding) => others.every(({ overridden }) => overridden.includes(binding))),
    left: undefined,
  };
}

function mergeVariables(
  shell: Shell,
  written: Text,
  first: ShellVariables,
  results: readonly Pick<Result, 'guards' | 'state'>[],
): ShellVariables {
  const names = [...new Set(results.flatMap(({ state }) => [...first.namesApartFrom(state.variables)]))];
  // Each arm is read whole before the next, since turning to another costs what they differ in.
  const stored = results.map(({ state }) => names.map((name) => state.variables.get(name)));
  const merged = first.copy();
  for (const [index, name] of names.entries()) {
    const bindings = stored.map((ofArm) => ofArm[index]);
    const own = bindings.find((binding) => binding !== undefined);
    if (!own || bindings.every((binding) => binding === own)) continue;
    const arms = results.map(({ guards, state }, arm) => ({
      guards,
      binding: unlessOverridden(bindings[arm], state.overridden),
    }));
    const binding = mergeBindings(arms, shell.progress.uniqueName(own.name.at)) ?? own;
    // A value that only stands in for a failed look-up is not one to judge the later steps by.
    const isLookedUp = bindings.some((earlier) => isLastResort(earlier, written));
    merged.set(name, isLookedUp ? { ...binding, arms: undefined } : binding);
  }
  return merged;
}

/** Runs a function or a loop, and then rejoins the arms that left it early. Says whether there were any. */
export function rejoining(shell: Shell, written: Text, exits: readonly string[], work: () => void): boolean {
  const before = copyState(shell.state);
  const outer = shell.departures;
  shell.departures = [];
  work();
  const endsHere = ({ left }: State): boolean => left !== undefined && exits.includes(left.by);
  const early = shell.departures.filter(endsHere);
  for (const state of shell.departures) if (!endsHere(state) && state.left?.by !== 'exit') outer.push(state);
  shell.departures = outer;
  if (endsHere(shell.state)) shell.state.left = undefined;
  if (early.length === 0) return false;
  const states = shell.state.left ? early : [...early, shell.state];
  const condition = shell.progress.uniqueName(written.at);
  const arms = states.map((state, arm) => ({ state, guards: [{ condition, arm, selectsHost: false }] }));
  shell.state = merge(shell, written, before, arms);
  return true;
}
