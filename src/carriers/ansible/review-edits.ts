import type { PlayFault } from '../../artifacts/review.js';
import { hasJinja } from '../../syntax/jinja/index.js';
import { baseName } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { get, getText } from '../../values/data.js';
import type { Context } from './context.js';
import { faultAt } from './faults.js';
import type { Task } from './task.js';

/** Patterns and replacements of the modules that edit a file. */
export function brokenEdit({ module, args }: Task): PlayFault[] {
  const [pattern, replacement] = [getText(args, 'regexp'), getText(args, module === 'replace' ? 'replace' : 'line')];
  if (!/^(replace|lineinfile)$/.test(module) || !pattern || hasJinja(pattern)) return [];
  const fault = ({ at }: Text, message: string, isSilent = false): PlayFault[] => [
    { kind: 'broken-edit', at, message, isSilent },
  ];
  const bare = pattern.value.replace(/\\[^]/g, '_').replace(/\[\^?\]?[^\]]*\]/g, '_');
  const count = (part: RegExp): number => bare.match(part)?.length ?? 0;
  if (count(/\(/g) !== count(/\)/g) || /^\*|\[/.test(bare))
    return fault(pattern, 'this is no regular expression: a bracket or `*` needs a backslash');
  const reference = replacement?.match(/(?<!\\)\\([1-9])/);
  if (!reference || (module === 'lineinfile' && /\bsed\b/.test(replacement?.value ?? ''))) return [];
  const groups = count(/\((?!\?(?!P<))/g);
  // A line that was to become a comment becomes one all the same.
  if (module === 'lineinfile' && !get(args, 'backrefs'))
    return groups > 0 && !replacement?.value.startsWith('#')
      ? fault(
          reference.whole,
          `without \`backrefs\`, \`${reference.whole.value}\` is written into the file as it is`,
          true,
        )
      : [];
  return Number(reference.groups[1]?.value) > groups
    ? fault(reference.whole, `the pattern has no group ${reference.whole.value.slice(1)}`)
    : [];
}

/** No image or package brings these. */
const OWN_FILE =
  /^\/etc\/((sysctl|modules-load)\.d\/[\w-]*(k[38]s|kube|containerd|br_netfilter|overlay)[\w-]*\.conf|(apt\/sources\.list|yum\.repos)\.d\/kubernetes\.\w+|docker\/daemon\.json|rancher\/k3s\/(config|registries)\.yaml)$/;

export function editOfNothing(
  { module, args, data, path }: Task,
  { run, target, isAlone, placement }: Context,
): PlayFault[] {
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
    : faultAt(
        'broken-edit',
        path.at,
        `nothing makes \`${path.value}\`, and \`${module}\` fails on a missing file without \`create: true\``,
        { isSilent: false },
      );
}
