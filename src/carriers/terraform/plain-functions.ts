import { isSearchable, pythonRegExp } from '../../syntax/jinja/python-regex.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { compareStrings, uniqueBy } from '../../values/collections.js';
import { listOf } from '../../values/data-tree.js';
import { scalar, type Data } from '../../values/data.js';
import { formatCidr, formatIp, nthAddress, parseCidr, sizeOf, widthOf } from '../../values/ip.js';
import { literal, primitive, textOf } from '../evaluated.js';
import { itemsOf, numberOf, sketched, sketchOf, unknownValue, type Builtin } from './value.js';

// The functions that give a result only where their arguments are fully known.

const MAX_PRODUCT = 1024;

type Plain = string | number | boolean | undefined;

function dataOf(result: Plain, source: Text): Data | undefined {
  if (result === undefined || Number.isNaN(result)) return undefined;
  return typeof result === 'string' ? scalar(source.rewritten(result)) : primitive(result, source);
}

const onStrings =
  (compute: (...args: string[]) => Plain): Builtin =>
  (args, source) => {
    const strings = args.map(literal);
    const isKnown = strings.every((one) => one !== undefined);
    return isKnown && strings.length >= Math.max(compute.length, 1) ? dataOf(compute(...strings), source) : undefined;
  };

const onNumbers = (compute: (...args: number[]) => number): Builtin =>
  onStrings((...args) => compute(...args.map(Number)));

function cidrhost(written: string, host: string): string | undefined {
  const range = parseCidr(written);
  if (range?.family !== 4 || !/^-?\d+$/.test(host)) return undefined;
  const index = BigInt(host) + (BigInt(host) < 0 ? sizeOf(range) : 0n);
  return index >= 0 && index < sizeOf(range) ? formatIp(nthAddress(range, Number(index))) : undefined;
}

function cidrsubnet(written: string, bits: string, index: string): string | undefined {
  const range = parseCidr(written);
  if (range?.family !== 4 || ![bits, index].every((number) => /^\d+$/.test(number))) return undefined;
  const first = { ...range, prefix: range.prefix + Number(bits) };
  if (first.prefix > widthOf(range.family) || Number(index) >= 2 ** Number(bits)) return undefined;
  return formatCidr({ ...first, network: first.network + BigInt(index) * sizeOf(first) });
}

const slice: Builtin = ([list, ...bounds], { at }) => {
  const [items, [from, to]] = [itemsOf(list), bounds.map(numberOf)];
  return items && from !== undefined && to !== undefined ? listOf(items.slice(from, to), at) : undefined;
};

const zipmap: Builtin = (lists, { at }) => {
  const [keys, values] = lists.map(itemsOf);
  if (!keys || keys.length !== values?.length) return undefined;
  return {
    type: 'mapping',
    at,
    entries: keys.map((key, index) => ({ key: textOf(key), value: values[index] ?? key })),
  };
};

const setproduct: Builtin = (args, { at }) => {
  const lists = args.map(itemsOf);
  if (!lists.every((one) => one !== undefined) || lists.reduce((size, { length }) => size * length, 1) > MAX_PRODUCT)
    return undefined;
  const rows = lists.reduce<Data[][]>(
    (heads, items) => heads.flatMap((head) => items.map((item) => [...head, item])),
    [[]],
  );
  return listOf(
    rows.map((row) => listOf(row, at)),
    at,
  );
};

const index: Builtin = ([list, sought], source) => {
  const items = itemsOf(list)?.map(literal) ?? [];
  const found = items.includes(undefined) ? -1 : items.indexOf(literal(sought));
  return found === -1 ? undefined : primitive(found, source);
};

const sort: Builtin = ([list], { at }) => {
  const items = itemsOf(list);
  if (!items?.every((item) => literal(item) !== undefined)) return undefined;
  return listOf(
    items.toSorted((a, b) => compareStrings(textOf(a).value, textOf(b).value)),
    at,
  );
};

const substr: Builtin = ([value, ...bounds]) => {
  const [from = -1, length] = bounds.map(numberOf);
  if (!value || literal(value) === undefined || from < 0 || length === undefined) return undefined;
  return scalar(textOf(value).slice(from, length < 0 ? undefined : from + length));
};

/** The result keeps its place in the file, as a version without its `v` should. */
const trimming =
  (cut: (text: Text, affix: string) => Text): Builtin =>
  ([value, given]) => {
    const affix = literal(given);
    return value && literal(value) !== undefined && affix !== undefined ? scalar(cut(textOf(value), affix)) : undefined;
  };

/** Patterns without Go's own classes and named groups mean the same as in Python. */
export function regExpOf(pattern: string): RegExp | undefined {
  return /\[:|\\[pPQz]|\(\?P?</.test(pattern) ? undefined : pythonRegExp(pattern);
}

function matchesOf([given, subject]: readonly Data[], at: Span): Data[] | undefined {
  const written = literal(given);
  const pattern = written === undefined ? undefined : regExpOf(written);
  const text = subject && textOf(subject);
  if (!pattern || !text || !isSearchable(text)) return undefined;
  const matches = text.matchAll(pattern).map(({ whole, groups: [, ...groups] }) => {
    if (!groups.every((group) => group !== undefined)) return undefined;
    return groups.length === 0
      ? scalar(whole)
      : listOf(
          groups.map((group) => scalar(group)),
          at,
        );
  });
  return matches.every((match) => match !== undefined) ? matches : undefined;
}

const regex: Builtin = (args, source) => {
  const matches = matchesOf(args, source.at);
  return matches && (matches[0] ?? sketched(unknownValue(source), { isMissing: true }));
};

const regexall: Builtin = (args, { at }) => {
  const matches = matchesOf(args, at);
  return matches && listOf(matches, at);
};

const can: Builtin = ([value], source) => {
  if (value && sketchOf(value).isMissing) return primitive(false, source);
  return literal(value) === undefined ? undefined : primitive(true, source);
};

/** Sets of strings are in alphabetical order. */
const onSets =
  (keeps: (isIn: readonly boolean[]) => boolean): Builtin =>
  (args, source) => {
    const sets = args.map(itemsOf);
    if (!sets.every((items) => items?.every((item) => literal(item) !== undefined))) return undefined;
    const kept = uniqueBy(
      sets.flatMap((items) => items ?? []),
      literal,
    ).filter((item) => keeps(sets.map((items = []) => items.map(literal).includes(literal(item)))));
    return sort([listOf(kept, source.at)], source);
  };

/** Of a table without quotes. */
const csvdecode: Builtin = ([table], source) => {
  if (!table || literal(table)?.includes('"') !== false) return undefined;
  const lines = textOf(table).lines();
  const [head = [], ...rows] = lines.filter(({ length }) => length > 0).map((line) => line.split(','));
  const maps = rows.map((row) =>
    zipmap(
      [head, row].map((cells) =>
        listOf(
          cells.map((cell) => scalar(cell)),
          source.at,
        ),
      ),
      source,
    ),
  );
  return maps.every((map) => map !== undefined) ? listOf(maps, source.at) : undefined;
};

const onPlainItems =
  (compute: (items: readonly string[]) => Plain): Builtin =>
  ([list], source) => {
    const items = itemsOf(list)?.map(literal);
    return items?.every((item) => item !== undefined) ? dataOf(compute(items), source) : undefined;
  };

export const ON_PLAIN_VALUES: Readonly<Record<string, Builtin>> = {
  alltrue: onPlainItems((items) => items.every((item) => item === 'true')),
  anytrue: onPlainItems((items) => items.includes('true')),
  can,
  ceil: onNumbers(Math.ceil),
  cidrhost: onStrings(cidrhost),
  cidrsubnet: onStrings(cidrsubnet),
  coalescelist: (lists) => lists.find((list) => itemsOf(list)?.length !== 0),
  csvdecode,
  endswith: onStrings((text, end) => text.endsWith(end)),
  floor: onNumbers(Math.floor),
  index,
  max: onNumbers(Math.max),
  min: onNumbers(Math.min),
  one: ([list]) => (itemsOf(list)?.length === 1 ? itemsOf(list)?.[0] : undefined),
  parseint: onStrings((text, base) => (base === '10' && /^\d+$/.test(text) ? Number(text) : undefined)),
  regex,
  regexall,
  setintersection: onSets((isIn) => isIn.every(Boolean)),
  setproduct,
  setsubtract: onSets(([, isTaken]) => isTaken === false),
  setunion: onSets(() => true),
  slice,
  sort,
  startswith: onStrings((text, start) => text.startsWith(start)),
  strcontains: onStrings((text, part) => text.includes(part)),
  substr,
  sum: onPlainItems((items) => items.reduce((sum, item) => sum + Number(item), 0)),
  title: onStrings((text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())),
  trim: trimming((text, cut) => {
    const isKept = text.value.split('').map((character) => !cut.includes(character));
    return text.slice(Math.max(isKept.indexOf(true), 0), isKept.lastIndexOf(true) + 1);
  }),
  trimprefix: trimming((text, start) => (text.value.startsWith(start) ? text.slice(start.length) : text)),
  trimsuffix: trimming((text, end) => (text.value.endsWith(end) ? text.slice(0, text.length - end.length) : text)),
  upper: onStrings((text) => text.toUpperCase()),
  zipmap,
};
