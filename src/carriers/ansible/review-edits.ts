import type { PlayFault } from '../../artifacts/review.js';
import { hasJinja } from '../../syntax/jinja/index.js';
import { isSearchable, pythonRegExp } from '../../syntax/jinja/python-regex.js';
import { baseName } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { own } from '../../values/collections.js';
import { get, getItems, getText } from '../../values/data.js';
import { isUnconditional } from './conditions.js';
import type { Context } from './context.js';
import { namesBehind, render } from './scope.js';
import { taskOf, type Task } from './task.js';
import { loopOf } from './value-types.js';

/** Patterns and replacements of the modules that edit a file. */
export function brokenEdit({ module, args }: Task): PlayFault[] {
  const [pattern, replacement] = [getText(args, 'regexp'), getText(args, module === 'replace' ? 'replace' : 'line')];
  if (!/^(replace|lineinfile)$/.test(module) || !pattern || hasJinja(pattern)) return [];
  const fault = ({ at }: Text, message: string): PlayFault[] => [{ kind: 'broken-edit', at, message }];
  const bare = pattern.value.replace(/\\[^]/g, '_').replace(/\[\^?\]?[^\]]*\]/g, '_');
  const count = (part: RegExp): number => bare.match(part)?.length ?? 0;
  if (count(/\(/g) !== count(/\)/g) || /^\*|\[/.test(bare))
    return fault(pattern, 'this is no regular expression: a bracket or `*` needs a backslash');
  if (/^\^?\[[\w."-]{6,}\]\$?$/.test(pattern.value) && !/\w-\w/.test(pattern.value))
    return fault(pattern, 'without backslashes, these brackets match any one of the letters between them');
  const reference = replacement?.match(/(?<!\\)\\([1-9])/);
  if (!reference || (module === 'lineinfile' && /\bsed\b/.test(replacement?.value ?? ''))) return [];
  const groups = count(/\((?!\?(?!P<))/g);
  if (module === 'lineinfile' && !get(args, 'backrefs'))
    return groups > 0
      ? fault(reference.whole, `without \`backrefs\`, \`${reference.whole.value}\` is written into the file as it is`)
      : [];
  return Number(reference.groups[1]?.value) > groups
    ? fault(reference.whole, `the pattern has no group ${reference.whole.value.slice(1)}`)
    : [];
}

/** No image or package brings these. */
const OWN_FILE =
  /^\/etc\/((sysctl|modules-load)\.d\/[\w-]*(k[38]s|kube|containerd|br_netfilter|overlay)[\w-]*\.conf|(apt\/sources\.list|yum\.repos)\.d\/kubernetes\.\w+|docker\/daemon\.json|rancher\/k3s\/(config|registries)\.yaml)$/;

export function editOfNothing({ module, args, data }: Task, { run, target, isAlone, placement }: Context): PlayFault[] {
  const path = getText(args, 'path') ?? getText(args, 'dest');
  const isEdit =
    /^(line|block)infile$/.test(module) && !get(args, 'create') && getText(args, 'state')?.value !== 'absent';
  if (!path || !isEdit || !OWN_FILE.test(path.value) || isAlone || target.facts.openBecause !== undefined) return [];
  const { workspace } = run.unwrapper;
  const isGuarded =
    get(data, 'when') !== undefined || placement.guards.some(({ condition }) => condition.includes('exists'));
  const mentions = workspace.entries.flatMap((other) =>
    other.endsWith('.md') ? [] : (workspace.textOf(other)?.value.split(baseName(path.value)).slice(1) ?? []),
  );
  return isGuarded || mentions.length > 1 || workspace.repository.named(baseName(path.value)).length > 0
    ? []
    : [
        {
          kind: 'broken-edit',
          at: path.at,
          message: `nothing makes \`${path.value}\`, and \`${module}\` fails on a missing file without \`create: true\``,
        },
      ];
}

/** For each module that writes a file: the arguments that say where, and the one that says what. */
const PLACED_BY: Readonly<Record<string, readonly [where: readonly string[], what: string]>> = {
  copy: [['dest'], 'content'],
  blockinfile: [['path', 'dest', 'name', 'marker', 'marker_begin'], 'block'],
};

function overwritesInLoop({ module, args, data, name }: Task, context: Context): PlayFault[] {
  const [where, what = ''] = own(PLACED_BY, module) ?? [];
  const loop = loopOf(data);
  if (!where || !loop || /first_found|file$/.test(loop.key.value) || (get(data, 'when') ?? get(data, 'delegate_to')))
    return [];
  const item = getText(data, 'loop_control', 'loop_var')?.value ?? 'item';
  const varies = (key: string): boolean => {
    const names = namesBehind(getText(args, key)?.value.replace(/["']/g, ' ') ?? '', context);
    return [item, 'ansible_loop', getText(data, 'loop_control', 'index_var')?.value ?? ''].some((each) =>
      names.has(each),
    );
  };
  if (where.some(varies) || !varies(what) || getItems(render(loop.value, context)).length < 2) return [];
  const reason = module === 'copy' ? 'writes the same file' : 'has the same `marker`';
  return [
    { kind: 'broken-edit', at: name.at, message: `each item of this loop ${reason}, so only the last one stays` },
  ];
}

/** One pattern for all items, which finds the line of the item before. */
function overwritesLine({ module, args, data }: Task, passes: readonly Context[]): PlayFault[] {
  const [pattern, line] = [getText(args, 'regexp'), get(args, 'line')];
  const isFixed = ['path', 'dest', 'name', 'regexp', 'state'].every((key) => !getText(args, key)?.value.includes('{'));
  if (module !== 'lineinfile' || !pattern || !line || !isFixed || !loopOf(data) || get(args, 'backrefs')) return [];
  const [first, second] = passes
    .filter(({ target }) => target === passes[0]?.target)
    .map((pass) => getText(render(line, pass)));
  const isLost =
    first &&
    second &&
    first.value !== second.value &&
    isSearchable(first) &&
    pythonRegExp(pattern.value)?.test(first.value);
  return isLost && getText(args, 'state')?.value !== 'absent'
    ? [
        {
          kind: 'broken-edit',
          at: pattern.at,
          message: 'this matches the line of the item before, so only the last one stays',
        },
      ]
    : [];
}

/** A block takes the place of an earlier one with its marker. */
function overwritesBlock(task: Task, turn: number, context: Context): PlayFault[] {
  const placeOf = ({ module, args }: Task): string | undefined =>
    module === 'blockinfile' && get(args, 'block') && getText(args, 'state')?.value !== 'absent'
      ? [getText(args, 'path') ?? getText(args, 'dest'), getText(args, 'marker'), getText(args, 'marker_begin')]
          .map((text) => text?.value)
          .join()
      : undefined;
  const place = placeOf(task);
  if (place === undefined || place.includes('{{') || !isUnconditional(context) || context.delegate) return [];
  const earlier = context.run.progress.visits.slice(0, turn).find(({ data, entered }) => {
    const other = entered?.some((each) => each.target === context.target && !each.delegate) ? taskOf(data) : undefined;
    return (
      other && placeOf(other) === place && getText(other.args, 'block')?.value !== getText(task.args, 'block')?.value
    );
  });
  const related = [{ at: earlier?.data.at, message: 'the block that is lost' }];
  return earlier
    ? [
        {
          kind: 'broken-edit',
          at: task.name.at,
          message: 'this block has the `marker` of an earlier one in the same file, and replaces it',
          related,
        },
      ]
    : [];
}

export function overwrites(task: Task, turn: number, context: Context): PlayFault[] {
  return [
    ...overwritesInLoop(task, context),
    ...overwritesLine(task, context.run.progress.visits[turn]?.entered ?? []),
    ...overwritesBlock(task, turn, context),
  ];
}
