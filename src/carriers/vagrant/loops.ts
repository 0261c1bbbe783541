import type { Node, Routine } from '../../syntax/ruby/tree.js';
import type { Text } from '../../text/text.js';
import type { Data } from '../../values/data.js';
import { primitive } from '../evaluated.js';
import { isLoop, itemsOfLoop, resultOfLoop } from './collections.js';
import type { Call, Evaluator } from './evaluator.js';
import { applyMethod } from './methods.js';
import { run } from './routines.js';
import { newRound, type Round, type RubyValue, type Scope } from './scope.js';
import { MAX_RANGE, nil, truthOf, unknownValue } from './value.js';
import { change } from './variables.js';

/** Without a block, these give the items that they would hand to one. */
const MAKES_ITEMS = /^(times|upto|downto|step|reverse_each|each_line)$/;

/** Whether a round ends its loop. A `return` also ends the method around that, or may do so. */
function ends({ exit, results, mayReturn }: Round, { round }: Scope): boolean {
  if (mayReturn) round.results.push(...results);
  round.mayReturn ||= mayReturn;
  if (exit === 'return') round.exit = exit;
  return exit === 'return' || exit === 'break';
}

/** A `while` is followed as long as it can be told whether it goes on. */
export function repeat(ruby: Evaluator, body: readonly Node[], test: Node | undefined, scope: Scope): void {
  for (let rounds = 0; rounds < MAX_RANGE && (!test || truthOf(ruby.data(test, scope))); rounds++) {
    const round = newRound();
    ruby.body(body, { ...scope, round });
    if (ends(round, scope) || round.guards.length > 0) return;
  }
}

export function loop(
  ruby: Evaluator,
  collection: Data | undefined,
  { name, source, receiver }: Call,
  block: Routine,
  scope: Scope,
  start?: Data,
): Data | undefined {
  if (!collection || collection.type === 'scalar') {
    if (run(ruby, block, [], source, { ...scope, repeated: true }).round.mayReturn) scope.round.results.push(undefined);
    return undefined;
  }
  const items = itemsOfLoop(name, collection);
  const width = (block.places?.at(-1)?.[0] ?? block.parameters.length - 1) + 1;
  const rows = [...items];
  const results: Data[] = [];
  const isCut = items.some((item, index) => {
    const isSpread = item.type === 'list' && width > (start ? 2 : 1);
    const number = applyMethod(primitive(index, source), '+', start ? [start] : [], source) ?? unknownValue(source);
    const args = [...(isSpread ? item.items : [item]), start ? number : nil(source)];
    const { result, left, round } = run(ruby, block, args, source, scope);
    // A block may fill in the rows that it is given.
    if (item.type === 'mapping' && left[0]?.type === 'mapping') rows[index] = left[0];
    results.push(result && result.type !== 'recorder' ? result : unknownValue(source));
    return ends(round, scope);
  });
  if (receiver && collection.type === 'list' && rows.some((row, index) => row !== items[index]))
    change(ruby, receiver, { ...collection, items: rows }, scope);
  return isCut ? undefined : resultOfLoop(name, collection, items, results, source);
}

/** A method of Ruby's own that is given a block. */
export function withBlock(
  ruby: Evaluator,
  receiver: Data,
  call: Call,
  block: Routine,
  scope: Scope,
): RubyValue | undefined {
  const { name, source } = call;
  const args = (): Data[] => ruby.list(call.args, scope);
  const once = (...given: Data[]): ReturnType<typeof run> => run(ruby, block, given, source, scope);
  if (name === 'tap') return once(receiver).left[0];
  if (name === 'then') return once(receiver).result;
  if (name === 'fetch') {
    const missing = unknownValue(source);
    const found = ruby.environment.apply(receiver, name, [...args(), missing], source);
    return found === missing ? once().result : found;
  }
  if (/^(each_with_object|inject|reduce)$/.test(name))
    return fold(receiver, args()[0], source, (memo, item) =>
      name === 'each_with_object' ? once(item, memo).left.at(-1) : once(memo, item).result,
    );
  if (!isLoop(name)) return undefined;
  if (name === 'with_index') {
    const inner = call.receiver?.kind === 'call' ? call.receiver.name : '';
    return loop(ruby, receiver, { ...call, name: inner }, block, scope, args()[0] ?? primitive(0, source));
  }
  const items = MAKES_ITEMS.test(name) ? applyMethod(receiver, name, args(), source) : receiver;
  return loop(ruby, items, call, block, scope, name === 'each_with_index' ? primitive(0, source) : undefined);
}

function fold(
  collection: Data,
  start: Data | undefined,
  source: Text,
  step: (memo: Data, item: Data) => RubyValue | undefined,
): Data | undefined {
  if (collection.type === 'scalar') return undefined;
  return itemsOfLoop('each', collection).reduce((memo, item) => {
    const next = memo && step(memo, item);
    return next?.type === 'recorder' ? unknownValue(source) : next;
  }, start);
}
