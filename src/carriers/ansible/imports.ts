import { folderOf, isYamlName, joinPath } from '../../text/paths.js';
import type { Workspace } from '../workspace.js';
import { isPlayList, loadYaml } from './search.js';

const IMPORT = /^(?:- +| {2})(?:ansible\.builtin\.)?import_playbook: *["']?([\w./-]+\.ya?ml)["']? *(?:#.*)?$/gm;

/** The playbooks that are sure to run as a part of another, and so need not be run on their own first. */
export function importedPlaybooks(workspace: Workspace): ReadonlySet<string> {
  const imports = new Map<string, string[]>();
  for (const path of workspace.entries) {
    const content = isYamlName(path) && !workspace.isolated.has(path) ? workspace.textOf(path)?.value : undefined;
    const names = content?.includes('import_playbook') ? [...content.matchAll(IMPORT)] : [];
    if (names.length > 0 && isPlayList(loadYaml(workspace, path)))
      imports.set(
        path,
        names.map(([, name = '']) => joinPath(folderOf(path), name)),
      );
  }
  // Playbooks that only import each other have no outermost one, and each runs.
  const targets = new Set([...imports.values()].flat());
  const reached = new Set([...imports].flatMap(([path, imported]) => (targets.has(path) ? [] : imported)));
  for (const path of reached) for (const imported of imports.get(path) ?? []) reached.add(imported);
  return reached;
}
