import type { Syntax } from '../../syntax/shell/index.js';
import { hasWildcard } from '../../syntax/shell/pattern.js';
import { Text } from '../../text/text.js';
import { expandGlob } from '../commands/glob.js';
import { evaluateArithmetic } from './arithmetic.js';
import { branchOn, rejoining } from './branch.js';
import { namesChangedBy } from './changes.js';
import { expandWords } from './expand.js';
import { asTest, isNegated } from './failure.js';
import { mayBeMany } from './parameters.js';
import { noteFrozenTest } from './quoting.js';
import { withStdin } from './redirects.js';
import type { Range, Shell } from './shell.js';
import { runStatements } from './statements.js';
import { negate, type Status } from './status.js';

const MAX_ROUNDS = 64;

const isNumber = ({ value }: Text): boolean => /^\d+$/.test(value);

/** Runs the body once, and says whether the loop goes on. A retry loop is thus read only once. */
function runRound(shell: Shell, body: Syntax.CompoundList): 'goes on' | 'may end' | 'ends' {
  const written = shell.textOf(body);
  const round = { hasLeft: false, mayLeave: false };
  shell.loopDepth++;
  const mayHaveEnded = rejoining(shell, written, ['break'], () => {
    rejoining(shell, written, ['continue'], () => runStatements(shell, body.commands));
    const { left } = shell.state;
    round.hasLeft = left !== undefined && !left.isPresumed;
    round.mayLeave = left !== undefined || shell.departures.length > 0;
  });
  shell.loopDepth--;
  return round.hasLeft ? 'ends' : round.mayLeave || mayHaveEnded ? 'may end' : 'goes on';
}

function leavesOuterLoop(shell: Shell, { body }: Syntax.For | Syntax.Select | Syntax.ArithmeticFor): boolean {
  return /\b(break|continue) +[2-9]/.test(shell.source.value.slice(body.pos, body.end));
}

/** The rounds that we do not run may change any variable that the loop assigns. */
function forgetLaterRounds(shell: Shell, loop: Range): void {
  const text = shell.textOf(loop);
  for (const name of namesChangedBy(shell, text)) shell.forget(name, 'changes in a loop');
  if (/\bshift\b|\bset --/.test(text.value)) shell.state.args = undefined;
}

export function runFor(shell: Shell, node: Syntax.For | Syntax.Select): void {
  const name = shell.textOf(node.name);
  const words = node.wordlist ? expandWords(shell, node.wordlist) : shell.state.args;
  const items =
    node.type === 'For'
      ? words?.flatMap((word) =>
          shell.options.has('noglob') ? word : expandGlob(shell.unwrapper, word, shell.placement),
        )
      : undefined;
  // For showing only: whoever lists several variables means each for one item.
  const isListed = shell.unwrapper.workspace.takesDefaults && (items?.length ?? 0) > 1;
  // A long count with a pause in it waits for something, and its rounds are all alike.
  const isWait =
    items && items.length > MAX_ROUNDS && items.every(isNumber) && /\bsleep\b/.test(shell.textOf(node.body).value);
  if (
    !items ||
    isWait ||
    leavesOuterLoop(shell, node) ||
    items.some((item) => (mayBeMany(item) && !isListed) || hasWildcard(item.value) || /^\{\d+\.\./.test(item.value))
  ) {
    runOnceForAll(shell, node.body, () => {
      shell.assign(name, { items: [shell.unknown(name.rewritten(`$${name.value}`), 'changes in a loop')] });
    });
    return;
  }
  const isCounted = !shell.textOf(node.body).value.split(/\W+/).includes(name.value) && items.every(isNumber);
  for (const [round, item] of items.entries()) {
    if (round === MAX_ROUNDS) {
      shell.progress.notice(name.at, `a loop has more than ${MAX_ROUNDS} rounds; the rest was not followed`);
      forgetLaterRounds(shell, node);
      return;
    }
    shell.assign(name, { items: [item, ...(shell.lookUp(name.value)?.items.slice(1) ?? [])] });
    const outcome = runRound(shell, node.body);
    if (outcome === 'ends') return;
    if (outcome === 'may end' || isCounted || shell.progress.isSkimming) {
      if (round < items.length - 1) forgetLaterRounds(shell, node);
      return;
    }
  }
}

export function runArithmeticFor(shell: Shell, node: Syntax.ArithmeticFor): void {
  evaluateArithmetic(shell, node.initialize);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const holds = evaluateArithmetic(shell, node.test);
    if (holds === 0) return;
    if (holds === undefined || leavesOuterLoop(shell, node) || shell.progress.isSkimming) break;
    const outcome = runRound(shell, node.body);
    if (outcome === 'may end') forgetLaterRounds(shell, node);
    if (outcome !== 'goes on') return;
    evaluateArithmetic(shell, node.update);
  }
  runOnceForAll(shell, node.body, () => {
    for (const counter of shell.textOf(node.update ?? node).matchAll(/^\W*(\w+)/)) {
      if (counter.groups[1]) shell.forget(counter.groups[1], 'changes in a loop');
    }
  });
}

/** For showing only, since any command in the loop may take the rest of the lines: `while read` over a known list. */
function runForEachLine(shell: Shell, { kind, clause, body }: Syntax.While): boolean {
  const { stdin } = shell;
  if (!shell.unwrapper.workspace.takesDefaults || kind !== 'while' || !stdin || stdin.text.hasHoles) return false;
  const lines = stdin.text.lines().filter((line) => line.value.trim() !== '');
  if (!/^(IFS=\S* )?read\b/.test(shell.textOf(clause).value) || lines.length > MAX_ROUNDS) return false;
  for (const line of lines) {
    shell.isStdinOneLine = true;
    withStdin(shell, { ...stdin, text: Text.concat([line.trim(), '\n']) }, () => runStatements(shell, clause.commands));
    shell.isStdinOneLine = false;
    if (withStdin(shell, undefined, () => runRound(shell, body)) === 'ends') break;
  }
  return true;
}

export function runWhile(shell: Shell, node: Syntax.While): void {
  // A loop that waits for a command to succeed gets no further without it.
  const onFailure = (node.kind === 'while') === isNegated(node.clause) ? 'stops' : 'expected';
  const test = (): Status => {
    const status = asTest(shell, onFailure, () => runStatements(shell, node.clause.commands));
    return node.kind === 'while' ? status : negate(status);
  };
  if (runForEachLine(shell, node)) return;
  noteFrozenTest(shell, shell.textOf(node.clause));
  shell.loopDepth++;
  let status = test();
  shell.loopDepth--;
  // Only a loop that eats known arguments is sure to end by a test that we can follow.
  if (shell.state.args && /\bshift\b/.test(shell.textOf(node.body).value)) {
    for (let round = 0; status === true && round < MAX_ROUNDS; round++) {
      const outcome = runRound(shell, node.body);
      if (outcome === 'may end') forgetLaterRounds(shell, node);
      if (outcome !== 'goes on') return;
      status = test();
    }
  }
  if (status === false) return;
  const isEndless = status === true || /^read\b|\bread\s/.test(shell.textOf(node.clause).value);
  forgettingChanges(shell, shell.textOf(node), () => {
    branchOn(shell, shell.textOf(node.clause), isEndless || status, () => runRound(shell, node.body));
  });
}

function runOnceForAll(shell: Shell, body: Syntax.CompoundList, prepare: () => void): void {
  prepare();
  forgettingChanges(shell, shell.textOf(body), () => runRound(shell, body));
}

/** One round stands for any number, so what it changes is unknown after it. A default outlives a loop over options. */
function forgettingChanges(shell: Shell, loop: Text, round: () => unknown): void {
  const before = shell.state.variables.copy();
  const readsOptions =
    !shell.state.args?.length &&
    (/\bgetopts\b/.test(loop.value) || (/\bshift\b/.test(loop.value) && /\$\{?[1#@*]/.test(loop.value)));
  const { args } = shell.state;
  round();
  if (shell.state.args !== args) shell.state.args = undefined;
  const changed = new Map([...before.namesApartFrom(shell.state.variables)].map((key) => [key, before.get(key)]));
  for (const [key, earlier] of changed) {
    const binding = shell.state.variables.get(key);
    if (!binding || binding === earlier) continue;
    const isDefault = readsOptions && earlier?.items.length === 1 && earlier.items.every((item) => item.length > 0);
    if (isDefault && !binding.items.some((item) => item.holes.some(({ single }) => single === false))) {
      shell.state.variables.set(key, { ...earlier, assumed: true });
    } else shell.forget(binding.name, 'changes in a loop');
  }
  // A later round may take an arm that the first did not.
  for (const name of readsOptions ? [] : namesChangedBy(shell, loop)) {
    if (!changed.has(name.value) || shell.state.variables.get(name.value) === changed.get(name.value))
      shell.forget(name, 'changes in a loop');
  }
}
