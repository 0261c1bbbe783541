import type { Span } from '../text/span.js';
import { Text } from '../text/text.js';
import { groupBy, uniqueBy } from './collections.js';
import { entryOf, getEntries, isHole, scalar, type Data, type Entry, type List, type Mapping } from './data.js';

/** A mapping that is not written as one. Keys without a value are left out. */
export function mappingOf(fields: Readonly<Record<string, Data | Text | string | undefined>>, at: Span): Mapping {
  const entries = Object.entries(fields).flatMap(([key, field]): Entry[] => {
    if (field === undefined) return [];
    const given = typeof field === 'string' ? Text.derived(field, at) : field;
    const value = given instanceof Text ? scalar(given) : given;
    return [{ key: Text.derived(key, value.at), value }];
  });
  return { type: 'mapping', at, entries };
}

export function listOf(items: readonly Data[], at: Span): List {
  return { type: 'list', at, items };
}

/** The same tree with no key proved absent. Lists of scalars stay closed, since merging replaces them whole. */
export function opened<T extends Data>(data: T): T {
  if (data.type === 'mapping') {
    return { ...data, open: true, entries: data.entries.map((entry) => ({ ...entry, value: opened(entry.value) })) };
  }
  if (data.type === 'scalar' || data.items.every((item) => item.type === 'scalar')) return data;
  return { ...data, open: true, items: data.items.map(opened) };
}

/** Lays `upper` over `lower`: mappings merge key by key, and anything else is replaced. */
export function overlay(lower: Data | undefined, upper: Data): Data {
  if (lower && upper.type === 'mapping' && isHole(lower)) return opened(upper);
  if (lower?.type !== 'mapping' || upper.type !== 'mapping') return upper;
  const kept = lower.entries.filter(({ key }) => !entryOf(upper, key.value));
  const laid = uniqueBy(upper.entries.toReversed(), ({ key }) => key.value)
    .reverse()
    .map(({ key, value }) => ({ key, value: overlay(entryOf(lower, key.value)?.value, value) }));
  const at = lower.entries.length > 0 ? lower.at : upper.at;
  return { type: 'mapping', at, entries: [...kept, ...laid], open: lower.open === true || upper.open === true };
}

/** The same tree with each scalar's text changed. */
export function mapTexts(data: Data, change: (text: Text) => Text): Data {
  if (data.type === 'scalar') return { ...scalar(change(data.text), data.plain), at: data.at };
  if (data.type === 'list') return { ...data, items: data.items.map((item) => mapTexts(item, change)) };
  return { ...data, entries: data.entries.map((entry) => ({ ...entry, value: mapTexts(entry.value, change) })) };
}

/** Every entry of a tree, each before those within it. */
export function entriesUnder(data: Data | undefined): Entry[] {
  if (data?.type === 'list') return data.items.flatMap(entriesUnder);
  return getEntries(data).flatMap((entry) => [entry, ...entriesUnder(entry.value)]);
}

/** The entries, at any depth, that the next one of the same key replaces. */
export function duplicatesIn(data: Data | undefined): { lost: Entry; kept: Entry }[] {
  if (data?.type === 'list') return data.items.flatMap(duplicatesIn);
  const written = getEntries(data).filter(({ key, merged }) => !key.hasHoles && !merged);
  const own = [...groupBy(written, ({ key }) => key.value).values()].flatMap((same) =>
    same.flatMap((lost, index) => same.slice(index + 1, index + 2).map((kept) => ({ lost, kept }))),
  );
  return [...own, ...written.flatMap(({ value }) => duplicatesIn(value))];
}
