import { isSearchable, pythonRegExp } from '../../syntax/jinja/python-regex.js';
import { Text } from '../../text/text.js';
import { entryOf, isHole, isNull, itemsOrSelf, scalar, type Data } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { literal, primitive, textOf } from '../evaluated.js';

const MAX_RANGE = 256;

export function unknownValue(source: Text): Data {
  return scalar(
    Text.hole({ written: source.display.replace(/\n[^]*/, ' ...'), reason: 'known only when Vagrant runs' }, source.at),
  );
}

/** As `to_s` gives it. */
export function rubyText(value: Data): Text {
  const text = textOf(value);
  return isNull(value) ? text.rewritten('') : text;
}

export function truthOf(value: Data): boolean | undefined {
  if (isHole(value)) return undefined;
  return !isNull(value) && !(value.type === 'scalar' && value.plain && value.text.value === 'false');
}

function numberOf(value: Data | undefined): number | undefined {
  return value?.type === 'scalar' && value.plain && /^-?\d+$/.test(value.text.value)
    ? Number(value.text.value)
    : undefined;
}

function range(from: number, to: number, source: Text): Data | undefined {
  if (to - from > MAX_RANGE) return undefined;
  return listOf(
    Array.from({ length: to - from + 1 }, (_, index) => primitive(from + index, source)),
    source.at,
  );
}

function onNumbers(a: number, name: string, b: number, source: Text): Data | undefined {
  if (name === '..' || name === 'upto' || name === '...') return range(a, name === '...' ? b - 1 : b, source);
  if (name === 'downto') return applyMethod(range(b, a, source) ?? unknownValue(source), 'reverse', [], source);
  if (name === '/' || name === '%')
    return a >= 0 && b > 0 ? primitive(name === '/' ? Math.floor(a / b) : a % b, source) : undefined;
  const results = { '+': a + b, '-': a - b, '*': a * b, '<': a < b, '>': a > b, '<=': a <= b, '>=': a >= b };
  const result = new Map(Object.entries(results)).get(name);
  return result === undefined ? undefined : primitive(result, source);
}

const IP_ADDRESS = 'IPAddr';

export function ipAddress(written: Data | undefined): Data | undefined {
  const isPlain = written?.type === 'scalar' && /^[\d.]+$/.test(written.text.value);
  return isPlain ? { ...written, tag: IP_ADDRESS } : undefined;
}

function nextAddress(address: Text): Data | undefined {
  const [, network, host] = /^(.*\.)(\d+)$/.exec(address.value) ?? [];
  return Number(host) < 255 ? ipAddress(scalar(address.rewritten(`${network ?? ''}${Number(host) + 1}`))) : undefined;
}

/** `"%s-%02d" % [name, i]` */
function format(template: Text, values: readonly Data[], source: Text): Data | undefined {
  if (/%(?!s|(0\d)?d)/.test(template.value)) return undefined;
  let used = 0;
  const filled = template.replaceAll(/%(?:s|(0\d)?d)/, ({ groups }) => {
    const text = rubyText(values[used++] ?? unknownValue(source));
    return groups[1] && !text.hasHoles ? text.value.padStart(Number(groups[1].value), '0') : text;
  });
  return scalar(filled);
}

/** `text.match(/literal/)`, as the list of its groups. Such patterns mean the same in Ruby as in Python. */
export function matchOf(subject: Data, literal: Text): Data | undefined {
  const written = /^\/(.+)\/$/.exec(literal.value)?.[1];
  const pattern = written === undefined || written.includes('#{') ? undefined : pythonRegExp(written);
  if (!pattern || subject.type !== 'scalar' || !isSearchable(subject.text)) return undefined;
  const groups = subject.text.match(pattern)?.groups;
  if (!groups) return primitive('null', literal);
  return listOf(
    groups.map((group) => (group ? scalar(group) : primitive('null', literal))),
    subject.at,
  );
}

function onString(
  text: Text,
  name: string,
  [argument, second]: readonly (Data | undefined)[],
  source: Text,
): Data | undefined {
  if (name === '+' && argument) return scalar(Text.concat([text, rubyText(argument)]));
  if (name === 'strip' || name === 'chomp') return scalar(text.trim());
  if (name === 'to_i' && /^\d+$/.test(text.value)) return scalar(text, true);
  const separator = literal(argument);
  if (text.hasHoles) return undefined;
  if (name === 'split' && separator)
    return listOf(
      text.split(separator).map((part) => scalar(part)),
      source.at,
    );
  if (name === 'empty?') return primitive(text.length === 0, source);
  if (name === 'start_with?' && separator) return primitive(text.value.startsWith(separator), source);
  if (name === 'end_with?' && separator) return primitive(text.value.endsWith(separator), source);
  const [width, other] = [numberOf(argument), literal(second)];
  if (name === 'rjust' && width !== undefined && width < MAX_RANGE && other)
    return scalar(text.rewritten(text.value.padStart(width, other)));
  if (/^g?sub$/.test(name) && separator && other !== undefined && !other.includes('\\')) {
    const changed = text.value[name === 'sub' ? 'replace' : 'replaceAll'](separator, () => other);
    // A script's text is worth more with its places than with the change.
    return text.value.includes('\n') ? undefined : scalar(text.rewritten(changed));
  }
  if (name === 'downcase') return scalar(text.rewritten(text.value.toLowerCase()));
  if (name === 'include?' && separator !== undefined) return primitive(text.value.includes(separator), source);
  const [from, to] = argument?.type === 'list' ? [argument.items[0], argument.items.at(-1)].map(numberOf) : [];
  return name === '[]' && from !== undefined && to !== undefined ? scalar(text.slice(from, to + 1)) : undefined;
}

function onList(items: readonly Data[], name: string, argument: Data | undefined, source: Text): Data | undefined {
  if (/^(length|size|count)$/.test(name) && !argument) return primitive(items.length, source);
  // Without a block these wait for one, as in `each.with_index`.
  if (name === 'each' || (name === 'map' && !argument)) return listOf(items, source.at);
  if ((name === 'min' || name === 'max') && items.length > 0) {
    const extreme = Math[name](...items.map((item) => numberOf(item) ?? NaN));
    return Number.isNaN(extreme) ? undefined : primitive(extreme, source);
  }
  const step = name === 'step' ? numberOf(argument) : undefined;
  if (step)
    return listOf(
      items.filter((_, index) => index % step === 0),
      source.at,
    );
  if (name === 'empty?') return primitive(items.length === 0, source);
  if (name === 'reverse' || name === 'reverse_each') return listOf(items.toReversed(), source.at);
  if (name === 'include?') {
    const [wanted, all] = [literal(argument), items.map(literal)];
    const isFound = all.includes(wanted);
    return wanted === undefined || (!isFound && all.includes(undefined)) ? undefined : primitive(isFound, source);
  }
  if (argument && /^(first|take|drop|last)$/.test(name)) {
    const count = numberOf(argument);
    if (count === undefined) return undefined;
    const start = name === 'drop' ? count : name === 'last' ? Math.max(items.length - count, 0) : 0;
    return listOf(items.slice(start, name === 'first' || name === 'take' ? count : undefined), source.at);
  }
  if (name === '[]' && argument?.type === 'list') {
    // A range to the end, such as `1..-1`, holds no numbers, and only its text tells it.
    const [, from, dots, to] = /\[(\d+)(\.\.\.?)(-\d+)\]$/.exec(source.value) ?? [];
    const indexes = argument.items.map(numberOf);
    if (from !== undefined)
      return listOf(items.slice(Number(from), items.length + Number(to) + (dots === '..' ? 1 : 0)), source.at);
    return indexes.length > 0 && !indexes.some((one) => one === undefined || one < 0)
      ? listOf(
          items.filter((_, index) => indexes.includes(index)),
          source.at,
        )
      : undefined;
  }
  if (name === 'captures') return listOf(items.slice(1), source.at);
  if (name === 'join') return scalar(Text.join(items.map(rubyText), literal(argument) ?? '', source.at));
  if (name === '+' && argument?.type === 'list') return listOf([...items, ...argument.items], source.at);
  const index = name === 'first' ? 0 : name === 'last' ? -1 : name === '[]' ? numberOf(argument) : undefined;
  return index === undefined ? undefined : items.at(index);
}

/** The result of a method or an operator that has no effects. Undefined where it cannot be told. */
export function applyMethod(receiver: Data, name: string, args: readonly Data[], source: Text): Data | undefined {
  const [argument, fallback] = args;
  if (name === 'dig')
    return args.reduce<Data | undefined>(
      (held, key) => (!held || isNull(held) ? held : applyMethod(held, '[]', [key], source)),
      receiver,
    );
  if (name === 'freeze' || name === 'to_a' || name === 'dup') return receiver;
  if (name === 'to_s' || name === 'to_sym') return scalar(rubyText(receiver));
  const [truth, a, b] = [truthOf(receiver), numberOf(receiver), numberOf(argument)];
  if (name === '!' || name === 'nil?')
    return truth === undefined ? undefined : primitive(name === '!' ? !truth : isNull(receiver), source);
  if (name === '==' || name === '===' || name === '!=') {
    const [left, right] = [literal(receiver), literal(argument)];
    return left === undefined || right === undefined
      ? undefined
      : primitive((left === right) === (name !== '!='), source);
  }
  if (a !== undefined && name === 'times') return range(0, a - 1, source);
  if (a !== undefined && name === 'zero?') return primitive(a === 0, source);
  if (a !== undefined && (name === 'succ' || name === 'next')) return primitive(a + 1, source);
  if (a !== undefined && b !== undefined) return onNumbers(a, name, b, source);
  // A Struct is kept as the list of its members, and what it makes as a hash.
  if (receiver.type === 'list' && name === 'new' && argument?.type !== 'mapping') {
    const entries = receiver.items.map((key, index) => ({
      key: rubyText(key),
      value: args[index] ?? primitive('null', source),
    }));
    return { type: 'mapping', at: source.at, entries };
  }
  if (receiver.type === 'list') return onList(receiver.items, name, argument, source);
  if (receiver.type === 'scalar' && receiver.tag === IP_ADDRESS)
    return name === 'succ' ? nextAddress(receiver.text) : undefined;
  if (name === '%' && argument && receiver.type === 'scalar' && !receiver.plain && !isHole(receiver))
    return format(receiver.text, itemsOrSelf(argument), source);
  // An unknown plus a number is arithmetic.
  if (receiver.type === 'scalar')
    return (b === undefined || name === 'rjust') && (a === undefined || name === 'to_i')
      ? onString(receiver.text, name, [argument, fallback], source)
      : undefined;
  if (!receiver.open && (name === 'keys' || name === 'values'))
    return listOf(
      receiver.entries.map(({ key, value }) => (name === 'keys' ? scalar(key) : value)),
      source.at,
    );
  if (!receiver.open && /^(has_)?key\?$/.test(name)) {
    const wanted = literal(argument);
    return wanted === undefined ? undefined : primitive(entryOf(receiver, wanted) !== undefined, source);
  }
  if (!receiver.open && /^(length|size|count)$/.test(name) && !argument)
    return primitive(receiver.entries.length, source);
  if (name === 'merge' && argument?.type === 'mapping' && !argument.open) {
    const added = argument.entries.filter(({ key }) => !entryOf(receiver, key.value));
    return {
      ...receiver,
      entries: [...receiver.entries.map((entry) => entryOf(argument, entry.key.value) ?? entry), ...added],
    };
  }
  const key = name === '[]' || name === 'fetch' ? literal(argument) : undefined;
  if (key === undefined) return argument ? undefined : entryOf(receiver, name)?.value;
  return entryOf(receiver, key)?.value ?? (receiver.open ? undefined : (fallback ?? primitive('null', source)));
}
