import { posix } from 'node:path';
import { decode } from '../../source/decode.js';
import { describeError } from '../../source/usage-error.js';
import { baseName, folderOf, isInside } from '../../text/paths.js';
import type { SourceFile } from '../../text/source-file.js';
import { firstLineOf, type Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { compareStrings, getOrCreate } from '../../values/collections.js';
import { ABSENT, ifKnown, isKnown, known, unknown, type Value } from '../../values/value.js';
import { matchesName, NODE_PATHS, pathMatcher } from './paths.js';
import { MAX_NODE_FILE_BYTES, TOO_LARGE, type Tree, type TreeEntry } from './tree.js';

const MAX_HOPS = 40;
const MAX_LINES = 200_000;
let isListed: ((path: string) => boolean) | undefined;

/** What shows that a copy of a root has a part of the machine at all. Without it, nothing there is proved absent. */
const WITNESSES: readonly (readonly [area: RegExp, anyOf: readonly string[]])[] = [
  [/^\/proc\/sys\//, ['/proc/sys/kernel/osrelease']],
  [/^\/proc\//, ['/proc/mounts']],
  [/^\/sys\//, ['/sys/class/net/lo/mtu']],
  // What is made at boot.
  [/^\/(dev|run)\/|^\/etc\/resolv\.conf$/, ['/proc/mounts']],
  [/^\/var\//, ['/var/lib']],
  [/^\/(usr|opt|s?bin|lib)\//, ['/usr/bin/cp', '/bin/cp', '/usr/bin/mount', '/bin/mount']],
];

/** The files of a node by their paths there. Links are followed inside the root, and only listed paths are read. */
export class NodeRoot {
  /** What could not be read, by path. */
  readonly gaps = new Map<string, string>();
  readonly #tree: Tree;
  readonly #named = new Set<string>();
  readonly #entries = new Map<string, TreeEntry | undefined>();
  readonly #texts = new Map<string, Value<Text>>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  get location(): string {
    return this.#tree.location;
  }

  get filesRead(): SourceFile[] {
    return [...this.#texts.values()].flatMap((text) => (isKnown(text) ? text.value.at.file : []));
  }

  /** Lets a path that a setting names be read, with all below it. */
  named(path: string): string {
    const normal = posix.resolve('/', path).replace(/^\/var\/run\//, '/run/');
    this.#named.add(normal);
    return normal;
  }

  /** Undefined if that cannot be told. */
  has(path: string): boolean | undefined {
    return this.#attempt(path, () => (this.#resolve(path) ? true : this.#isSurelyMissing(path) ? false : undefined));
  }

  /** Absent if there is no such file, and unknown if it cannot be read. */
  file(path: string): Value<Text> {
    if (!this.#isAllowed(path)) return unknown('not among the paths that are read');
    return getOrCreate(
      this.#texts,
      path,
      () => this.#attempt(path, () => this.#load(path)) ?? unknown('it could not be read'),
    );
  }

  text(path: string): Text | undefined {
    return ifKnown(this.file(path));
  }

  /** The content of a file that holds one value. */
  word(path: string): Text | undefined {
    const text = this.text(path)?.trim();
    return text?.length ? text : undefined;
  }

  /** Where a folder ends up, as far as it exists. */
  realPath(path: string): string {
    const found = path === '' ? '' : this.#attempt(path, () => this.#resolve(path)?.path);
    return found ?? `${this.realPath(folderOf(path))}/${baseName(path)}`;
  }

  linkTarget(path: string): string | undefined {
    return this.#attempt(path, () => {
      const folder = this.#resolve(folderOf(path));
      const entry = folder?.kind === 'folder' ? this.#entry(`${folder.path}/${baseName(path)}`) : undefined;
      return entry?.kind === 'link' ? entry.target : undefined;
    });
  }

  /** The listed paths that match, in the order of their names. A link counts even if it leads nowhere. */
  glob(pattern: string): string[] {
    const [first = '', ...rest] = pattern.split('/');
    const found = rest.reduce(
      (folders, part) =>
        folders.flatMap((folder) =>
          (part.includes('*') ? this.#names(folder).filter((name) => matchesName(part, name)) : [part]).map(
            (name) => `${folder}/${name}`,
          ),
        ),
      [first],
    );
    return found.filter((path) => this.#isAllowed(path) && (rest.at(-1)?.includes('*') === true || this.has(path)));
  }

  /** Whether an empty `glob` of a folder proves that it holds nothing. */
  canList(folder: string): boolean {
    this.#names(folder);
    return !this.gaps.has(folder) && this.#isSurelyMissing(`${folder}/any`);
  }

  texts(...patterns: readonly string[]): Text[] {
    return patterns
      .flatMap((pattern) => this.glob(pattern))
      .flatMap((path) => (this.linkTarget(path) === '/dev/null' ? [] : (this.text(path) ?? [])));
  }

  #isAllowed(path: string): boolean {
    isListed ??= pathMatcher(NODE_PATHS.flatMap(({ patterns }) => patterns));
    return isListed(path) || [...this.#named].some((named) => isInside(path, named));
  }

  #isSurelyMissing(path: string): boolean {
    const witnesses = WITNESSES.find(([area]) => area.test(path))?.[1];
    const top = /^\/(dev|run)\//.exec(path)?.[0];
    return (
      this.#tree.covers(path) &&
      (witnesses?.some((witness) => this.#resolve(witness)) ?? true) &&
      (top === undefined || this.#resolve(top) !== undefined)
    );
  }

  #load(path: string): Value<Text> {
    const found = this.#resolve(path);
    if (!found && !this.#tree.covers(path)) throw new Error('the snapshot does not hold it');
    if (!found) return this.#isSurelyMissing(path) ? ABSENT : unknown('the root lacks this part of the machine');
    if (found.kind === 'folder') return unknown('it is a folder');
    if (found.kind !== 'file') throw new Error('it is not a regular file');
    const bytes = this.#tree.read(found.path);
    if (bytes.length > MAX_NODE_FILE_BYTES) throw new Error(TOO_LARGE);
    const file = decode(path.slice(1), bytes);
    if (!file) throw new Error('it is not text');
    if (file.content.length > MAX_LINES && file.content.split('\n', MAX_LINES + 2).length > MAX_LINES + 1)
      throw new Error(`it has more than ${MAX_LINES} lines`);
    return known(Text.ofFile(file), { at: firstLineOf(file) });
  }

  #names(folder: string): string[] {
    const names = this.#attempt(folder, () => {
      const found = this.#resolve(folder);
      return found?.kind === 'folder' ? this.#tree.names(found.path) : [];
    });
    return names?.toSorted(compareStrings) ?? [];
  }

  #attempt<T>(path: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.gaps.set(path, describeError(error));
      return undefined;
    }
  }

  #entry(path: string): TreeEntry | undefined {
    return getOrCreate(this.#entries, path, () => this.#tree.entry(path));
  }

  /** One name at a time, so that an absolute link starts again at the root's top, and `..` stops there. */
  #resolve(path: string): { readonly path: string; readonly kind: TreeEntry['kind'] } | undefined {
    const pending = (this.#tree.redirect?.(path) ?? path).split('/');
    let found: { path: string; kind: TreeEntry['kind'] } = { path: '', kind: 'folder' };
    for (let hops = 0, name = pending.shift(); name !== undefined; name = pending.shift()) {
      if (name === '' || name === '.') continue;
      if (found.kind !== 'folder') return undefined;
      const next: string = name === '..' ? folderOf(found.path) : `${found.path}/${name}`;
      const entry: TreeEntry | undefined = name === '..' ? { kind: 'folder' } : this.#entry(next);
      if (!entry) return undefined;
      if (entry.kind !== 'link') found = { path: next, kind: entry.kind };
      else if (++hops > MAX_HOPS) throw new Error('its links form a loop');
      else {
        if (entry.target.startsWith('/')) found = { path: '', kind: 'folder' };
        pending.unshift(...entry.target.split('/'));
      }
    }
    return found;
  }
}

/** The path on the node of the file that a place is in. */
export function pathOnNode({ file }: Span): string {
  return `/${file.path}`;
}
