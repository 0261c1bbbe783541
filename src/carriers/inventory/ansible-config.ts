import { decode } from 'ini';
import { folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import type { Workspace } from '../workspace.js';

export interface ConfiguredSource {
  readonly path: string;
  readonly written: Text;
}

/** For each `ansible.cfg`, the sources of its default inventory. */
export function configuredSources(workspace: Workspace): ConfiguredSource[][] {
  return workspace.repository.named('ansible.cfg').flatMap((path) => {
    const text = workspace.textOf(path);
    const defaults = text && (decode(text.value) as { defaults?: { inventory?: unknown } }).defaults;
    const setting = defaults?.inventory;
    // The package keeps no positions, so the line is found again by its key.
    const line = text?.match(/^inventory[ \t]*=[ \t]*(.*)$/m)?.groups[1];
    if (typeof setting !== 'string' || !line) return [];
    const written = line.value.startsWith(setting) ? line.slice(0, setting.length) : line.rewritten(setting);
    const sources = written.split(',').map((source) => source.trim());
    return [sources.map((source) => ({ path: joinPath(folderOf(path), source.value), written: source }))];
  });
}
