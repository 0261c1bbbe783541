import type { Event, WriteEvent } from '../artifacts/event.js';
import type { FileArtifact } from '../artifacts/file.js';
import { canShareHost, type Placed } from '../artifacts/placement.js';
import { findInRepository, resolveAgainst } from '../artifacts/repository-path.js';
import { baseName, folderOf, foldersUpFrom, joinPath } from '../text/paths.js';
import { getOrCreate, groupBy, only } from '../values/collections.js';
import { areExclusive, isImplied } from '../values/guard.js';
import { timelines } from './hosts.js';
import type { Model } from './model.js';
import { Resolver, type Resolved } from './resolver.js';
import { isSetAside } from './standing.js';

const VAGRANT_SHARE = '/vagrant/';

export interface Located {
  /** More than one where a template or a condition gives alternatives. */
  readonly files: readonly FileArtifact[];
  /** Why they are only probably the ones meant. */
  readonly guess?: string | undefined;
}

export function placeOfFile({ text, placement }: FileArtifact): Placed {
  return { at: text.at, placement };
}

type Lookup = (key: string, user: Placed) => Resolved<FileArtifact>;

function lookupBy({ artifacts, hints }: Model, keyOf: (file: FileArtifact) => string | undefined): Lookup {
  const groups = groupBy(artifacts.files, keyOf);
  const resolvers = new Map<string, Resolver<FileArtifact>>();
  const positionsOf = (file: FileArtifact): Placed[] => [placeOfFile(file)];
  return (key, user) =>
    getOrCreate(resolvers, key, () => new Resolver(groups.get(key) ?? [], hints, { positionsOf })).resolve(
      user,
      (file) => canShareHost(user, file),
    );
}

function byDestination(model: Model): Lookup {
  return lookupBy(model, (file) => file.destination);
}

function byName(model: Model): Lookup {
  return lookupBy(model, ({ destination, path }) => (destination === undefined && path ? baseName(path) : undefined));
}

function byWrittenName(model: Model): Lookup {
  return lookupBy(model, ({ destination }) => destination && baseName(destination));
}

function byPath({ artifacts }: Model): Map<string | undefined, FileArtifact[]> {
  return groupBy(artifacts.files, ({ path }) => path);
}

function writtenInFlow(model: Model, destination: string, user: Placed): readonly FileArtifact[] {
  const { items, by } = model.of(byDestination)(destination, user);
  return by === 'flow' ? items : [];
}

function inRepository(model: Model, path: string, user: Placed): FileArtifact[] {
  const found = findInRepository(model.repository, path, user.placement);
  return (found === undefined ? [] : (model.of(byPath).get(found) ?? [])).filter(
    (file) =>
      (file.placement.flow === user.placement.flow || !file.placement.flow.isolated) && canShareHost(user, file),
  );
}

/** Two plays may each write the path just before they use it. */
function withoutOverwritten(model: Model, files: readonly FileArtifact[], user: Placed): readonly FileArtifact[] {
  const destination = files.length > 1 ? files[0]?.destination : undefined;
  const use = destination === undefined ? undefined : model.of(timelines).eventOf(user);
  if (destination === undefined || !use) return files;
  const writes = model
    .of(timelines)
    .writesTo(destination)
    .filter(({ file }) => file && files.includes(file));
  const earlier = writes.filter(({ sequence, order }) => sequence === use.sequence && order < use.order);
  // The variants of one template are one write.
  const isSure = ({ placement: { guards }, file }: WriteEvent): boolean =>
    isImplied(guards, user.placement.guards) ||
    earlier.some(
      (later) =>
        later.file?.path === file?.path && file?.path !== undefined && areExclusive(guards, later.placement.guards),
    );
  const source = earlier.findLast(isSure);
  const last =
    source &&
    earlier.find(
      (write) =>
        write === source ||
        (!isImplied(source.placement.guards, user.placement.guards) && write.file?.path === source.file?.path),
    );
  if (!last) return files;
  const isInForce = ({ sequence, order }: Event): boolean =>
    sequence !== use.sequence || (order >= last.order && order < use.order);
  return writes.filter(isInForce).flatMap(({ file }) => file ?? []);
}

/** By their folders alone, files that are written in several places leave the answer open. */
function unlessDisputed({ items: files, by }: Resolved<FileArtifact>, guess?: string): Located | undefined {
  const isSettled = by === 'folder' ? only(files.map(({ text }) => text.at.file)) !== undefined : files.length > 0;
  return isSettled ? { files, guess } : undefined;
}

/** The content that a program would find at a path which it is given, such as the argument of `--config`. */
export function locate(model: Model, path: string, user: Placed): Located | undefined {
  const written = model.of(byDestination)(resolveAgainst(path, user.placement), user);
  if (written.by === 'flow') return { files: withoutOverwritten(model, written.items, user) };
  // Vagrant shares the project's folder, so a guest sees what the host wrote there.
  const folders = path.startsWith(VAGRANT_SHARE) ? foldersUpFrom(folderOf(user.placement.flow.entry.path)) : [];
  const shared = folders.flatMap((folder) =>
    writtenInFlow(model, joinPath(folder, path.slice(VAGRANT_SHARE.length)), user),
  );
  const files = shared.length > 0 ? shared : inRepository(model, path, user);
  if (files.length > 0) return { files };
  if (written.items.length > 0) return unlessDisputed(written);
  // The folder that it runs in may be unknown, and its machine has been given one file of that name.
  const given = path.includes('/') || !user.placement.machine ? undefined : model.of(byWrittenName)(path, user);
  if (given?.by === 'flow' && only(given.items.map(({ destination }) => destination)))
    return { files: given.items, guess: `only its name says that it is the ${path} that is meant` };
  const named = model.of(byName)(baseName(path), user);
  // A namesake among the docs or the tests is not what an install in use reads.
  const items = named.items.filter((file) => !isSetAside(file.path ?? '') || isSetAside(user.at.file.path));
  return unlessDisputed({ ...named, items }, `only its name says that it becomes ${path}`);
}
