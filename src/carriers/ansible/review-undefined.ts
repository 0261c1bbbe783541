import type { PlayFault } from '../../artifacts/review.js';
import { isSecretName } from '../../artifacts/variable-layer.js';
import { baseName } from '../../text/paths.js';
import type { Span } from '../../text/span.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { only } from '../../values/collections.js';
import { get, getTexts } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { GATHERED_FACTS } from './gathered.js';
import { mentionsIn, textsWithNames } from './mentions.js';
import { registeredNames } from './results.js';
import type { Use } from './review-uses.js';
import { roleVariables } from './roles.js';
import { winningDefinition } from './scope.js';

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

function visibleNames({ layers, target, run }: Context): Map<string, Span | undefined> {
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
function isRenamed(a: string, b: string): boolean {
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

/** Every variable that the run can have is in the repository, extra variables aside. */
export function isClosed(name: string, context: Context): boolean {
  const { run, target, isOpen } = context;
  const definition = winningDefinition(name, context);
  const hasAll =
    run.inventory?.hostsAreKnown === true && !run.inventory.placement.flow.isolated && !run.hasDynamicGroups;
  return (
    hasAll &&
    !isOpen &&
    target.facts.openBecause === undefined &&
    definition.state === 'absent' &&
    definition.guess === undefined
  );
}

function ignores(workspace: Workspace, line: RegExp): boolean {
  return workspace.repository.named('.gitignore').some((path) => line.test(workspace.textOf(path)?.value ?? ''));
}

export function keepsVariablesOut(workspace: Workspace): boolean {
  return ignores(workspace, /^[^#!\n]*(vars|secret|vault(?!.?pass)|local\.ya?ml|inventor)/m);
}

/** The same, for more than secrets. */
function ignoresVariablesFile(workspace: Workspace): boolean {
  return ignores(workspace, /^[^#!\n]*((?<!tf)vars|local\.ya?ml)/m);
}

export function undefinedAt({ at }: Use, message: string, related?: PlayFault['related']): PlayFault[] {
  return [{ kind: 'undefined-variable', at, message, related }];
}

/** No file of the repository gives the name a value. */
export function definedNowhere(use: Use, name: string, context: Context): PlayFault[] {
  const { workspace } = context.run.unwrapper;
  const { optional, spoken, read, assigned, assignedOutside } = mentionsIn(workspace);
  if (optional.has(name)) return [];
  const unregistered = resultOfNothing(use, name, context);
  // A file that we cannot read may hold any name, but hardly a slip of another.
  const mayBeHidden = winningDefinition(name, context).state === 'unknown';
  if (unregistered.length > 0 || (mayBeHidden && (isSecretName(name) || spoken.has(name)))) return unregistered;
  const visible = visibleNames(context);
  const stated = `\`${name}\` is defined nowhere in the repository`;
  const digits = (word: string): string => word.replace(/\D/g, '');
  if (mayBeHidden) {
    const near = nearest(
      name,
      [...visible.keys()].filter((other) => digits(other) === digits(name) && !other.startsWith(name)),
    );
    return near === undefined
      ? []
      : undefinedAt(use, `${stated}${didYouMean(near)}`, [
          { at: visible.get(near), message: `\`${near}\` is defined here` },
        ]);
  }
  if (context.run.inventory?.groups.has(name) && use.at.file.content.includes(`groups[${name}]`))
    return undefinedAt(use, `${stated}; the name of a group needs quotes`);
  const hyphenated = new RegExp(`^${name}(-\\w+)+`).exec(
    use.at.file.content.slice(use.at.start, use.at.start + 80),
  )?.[0];
  if (hyphenated !== undefined)
    return undefinedAt(use, `Jinja reads \`${hyphenated}\` as a subtraction, and ${stated}`);
  if (
    /^[A-Za-z][a-z\d]+$/.test(name) &&
    use.members.length === 0 &&
    /[=!]= *$/.test(use.at.file.content.slice(Math.max(use.at.start - 6, 0), use.at.start)) &&
    !context.lacksVariables
  )
    return undefinedAt(use, `${stated}; a string needs quotes`);
  // A caller that is not followed, such as a Vagrantfile, may give the name that is meant.
  const given = spoken.has(name)
    ? []
    : [...assignedOutside].filter(
        (other) => read.has(other) && other.includes('_') && other.startsWith(name.charAt(0)),
      );
  const others = [...visible.keys(), ...PREFIXED_NAMES, ...given].filter((other) => digits(other) === digits(name));
  const isWholeWorld = isClosed(name, context) && !workspace.shared(keepsVariablesOut);
  // What a task sets and another reads is in use under its own name, and is no new name of an input.
  const renamed = [...visible.keys()].filter(
    (other) =>
      isRenamed(name, other) &&
      !(read.has(other) && context.target.facts.setters.has(other) && !hasSameEnds(name, other)),
  );
  const { file, start, end } = use.visit.data.at;
  const source = use.at.file === file ? file.content.slice(start, end) : '';
  const meant =
    nearest(name, others) ??
    (spoken.has(name) ? undefined : inputMeantBy(name, workspace)) ??
    (spoken.has(name)
      ? undefined
      : (renamed.find(
          (other) =>
            !read.has(other) || source.includes(`{{ ${other} `) || (context.run.inventory && hasSameEnds(name, other)),
        ) ??
        only([...visible.keys()].filter((other) => !read.has(other) && hasOneOtherWord(name, other))) ??
        only(
          [...visible].flatMap(([other, at]) =>
            at?.file === use.at.file && !read.has(other) && hasOtherEnd(name, other) ? other : [],
          ),
        ) ??
        (isWholeWorld ? renamed[0] : undefined)));
  if (meant !== undefined)
    return undefinedAt(use, `${stated}${didYouMean(meant)}`, [
      { at: visible.get(meant), message: `\`${meant}\` is defined here` },
    ]);
  if (
    context.isDormant ||
    isGuarded(use, name, context) ||
    TAKES_ARGUMENTS.test(baseName(context.placement.flow.entry.path))
  )
    return [];
  const isInput = [spoken.has(name), isSecretName(name), use.isConditional].filter(Boolean).length;
  const odd = (message: string): PlayFault[] => undefinedAt(use, message).map((fault) => ({ ...fault, oddName: name }));
  if (isWholeWorld && isInput < 2) return odd(stated);
  // A project that gives its other variables a value, or explains them, has forgotten this one.
  const isUnexplained = !spoken.has(name) && !isSecretName(name) && !assigned.has(name);
  const seesAll = context.target.facts.openBecause === undefined && !context.lacksVariables && !context.isAlone;
  const isTidy = [...visible.values()].filter(Boolean).length >= MIN_DEFINED;
  const hasOwnHosts = context.run.inventory?.hostsAreKnown === true && !context.run.inventory.placement.flow.isolated;
  if (isUnexplained && seesAll && isTidy && !workspace.shared(hasOwnHosts ? ignoresVariablesFile : keepsVariablesOut))
    return odd(stated);
  if (isInput > 0 || context.isAlone) return [];
  const prefix = `${baseName(context.roleFolder ?? '').replaceAll('-', '_')}_`;
  const defaults = context.roleFolder === undefined ? [] : roleVariables(workspace, context.roleFolder, 'defaults');
  const siblings = defaults
    .flatMap(({ definitions }) => [...definitions.keys()])
    .filter((other) => other.startsWith(prefix));
  return name.startsWith(prefix) && siblings.length >= MIN_SIBLINGS && !workspace.shared(keepsVariablesOut)
    ? odd(`${stated}, while the role has defaults for its other variables`)
    : [];
}

const MIN_SIBLINGS = 4;
const MIN_DEFINED = 4;
/** A playbook for one chore is told its node, release or snapshot on the command line. */
const TAKES_ARGUMENTS =
  /upgrade|update|remove|delete|restore|backup|drain|scale|rotate|renew|replace|migrate|(?<![a-z])add(?!.?on)/i;

/** Only a task gives a name these fields, so it is no input. */
export function resultOfNothing(use: Use, name: string, { target, run }: Context): PlayFault[] {
  const field = use.members[use.name === 'hostvars' ? 2 : 0] ?? '';
  const after = use.at.file.content.slice(use.at.end, use.at.end + 20);
  const isResult =
    (field === 'content' && /^ *\| *b64decode/.test(after)) ||
    (field !== '' && use.key === 'until' && !get(use.visit.data, 'register')) ||
    /^(std(out|err)(_lines)?|rc|stat|changed|failed|skipped|results)$/.test(field) ||
    /^ +is (not )?(changed|failed|succe\w+|skipped)\b/.test(after);
  // A file of variables holds no results.
  if (!isResult || !(target.facts.openBecause ?? 'include_vars').includes('include_vars')) return [];
  const { workspace } = run.unwrapper;
  const all = [...workspace.shared(registeredNames)];
  if (all.includes(name)) return [];
  const meant = nearest(name, all);
  return undefinedAt(use, `no task registers \`${name}\`${didYouMean(meant)}`);
}

/** `when: old_name is defined` around a task that uses the new name. */
export function misnamedGuard(use: Use, context: Context): PlayFault[] {
  const { name, visit } = use;
  const { spoken } = mentionsIn(context.run.unwrapper.workspace);
  const { file, start, end } = visit.data.at;
  const words = file.content.slice(start, end).match(/\w+/g) ?? [];
  const isOnlyTested = file.content.split(new RegExp(`\\b${name}\\b(?!\\s+is\\s+defined)`)).length === 1;
  if (use.at.file !== file || !isOnlyTested || spoken.has(name)) return [];
  const visible = visibleNames(context);
  const inside = words.filter((word) => word !== name && visible.get(word));
  const meant = nearest(name, inside) ?? inside.find((word) => isRenamed(name, word));
  return meant === undefined
    ? []
    : undefinedAt(
        use,
        `\`${name}\` is defined nowhere in the repository, so this is always skipped${didYouMean(meant)}`,
      );
}

/** Whether a condition around the use speaks of the name, and so may allow for its absence. */
export function isGuarded({ visit, key }: Use, name: string, { placement }: Context): boolean {
  const conditions = [
    ...(key === 'when' ? [] : getTexts(visit.data, 'when').map(({ value }) => value)),
    ...placement.guards.map(({ condition }) => condition),
  ];
  return conditions.some((condition) => condition.includes(name));
}
