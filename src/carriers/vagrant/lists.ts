import { Text } from '../../text/text.js';
import { compareStrings, uniqueBy } from '../../values/collections.js';
import { listOf } from '../../values/data-tree.js';
import { isHole, isNull, scalar, type Data } from '../../values/data.js';
import { literal, primitive } from '../evaluated.js';
import { isPattern, onString } from './strings.js';
import { boundsOf, identityOf, methodsBy, nil, numberOf, rubyText, truthOf, type Method } from './value.js';

type Items = readonly Data[];

const listing =
  (compute: (items: Items, args: readonly (Data | undefined)[], source: Text) => Items | undefined): Method<Items> =>
  (items, args, source) => {
    const result = compute(items, args, source);
    return result && listOf(result, source.at);
  };

const counted = (compute: (items: Items, count: number, source: Text) => Items | undefined): Method<Items> =>
  listing((items, [given], source) => {
    const count = numberOf(given);
    return count === undefined || count < 0 ? undefined : compute(items, count, source);
  });

const onNumbers =
  (compute: (...numbers: number[]) => number): Method<Items> =>
  (items, args, source) => {
    const result = args.length === 0 ? compute(...items.map((item) => numberOf(item) ?? NaN)) : NaN;
    return Number.isFinite(result) ? primitive(result, source) : undefined;
  };

/** -1 if it is surely not there. */
function placeOf(items: Items, sought: Data | undefined): number | undefined {
  const [wanted, all] = [identityOf(sought), items.map(identityOf)];
  const index = all.indexOf(wanted);
  return wanted === undefined || (index === -1 && all.includes(undefined)) ? undefined : index;
}

function flattened(items: Items): Items {
  return items.flatMap((item) => (item.type === 'list' ? flattened(item.items) : item));
}

/** The items in the order of their keys, if those are all numbers or all strings. */
export function sortedBy(items: Items, keys: Items): Items | undefined {
  if (keys.some((key) => literal(key) === undefined)) return undefined;
  const compare = (a: Data | undefined, b: Data | undefined): number =>
    (numberOf(a) ?? NaN) - (numberOf(b) ?? NaN) || compareStrings(literal(a) ?? '', literal(b) ?? '');
  return [...items.entries()].sort(([a], [b]) => compare(keys[a], keys[b])).map(([, item]) => item);
}

export function hashOfPairs(pairs: Items, source: Text): Data | undefined {
  const entries = pairs.flatMap((pair) => {
    const [key, value] = pair.type === 'list' ? pair.items : [];
    return key && value && literal(key) !== undefined ? { key: rubyText(key), value } : [];
  });
  return entries.length === pairs.length ? { type: 'mapping', at: source.at, entries } : undefined;
}

const take = counted((items, count) => items.slice(0, count));

const METHODS = methodsBy<Items>({
  'length size count': (items, args, source) => (args.length === 0 ? primitive(items.length, source) : undefined),
  'empty?': (items, _, source) => primitive(items.length === 0, source),
  'any?': (items, args, source) =>
    args.length > 0 || items.some(isHole) ? undefined : primitive(items.some(truthOf), source),
  // Without a block these wait for one, as in `each.with_index`.
  'each map collect select to_enum': listing((items, args) => (args.length === 0 ? items : undefined)),
  'each_with_index with_index': listing((items, [given], source) => {
    const first = given ? numberOf(given) : 0;
    return first === undefined
      ? undefined
      : items.map((item, index) => listOf([item, primitive(first + index, source)], source.at));
  }),
  'reverse reverse_each': listing((items) => items.toReversed()),
  min: onNumbers(Math.min),
  max: onNumbers(Math.max),
  sum: onNumbers((...numbers) => numbers.reduce((sum, number) => sum + number, 0)),
  step: counted((items, step) => items.filter((_, index) => index % step === 0)),
  take,
  drop: counted((items, count) => items.slice(count)),
  first: (items, args, source) => (args[0] ? take(items, args, source) : (items[0] ?? nil(source))),
  last: (items, args, source) =>
    args[0] ? counted((all, count) => all.slice(Math.max(all.length - count, 0)))(items, args, source) : items.at(-1),
  '[] slice at fetch': (items, args, source) => {
    const index = args.length === 1 ? numberOf(args[0]) : undefined;
    if (index !== undefined) return items.at(index) ?? nil(source);
    const bounds = /\.fetch\b[^.]*$/.test(source.value) ? undefined : boundsOf(args, items.length, source);
    return bounds && listOf(items.slice(...bounds), source.at);
  },
  'include? member? cover?': (items, [sought], source) => {
    const index = placeOf(items, sought);
    return index === undefined ? undefined : primitive(index !== -1, source);
  },
  'index find_index': (items, [sought], source) => {
    const index = placeOf(items, sought);
    return index === undefined ? undefined : index === -1 ? nil(source) : primitive(index, source);
  },
  captures: listing((items) => items.slice(1)),
  join: (items, [separator], { at }) => scalar(Text.join(flattened(items).map(rubyText), literal(separator) ?? '', at)),
  '+': listing((items, [other]) => (other?.type === 'list' ? [...items, ...other.items] : undefined)),
  '-': listing((items, [other]) => {
    const places = items.map((item) => (other?.type === 'list' ? placeOf(other.items, item) : undefined));
    return places.includes(undefined) ? undefined : items.filter((_, index) => places[index] === -1);
  }),
  flatten: listing((items, args) => (args.length > 0 || items.some(isHole) ? undefined : flattened(items))),
  compact: listing((items) => (items.some(isHole) ? undefined : items.filter((item) => !isNull(item)))),
  uniq: listing((items) => (items.map(literal).includes(undefined) ? undefined : uniqueBy(items, literal))),
  sort: listing((items) =>
    sortedBy(
      items,
      items.map((item) => (item.type === 'list' ? (item.items[0] ?? item) : item)),
    ),
  ),
  zip: listing((items, others, source) => {
    if (!others.every((other) => other?.type === 'list')) return undefined;
    return items.map((item, index) =>
      listOf([item, ...others.map((other) => other.items[index] ?? nil(source))], source.at),
    );
  }),
  grep: listing((items, [pattern], source) => {
    const matches = items.map((item) =>
      pattern && isPattern(pattern) ? literal(onString(rubyText(item), 'match?', [pattern], source)) : undefined,
    );
    return matches.includes(undefined) ? undefined : items.filter((_, index) => matches[index] === 'true');
  }),
  to_h: (items, _, source) => hashOfPairs(items, source),
});

export function onList(items: Items, name: string, args: Items, source: Text): Data | undefined {
  return METHODS.get(name)?.(items, args, source);
}
