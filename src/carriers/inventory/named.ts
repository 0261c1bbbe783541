import type { Inventory, VariableLayer } from '../../artifacts/inventory.js';
import { layerOf } from '../../artifacts/variable-layer.js';
import { baseName, folderOf, isYamlName, joinPath } from '../../text/paths.js';
import type { Workspace } from '../workspace.js';

const INVENTORY_OPTION = /\bansible(?:-playbook)?\b.{0,200}?\s(?:-i\s*|--inventory(?:-file)?[= ])["']?([\w.][\w./-]*)/g;

/** The paths that a script or a document gives to `-i`, from its own folder and from the root. */
function sourcesInCommands(workspace: Workspace): string[] {
  return workspace.entries.flatMap((path) => {
    const content = workspace.textOf(path)?.value ?? '';
    const written = content.includes('ansible') ? [...content.matchAll(INVENTORY_OPTION)] : [];
    return written.flatMap(([, source = '']) => [joinPath(folderOf(path), source), joinPath(source)]);
  });
}

export const PASSES_VARIABLES = /\s(?:-e\s*|--extra-vars[= ])["']?@([\w./-]+)/g;

/** The files of variables that a script or a document passes with `-e @`, by the name of the playbook. */
export function variablesInCommands(workspace: Workspace): ReadonlyMap<string, readonly string[]> {
  const passed = new Map<string, string[]>();
  for (const path of workspace.entries) {
    for (const line of workspace.textOf(path)?.value.match(/\bansible-playbook(?:.|(?<=\\)\n){0,500}/g) ?? []) {
      const files = [...line.matchAll(PASSES_VARIABLES)].flatMap(
        ([, file = '']) =>
          [joinPath(folderOf(path), file), joinPath(file)].find((one) => workspace.repository.has(one)) ?? [],
      );
      const playbook = line.split(/\s/).find((word) => isYamlName(word) && !/@|inventor|hosts/.test(word));
      if (playbook !== undefined && files.length > 0 && !passed.has(baseName(playbook)))
        passed.set(baseName(playbook), files);
    }
  }
  return passed;
}

/** The files of the inventories that the install or the config names and git ignores, with the variables beside them. */
export function ignoredInventoryFiles(workspace: Workspace, configured: readonly string[]): string[] {
  const { repository, given } = workspace;
  const listed = new Set(repository.paths);
  for (const source of new Set([...configured, ...given.inventories, ...sourcesInCommands(workspace)])) {
    if (source === '' || source.startsWith('..') || !repository.reveal(source)) continue;
    const folder = repository.isFolder(source) ? source : folderOf(source);
    for (const name of ['group_vars', 'host_vars']) repository.reveal(joinPath(folder, name));
  }
  return repository.paths.filter((path) => !listed.has(path));
}

/** Whether an inventory is one of these files, or lies in one of these folders. */
export function isAmong({ path, folder }: Inventory, sources: readonly string[]): boolean {
  return sources.some((source) => source === path || source === folder);
}

/** The config's `vars` for a file, which count as extra variables. */
export function givenLayers({ given }: Workspace, path: string): VariableLayer[] {
  const entries = given.varsFor(path);
  return entries.length === 0 ? [] : [layerOf(entries, { kind: 'run', name: 'the config' })];
}
