import type { FileArtifact } from '../artifacts/file.js';
import { findInRepository, resolveAgainst } from '../artifacts/repository-path.js';
import { baseName } from '../text/paths.js';
import { groupBy, only } from '../values/collections.js';
import { areExclusive } from '../values/guard.js';
import type { Placed } from './cluster.js';
import { FolderIndex, homeOf, relateFolders } from './folders.js';
import type { Model } from './model.js';

export interface Located {
  /** More than one where a template or a condition gives alternatives. */
  readonly files: readonly FileArtifact[];
  /** Why they are only probably the ones meant. */
  readonly guess?: string | undefined;
}

type Index = Record<'byDestination' | 'byPath' | 'byName', Map<string | undefined, FileArtifact[]>>;

function fileIndex({ artifacts: { files } }: Model): Index {
  return {
    byDestination: groupBy(files, (file) => file.destination),
    byPath: groupBy(files, (file) => file.path),
    byName: groupBy(files, (file) => (file.destination === undefined && file.path ? baseName(file.path) : undefined)),
  };
}

export function placeOfFile({ text, placement }: FileArtifact): Placed {
  return { at: text.at, placement };
}

/** The content that a program would find at a path which it is given, such as the argument of `--config`. */
export function locate(model: Model, path: string, user: Placed): Located | undefined {
  const { byDestination, byPath, byName } = model.of(fileIndex);
  const { flow, machine, guards } = user.placement;
  const reachable = (files: readonly FileArtifact[] = []): FileArtifact[] =>
    files.filter(({ placement }) => {
      if (placement.flow !== flow && placement.flow.isolated) return false;
      const isElsewhere = machine && placement.machine && machine.id !== placement.machine.id;
      return !isElsewhere && !areExclusive(guards, placement.guards);
    });

  const written = reachable(byDestination.get(resolveAgainst(path, user.placement)));
  const inFlow = written.filter(({ placement }) => placement.flow === flow);
  if (inFlow.length > 0) return { files: inFlow };

  const repositoryPath = findInRepository(model.repository, path, user.placement);
  const named = repositoryPath === undefined ? [] : reachable(byPath.get(repositoryPath));
  if (named.length > 0) return { files: named };
  if (flow.isolated) return undefined;

  const onMachine = written.filter(({ placement }) => machine && placement.machine);
  if (onMachine.length > 0) return { files: onMachine };
  const nearby = nearestOf(written, user);
  if (nearby.length > 0) return { files: nearby };

  const namesakes = written.length === 0 ? nearestOf(reachable(byName.get(baseName(path))), user) : [];
  return namesakes.length > 0 ? { files: namesakes, guess: `only its name says that it becomes ${path}` } : undefined;
}

/** The candidates closest to `user`, if they are all written in one place. */
function nearestOf(candidates: readonly FileArtifact[], user: Placed): FileArtifact[] {
  const home = homeOf(user);
  const index = new FolderIndex<FileArtifact>();
  for (const file of candidates) {
    const theirs = homeOf(placeOfFile(file));
    if (relateFolders(home, theirs) !== 'apart') index.add(theirs, file);
  }
  const nearest = [...index.nearest(home).items];
  return only(nearest.map((file) => file.text.at.file)) ? nearest : [];
}
