import { programOf } from '../../artifacts/command.js';
import type { Cluster } from '../../cluster/cluster.js';
import type { Model } from '../../cluster/model.js';
import type { Text } from '../../text/text.js';
import { clusterOf } from '../clusters.js';

/** A `kubectl taint` that frees a kubeadm control plane by the taint's old name alone. */
export interface MasterUntaint {
  readonly taint: Text;
  readonly cluster: Cluster;
  readonly guess: string | undefined;
}

const REMOVES_MASTER = /^node-role\.kubernetes\.io\/master(=?(true)?:NoSchedule)?-$/;
const SEES_TO_CONTROL_PLANE =
  /^[^#\n]{0,400}(\/control-plane(=?\w*:NoSchedule)?-(?!\w)|\btaints"?:|mark-control-plane)/m;

export function masterUntaints(model: Model): MasterUntaint[] {
  const found = model.artifacts.commands.flatMap((command) => {
    const isTaint = programOf(command) === 'kubectl' && command.argv.some(({ value }) => value === 'taint');
    const taint = isTaint ? command.argv.find(({ value }) => REMOVES_MASTER.test(value)) : undefined;
    const link = taint && clusterOf(model, command);
    return taint && link?.cluster.installer === 'kubeadm' ? [{ taint, cluster: link.cluster, guess: link.guess }] : [];
  });
  // A word in any file counts, since a step that we do not follow may be behind it.
  const isSeenTo = (): boolean => model.repository.filesRead.some(({ content }) => SEES_TO_CONTROL_PLANE.test(content));
  return found.length > 0 && isSeenTo() ? [] : found;
}
