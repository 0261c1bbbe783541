import type { FileArtifact } from '../artifacts/file.js';
import { projectAt, projectOf } from '../artifacts/folders.js';
import { baseName, folderOf, isInside, isProse } from '../text/paths.js';
import { unknown } from '../values/value.js';
import type { Cluster } from './cluster.js';
import { bareNode } from './roster.js';
import { isSetAside } from './standing.js';
import type { DistinctNode } from './variants.js';

const FOR_WORKERS = /(worker|agent|minion|slave)[^/]*\.(ba)?sh$/i;

/**
 * People print the join command and paste it by hand. The workers of such a cluster, whose machines no file lists, show
 * only in a script that prepares one, or in a guide's `join`.
 */
export function intendedWorkers(
  cluster: Cluster,
  nodes: readonly DistinctNode[],
  peers: readonly Cluster[],
  files: readonly FileArtifact[],
): DistinctNode[] {
  const isOpen = nodes.every(
    ({ role, seat, placement }) => role === 'control-plane' && !(seat ?? placement.machine)?.fleet,
  );
  if (!isOpen || nodes.length === 0 || !cluster.installer.hasPreflightChecks) return [];
  const home = projectOf(cluster);
  const script = files.find(
    ({ path = '', text }) =>
      FOR_WORKERS.test(baseName(path)) && !isSetAside(path) && isInside(path, home) && /kube(adm|let)/.test(text.value),
  );
  const isGuide = (path: string): boolean => isProse(path) && projectAt(folderOf(path)) === home;
  const told = peers.flatMap((peer) => peer.nodes).find(({ role, at }) => role === 'worker' && isGuide(at.file.path));
  const at = told?.at ?? script?.text.slice(0, 1).at;
  const linkGuess = 'the files prepare workers, and leave the join to their user';
  return at
    ? [{ ...bareNode({ at, name: unknown('its host name') }, 'worker', cluster), roleGuess: undefined, linkGuess }]
    : [];
}
