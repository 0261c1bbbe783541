import { Text } from '../../text/text.js';
import { isHole, itemsOrSelf, scalar, type Data, type List, type Mapping } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { literal, primitive } from '../evaluated.js';
import { rubyText, truthOf } from './methods.js';

/** A list or a string after `<<` or `push`. */
function appended(receiver: Data, added: readonly Data[], source: Text): Data | undefined {
  if (receiver.type === 'list') return { ...receiver, items: [...receiver.items, ...added] };
  const isString = receiver.type === 'scalar' && !receiver.plain && truthOf(receiver) !== undefined;
  return isString ? scalar(Text.concat([receiver.text, ...added.map(rubyText)], source.at)) : undefined;
}

export const CHANGES_IN_PLACE = /^(<<|push|append|concat|unshift|pop|delete\w*|\w+!)$/;

/** What such a method leaves of its receiver, if it only adds to it. */
export function changedInPlace(
  receiver: Data,
  name: string,
  args: () => readonly Data[],
  source: Text,
): Data | undefined {
  if (/^(<<|push|append)$/.test(name)) return appended(receiver, args(), source);
  const lists = name === 'concat' ? args() : undefined;
  return lists?.every(({ type }) => type === 'list')
    ? appended(receiver, lists.flatMap(itemsOrSelf), source)
    : undefined;
}

/** A hash after `hash[key] = value`. */
export function withEntry(hash: Data, key: Data, value: Data): Data | undefined {
  const name = literal(key);
  if (hash.type !== 'mapping' || name === undefined) return undefined;
  const entry = { key: rubyText(key), value };
  const index = hash.entries.findIndex((other) => other.key.value === name);
  return { ...hash, entries: index === -1 ? [...hash.entries, entry] : hash.entries.with(index, entry) };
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
  if (!/^(select|filter|reject|find|detect|count)$/.test(name)) return collection;
  const truths = results.map(truthOf);
  if (truths.includes(undefined)) return undefined;
  const isKept = (_: unknown, index: number): boolean => truths[index] === (name !== 'reject');
  if (name === 'count') return primitive(items.filter(isKept).length, source);
  if (name === 'find' || name === 'detect') return items.find(isKept);
  return collection.type === 'mapping'
    ? { ...collection, entries: collection.entries.filter(isKept) }
    : listOf(items.filter(isKept), source.at);
}
