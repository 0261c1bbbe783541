import type { Span } from '../../text/span.js';
import { nearest, nearestWithSameDigits } from '../../text/wording.js';
import { only } from '../../values/collections.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { GATHERED_FACTS } from './gathered.js';
import { mentionsIn, textsWithNames } from './mentions.js';
import type { Use } from './review-uses.js';

const BUILT_IN_NAMES = [
  'inventory_hostname',
  'inventory_hostname_short',
  'inventory_dir',
  'playbook_dir',
  'group_names',
  'hostvars',
  'groups',
];
export const PREFIXED_NAMES = ['user', 'host', 'facts', ...GATHERED_FACTS].map((name) => `ansible_${name}`);

/** The names that a task sees, each with its definition if a file has one. */
export function visibleNames({ layers, target, run }: Context): Map<string, Span | undefined> {
  const definitions = [
    ...[...layers.defaults, ...layers.vars, ...layers.params, ...run.extra].flatMap((layer) => [
      ...layer.definitions.values(),
    ]),
    ...(target.variables?.definitions() ?? []),
  ];
  return new Map([
    ...BUILT_IN_NAMES.map((name) => [name, undefined] as const),
    ...[...target.facts.setters].map(([name, [first]]) => [name, first?.task.name.at] as const),
    ...definitions.map(({ name }) => [name.value, name.at] as const),
  ]);
}

/** One name is the other with a word added or with its words in another order, as after a renaming. */
export function isRenamed(a: string, b: string): boolean {
  const [short = [], long = []] = [a, b]
    .map((name) => name.toLowerCase().split('_'))
    .sort((x, y) => x.length - y.length);
  return short.length >= 2 && long.length - short.length <= 1 && short.every((word) => long.includes(word));
}

/** Two long names that differ in one word, as when a prefix has changed. */
function hasOneOtherWord(a: string, b: string): boolean {
  const [ours, theirs] = [a.split('_'), b.split('_')];
  return (
    ours.length >= 3 &&
    ours.length === theirs.length &&
    ours.at(-1) === theirs.at(-1) &&
    ours.filter((word, index) => word !== theirs[index]).length === 1
  );
}

function hasOtherEnd(a: string, b: string): boolean {
  const stem = (name: string): string => name.replace(/[^_]+$/, '');
  return stem(a) !== '' && stem(a) === stem(b);
}

/** A word in front may be another role's, and one at the end names another thing. One in the middle only refines. */
function hasSameEnds(a: string, b: string): boolean {
  const ends = (name: string): string => name.replace(/_.*_/, '_');
  return ends(a) === ends(b);
}

/** A name that several places read, beside a slip of it that only one has. */
function inputMeantBy(name: string, workspace: Workspace): string | undefined {
  const near =
    name.includes('_') && !/\d/.test(name.replace(/k[38]s/g, ''))
      ? nearest(name, mentionsIn(workspace).read)
      : undefined;
  if (near === undefined || Math.abs(near.length - name.length) > 1 || near.startsWith(name) || name.startsWith(near))
    return undefined;
  const count = (word: string): number =>
    workspace.shared(textsWithNames).flatMap(({ value }) => value.match(new RegExp(`\\b${word}\\b`, 'g')) ?? []).length;
  return count(name) === 1 && count(near) > 2 ? near : undefined;
}

/** What a name that nothing defines stands for, after a slip or a renaming. `isWholeWorld`: nothing unseen can set it. */
export function nameMeantBy(use: Use, name: string, context: Context, isWholeWorld: boolean): string | undefined {
  const { workspace } = context.run.unwrapper;
  const { spoken, read, assignedOutside } = mentionsIn(workspace);
  const visible = visibleNames(context);
  const names = [...visible.keys()];
  if (spoken.has(name)) return nearestWithSameDigits(name, [...names, ...PREFIXED_NAMES]);
  // A caller that is not followed, such as a Vagrantfile, may give the name that is meant.
  const given = [...assignedOutside].filter(
    (other) => read.has(other) && other.includes('_') && other.startsWith(name.charAt(0)),
  );
  // What a task sets and another reads is in use under its own name, and is no new name of an input.
  const renamed = names.filter(
    (other) =>
      isRenamed(name, other) &&
      !(read.has(other) && context.target.facts.setters.has(other) && !hasSameEnds(name, other)),
  );
  const { file, start, end } = use.visit.data.at;
  const source = use.at.file === file ? file.content.slice(start, end) : '';
  const unread = names.filter((other) => !read.has(other));
  return (
    nearestWithSameDigits(name, [...names, ...PREFIXED_NAMES, ...given]) ??
    inputMeantBy(name, workspace) ??
    renamed.find(
      (other) =>
        !read.has(other) || source.includes(`{{ ${other} `) || (context.run.inventory && hasSameEnds(name, other)),
    ) ??
    only(unread.filter((other) => hasOneOtherWord(name, other))) ??
    only(unread.filter((other) => visible.get(other)?.file === use.at.file && hasOtherEnd(name, other))) ??
    (isWholeWorld ? renamed[0] : undefined)
  );
}
