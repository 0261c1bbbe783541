import { Text } from '../../text/text.js';
import { isHole, itemsOrSelf, scalar, type Data, type List, type Mapping } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { literal, primitive } from '../evaluated.js';
import { hashOfPairs, onList, sortedBy } from './lists.js';
import { applyMethod } from './methods.js';
import type { RubyValue } from './scope.js';
import { nil, numberOf, rubyText, truthOf } from './value.js';

/** A list or a string after `<<` or `push`. */
function appended(receiver: Data, added: readonly Data[], source: Text): Data | undefined {
  if (receiver.type === 'list') return { ...receiver, items: [...receiver.items, ...added] };
  const isString = receiver.type === 'scalar' && !receiver.plain && truthOf(receiver) !== undefined;
  return isString ? scalar(Text.concat([receiver.text, ...added.map(rubyText)], source.at)) : undefined;
}

export const CHANGES_IN_PLACE =
  /^(<<|push|append|concat|unshift|prepend|insert|store|update|clear|pop|shift|delete(_at|_if)?|\w+!)$/;

/** What such a method leaves of its receiver, and what else it gives. `copy` calls the method without its `!`. */
export function changedInPlace(
  receiver: Data,
  name: string,
  args: () => readonly Data[],
  copy: () => RubyValue | undefined,
  source: Text,
): { changed: Data | undefined; result?: Data | undefined } {
  if (/^(<<|push|append)$/.test(name)) return { changed: appended(receiver, args(), source) };
  if (name === 'update') return { changed: applyMethod(receiver, 'merge', args(), source) };
  if (name.endsWith('!') && name !== 'slice!') {
    const changed = copy();
    return { changed: changed?.type === 'recorder' ? undefined : changed };
  }
  if (receiver.type !== 'list') return { changed: undefined };
  const given = args();
  const { items } = receiver;
  if (name === 'shift' && given.length === 0)
    return { changed: { ...receiver, items: items.slice(1) }, result: items[0] ?? nil(source) };
  if (name === 'pop' && given.length === 0)
    return { changed: { ...receiver, items: items.slice(0, -1) }, result: items.at(-1) ?? nil(source) };
  if (name === 'unshift' || name === 'prepend') return { changed: { ...receiver, items: [...given, ...items] } };
  const isJoined = name === 'concat' && given.every(({ type }) => type === 'list');
  return { changed: isJoined ? appended(receiver, given.flatMap(itemsOrSelf), source) : undefined };
}

/** A hash or a list after `hash[key] = value`. */
export function withEntry(hash: Data, key: Data, value: Data): Data | undefined {
  if (hash.type === 'list') {
    const index = numberOf(key) ?? Infinity;
    if (index === hash.items.length) return { ...hash, items: [...hash.items, value] };
    return hash.items.at(index) && { ...hash, items: hash.items.with(index, value) };
  }
  const name = literal(key);
  if (hash.type !== 'mapping' || name === undefined) return undefined;
  const entry = { key: rubyText(key), value };
  const index = hash.entries.findIndex((other) => other.key.value === name);
  return { ...hash, entries: index === -1 ? [...hash.entries, entry] : hash.entries.with(index, entry) };
}

const TESTS_ITEMS = /^(select|filter(_map)?|find(_all|_index)?|reject|detect|partition|count|(any|all|none)\?)$/;
const VISITS_ITEMS =
  /^(each(_with_index|_pair|_key|_value|_line)?|times|upto|downto|step|reverse_each|with_index|(flat_)?map|collect|to_h|sum|sort_by|transform_(keys|values))$/;

/** Whether a method runs its block once for each item. */
export function isLoop(name: string): boolean {
  return TESTS_ITEMS.test(name) || VISITS_ITEMS.test(name);
}

/** What a method hands to its block, round by round. */
export function itemsOfLoop(name: string, collection: List | Mapping): readonly Data[] {
  if (collection.type === 'list') return collection.items;
  return collection.entries.map(({ key, value }) =>
    /_values?$/.test(name) ? value : /_keys?$/.test(name) ? scalar(key) : listOf([scalar(key), value], key.at),
  );
}

/** What a method gives after its block has given `results` for the `items` of a collection. */
export function resultOfLoop(
  name: string,
  collection: Data,
  items: readonly Data[],
  results: readonly Data[],
  source: Text,
): Data | undefined {
  if (name === 'map' || name === 'collect') return listOf(results, source.at);
  if (name === 'flat_map') return results.some(isHole) ? undefined : listOf(results.flatMap(itemsOrSelf), source.at);
  if (name === 'to_h') return hashOfPairs(results, source);
  if (name.startsWith('transform_') && collection.type === 'mapping') {
    const entries = collection.entries.map((entry, index) => {
      const result = results[index] ?? entry.value;
      return name === 'transform_keys' ? { ...entry, key: rubyText(result) } : { ...entry, value: result };
    });
    return { ...collection, entries };
  }
  if (name === 'sum') return onList(results, name, [], source);
  if (name === 'sort_by') {
    const sorted = sortedBy(items, results);
    return sorted && listOf(sorted, source.at);
  }
  if (!TESTS_ITEMS.test(name)) return collection;
  const truths = results.map(truthOf);
  if (truths.includes(undefined)) return undefined;
  const isKept = (_: unknown, index: number): boolean => truths[index] === (name !== 'reject');
  if (name === 'any?' || name === 'all?') return primitive(items[name === 'any?' ? 'some' : 'every'](isKept), source);
  if (name === 'none?') return primitive(!items.some(isKept), source);
  if (name === 'find_index') return items.some(isKept) ? primitive(items.findIndex(isKept), source) : nil(source);
  if (name === 'partition') {
    const parts = [true, false].map((truth) => items.filter((_, index) => truths[index] === truth));
    return listOf(
      parts.map((part) => listOf(part, source.at)),
      source.at,
    );
  }
  if (name === 'count') return primitive(items.filter(isKept).length, source);
  if (name === 'find' || name === 'detect') return items.find(isKept) ?? nil(source);
  if (name === 'filter_map') return listOf(results.filter(isKept), source.at);
  return collection.type === 'mapping' && name !== 'find_all'
    ? { ...collection, entries: collection.entries.filter(isKept) }
    : listOf(items.filter(isKept), source.at);
}
