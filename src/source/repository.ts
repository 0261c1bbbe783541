import { baseName, folderOf, foldersUpFrom } from '../text/paths.js';
import type { SourceFile } from '../text/source-file.js';
import { compareStrings, getOrCreate, groupBy } from '../values/collections.js';
import { decode } from './decode.js';

/** Where files come from: the disk, a git ref or memory. */
export interface Storage {
  readonly paths: readonly string[];
  /** Undefined if the file cannot or may not be read; the storage gives the notice. */
  load(path: string): Buffer | undefined;
  /** In place of the usual decoding, for a caller that keeps files between runs. Their parsed trees go with them. */
  decode?(path: string, bytes: Buffer): SourceFile | undefined;
  isExecutable?(path: string): boolean;
  /** Where a path that goes through a link ends up. */
  realPath?(path: string): string;
  /** Lists a file or folder that git ignores, and gives the paths that this adds. */
  reveal?(path: string): readonly string[];
  /** The commit of each submodule, by its path. */
  readonly submodules?: ReadonlyMap<string, string>;
}

/** The storage as it would be with these files saved, by their real paths. */
export function withUnsaved(storage: Storage, unsaved: ReadonlyMap<string, Buffer>): Storage {
  return {
    ...storage,
    paths: [...storage.paths, ...unsaved.keys()],
    load: (path) => unsaved.get(path) ?? unsaved.get(storage.realPath?.(path) ?? path) ?? storage.load(path),
  };
}

/** All the files under the root. It reads each at most once, and nothing that is not listed. */
export class Repository {
  #paths: readonly string[];
  readonly #storage: Storage;
  readonly #listed: Set<string>;
  readonly #files = new Map<string, SourceFile | undefined>();
  #children: Map<string, string[]> | undefined;
  #byName: Map<string, string[]> | undefined;

  constructor(storage: Storage) {
    this.#storage = storage;
    this.#listed = new Set(storage.paths);
    this.#paths = [...this.#listed].sort(compareStrings);
  }

  static inMemory(files: Readonly<Record<string, string | Uint8Array>>): Repository {
    return new Repository({ paths: Object.keys(files), load: (path) => Buffer.from(files[path] ?? '') });
  }

  get paths(): readonly string[] {
    return this.#paths;
  }

  get submodules(): ReadonlyMap<string, string> {
    return this.#storage.submodules ?? new Map<string, string>();
  }

  get filesRead(): SourceFile[] {
    return [...this.#files.values()].filter((file) => file !== undefined);
  }

  has(path: string): boolean {
    return this.#listed.has(path);
  }

  /** Whether there is a file or folder at a path that the install names. One that git ignores is listed from now on. */
  reveal(path: string): boolean {
    if (this.has(path) || this.isFolder(path)) return true;
    const added = this.#storage.reveal?.(path) ?? [];
    if (added.length === 0) return false;
    for (const each of added) this.#listed.add(each);
    this.#paths = [...this.#listed].sort(compareStrings);
    this.#children = this.#byName = undefined;
    return true;
  }

  /** As a file or a folder. */
  exists(path: string): boolean {
    return this.has(path) || this.isFolder(path);
  }

  isFolder(path: string): boolean {
    return this.#tree().has(path);
  }

  /** Whether there is such a folder at any depth. `name` may have several segments. */
  hasFolderNamed(name: string): boolean {
    return this.paths.some((path) => `/${path}`.includes(`/${name}/`));
  }

  isExecutable(path: string): boolean {
    return this.#storage.isExecutable?.(path) ?? false;
  }

  realPath(path: string): string {
    return this.#storage.realPath?.(path) ?? path;
  }

  /** The paths of the files and folders directly in a folder, sorted. */
  children(folder: string): readonly string[] {
    return this.#tree().get(folder) ?? [];
  }

  /** The paths of all files with this base name. */
  named(name: string): readonly string[] {
    return (this.#byName ??= groupBy(this.paths, baseName)).get(name) ?? [];
  }

  read(path: string): SourceFile | undefined {
    if (!this.has(path)) return undefined;
    return getOrCreate(this.#files, path, () => {
      const bytes = this.#storage.load(path);
      return bytes && (this.#storage.decode ? this.#storage.decode(path, bytes) : decode(path, bytes));
    });
  }

  #tree(): Map<string, string[]> {
    if (this.#children) return this.#children;
    const folders = new Set([...new Set(this.paths.map(folderOf))].flatMap(foldersUpFrom));
    folders.delete('');
    return (this.#children = groupBy([...folders, ...this.paths].sort(compareStrings), folderOf));
  }
}
