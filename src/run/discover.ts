import { posix } from 'node:path';
import { tellingPaths } from '../carriers/relevance.js';
import type { Entry } from '../carriers/unwrap.js';
import { VOCABULARY } from '../engine/reading.js';
import type { Journal } from '../source/journal.js';
import { MAX_OPENED_FILES } from '../source/limits.js';
import { isIrrelevant, LookAlikes, type LookAlike } from '../source/look-alikes.js';
import type { Repository } from '../source/repository.js';
import { folderOf } from '../text/paths.js';
import { groupBy } from '../values/collections.js';
import type { Selection } from './selection.js';

/** Chooses where reading starts, from names alone. What it leaves out can still be read when another file names it. */
export function discover(repository: Repository, selection: Selection, journal: Journal): Entry[] {
  const lookAlikes = new LookAlikes(repository);
  const entries = repository.paths.flatMap((path) => {
    const scope = selection.scopeOf(path);
    if (path !== scope && isIrrelevant(path)) return [];
    const skipped: LookAlike | undefined = selection.isIgnored(path)
      ? { path, reason: 'ignored in the config' }
      : lookAlikes.find(path, scope);
    if (skipped?.isGap) journal.notice(skipped.path, `not checked: ${skipped.reason}`);
    if (skipped) journal.skip(skipped.path, skipped.reason);
    else if (path !== scope && isSecondName(path, repository)) journal.skip(path, 'a link to the file beside it');
    else return [{ path, isolated: lookAlikes.isSample(path, scope) }];
    return [];
  });
  if (entries.length <= MAX_OPENED_FILES) return entries;
  journal.notice(
    '',
    `${entries.length} files may hold settings, and only the likeliest ${MAX_OPENED_FILES} were read; leave folders out with \`ignore\` in the config`,
  );
  return likeliest(entries, selection);
}

/** Those that the user asked about come first, then those whose path speaks of a cluster. The order is kept. */
function likeliest(entries: readonly Entry[], selection: Selection): Entry[] {
  const isTellingPath = tellingPaths(VOCABULARY);
  const ranks = groupBy(entries, ({ path }) => (selection.includes(path) ? 0 : 2) + (isTellingPath(path) ? 0 : 1));
  const kept = new Set([0, 1, 2, 3].flatMap((rank) => ranks.get(rank) ?? []).slice(0, MAX_OPENED_FILES));
  return entries.filter((entry) => kept.has(entry));
}

/** `install.sh -> install-v2.sh` is one node, not two. */
function isSecondName(path: string, repository: Repository): boolean {
  const real = repository.realPath(path);
  if (real === path || !repository.has(real) || folderOf(real) !== folderOf(path)) return false;
  const [ours, theirs] = [posix.extname(path), posix.extname(real)];
  // A link among variable files gives another group or host its variables.
  const isPlaybook =
    /^\.ya?ml$/.test(ours) && /^- /m.test(repository.read(real)?.content ?? '') && !path.includes('_vars/');
  return ours === theirs && (ours === '.sh' || isPlaybook);
}
