import { impliedDestination } from '../artifacts/file.js';
import { baseName, commonFolder, folderOf, foldersUpFrom, segmentsOf } from '../text/paths.js';
import { getOrCreate } from '../values/collections.js';
import type { Placed } from './cluster.js';

const ENVIRONMENT_NAME =
  /(^|[-_.])(prod|production|prd|staging|stage|stg|dev|development|test|testing|qa|uat|sandbox|preprod|lab-?\d+)($|[-_.])/i;
const HOLDS_ENVIRONMENTS = /^(envs?|environments?|clusters|inventory|inventories|sites|overlays|examples?)$/i;

/** The folder that something belongs to: for `hosts/a/etc/x/y`, that is `hosts/a`. */
export function homeOf({ at }: Pick<Placed, 'at'>): string {
  const { path } = at.file;
  return impliedDestination(path).tree ?? folderOf(path);
}

/** The environments that the folders from `top` down to `folder` are named for. */
function environmentsBelow(top: string, folder: string): string[] {
  const segments = segmentsOf(folder);
  const skipped = segmentsOf(top).length;
  return segments
    .filter(
      (name, index) =>
        index >= skipped && (ENVIRONMENT_NAME.test(name) || HOLDS_ENVIRONMENTS.test(segments[index - 1] ?? '')),
    )
    .map((name) => name.toLowerCase());
}

/** `apart`: each is in an environment of its own. `doubtful`: only the first is. */
export function relateFolders(a: string, b: string): 'together' | 'doubtful' | 'apart' {
  const top = commonFolder(a, b);
  const [ours, theirs] = [environmentsBelow(top, a), environmentsBelow(top, b)];
  if (ours.length === 0 || ours.some((name) => theirs.includes(name))) return 'together';
  return theirs.length === 0 ? 'doubtful' : 'apart';
}

/** A name for the cluster that these folders hold. */
export function nameAfterFolders(folders: readonly string[], fallback: string): string {
  const top = folders.reduce(commonFolder, folders[0] ?? '');
  return baseName(top) === '' ? fallback : top;
}

/** Finds the things that lie closest to a folder. */
export class FolderIndex<T> {
  readonly #below = new Map<string, Set<T>>();

  add(folder: string, item: T): void {
    for (const above of foldersUpFrom(folder)) getOrCreate(this.#below, above, () => new Set<T>()).add(item);
  }

  /** All that is under the first folder, going up, that has anything under it. */
  nearest(folder: string): { readonly folder: string; readonly items: ReadonlySet<T> } {
    const top = foldersUpFrom(folder).find((above) => this.#below.has(above)) ?? '';
    return { folder: top, items: this.#below.get(top) ?? new Set<T>() };
  }
}
