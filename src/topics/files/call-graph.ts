import { isAmongEnvironments, roleFolderOf } from '../../artifacts/folders.js';
import { isNamedAsAside, isNamedAsTest, isNamedForOtherJob } from '../../artifacts/names.js';
import type { Model } from '../../link/model.js';
import { folderOf, foldersUpFrom, isInside, isYamlName } from '../../text/paths.js';
import { getOrCreate } from '../../values/collections.js';
import { Callers } from './callers.js';
import { kindOf, type FileKind } from './file-kinds.js';

const MAY_RUN_PLAYBOOK = /playbook|include|ansible/i;

/** What each file is, and which others bring it in. It is worked out upwards, from the files that are asked about. */
export class CallGraph {
  readonly #model: Model;
  readonly #scopeOf: (path: string) => string;
  readonly #starters: ReadonlySet<string>;
  readonly #callers: Callers;
  readonly #samples: ReadonlySet<string>;
  readonly #kinds = new Map<string, FileKind>();
  readonly #runners = new Map<string, readonly string[]>();

  /** `starters` are the entries that set a node up, whatever their names say. */
  constructor(model: Model, scopeOf: (path: string) => string, starters: ReadonlySet<string>) {
    this.#model = model;
    this.#scopeOf = scopeOf;
    this.#starters = starters;
    this.#callers = new Callers(model);
    this.#samples = new Set(
      model.artifacts.entries.flatMap(({ path = '', placement }) => (placement.flow.isolated ? path : [])),
    );
  }

  kindOf(path: string): FileKind {
    return getOrCreate(this.#kinds, path, () =>
      kindOf(this.#model.repository.read(path), this.roleOf(path), this.#callers),
    );
  }

  is(path: string, ...kinds: FileKind[]): boolean {
    return kinds.includes(this.kindOf(path));
  }

  roleOf(path: string): string | undefined {
    return roleFolderOf(path, this.#model.repository);
  }

  /** A sample, or a file in a folder of tests, demos or old things. A role may have a folder `tasks/backup`. */
  isAside(path: string): boolean {
    const scope = this.#scopeOf(path);
    const isAside = (folder: string): boolean =>
      !isInside(scope, folder) &&
      isNamedAsAside(folder) &&
      !isAmongEnvironments(folder, this.#model.repository.children(folderOf(folder)));
    return this.#samples.has(path) || foldersUpFrom(folderOf(this.roleOf(path) ?? path)).some(isAside);
  }

  isForOtherJob(path: string): boolean {
    return this.is(path, 'program') && (isNamedAsTest(path) || (isNamedForOtherJob(path) && !this.#starters.has(path)));
  }

  /** Whether a guide or a menu names it. */
  isListed(path: string): boolean {
    return this.#callers.of(path).some((caller) => this.is(caller, 'document', 'menu'));
  }

  /** The files that bring it in wherever they take effect. */
  runnersOf(path: string): readonly string[] {
    return getOrCreate(this.#runners, path, () => {
      const isProgram = this.is(path, 'program');
      const needsRun = this.isForOtherJob(path) || this.isAside(path);
      const runs = (caller: string): boolean =>
        !this.is(caller, 'document') &&
        !(this.is(caller, 'menu') && (isProgram || needsRun)) &&
        !(this.is(caller, 'data') && needsRun) &&
        (!(isProgram && isYamlName(path)) || MAY_RUN_PLAYBOOK.test(this.#model.repository.read(caller)?.content ?? ''));
      const callers = this.#callers.of(path);
      // A menu uses all that its programs do, and those are judged one by one.
      const users = this.#model.artifacts.uses.filter(
        ({ entry, paths }) =>
          entry !== path && paths.has(path) && (callers.length === 0 || !this.is(entry, 'document', 'menu')),
      );
      return [...callers.filter(runs), ...users.map(({ entry }) => entry)];
    });
  }

  /** The files, then those that run them, and so on upwards. */
  *upFrom(paths: readonly string[], isFollowed: (path: string) => boolean = () => true): Generator<string> {
    const all = new Set(paths);
    for (const path of all) {
      yield path;
      for (const runner of this.runnersOf(path)) if (isFollowed(runner)) all.add(runner);
    }
  }
}
