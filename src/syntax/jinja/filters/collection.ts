import { Text } from '../../../text/text.js';
import { uniqueBy } from '../../../values/collections.js';
import { get, getText, scalar, type Data, type Entry, type Mapping } from '../../../values/data.js';
import { argument, type Call, type Filter, type Filters } from '../call.js';
import { attributeOf, memberOf } from '../members.js';
import { allOf, constant, dataOf, entriesOf, isUnknown, itemsOf, listOf, mappingOf, MAX_ITEMS } from '../operand.js';
import { negate, stringOf, truthOf, typedOf, type Operand, type Truth } from '../operand.js';
import { contains, equals, orderOf, sizeOf } from '../operators.js';
import { print } from '../print.js';
import { applyTest } from '../tests.js';

function onItems(filter: (items: readonly Data[], call: Call) => readonly Data[] | undefined): Filter {
  return (input, call) => {
    const items = itemsOf(input);
    const result = items && filter(items, call);
    return result && listOf(result, call.place);
  };
}

function onEntries(convert: (entry: Entry, call: Call) => Data): Filter {
  return (input, call) => {
    const items = entriesOf(input)?.map((entry) => convert(entry, call));
    return items && listOf(items, call.place);
  };
}

function keep(items: readonly Data[], isKept: (item: Data) => Truth): Data[] | undefined {
  const truths = allOf(items.map(isKept));
  return truths && items.filter((_, index) => truths[index]);
}

function select(wanted: boolean, byAttribute: boolean): Filter {
  return onItems((items, call) => {
    const path = byAttribute ? call.positional[0] : undefined;
    const [name, ...positional] = call.positional.slice(byAttribute ? 1 : 0);
    return keep(items, (item) => {
      const subject = path ? attributeOf(item, path, call.place) : item;
      const truth = name ? applyTest(stringOf(name) ?? '', subject, { ...call, positional }) : truthOf(subject);
      return wanted ? truth : negate(truth);
    });
  });
}

function unique(items: readonly Data[]): Data[] | undefined {
  const texts = items.map(print);
  return texts.some(({ identity }) => identity === undefined)
    ? undefined
    : uniqueBy(items, (item) => print(item).identity);
}

function sorted(items: readonly Data[], call: Call): Data[] | undefined {
  const path = call.named.get('attribute');
  const keyOf = (item: Data): Operand => (path ? attributeOf(item, path, call.place) : item);
  if (items.some((item) => orderOf(keyOf(item), keyOf(items[0] ?? item)) === undefined)) return undefined;
  const result = items.toSorted((a, b) => orderOf(keyOf(a), keyOf(b)) ?? 0);
  return typedOf(argument(call, 0, 'reverse')) === true ? result.reverse() : result;
}

function byMembership(wanted: boolean): Filter {
  return onItems((items, { positional: [other] }) => {
    const kept = other && keep(items, (item) => (wanted ? contains(other, item) : negate(contains(other, item))));
    return kept && unique(kept);
  });
}

/** An unknown item may be a list itself, and then stays one item. */
function flatten(items: readonly Data[], levels: number): Data[] | undefined {
  const parts = items.map((item) => {
    if (item.type !== 'list' || levels === 0) return typedOf(item) === null ? [] : [item];
    const inner = itemsOf(item);
    return inner && flatten(inner, levels - 1);
  });
  const flat = allOf(parts)?.flat();
  return flat && flat.length <= MAX_ITEMS ? flat : undefined;
}

/** An unknown may override any key, so nothing before it survives. */
export function combine(base: Data, update: Data, isRecursive: boolean): Mapping {
  if (update.type !== 'mapping') return mappingOf([], base, true);
  if (base.type !== 'mapping') return mappingOf(update.entries, update, true);
  const entries = update.entries.map((entry) => {
    const earlier = isRecursive && entry.value.type === 'mapping' ? get(base, entry.key.value) : undefined;
    const merges = earlier && (earlier.type === 'mapping' || isUnknown(earlier));
    return merges ? { ...entry, value: combine(earlier, entry.value, true) } : entry;
  });
  return mappingOf([...base.entries, ...entries], base, base.open === true || update.open === true);
}

const join: Filter = (input, call) => {
  const [separator, path] = [argument(call, 0, 'd'), argument(call, 1, 'attribute')];
  const texts = itemsOf(input)?.map((item) => print(path ? attributeOf(item, path, call.place) : item));
  const parts = texts?.flatMap((text, index) => (index > 0 && separator ? [print(separator), text] : [text]));
  return parts && scalar(Text.concat(parts, call.place.at));
};

const length: Filter = (input, { place }) => {
  const size = sizeOf(input);
  return size === undefined ? undefined : constant(size, place);
};

const pairs = onEntries(({ key, value }, { place }) => listOf([scalar(key), value], place));

const dict2items = onEntries(({ key, value }, { place }) => {
  const named = (name: string, data: Data): Entry => ({ key: Text.derived(name, place.at), value: data });
  return mappingOf([named('key', scalar(key)), named('value', value)], place);
});

export const COLLECTION_FILTERS: Filters = {
  join,
  length,
  count: length,
  first: (input, { place }) =>
    input.type === 'mapping' ? itemsOf(input)?.[0] : memberOf(input, constant(0, place), place),
  last: (input, { place }) =>
    input.type === 'mapping' ? itemsOf(input)?.at(-1) : memberOf(input, constant(-1, place), place),
  list: (input, call) => (input.type === 'list' || isUnknown(input) ? input : onItems((items) => items)(input, call)),
  reverse: onItems((items) => items.toReversed()),
  sort: onItems(sorted),
  min: (input, call) => sorted(itemsOf(input) ?? [], call)?.[0],
  max: (input, call) => sorted(itemsOf(input) ?? [], call)?.at(-1),
  unique: onItems(unique),
  flatten: onItems((items, call) => flatten(items, Number(typedOf(argument(call, 0, 'levels')) ?? Infinity))),
  union: onItems((items, { positional: [other] }) => {
    const more = itemsOf(other);
    return more && unique([...items, ...more]);
  }),
  intersect: byMembership(true),
  difference: byMembership(false),
  select: select(true, false),
  reject: select(false, false),
  selectattr: select(true, true),
  rejectattr: select(false, true),
  extract: (key, { positional: [container, more], place }) => {
    const steps = [key, ...(more?.type === 'list' ? more.items : more ? [more] : [])];
    return container && steps.reduce((owner, step) => memberOf(owner, step, place), container);
  },
  combine: (input, call) => {
    if (call.named.has('list_merge')) return undefined;
    const isRecursive = typedOf(call.named.get('recursive')) === true;
    const parts = [input, ...call.positional].flatMap((part) => (part.type === 'list' ? part.items : [dataOf(part)]));
    return parts.reduce((base, update) => combine(base, update, isRecursive), mappingOf([], call.place));
  },
  items: pairs,
  dictsort: (input, call) => {
    const named = new Map([['attribute', constant(0, call.place)]]);
    return onItems(sorted)(pairs(input, call) ?? input, { ...call, positional: [], named });
  },
  dict2items: (input, call) => (call.named.size === 0 ? dict2items(input, call) : undefined),
  items2dict: (input, { place }) => {
    const entries = itemsOf(input)?.map((item) => {
      const [key, value] = [getText(item, 'key'), get(item, 'value')];
      return key && value && { key, value };
    });
    const complete = allOf(entries);
    return complete && mappingOf(complete, place);
  },
};

export const COLLECTION_METHODS: Filters = {
  items: pairs,
  keys: onEntries(({ key }) => scalar(key)),
  values: onEntries(({ value }) => value),
  get: (input, { positional: [key, fallback], place }) => {
    const member = key && memberOf(input, key, place);
    return member?.type === 'undefined' ? (fallback ?? constant(null, place)) : member;
  },
  join: (separator, call) => {
    const [items] = call.positional;
    return items && join(items, { ...call, positional: [separator] });
  },
  index: (input, { positional: [wanted], place }) => {
    const index = wanted && itemsOf(input)?.findIndex((item) => equals(item, wanted) === true);
    return index === undefined || index === -1 ? undefined : constant(index, place);
  },
};
