import type { Repository } from '../source/repository.js';
import { matchesPattern } from '../syntax/shell/pattern.js';
import { baseName, folderOf, foldersUpFrom, joinPath, segmentsOf } from '../text/paths.js';

/** Whether a `.gitignore` may keep a path out of the repository, so that its absence proves nothing. */
export function isLeftOutOfGit(repository: Repository, path: string): boolean {
  const names = segmentsOf(path);
  return foldersUpFrom(folderOf(path))
    .flatMap((folder) => repository.read(joinPath(folder, '.gitignore'))?.content.split('\n') ?? [])
    .map((line) => line.trim().replace(/\/\**$/, ''))
    .some((line) => /^[^#!]/.test(line) && names.some((name) => matchesPattern(baseName(line), name)));
}

/** Whether any `.gitignore` has the name, in whichever line or folder. */
export function isNamedInGitignore(repository: Repository, name: string): boolean {
  return repository.named('.gitignore').some((path) => repository.read(path)?.content.includes(name));
}

/** A line that also fits a file which is in the repository, such as the one that names the path, keeps nothing out. */
export function isIgnoredUnlike(repository: Repository, path: string, committed: string): boolean {
  return isLeftOutOfGit(repository, path) && !isLeftOutOfGit(repository, committed);
}
