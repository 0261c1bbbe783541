import { CHECKOUT, findInRepository } from '../../artifacts/repository-path.js';
import { matchesPattern } from '../../syntax/shell/pattern.js';
import { baseName, isInside, segmentsOf } from '../../text/paths.js';
import { HOLE, type Text } from '../../text/text.js';
import { sedChange } from './editors.js';
import { edit, peek } from './files.js';
import type { Program, Programs } from './program.js';

/** An edit of more files than this is not followed. */
const MAX_FILES = 200;

interface Search {
  readonly roots: readonly Text[];
  readonly names: readonly string[];
  readonly depth: number;
}

/** Undefined for any test but `-type f`, `-name` and `-maxdepth`. */
function parseSearch(words: readonly Text[]): Search | undefined {
  const firstTest = words.findIndex(({ value }) => /^[-!(]/.test(value));
  const roots = firstTest === -1 ? words : words.slice(0, firstTest);
  const tests = words.slice(roots.length).map(({ value }) => value);
  const names: string[] = [];
  let depth = Infinity;
  for (let index = 0; index < tests.length; index += 2) {
    const [test, value = ''] = tests.slice(index, index + 2);
    if (test === '-name' && !value.includes(HOLE)) names.push(value);
    else if (test === '-maxdepth') depth = Number(value);
    else if (test !== '-type' || value !== 'f') return undefined;
  }
  return { roots, names, depth };
}

/** `find ... -exec sed -i`. Only the files that it is known to change are touched, since it may reach a whole tree. */
const find: Program = (command, args, unwrapper) => {
  const { placement } = command;
  const start = args.findIndex(({ value }) => value === '-exec');
  const end = args.findIndex(({ value }) => value === '{}');
  const search = start === -1 || end < start ? undefined : parseSearch(args.slice(0, start));
  if (!search || placement.flow.isolated || !/^g?sed$/.test(args[start + 1]?.value ?? '')) return false;
  const { change, isInPlace } = sedChange(command, args.slice(start + 2, end));
  if (!isInPlace) return false;

  const { repository } = unwrapper.workspace;
  const paths = search.roots.flatMap((root) => {
    const folder = findInRepository(repository, root.value, placement);
    if (folder === undefined) return [];
    return repository.paths
      .filter((path) => isInside(path, folder) && segmentsOf(path).length - segmentsOf(folder).length <= search.depth)
      .filter((path) => search.names.every((name) => matchesPattern(name, baseName(path))))
      .filter((path) => path !== placement.flow.entry.path)
      .map((path) => root.rewritten(`${CHECKOUT}/${path}`));
  });
  for (const path of paths.length > MAX_FILES ? [] : paths) {
    const before = peek(unwrapper, path, placement)?.text;
    const after = before && change(before);
    if (after && after.value !== before.value)
      edit(unwrapper, path, placement, [command], (text) => change(text) ?? text);
  }
  return false;
};

export const FINDERS: Programs = { find };
