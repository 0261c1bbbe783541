import { baseName, folderOf } from '../../text/paths.js';

/** Likeliest first: beside `common`, a `default` is one of the flavours. */
const BASE_NAMES = [/^commons?$/, /^shared$/, /^bases?$/, /^defaults?$/];

/** It may be the folder itself. */
function baseBeside(root: string, roots: Iterable<string>): string | undefined {
  const siblings = root === '' ? [] : [...roots].filter((other) => folderOf(other) === folderOf(root));
  return BASE_NAMES.flatMap((names) => siblings.filter((other) => names.test(baseName(other))))[0];
}

export function hasBase(root: string, roots: Iterable<string>): boolean {
  return baseBeside(root, roots) !== undefined;
}

/** `config/common` and `config/aws`, with no hosts, are put together by a script. Gives the base of each flavour. */
export function basesOf(roots: readonly string[]): ReadonlyMap<string, string> {
  return new Map(
    roots.flatMap((root) => {
      const base = baseBeside(root, roots);
      return base === undefined || base === root ? [] : [[root, base]];
    }),
  );
}
