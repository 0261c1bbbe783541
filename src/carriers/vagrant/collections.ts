import { Text } from '../../text/text.js';
import { isHole, itemsOrSelf, scalar, type Data, type List, type Mapping } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { literal, primitive } from '../evaluated.js';
import { hashOfPairs, onList, sortedBy } from './lists.js';
import { applyMethod } from './methods.js';
import { numberOf, rubyText, truthOf } from './value.js';

/** A list or a string after `<<` or `push`. */
function appended(receiver: Data, added: readonly Data[], source: Text): Data | undefined {
  if (receiver.type === 'list') return { ...receiver, items: [...receiver.items, ...added] };
  const isString = receiver.type === 'scalar' && !receiver.plain && truthOf(receiver) !== undefined;
  return isString ? scalar(Text.concat([receiver.text, ...added.map(rubyText)], source.at)) : undefined;
}

export const CHANGES_IN_PLACE =
  /^(<<|push|append|concat|unshift|prepend|insert|store|update|clear|pop|delete(_at|_if)?|\w+!)$/;

/** What such a method leaves of its receiver, if it only adds to it. */
export function changedInPlace(
  receiver: Data,
  name: string,
  args: () => readonly Data[],
  source: Text,
): Data | undefined {
  if (/^(<<|push|append)$/.test(name)) return appended(receiver, args(), source);
  if (name === 'merge!' || name === 'update') return applyMethod(receiver, 'merge', args(), source);
  const lists = name === 'concat' ? args() : undefined;
  return lists?.every(({ type }) => type === 'list')
    ? appended(receiver, lists.flatMap(itemsOrSelf), source)
    : undefined;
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

const TESTS_ITEMS = /^(select|filter(_map)?|find(_all)?|reject|detect|count|any\?|all\?)$/;
const VISITS_ITEMS =
  /^(each(_with_index|_with_object|_pair|_key|_value)?|times|upto|downto|step|reverse_each|with_index|(flat_)?map|collect|to_h|sum|sort_by)$/;

/** Whether a method runs its block once for each item. */
export function isLoop(name: string): boolean {
  return TESTS_ITEMS.test(name) || VISITS_ITEMS.test(name);
}

/** What a method hands to its block, round by round. */
export function itemsOfLoop(name: string, collection: List | Mapping): readonly Data[] {
  if (collection.type === 'list') return collection.items;
  return collection.entries.map(({ key, value }) =>
    name === 'each_value' ? value : name === 'each_key' ? scalar(key) : listOf([scalar(key), value], key.at),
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
  if (name === 'count') return primitive(items.filter(isKept).length, source);
  if (name === 'find' || name === 'detect') return items.find(isKept);
  if (name === 'filter_map') return listOf(results.filter(isKept), source.at);
  return collection.type === 'mapping' && name !== 'find_all'
    ? { ...collection, entries: collection.entries.filter(isKept) }
    : listOf(items.filter(isKept), source.at);
}
