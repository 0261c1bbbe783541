import type { Placed } from '../../artifacts/placement.js';
import { clusters } from '../../installers/index.js';
import type { Launch } from '../../installers/k3s/launch/launch.js';
import { launches } from '../../installers/k3s/launch/launches.js';
import { k3sViewOf } from '../../installers/k3s/view.js';
import { kubeadmViewOf } from '../../installers/kubeadm/clusters.js';
import { fieldOf } from '../../installers/kubeadm/runs.js';
import type { Cluster, ClusterNode } from '../../link/cluster.js';
import { anyHostOf } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { roleNamedBy, roleOfMachine } from '../../link/roles.js';
import { baseName } from '../../text/paths.js';
import { groupBy, uniqueBy } from '../../values/collections.js';

/** Machines that each start a cluster, although they are meant to form one. */
export interface RivalFounders {
  readonly first: Placed;
  readonly others: readonly Placed[];
  /** What says that they belong together. */
  readonly sign: string;
}

/** Resources of Terraform that reach a machine which another creates. */
const ONLY_CONNECTS = /\b(null_resource|terraform_data|ssh_resource|remote_file)\./;

/** With a store outside the nodes, every server starts in the same way. */
function mayShareStore(model: Model, cluster: Cluster): boolean {
  const kubeadm = kubeadmViewOf(model, cluster);
  if (kubeadm)
    return (
      kubeadm.founders.some((run) => fieldOf(run, 'Cluster', 'etcd', 'external').state !== 'absent') ||
      anyHostOf(model, cluster).names(/\bsa\.key\b|initial-cluster/)
    );
  const servers = k3sViewOf(model, cluster)?.servers;
  return (
    !servers ||
    servers.some(
      ({ settings, launch }) => launch?.by === 'layout' || settings.written('datastore-endpoint').state !== 'absent',
    )
  );
}

/** Each instance of a Terraform module that holds both a first node and nodes that join is a cluster of its own. */
function areWholeModules({ nodes }: Cluster, founders: readonly ClusterNode[]): boolean {
  const moduleOf = ({ placement }: ClusterNode): string | undefined => placement.machine?.id.replace(/:[^:]*$/, '');
  const withOthers = new Set(nodes.filter(({ initialises }) => !initialises).map(moduleOf));
  const modules = new Set(founders.map(moduleOf));
  return modules.size === founders.length && [...modules].every((module) => withOthers.has(module));
}

function signOf(model: Model, cluster: Cluster, founders: readonly ClusterNode[]): string | undefined {
  const roles = founders.map(({ placement: { machine } }) => machine && roleOfMachine(machine));
  if (roles.includes('worker') && roles.includes('control-plane')) return 'one of them is named as a worker';
  if (cluster.nodes.some(({ joins }) => joins.state !== 'absent')) return 'other nodes join only one of them';
  if (cluster.network.virtualAddresses.length > 0) return 'they share one endpoint';
  const servers = k3sViewOf(model, cluster)?.servers ?? [];
  return servers.some(({ settings }) => settings.isOn('cluster-init'))
    ? 'each is told to start etcd for others to join'
    : undefined;
}

export function rivalFounders(model: Model): RivalFounders[] {
  return model.of(clusters).flatMap((cluster) => {
    // Under a condition that the files do not decide, a machine may join instead.
    const isSure = ({
      initialises,
      joins,
      isOnlyDescribed,
      placement: { machine, guards, flow },
    }: ClusterNode): boolean =>
      initialises === true &&
      joins.state === 'absent' &&
      !joins.guess &&
      !isOnlyDescribed &&
      guards.length === 0 &&
      !flow.isolated &&
      machine?.fleet !== undefined &&
      !machine.repeated &&
      !ONLY_CONNECTS.test(machine.id);
    const joining = new Set(
      cluster.nodes.filter(({ initialises }) => !initialises).map(({ placement }) => placement.machine),
    );
    const sure = cluster.nodes.filter((node) => isSure(node) && !joining.has(node.placement.machine));
    const inFlows = [...groupBy(sure, ({ placement }) => placement.flow).values()];
    return inFlows.flatMap((nodes) => {
      const founders = uniqueBy(nodes, ({ placement }) => placement.machine?.id);
      const [first, ...others] = founders;
      const areRivals = others.length > 0 && !areWholeModules(cluster, founders) && !mayShareStore(model, cluster);
      const sign = areRivals ? signOf(model, cluster, founders) : undefined;
      return first && sign !== undefined ? { first, others, sign } : [];
    });
  });
}

const NAMES_JOIN_ADDRESS = /K3S_URL|--server\b|^\s*server: *["']?(https|[{$])|serverAddr/m;

/** Scripts that are named for workers and install a server of k3s, where no file has an address to join. */
export function lonelyWorkers(model: Model): RivalFounders[] {
  const installs = model
    .of(launches)
    .filter(({ by, role, placement }) => by === 'installer' && role === 'server' && !placement.flow.isolated);
  const namedAs = (role: string): Launch[] =>
    installs.filter(({ at }) => roleNamedBy([baseName(at.file.path).replace(/node/gi, '')]) === role);
  const [[first], others] = [
    namedAs('control-plane'),
    namedAs('worker').filter(({ roleFrom, openBecause }) => !roleFrom && !openBecause),
  ];
  return first && others.length > 0 && !model.hasText(NAMES_JOIN_ADDRESS)
    ? others.map((worker) => ({ first: worker, others: [first], sign: 'this one is named as a worker' }))
    : [];
}
