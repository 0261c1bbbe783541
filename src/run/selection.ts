import type { Config } from '../config/config.js';
import type { Repository } from '../source/repository.js';
import type { Target } from '../source/roots.js';
import { foldersUpFrom } from '../text/paths.js';

/** Which files the user asked about, by the paths given and the config's `ignore`. */
export class Selection {
  readonly #targets: ReadonlyMap<string, Target>;
  readonly #repository: Repository;
  readonly #config: Config;

  constructor(targets: readonly Target[], repository: Repository, config: Config) {
    const namedLast = targets.toSorted((a, b) => Number(a.isNamed) - Number(b.isNamed));
    const realFiles = namedLast.map((target) => [repository.realPath(target.path), target] as const);
    this.#targets = new Map([...realFiles, ...namedLast.map((target) => [target.path, target] as const)]);
    this.#repository = repository;
    this.#config = config;
  }

  /** A file is selected under any of its names. */
  includes(path: string): boolean {
    return (this.#targetOf(path) ?? this.#targetOf(this.#repository.realPath(path))) !== undefined;
  }

  /** The part of the path that the user spelt out. */
  scopeOf(path: string): string {
    const scope = this.#targetOf(path)?.scope ?? '';
    return foldersUpFrom(path).includes(scope) ? scope : '';
  }

  /** Naming an ignored file or folder outranks the config. */
  isIgnored(path: string): boolean {
    const { isIgnored } = this.#config;
    if (!isIgnored(path) && !isIgnored(this.#repository.realPath(path))) return false;
    const target = this.#targetOf(path);
    if (!target?.isNamed || target.path === '') return true;
    // `old/**` matches whatever is in `old`, but not `old` itself.
    return target.isFolder && !isIgnored(`${target.path}/*`);
  }

  #targetOf(path: string): Target | undefined {
    for (const above of foldersUpFrom(path)) {
      const target = this.#targets.get(above);
      if (target) return target;
    }
    return undefined;
  }
}
