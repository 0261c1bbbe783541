import type { Placement } from '../../artifacts/placement.js';
import { findInRepository } from '../../artifacts/repository-path.js';
import { hasWildcard, matchesPattern } from '../../syntax/shell/pattern.js';
import { baseName, folderOf } from '../../text/paths.js';
import { HOLE, Text } from '../../text/text.js';
import type { Unwrapper } from '../unwrapper.js';

/** The files of the repository that a wildcard in the last part of a path matches, or else the path itself. */
export function expandGlob(unwrapper: Unwrapper, path: Text, placement: Placement): Text[] {
  const pattern = baseName(path.value);
  if (!hasWildcard(pattern) || pattern.includes(HOLE) || placement.flow.isolated) return [path];
  const { repository } = unwrapper.workspace;
  const folder = findInRepository(repository, path.value.includes('/') ? folderOf(path.value) || '/' : '.', placement);
  const names = (folder === undefined ? [] : repository.children(folder)).map(baseName);
  const matches = names.filter((name) => !name.startsWith('.') && matchesPattern(pattern, name));
  return matches.length === 0
    ? [path]
    : matches.map((name) => Text.concat([path.slice(0, path.length - pattern.length), name]));
}
