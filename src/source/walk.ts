import { readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { foldersUpFrom, joinPath } from '../text/paths.js';
import { readRegularFile } from './files.js';
import type { Journal } from './journal.js';
import { MAX_FILES } from './limits.js';
import { describeError } from './usage-error.js';

/** Lists what git would list below `start`, without git: every path from `root` that is no folder. Follows no link. */
export function walk(root: string, start: string, journal: Journal): string[] {
  const ignoreFiles = new Map<string, Ignore>();
  let count = 0;

  const isKept = (folder: string, entry: Dirent): boolean => {
    const path = joinPath(folder, entry.name);
    if (entry.name === 'node_modules') journal.skip(path, 'installed packages');
    if (entry.name === 'node_modules' || entry.name === '.git') return false;
    return !isIgnored(entry.isDirectory() ? `${path}/` : path, folder, ignoreFiles);
  };

  // Filtering each folder as it is read keeps the walk out of ignored trees, however large.
  const readFolder = (folder: string): Dirent[] => {
    const absolute = join(root, folder);
    if (count > MAX_FILES) return [];
    try {
      const entries = readdirSync(absolute, { withFileTypes: true });
      if (entries.some((entry) => entry.name === '.gitignore' && entry.isFile())) {
        const patterns = readRegularFile(join(absolute, '.gitignore')).toString();
        ignoreFiles.set(folder, ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns));
      }
      const kept = entries.filter((entry) => isKept(folder, entry));
      count += kept.filter((entry) => !entry.isDirectory()).length;
      return kept;
    } catch (error) {
      journal.notice(folder, `not read: ${describeError(error)}`);
      return [];
    }
  };

  const filesIn = (folder: string): string[] =>
    readFolder(folder).flatMap((entry) => {
      const path = joinPath(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : [path];
    });
  return filesIn(start);
}

/** The nearest `.gitignore` that speaks of a path decides. */
function isIgnored(path: string, folder: string, ignoreFiles: ReadonlyMap<string, Ignore>): boolean {
  if (ignoreFiles.size === 0) return false;
  for (const above of foldersUpFrom(folder)) {
    const verdict = ignoreFiles.get(above)?.test(above === '' ? path : path.slice(above.length + 1));
    if (verdict && (verdict.ignored || verdict.unignored)) return verdict.ignored;
  }
  return false;
}
