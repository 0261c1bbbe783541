import { roleFolderOf } from '../../artifacts/folders.js';
import type { Model } from '../../link/model.js';
import { isInside } from '../../text/paths.js';
import { NODE_WORK, nodePlaybooks } from '../shell/node-plays.js';
import { partsAndSteps } from '../shell/scope.js';

/** Unlike a container runtime or a balancer, these serve nothing but a cluster. */
const CLUSTER_STEP = /kube(adm|let|spray|-vip)|\/etc\/kubernetes|k3s|rke2|br_netfilter|swapoff|:6443/;

/** The entry files that are surely for the machines of a cluster. */
function clusterEntries(model: Model): ReadonlySet<string> {
  const placed = partsAndSteps(model, CLUSTER_STEP);
  const files = [...placed.map(({ placement }) => placement.flow.entry), ...model.of(nodePlaybooks)];
  return new Set(files.map(({ path }) => path));
}

/** A file of a role that does nothing for a cluster, in playbooks that merely also install Docker or a balancer. */
export function isOfOtherRole(model: Model, path: string): boolean {
  const role = roleFolderOf(path);
  if (role === undefined) return false;
  const { entries, uses } = model.artifacts;
  const users = uses.filter(({ entry, paths }) => entry !== path && paths.has(path));
  return (
    users.length > 0 &&
    !users.some(({ entry }) => model.of(clusterEntries).has(entry)) &&
    !entries.some(
      ({ path: other = '', text }) =>
        isInside(other, role) && (NODE_WORK.test(text.value) || /docker|k8s|kube/i.test(other)),
    )
  );
}
