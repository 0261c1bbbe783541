import { mergeArtifacts, type Artifacts } from '../artifacts/artifacts.js';
import { impliedDestination, type FileArtifact } from '../artifacts/file.js';
import type { Journal } from '../source/journal.js';
import type { Repository } from '../source/repository.js';
import { groupBy } from '../values/collections.js';
import { CARRIERS } from './index.js';
import { Unwrapper, Workspace } from './unwrapper.js';

export interface Entry {
  readonly path: string;
  /** A sample or a backup, which stays out of every check across files. */
  readonly isolated: boolean;
}

/** Takes every entry apart. A file that another entry runs or copies counts only there, with what it is given. */
export function unwrap(repository: Repository, entries: readonly Entry[], journal: Journal): Artifacts {
  const paths = entries.map(({ path }) => path);
  const samples = new Set(entries.filter(({ isolated }) => isolated).map(({ path }) => path));
  const workspace = new Workspace(repository, paths, CARRIERS, journal, samples);
  const results = new Map<string, Unwrapper>();
  const written: FileArtifact[] = [];
  for (const { path, isolated } of entries) {
    const text = workspace.textOf(path);
    if (!text) continue;
    const unwrapper = new Unwrapper(workspace);
    const placement = { flow: { entry: text.at.file, isolated }, guards: [] };
    written.push({ text, placement, path });
    journal.spare(path, 'reading the file', () => {
      unwrapper.write({ text, placement, path, ...impliedDestination(path) });
      unwrapper.finish();
    });
    results.set(path, unwrapper);
  }
  const kept = outermost(results);
  for (const unwrapper of kept) journal.absorb(unwrapper.journal);
  return { ...mergeArtifacts(kept.map((unwrapper) => unwrapper.found)), entries: written };
}

/** The entries that no kept entry uses. Of entries that use each other, one is kept. */
function outermost(results: ReadonlyMap<string, Unwrapper>): Unwrapper[] {
  const uses = [...results].flatMap(([user, { used }]) => [...used].map((path) => ({ user, path })));
  const users = groupBy(uses, ({ path }) => path);
  const isUsed = (path: string): boolean => users.get(path)?.some(({ user }) => user !== path) ?? false;
  const unusedFirst = [...results].sort(([a], [b]) => Number(isUsed(a)) - Number(isUsed(b)));
  const covered = new Set<string>();
  const kept = new Set<Unwrapper>();
  for (const [path, unwrapper] of unusedFirst) {
    if (covered.has(path)) continue;
    kept.add(unwrapper);
    for (const used of unwrapper.used) covered.add(used);
  }
  return [...results.values()].filter((unwrapper) => kept.has(unwrapper));
}
