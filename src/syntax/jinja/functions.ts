import { Text } from '../../text/text.js';
import { own } from '../../values/collections.js';
import { scalar } from '../../values/data.js';
import { argument, type Call } from './call.js';
import type { Frame } from './frame.js';
import { variableOf } from './members.js';
import { allOf, constant, dataOf, listOf, mappingOf, MAX_ITEMS, numberOf, stringOf, type Operand } from './operand.js';
import { isOneWord, unknownAt } from './unknown.js';

type GlobalFunction = (call: Call, frame: Frame) => Operand | undefined;

const range: GlobalFunction = ({ positional, place }) => {
  const numbers = allOf(positional.map(numberOf));
  const [start = 0, end = 0, step = 1] = numbers?.length === 1 ? [0, ...numbers] : (numbers ?? []);
  const length = Math.max(Math.ceil((end - start) / step), 0);
  if (!numbers || !(length <= MAX_ITEMS)) return undefined;
  return listOf(
    Array.from({ length }, (_, index) => constant(start + index * step, place)),
    place,
  );
};

const dict: GlobalFunction = ({ positional, named, place }) => {
  const entries = [...named].map(([key, value]) => ({ key: Text.derived(key, place.at), value: dataOf(value) }));
  return positional.length === 0 ? mappingOf(entries, place) : undefined;
};

const lookup: GlobalFunction = (call, frame) => {
  const { scope } = frame.rendering;
  const plugin = stringOf(argument(call, 0))?.replace(/^ansible\.builtin\./, '');
  const term = call.positional.length === 2 ? stringOf(argument(call, 1)) : undefined;
  if (term === undefined) return undefined;
  if (plugin === 'env') {
    const hole = unknownAt(call.place, {
      symbol: `env:${term}`,
      reason: 'read from the environment',
      single: isOneWord(term),
    });
    return scope.hasBareEnvironment ? (call.named.get('default') ?? { type: 'undefined', hole, isProved: true }) : hole;
  }
  if (plugin === 'vars') {
    const value = variableOf(scope, term, call.place);
    return value.type === 'undefined' ? (call.named.get('default') ?? value) : value;
  }
  if (plugin !== 'file' && plugin !== 'template') return undefined;
  const text = scope.readFile?.(term, `${plugin}s`);
  if (!text || plugin === 'file') return text && scalar(text.slice(0, text.value.trimEnd().length));
  const inner = frame.child();
  const extra = call.named.get('template_vars');
  if (extra?.type === 'mapping') for (const { key, value } of extra.entries) inner.set(key.value, value);
  return scalar(frame.rendering.renderFile(text, inner));
};

const FUNCTIONS: Readonly<Record<string, GlobalFunction>> = { range, dict, namespace: dict, lookup };

export function callFunction(name: string, call: Call, frame: Frame): Operand {
  const single = name === 'lookup' && /password$/.test(stringOf(argument(call, 0)) ?? '');
  return own(FUNCTIONS, name)?.(call, frame) ?? unknownAt(call.place, { reason: 'worked out at run time', single });
}
