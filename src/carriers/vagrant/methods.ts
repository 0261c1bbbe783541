import type { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { entryOf, isHole, isNull, scalar, type Data, type Mapping } from '../../values/data.js';
import { literal, primitive } from '../evaluated.js';
import { onList } from './lists.js';
import { isPattern, onString } from './strings.js';
import { identityOf, methodsBy, nil, numberOf, range, rubyText, truthOf, unknownValue, type Method } from './value.js';

const IP_ADDRESS = 'IPAddr';

/** `IPAddr.new`, of a string or a number. */
export function ipAddress(written: Data | undefined): Data | undefined {
  if (written?.type !== 'scalar') return undefined;
  const [address, prefix] = written.text.splitOnce('/');
  const number = numberOf(written) ?? (/^\d+(\.\d+){3}$/.test(address.value) ? addressAsNumber(address) : undefined);
  if (number === undefined || number < 0 || number >= 2 ** 32 || !/^\d\d?$/.test(prefix?.value ?? '0'))
    return undefined;
  const first = number - (number % 2 ** (32 - Number(prefix?.value ?? 32)));
  const dotted = [24, 16, 8, 0].map((shift) => (first >>> shift) & 255).join('.');
  return { ...scalar(dotted === address.value ? address : address.rewritten(dotted)), tag: IP_ADDRESS };
}

function addressAsNumber({ value }: Text): number {
  return value.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
}

const arithmetic =
  (compute: (...numbers: number[]) => number | boolean | undefined): Method<number> =>
  (number, args, source) => {
    const others = args.map(numberOf);
    const isGiven = others.length === compute.length - 1 && others.every((other) => other !== undefined);
    const result = isGiven ? compute(number, ...others) : undefined;
    return result === undefined ? undefined : primitive(result, source);
  };

const upTo: Method<number> = (from, [end, step], source) => {
  const to = numberOf(end);
  const all = to === undefined ? undefined : range(from, to, source);
  return all && step ? applyMethod(all, 'step', [step], source) : all;
};

const ON_NUMBERS = methodsBy<number>({
  '+': arithmetic((a, b) => a + b),
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => (b > 0 ? Math.floor(a / b) : undefined)),
  '%': arithmetic((a, b) => (a >= 0 && b > 0 ? a % b : undefined)),
  '<': arithmetic((a, b) => a < b),
  '>': arithmetic((a, b) => a > b),
  '<=': arithmetic((a, b) => a <= b),
  '>=': arithmetic((a, b) => a >= b),
  'between?': arithmetic((a, low, high) => a >= low && a <= high),
  clamp: arithmetic((a, low, high) => Math.min(Math.max(a, low), high)),
  'zero?': arithmetic((a) => a === 0),
  'positive?': arithmetic((a) => a > 0),
  'even?': arithmetic((a) => a % 2 === 0),
  'odd?': arithmetic((a) => a % 2 !== 0),
  'succ next': arithmetic((a) => a + 1),
  pred: arithmetic((a) => a - 1),
  times: (count, _, source) => range(0, count - 1, source),
  '.. upto step': upTo,
  '...': (from, [end], source) => {
    const to = numberOf(end);
    return to === undefined ? undefined : range(from, to - 1, source);
  },
  downto: (from, [end], source) => {
    const all = end && upTo(numberOf(end) ?? -Infinity, [primitive(from, source)], source);
    return all && applyMethod(all, 'reverse', [], source);
  },
});

/** YAML writes a symbol with its colon. */
function valueAt(hash: Mapping, key: string): Data | undefined {
  return (entryOf(hash, key) ?? entryOf(hash, `:${key}`))?.value;
}

function onHash(hash: Mapping, name: string, args: readonly Data[], source: Text): Data | undefined {
  const [argument, fallback] = args;
  const key = literal(argument);
  if (name === '[]' || name === 'fetch')
    return key === undefined ? undefined : (valueAt(hash, key) ?? (hash.open ? undefined : (fallback ?? nil(source))));
  if (name === 'merge' && argument?.type === 'mapping' && !argument.open && !fallback) {
    const added = argument.entries.filter((entry) => !entryOf(hash, entry.key.value));
    return {
      ...hash,
      entries: [...hash.entries.map((entry) => entryOf(argument, entry.key.value) ?? entry), ...added],
    };
  }
  const field = argument ? undefined : valueAt(hash, name);
  if (hash.open) return field;
  if (name === 'to_h') return hash;
  if (name === 'values_at')
    return listOf(
      args.map((one) => onHash(hash, '[]', [one], source) ?? unknownValue(source)),
      source.at,
    );
  if (name === 'compact' && !hash.entries.some(({ value }) => isHole(value)))
    return { ...hash, entries: hash.entries.filter(({ value }) => !isNull(value)) };
  if (/^((has_)?key|include|member)\?$/.test(name))
    return key === undefined ? undefined : primitive(valueAt(hash, key) !== undefined, source);
  if (name === 'keys' || name === 'values')
    return listOf(
      hash.entries.map((entry) => (name === 'keys' ? scalar(entry.key) : entry.value)),
      source.at,
    );
  if (!/^(to_a|length|size|count|empty\?|any\?|first|sort|each|map|each_with_index)$/.test(name)) return field;
  const pairs = hash.entries.map((entry) => listOf([scalar(entry.key), entry.value], entry.key.at));
  return name === 'to_a' ? listOf(pairs, source.at) : onList(pairs, name, args, source);
}

/** The class of a value, as `is_a?` names it. */
function classOf(value: Data): string | undefined {
  if (value.type !== 'scalar') return value.type === 'list' ? 'Array' : 'Hash';
  if (numberOf(value) !== undefined) return 'Integer';
  return (
    value.tag ??
    (isHole(value) || (value.plain && /^(true|false|\d*\.\d+)$/.test(value.text.value))
      ? undefined
      : isNull(value)
        ? 'NilClass'
        : 'String')
  );
}

/** The parser gives `when` its subject first. */
function isEqual(subject: Data, other: Data, isCase: boolean, source: Text): boolean | undefined {
  if (isCase && (isPattern(other) || other.type === 'list')) {
    const found = isPattern(other)
      ? applyMethod(subject, 'match?', [other], source)
      : applyMethod(other, 'include?', [subject], source);
    return found && truthOf(found);
  }
  if (subject === other && subject.type !== 'scalar') return true;
  const [left, right] = [identityOf(subject), identityOf(other)];
  if (isNull(other) && subject.type !== 'scalar') return false;
  return left === undefined || right === undefined ? undefined : left === right;
}

/** The result of a method or an operator that has no effects. Undefined where it cannot be told. */
export function applyMethod(receiver: Data, name: string, args: readonly Data[], source: Text): Data | undefined {
  const [argument] = args;
  if (name === 'dig')
    return args.reduce<Data | undefined>(
      (held, key) => (!held || isNull(held) ? held : applyMethod(held, '[]', [key], source)),
      receiver,
    );
  if (/^(is_a|kind_of|instance_of)\?$/.test(name)) {
    const [own, asked] = [classOf(receiver), /\b(Array|Hash|Integer|String)\)?$/.exec(source.value)?.[1]];
    return own === undefined || asked === undefined ? undefined : primitive(own === asked, source);
  }
  if (name === 'to_a' && isNull(receiver)) return listOf([], source.at);
  if (name === '!~')
    return applyMethod(applyMethod(receiver, '=~', args, source) ?? unknownValue(source), '!', [], source);
  if (/^(freeze|dup|clone)$/.test(name) || (name === 'to_a' && receiver.type !== 'mapping')) return receiver;
  if (/^to_(s|sym|string)$/.test(name)) return argument ? undefined : scalar(rubyText(receiver));
  if (name === '!' || name === 'nil?')
    return isHole(receiver) ? undefined : primitive(name === '!' ? !truthOf(receiver) : isNull(receiver), source);
  if (argument && /^(===?|!=|eql\?)$/.test(name)) {
    const equal = isEqual(receiver, argument, name === '===', source);
    return equal === undefined ? undefined : primitive(equal === (name !== '!='), source);
  }
  if (receiver.type === 'mapping') return onHash(receiver, name, args, source);
  // A Struct is kept as the list of its members, and what it makes as a hash.
  if (receiver.type === 'list' && name === 'new') {
    if (argument?.type === 'mapping') return args.length === 1 && receiver.items.length > 1 ? argument : undefined;
    const entries = receiver.items.map((key, index) => ({ key: rubyText(key), value: args[index] ?? nil(source) }));
    return { type: 'mapping', at: source.at, entries };
  }
  if (receiver.type === 'list') return onList(receiver.items, name, args, source);
  if (receiver.tag === IP_ADDRESS) {
    const number = addressAsNumber(receiver.text);
    const offset = name === 'succ' ? 1 : name === '+' || name === '|' ? numberOf(argument) : undefined;
    if (offset !== undefined)
      return ipAddress(primitive(name === '|' ? (number | offset) >>> 0 : number + offset, receiver.text));
    return name === 'to_i' ? primitive(number, source) : undefined;
  }
  const number = numberOf(receiver);
  if (number !== undefined) return name === 'to_i' ? receiver : ON_NUMBERS.get(name)?.(number, args, source);
  if (isPattern(receiver))
    return argument && /^(match\??|=~)$/.test(name) ? applyMethod(argument, name, [receiver], source) : undefined;
  return isNull(receiver) && name !== 'to_i' ? undefined : onString(rubyText(receiver), name, args, source);
}
