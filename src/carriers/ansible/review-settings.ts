import type { PlayFault } from '../../artifacts/review.js';
import { folderOf, foldersUpFrom, isVagrantfile, isYamlName, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { didYouMean, nearMissOf } from '../../text/wording.js';
import { uniqueBy } from '../../values/collections.js';
import { getTexts, hasMembers, isNull, type Data } from '../../values/data.js';
import { isVault } from '../inventory/vars-files.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { invalid } from './faults.js';
import { findFile, loadYaml, roleFiles } from './search.js';

const SECTIONS = ['defaults', 'privilege_escalation'];
/** The settings without which a play finds no hosts or roles, or runs as the wrong user. */
const NEEDED = /^(inventory|roles_path|remote_user|private_key_file|become)$/i;

function faultsOfConfig(text: Text): PlayFault[] {
  const seen = new Set<string>();
  let section: string | undefined;
  for (const line of text.lines()) {
    const header = /^\s*\[(.+)\]/.exec(line.value)?.[1];
    const key = line.match(/^(\w+) *[=:]/)?.groups[1];
    section = header ?? section;
    if (header === undefined && !key) continue;
    const id = `${section ?? ''} ${key?.value.toLowerCase() ?? ''}`;
    const refusal =
      section === undefined
        ? 'a setting before the first section'
        : seen.has(id) && `\`${key?.value ?? `[${section}]`}\` twice`;
    if (refusal) return [{ kind: 'invalid-config', at: line.at, message: `Ansible refuses a config with ${refusal}` }];
    seen.add(id);
    const meant = NEEDED.test(key?.value ?? '') ? nearMissOf(section ?? '', SECTIONS) : undefined;
    if (meant !== undefined) {
      const message = `Ansible reads no section \`[${section ?? ''}]\`${didYouMean(`[${meant}]`)}`;
      return [{ kind: 'invalid-config', at: line.at, message, isDoubtful: true }];
    }
  }
  return [];
}

/** The `ansible.cfg` that a playbook is likely started with. */
export function configFaultsOf({ run, playbookFolder, placement }: Context): PlayFault[] {
  const { workspace } = run.unwrapper;
  const { path } = placement.flow.entry;
  const [text] = foldersUpFrom(isVagrantfile(path) ? folderOf(path) : playbookFolder).flatMap(
    (folder) => workspace.textOf(joinPath(folder, 'ansible.cfg')) ?? [],
  );
  return text && !/\{[{%]/.test(text.value.replace(/^ansible_managed.*/m, '')) ? faultsOfConfig(text) : [];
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
