import { isSearchable } from '../../syntax/jinja/python-regex.js';
import type { Fragment } from '../../syntax/template-variants.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { decodeBase64, encodeBase64 } from '../../text/base64.js';
import type { Span } from '../../text/span.js';
import { escapeRegExp, Text } from '../../text/text.js';
import { compareStrings, uniqueBy } from '../../values/collections.js';
import { entryOf, getEntries, isHole, isNull, itemsOrSelf, scalar, type Data } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { literal, primitive, textOf } from '../evaluated.js';
import { toJson, toYaml } from './encode.js';
import { ON_PLAIN_VALUES, regExpOf } from './plain-functions.js';
import { fragmentsOf, identityOf, itemsOf, membersOf, numberOf, rendered, sketchOf, type Builtin } from './value.js';

/** Terraform's own limit. */
const MAX_RANGE = 1024;
const MAX_INDENT = 100;
/** A pattern for comment lines, which are taken out to fit user data into its limit. The text means the same with them. */
const STRIPS_COMMENTS = /^\(\?m\)\^(?:(?:\[[ \\t\t]+\]|\\s| )\*)?#.*(?:\.|\[\^\\n\])\*/;

const same: Builtin = ([value]) => value;

const onText =
  (change: (text: Text, source: Text) => Text | undefined): Builtin =>
  ([value], source) => {
    const changed = value?.type === 'scalar' ? change(value.text, source) : undefined;
    return changed && scalar(changed);
  };

const onItems =
  (change: (items: readonly Data[]) => readonly Data[]): Builtin =>
  ([list]) =>
    list?.type === 'list' ? { ...list, items: change(list.items) } : undefined;

const onMembers =
  (side: 'key' | 'value'): Builtin =>
  ([map], { at }) => {
    const members = map && membersOf(map);
    // Terraform gives both in the order of the keys.
    const sorted = members?.toSorted((a, b) => compareStrings(textOf(a.key).value, textOf(b.key).value));
    return (
      sorted &&
      listOf(
        sorted.map((member) => member[side]),
        at,
      )
    );
  };

/** An unknown part may be any number of items; it stays as one, so that `join` leaves a hole there. */
function concatenated(parts: readonly Data[], at: Span, deep: boolean): Data {
  const lists = parts.map((part) => (deep && part.type === 'list' ? concatenated(part.items, at, deep) : part));
  const open = lists.some((part) => (part.type === 'scalar' ? isHole(part) : part.open));
  return { type: 'list', at, items: lists.flatMap(itemsOrSelf), open };
}

const merge: Builtin = (maps, { at }) => {
  const entries = maps.flatMap((map) => getEntries(map));
  const open = maps.some((map) => (map.type === 'mapping' ? map.open : !isNull(map)));
  return {
    type: 'mapping',
    at,
    open,
    entries: uniqueBy(entries.toReversed(), ({ key }) => key.identity ?? key).reverse(),
  };
};

/** Terraform 0.11 had no literal for a map inside a string. */
const map: Builtin = (args, { at }) => ({
  type: 'mapping',
  at,
  entries: args.flatMap((value, index) => (index % 2 === 1 ? { key: textOf(args[index - 1] ?? value), value } : [])),
});

function joinItems(items: readonly Data[], separator: Text): Fragment[] {
  return items.flatMap((item, index): readonly Fragment[] => {
    // An empty arm leaves a separator over, which only between words does no harm.
    const choice = separator.value === ' ' ? sketchOf(item).choice : undefined;
    const arms = choice?.arms.map((arm) => arm.flatMap((inner) => [separator, ...fragmentsOf(inner)]).slice(1)) ?? [];
    const fragments = choice ? [{ at: item.at, condition: choice.condition, arms }] : fragmentsOf(item);
    return index === 0 ? fragments : [separator, ...fragments];
  });
}

const join: Builtin = ([separator, list], { at }) => {
  const items = list?.type === 'list' ? list.items : list && sketchOf(list).choice && [list];
  return separator && items && rendered(joinItems(items, textOf(separator)), at);
};

/** Changes the text in each arm of the conditionals too, so that they stay open. */
function mapTexts(fragments: readonly Fragment[], change: (text: Text) => Text): Fragment[] {
  return fragments.map((fragment) =>
    fragment instanceof Text
      ? change(fragment)
      : { ...fragment, arms: fragment.arms.map((arm) => mapTexts(arm, change)) },
  );
}

const format: Builtin = ([pattern, ...values], { at }) => {
  if (pattern?.type !== 'scalar' || /%(?!0\d?[dv]|[sdv])/.test(pattern.text.value) || isHole(pattern)) return undefined;
  const fill = (text: Text): Text =>
    text.replaceAll(/%(0\d?)?[sdv]/, ({ whole, groups: [, width] }) => {
      const value = values.shift();
      if (!value) return whole;
      return width
        ? (literal(value)?.padStart(Number(width.value), '0') ?? textOf(value))
        : textOf(value).usedAt(whole.at);
    });
  const fragments = fragmentsOf(pattern);
  // A verb in an arm would shift the values of those after it.
  if (fragments.some((part) => !(part instanceof Text) && hasVerb(part))) return undefined;
  return rendered(
    fragments.map((part) => (part instanceof Text ? fill(part) : part)),
    at,
  );
};

const formatlist: Builtin = (args, source) => {
  const rows = args.some(isHole) ? undefined : itemsOf(args.find(({ type }) => type === 'list'));
  const results = rows?.map((_, index) =>
    format(
      args.map((one) => itemsOf(one)?.[index] ?? one),
      source,
    ),
  );
  return results?.every((one) => one !== undefined) ? listOf(results, source.at) : undefined;
};

function hasVerb(fragment: Fragment): boolean {
  return fragment instanceof Text ? fragment.value.includes('%') : fragment.arms.flat().some(hasVerb);
}

const replace: Builtin = ([subject, from, to], { at }) => {
  const sought = literal(from);
  if (subject?.type !== 'scalar' || !sought || !to) return undefined;
  const fragments = fragmentsOf(subject);
  if (isHole(subject) && fragments.every((part) => part instanceof Text)) return undefined;
  const [, pattern] = /^\/(.*)\/$/s.exec(sought) ?? [];
  const compiled = pattern && isSearchable(subject.text) && !subject.text.value.includes('\n') && regExpOf(pattern);
  if (compiled && literal(to)?.includes('$') === false)
    return scalar(subject.text.replaceAll(compiled, () => textOf(to)));
  if (pattern !== undefined) return literal(to)?.trim() === '' && STRIPS_COMMENTS.test(pattern) ? subject : undefined;
  const change = (text: Text): Text => text.replaceAll(new RegExp(escapeRegExp(sought)), () => textOf(to));
  return fragments.every((part) => part instanceof Text)
    ? scalar(change(subject.text))
    : rendered(mapTexts(fragments, change), at);
};

const indent: Builtin = ([width, value]) => {
  const spaces = numberOf(width);
  if (spaces === undefined || spaces < 0 || spaces > MAX_INDENT || value?.type !== 'scalar') return undefined;
  return scalar(Text.join(value.text.lines(), `\n${' '.repeat(spaces)}`));
};

const lookup: Builtin = ([map, key, fallback]) => {
  const name = literal(key);
  if (map?.type !== 'mapping' || name === undefined) return undefined;
  const isComplete = !map.open && map.entries.every((entry) => !entry.key.hasHoles);
  return entryOf(map, name)?.value ?? (isComplete ? fallback : undefined);
};

const length: Builtin = ([value], source) => {
  const count = literal(value)?.length ?? (value && membersOf(value)?.length);
  return count === undefined ? undefined : primitive(count, source);
};

const contains: Builtin = ([list, sought], source) => {
  const [items, value] = [itemsOf(list)?.map(literal), literal(sought)];
  return !items || value === undefined || items.includes(undefined)
    ? undefined
    : primitive(items.includes(value), source);
};

const element: Builtin = ([list, index]) => {
  const items = itemsOf(list);
  return items?.[(numberOf(index) ?? NaN) % items.length];
};

const split: Builtin = ([separator, value], { at }) => {
  const by = literal(separator);
  if (!by || !value || literal(value) === undefined) return undefined;
  return listOf(
    textOf(value)
      .split(by)
      .map((part) => scalar(part)),
    at,
  );
};

const range: Builtin = (args, source) => {
  const [from = NaN, to = NaN, step = 1] = (args.length === 1 ? [0, numberOf(args[0])] : args.map(numberOf)).map(
    (number) => number ?? NaN,
  );
  const length = Math.ceil((to - from) / step);
  if (args.length > 3 || !(length >= 0 && length <= MAX_RANGE)) return undefined;
  return listOf(
    Array.from({ length }, (_, index) => primitive(from + index * step, source)),
    source.at,
  );
};

/** A list is the parts of a `cloudinit_config`, which stay as they are. */
const encode: Builtin = (args, source) => (args[0]?.type === 'list' ? args[0] : onText(encodeBase64)(args, source));
const decode: Builtin = ([value]) => (value?.type === 'scalar' ? parseYaml(value.text).tree[0] : undefined);
const isBlank = (value: Data): boolean => isNull(value) || literal(value) === '';

export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    ...ON_PLAIN_VALUES,
    abspath: same,
    base64decode: onText(decodeBase64),
    base64encode: encode,
    base64gzip: encode,
    chomp: onText((text) => text.slice(0, text.value.search(/(?<!\n)\n*$/))),
    coalesce: (values) => values.find((value) => !isBlank(value)),
    compact: onItems((items) => items.filter((item) => !isBlank(item))),
    concat: (lists, { at }) => concatenated(lists, at, false),
    contains,
    distinct: onItems((items) => uniqueBy(items, (item) => identityOf(item) ?? item)),
    element,
    flatten: (lists, { at }) => concatenated(lists, at, true),
    format,
    formatlist,
    indent,
    join,
    jsondecode: decode,
    jsonencode: ([value]) => value && scalar(toJson(value)),
    keys: onMembers('key'),
    length,
    list: (items, { at }) => listOf(items, at),
    lookup,
    lower: onText((text) => text.replaceAll(/[A-Z]+/, ({ whole }) => whole.value.toLowerCase())),
    map,
    merge,
    nonsensitive: same,
    range,
    replace,
    reverse: onItems((items) => items.toReversed()),
    sensitive: same,
    split,
    tobool: same,
    tolist: same,
    tomap: same,
    tonumber: same,
    toset: same,
    tostring: same,
    trimspace: onText((text) => text.trim()),
    try: (values) => values.find((value) => sketchOf(value).isMissing !== true),
    values: onMembers('value'),
    yamldecode: decode,
    yamlencode: ([value]) => value && scalar(toYaml(value)),
  }),
);
