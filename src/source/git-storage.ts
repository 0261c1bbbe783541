import { folderOf, isInside, joinPath, segmentsOf } from '../text/paths.js';
import { git, gitRecords, SUBMODULE_MODE } from './git.js';
import type { Journal } from './journal.js';
import { MAX_FILE_BYTES, MAX_LINK_HOPS } from './limits.js';
import { followLinks, type Found } from './links.js';
import { isIrrelevant } from './look-alikes.js';
import type { Storage } from './repository.js';
import { describeError } from './usage-error.js';

const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';
const BATCH_BYTES = 16 * 1024 * 1024;

interface Blob {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
  readonly size: number;
}

/** The files at a git ref. Undefined, with a notice, if the clone does not have them. */
export function gitStorage(folder: string, ref: string, journal: Journal): Storage | undefined {
  const records = listTree(folder, ref, journal);
  if (!records) return undefined;
  const blobs = new Map(records.filter(({ mode }) => mode !== SUBMODULE_MODE).map((blob) => [blob.path, blob]));
  const read = blobReader(folder, [...blobs.values()], journal);
  const paths = [...blobs.keys()];

  const find = (path: string): Found | undefined => {
    if (blobs.get(path)?.mode !== LINK_MODE) return { kind: 'file', real: path };
    const real = resolveLinks(path, blobs, read);
    if (real === undefined) return undefined;
    if (blobs.has(real)) return { kind: 'file', real };
    return { kind: 'folder', real, contents: paths.filter((inner) => isInside(inner, real)) };
  };
  const listing = followLinks(paths, find, journal);
  const blobAt = (path: string): Blob | undefined => {
    const listed = listing.get(path);
    return listed?.kind === 'file' ? blobs.get(listed.real) : undefined;
  };

  return {
    paths: [...listing.keys()],
    submodules: new Map(records.filter(({ mode }) => mode === SUBMODULE_MODE).map(({ path, id }) => [path, id])),
    load(path) {
      const blob = blobAt(path);
      return blob && read(blob);
    },
    isExecutable: (path) => blobAt(path)?.mode === EXECUTABLE_MODE,
    realPath: (path) => blobAt(path)?.path ?? path,
  };
}

function listTree(folder: string, ref: string, journal: Journal): Blob[] | undefined {
  try {
    const output = git(folder, ['ls-tree', '-r', '-z', '--long', '--full-tree', '--end-of-options', ref]);
    return gitRecords(output).map(({ path, fields: [mode = '', , id = '', size] }) => {
      return { path, mode, id, size: Number(size) };
    });
  } catch (error) {
    const reason = describeError(error);
    const isMissing = /not a valid object name|not a tree object/i.test(reason);
    journal.notice('', `nothing was compared with \`${ref}\`: ${isMissing ? whyMissing(folder) : reason}`);
    return undefined;
  }
}

function whyMissing(folder: string): string {
  const isShallow = git(folder, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
  return isShallow ? 'this shallow clone does not have it; fetch it first' : 'this repository has no such ref';
}

/** Starting git costs more than reading a blob, so each call also brings the blobs that are likely to be next. */
function blobReader(folder: string, blobs: readonly Blob[], journal: Journal): (blob: Blob) => Buffer | undefined {
  const loaded = new Map<string, Buffer | undefined>();
  const upcoming = blobs.filter(({ path, size }) => size <= MAX_FILE_BYTES && !isIrrelevant(path)).reverse();

  const loadBatch = (wanted: Blob): void => {
    const ids = new Set([wanted.id]);
    for (let bytes = 0, next; bytes < BATCH_BYTES && (next = upcoming.pop()); bytes += next.size) ids.add(next.id);
    for (const id of ids) if (!loaded.has(id)) loaded.set(id, undefined);
    const output = git(folder, ['cat-file', '--batch'], `${[...ids].join('\n')}\n`);
    for (let at = 0; at < output.length;) {
      const start = output.indexOf('\n', at) + 1;
      const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
      if (size !== undefined) loaded.set(id, output.subarray(start, start + Number(size)));
      at = size === undefined ? start : start + Number(size) + 1;
    }
  };

  return (blob) => {
    if (blob.size > MAX_FILE_BYTES) return undefined;
    try {
      if (!loaded.has(blob.id)) loadBatch(blob);
    } catch (error) {
      journal.notice('', `some older files could not be read: ${describeError(error)}`);
    }
    return loaded.get(blob.id);
  };
}

/** Undefined for a loop, and for a link out of the tree. */
function resolveLinks(
  path: string,
  blobs: ReadonlyMap<string, Blob>,
  read: (blob: Blob) => Buffer | undefined,
): string | undefined {
  const rest = segmentsOf(path);
  let real = '';
  let hops = 0;
  for (let segment = rest.shift(); segment !== undefined; segment = rest.shift()) {
    real = joinPath(real, segment);
    if (real === '..') return undefined;
    const blob = blobs.get(real);
    if (blob?.mode !== LINK_MODE) continue;
    const target = read(blob)?.toString();
    if (target === undefined || target.startsWith('/') || ++hops > MAX_LINK_HOPS) return undefined;
    rest.unshift(...segmentsOf(target));
    real = folderOf(real);
  }
  return real;
}
