import { readdirSync, type Dirent } from 'node:fs';
import { sep } from 'node:path';
import { baseName, folderOf } from '../text/paths.js';
import { getOrCreate } from '../values/collections.js';

type Entries = ReadonlyMap<string, Dirent>;

/** Tells that a path is a regular file with no link on the way to it, at one system call for each folder. */
export function plainFileTest(root: string): (path: string) => boolean {
  const folders = new Map<string, Entries | undefined>();
  const entryOf = (path: string): Dirent | undefined => entriesOf(folderOf(path))?.get(baseName(path));
  const entriesOf = (folder: string): Entries | undefined =>
    getOrCreate(folders, folder, () =>
      folder === '' || entryOf(folder)?.isDirectory() ? readFolder(root + sep + folder) : undefined,
    );
  return (path) => entryOf(path)?.isFile() ?? false;
}

function readFolder(absolute: string): Entries | undefined {
  try {
    return new Map(readdirSync(absolute, { withFileTypes: true }).map((entry) => [entry.name, entry]));
  } catch {
    return undefined;
  }
}
