import type { PlayFault } from '../../artifacts/review.js';
import { baseName, folderOf, foldersUpFrom, isYamlName, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { didYouMean, nearest, nearMissOf } from '../../text/wording.js';
import { uniqueBy } from '../../values/collections.js';
import { getTexts, hasMembers, isNull, type Data } from '../../values/data.js';
import { withoutSampleMark } from '../inventory/recognise.js';
import { isVault } from '../inventory/vars-files.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { isSpokenOf } from './mentions.js';
import { invalid } from './review-modules.js';
import { findFile, loadYaml, roleFiles } from './search.js';

const SECTIONS = ['defaults', 'privilege_escalation'];
/** The settings without which a play finds no hosts or roles, or runs as the wrong user. */
const NEEDED = ['inventory', 'roles_path', 'remote_user', 'private_key_file', 'become'];

function faultOfSetting(section: string, key: Text, value: Text, workspace: Workspace): string | undefined {
  const meantSection = nearMissOf(section, SECTIONS);
  if (meantSection !== undefined && NEEDED.includes(key.value))
    return `Ansible reads no section \`[${section}]\`${didYouMean(`[${meantSection}]`)}`;
  if (section !== 'defaults') return undefined;
  const meant = nearMissOf(key.value, NEEDED);
  if (meant !== undefined) return `Ansible has no setting \`${key.value}\`${didYouMean(meant)}`;
  const { repository } = workspace;
  const path = joinPath(folderOf(key.at.file.path), value.value);
  if (key.value !== 'inventory' || !/^[\w.][\w./-]*$/.test(value.value) || repository.reveal(path)) return undefined;
  const stem = (name: string): string => name.replace(/\.(ini|ya?ml)$/, '');
  const beside = repository.children(folderOf(path)).map(baseName);
  const other = beside.find((name) => stem(name) === stem(baseName(path))) ?? nearest(baseName(path), beside);
  const isMade =
    beside.some((name) => withoutSampleMark(name) === baseName(path)) ||
    workspace.entries.some(
      (entry) => entry !== key.at.file.path && workspace.textOf(entry)?.value.includes(baseName(path)),
    ) ||
    isSpokenOf(workspace, `/${baseName(path)}\n`);
  return other === undefined || isMade || !repository.has(joinPath(folderOf(path), other))
    ? undefined
    : `there is no inventory \`${value.value}\`${didYouMean(other)}`;
}

function faultsOfConfig(text: Text, workspace: Workspace): PlayFault[] {
  const seen = new Set<string>();
  let section: string | undefined;
  for (const line of text.lines()) {
    const header = /^\s*\[(.+)\]/.exec(line.value)?.[1];
    const [, key, value] = line.match(/^(\w+) *[=:] *(.*)/)?.groups ?? [];
    section = header ?? section;
    if (header === undefined && !key) continue;
    const id = `${section ?? ''} ${key?.value.toLowerCase() ?? ''}`;
    const refusal =
      section === undefined
        ? 'a setting before the first section'
        : seen.has(id) && `\`${key?.value ?? `[${section}]`}\` twice`;
    if (refusal) return [{ kind: 'invalid-config', at: line.at, message: `Ansible refuses a config with ${refusal}` }];
    seen.add(id);
    const message = key && value && faultOfSetting(section ?? '', key, value.trim(), workspace);
    if (message) return [{ kind: 'invalid-config', at: line.at, message, isDoubtful: true }];
  }
  return [];
}

/** The `ansible.cfg` that a playbook is likely started with. */
export function configFaultsOf({ run, playbookFolder }: Context): PlayFault[] {
  const { workspace } = run.unwrapper;
  const [text] = foldersUpFrom(playbookFolder).flatMap(
    (folder) => workspace.textOf(joinPath(folder, 'ansible.cfg')) ?? [],
  );
  return text && !/\{[{%]/.test(text.value.replace(/^ansible_managed.*/m, '')) ? faultsOfConfig(text, workspace) : [];
}

function faultsOfVariables(path: string, takesList: boolean, workspace: Workspace): PlayFault[] {
  const [text, data] = [workspace.textOf(path), loadYaml(workspace, path)];
  if (!text || !data || isVault(text) || isNull(data) || data.type === 'mapping') return [];
  if (data.type === 'list')
    return takesList || !hasMembers(data)
      ? []
      : [invalid(data.at, "a role's variables are a mapping, and this is a list")];
  return /^\w+( ?=|:\S)/.test(data.text.value)
    ? [invalid(data.at, 'a variables file is YAML, with `name: value`, and this is one string')]
    : [];
}

/** The variables files of plays and roles that hold no mapping. */
export function variablesFileFaultsOf(
  plays: ReadonlyMap<Data, Context>,
  contexts: readonly Context[],
  workspace: Workspace,
): PlayFault[] {
  const ofPlays = [...plays].flatMap(([play, context]) =>
    getTexts(play, 'vars_files').flatMap(({ value }) => findFile(value, 'vars', context) ?? []),
  );
  const ofRoles = uniqueBy(contexts, ({ roleFolder }) => roleFolder).flatMap(({ roleFolder }) =>
    roleFolder === undefined ? [] : ['defaults', 'vars'].flatMap((part) => roleFiles(workspace, roleFolder, part)),
  );
  return [
    ...ofPlays.flatMap((path) => faultsOfVariables(path, true, workspace)),
    ...ofRoles.filter((path) => isYamlName(path)).flatMap((path) => faultsOfVariables(path, false, workspace)),
  ];
}
