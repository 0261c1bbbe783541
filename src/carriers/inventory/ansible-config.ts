import { decode } from 'ini';
import { folderOf, foldersUpFrom, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import type { Workspace } from '../workspace.js';

export interface ConfiguredSource {
  readonly path: string;
  readonly written: Text;
}

/** Ansible takes the name of a setting in any case, and before a `:` too. */
function sectionsOf(content: string): Partial<Record<string, Record<string, unknown>>> {
  return decode(content.replace(/^(\w+)[ \t]*[=:]/gm, (_, key: string) => `${key.toLowerCase()} =`));
}

/** For each `ansible.cfg`, the sources of its default inventory. */
export function configuredSources(workspace: Workspace): ConfiguredSource[][] {
  return workspace.repository.named('ansible.cfg').flatMap((path) => {
    const text = workspace.textOf(path);
    const setting = text && sectionsOf(text.value).defaults?.inventory;
    // The package keeps no positions, so the line is found again by its key.
    const line = text?.match(/^inventory[ \t]*[=:][ \t]*(.*)$/im)?.groups[1];
    if (typeof setting !== 'string' || !line) return [];
    const written = line.value.startsWith(setting) ? line.slice(0, setting.length) : line.rewritten(setting);
    const sources = written.split(',').map((source) => source.trim());
    return [sources.map((source) => ({ path: joinPath(folderOf(path), source.value), written: source }))];
  });
}

function settingsByFolder(workspace: Workspace): ReadonlyMap<string, Readonly<Record<string, unknown>>> {
  return new Map(
    workspace.repository.named('ansible.cfg').map((path) => {
      const sections = sectionsOf(workspace.textOf(path)?.value ?? '');
      return [folderOf(path), { ...sections.defaults, ...sections.privilege_escalation }];
    }),
  );
}

/** A key of `[defaults]` or `[privilege_escalation]` in the `ansible.cfg` of a folder. */
export function ansibleSetting(workspace: Workspace, folder: string, key: string): string | undefined {
  const value = workspace.shared(settingsByFolder).get(folder)?.[key];
  return typeof value === 'string' || typeof value === 'boolean' ? String(value) : undefined;
}

/** The same, in the nearest folder at or above this one that sets it. */
export function nearestSetting(workspace: Workspace, folder: string, key: string): string | undefined {
  return foldersUpFrom(folder)
    .map((above) => ansibleSetting(workspace, above, key))
    .find((value) => value !== undefined);
}
