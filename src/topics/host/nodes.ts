import type { Event } from '../../artifacts/event.js';
import type { Placed } from '../../artifacts/placement.js';
import { stateOf } from '../../hosts/facts.js';
import type { Host } from '../../hosts/host.js';
import { clustersInUse } from '../../installers/index.js';
import type { KubeadmNode } from '../../installers/kubeadm/clusters.js';
import { listSetting, type KubeadmRun } from '../../installers/kubeadm/runs.js';
import type { Cluster, ClusterNode, Linking } from '../../link/cluster.js';
import { hostAt, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { spanKey } from '../../text/span.js';
import { groupBy } from '../../values/collections.js';
import { isKnown, spell } from '../../values/value.js';
import { k3sNodeOf } from '../cni/pod-network.js';

/** A node of a cluster, with the machine that it runs on. */
export interface NodeHost extends Placed, Linking {
  readonly model: Model;
  readonly cluster: Cluster;
  readonly node: ClusterNode;
  readonly host: Host;
  /** The step that makes the machine a node. A real one has none, nor has a node of a playbook that is not followed. */
  readonly start: Event | undefined;
}

/** Machines that run the same command in the same groups are prepared alike, so a few stand for the rest. */
const MAX_ALIKE = 3;

export function nodeHosts(model: Model): NodeHost[] {
  return model.of(clustersInUse).flatMap((cluster) => {
    const nodes = cluster.nodes.filter(({ placement }) => !placement.inContainer && !placement.flow.isolated);
    const alike = groupBy(
      nodes,
      ({ at, placement: { machine } }) =>
        machine?.observed ?? `${cluster.installer.listsAllNodes ? '' : spanKey(at)} ${machine?.groups.join() ?? ''}`,
    );
    return [...alike.values()]
      .flatMap((same) => same.slice(0, MAX_ALIKE))
      .flatMap((node) => {
        const { at, placement, linkGuess } = node;
        const start = commandOfNode(model, node);
        if (start?.kind === 'command' && start.command.container) return [];
        const host = hostAt(model, start ?? node);
        const isRun = start !== undefined || host.observed !== undefined || cluster.installer.listsAllNodes;
        return isRun
          ? { at, placement, linkGuess, model, cluster, node, host, start: host.observed ? undefined : start }
          : [];
      });
  });
}

function commandOfNode(model: Model, node: ClusterNode): Event | undefined {
  const run = kubeadmRunOf(node);
  if (run && !/^(init|join)$/.test(run.action)) return undefined;
  const step = run ? run.invocation?.command : k3sNodeOf(model, node)?.runs.find(({ launch }) => launch)?.launch;
  return step && model.of(timelines).eventOf(step);
}

export function kubeadmRunOf(node: ClusterNode): KubeadmRun | undefined {
  return (node as Partial<KubeadmNode>).run;
}

/** The nodes whose installer leaves the kernel and the runtime to the user, and all real ones that run a kubelet of their own. */
export function selfPreparedHosts(model: Model): NodeHost[] {
  return model
    .of(nodeHosts)
    .filter(
      ({ cluster: { installer }, host }) =>
        installer.hasPreflightChecks ?? (host.observed && !installer.embedsKubernetes),
    );
}

/** Whether `kubeadm` may be told to pass over one of its checks. */
export function mayIgnoreCheck({ node }: NodeHost, check: RegExp): boolean {
  const run = kubeadmRunOf(node);
  return (
    run?.invocation !== undefined &&
    listSetting(run, 'ignoredChecks').some(
      (name) => !isKnown(name) || /^all$/i.test(name.value) || check.test(name.value),
    )
  );
}

const RUNS_DOCKER =
  /\b(install|start|restart|enable)\b.*\sdocker(-ce|\.io|-engine|\.service)?(?![\w./])|get\.docker\.com|^docker$/m;

/** Docker turns forwarding on and, in most releases, loads the bridge filter. */
export function mayRunDocker({ host }: NodeHost): boolean {
  return host.observed ? spell(stateOf(host, 'service:docker').afterReboot) === 'on' : host.names(RUNS_DOCKER);
}

/** Its own flow sets it up from a stock system, so that a step which is not there is missing. */
export function isPreparedFromStock({ host, start }: NodeHost): boolean {
  const installs = (name: RegExp): boolean =>
    host.ownSteps(name).some((step) => start && host.isSurelyBefore(step, start));
  return installs(/\binstall\b.*\s(containerd|cri-o)/) && installs(/\binstall\b.*\skubeadm/);
}
