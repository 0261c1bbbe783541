import { Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import { get, getText, getTexts, isHole, itemsOrSelf, scalar, type Data, type Entry } from '../../values/data.js';
import { withLocals, type Context, type PlaybookRun } from './context.js';
import { render } from './scope.js';
import { findMatches, repositoryFolder } from './search.js';
import { listAt, loopOf } from './task.js';

const MAX_LOOP_ITEMS = 200;

/** A loop over all hosts, on each host, grows with their square. Past this many rounds, later hosts get only its start. */
const MAX_ROUNDS_IN_FULL = 1000;
const ITEMS_AT_START = 8;

const rounds = new WeakMap<PlaybookRun, Map<Data, number>>();

/** One context for each item of a task's loop. Items that cannot be told are one unknown item. */
export function passesOf(task: Data, context: Context): Context[] {
  const loop = loopOf(task);
  if (!loop) return [context];
  const name = getText(task, 'loop_control', 'loop_var')?.value ?? 'item';
  const indexName = getText(task, 'loop_control', 'index_var');
  const unknownItem = scalar(
    Text.hole({ written: `{{ ${name} }}`, reason: 'an item of a list that is not known' }, loop.value.at),
  );
  const items = itemsOf(loop.key.value, render(loop.value, context), context, unknownItem) ?? [unknownItem];
  if (items.length > MAX_LOOP_ITEMS) {
    context.run.progress.notice(loop.key.at, `a loop has more than ${MAX_LOOP_ITEMS} items; the rest was not followed`);
  }
  const counts = getOrCreate(rounds, context.run, () => new Map<Data, number>());
  const earlier = counts.get(task) ?? 0;
  counts.set(task, earlier + items.length);
  const isCut = earlier >= MAX_ROUNDS_IN_FULL && items.length > ITEMS_AT_START;
  return (isCut ? [...items.slice(0, ITEMS_AT_START), unknownItem] : items.slice(0, MAX_LOOP_ITEMS)).map(
    (item, index) => {
      const position = item === unknownItem ? item : scalar(loop.key.rewritten(String(index)), true);
      return withLocals(context, [[name, item], ...(indexName ? [[indexName.value, position] as const] : [])]);
    },
  );
}

function itemsOf(keyword: string, source: Data, context: Context, unknownItem: Data): readonly Data[] | undefined {
  const listed = (data: Data): readonly Data[] =>
    data.type === 'list' ? [...data.items, ...(data.open ? [unknownItem] : [])] : [data];
  const pathOf = (path: string): Data => scalar(repositoryFolder('item', path, source.at));
  if (isHole(source)) return undefined;
  switch (keyword) {
    case 'loop':
    case 'with_list':
      return listed(source);
    case 'with_items':
    case 'with_flattened':
      // Older releases loop over the keys of a mapping, and newer ones take it for one item.
      return source.type === 'mapping' ? undefined : listed(source).flatMap(listed);
    case 'with_dict':
      return source.type === 'mapping' && !source.open ? source.entries.map(pairOf) : undefined;
    case 'with_sequence':
      return sequenceOf(getText(source));
    case 'with_fileglob':
      return getTexts(source).flatMap(({ value }) => findMatches(value, 'files', context).map(pathOf));
    case 'with_first_found':
      return firstFound(source, context)?.slice(0, 1);
    default:
      return undefined;
  }
}

/** `count=3`, or `start=0 end=2 format=node%02d`. */
function sequenceOf(written: Text | undefined): Data[] | undefined {
  const options = new Map(written?.words().map(({ value }) => [value.replace(/=.*/, ''), value.replace(/.*?=/, '')]));
  const start = Number(options.get('start') ?? 1);
  const length = options.has('count') ? Number(options.get('count')) : Number(options.get('end')) - start + 1;
  const [, before, width = '0', after] = /^([^%]*)%(?:0(\d))?d([^%]*)$/.exec(options.get('format') ?? '%d') ?? [];
  if (!written || written.hasHoles || options.has('stride') || before === undefined) return undefined;
  if (!(start >= 0 && length >= 0 && length <= MAX_LOOP_ITEMS)) return undefined;
  return Array.from({ length }, (_, index) =>
    scalar(written.rewritten(`${before}${String(start + index).padStart(Number(width), '0')}${after ?? ''}`)),
  );
}

function pairOf({ key, value }: Entry): Data {
  const entries = [
    { key: key.rewritten('key'), value: scalar(key) },
    { key: key.rewritten('value'), value },
  ];
  return { type: 'mapping', at: key.at, entries };
}

/** A name with a hole that some file fits may be found, and so stands for the choice. */
function firstFound(source: Data, context: Context): Data[] | undefined {
  const terms = itemsOrSelf(source);
  const names = terms.flatMap((term) => (get(term, 'files') ? listAt(term, 'files') : [term]));
  const mayExist = (name: Data): boolean => {
    const text = getText(name);
    return (
      !text ||
      (text.hasHoles && (text.value.includes('/') || terms.some((term) => get(term, 'paths')))) ||
      (['vars', 'tasks', 'templates', 'files'] as const).some(
        (kind) => findMatches(text.value, kind, context).length > 0,
      )
    );
  };
  const found = names.filter(mayExist);
  return found.length > 0 ? found : undefined;
}
