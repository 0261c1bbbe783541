import { kubeadmClusters, type KubeadmCluster, type KubeadmNode } from '../../installers/kubeadm/clusters.js';
import { setting } from '../../installers/kubeadm/runs.js';
import type { Model } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import { compareHosts } from '../../values/compare.js';
import { ifKnown, isKnown, known, type Value } from '../../values/value.js';
import { balancers, vrrpInstances } from '../balancer/index.js';
import type { Backend } from '../balancer/proxy.js';
import { fleetOf } from '../network/addresses.js';
import { virtualAddressesByCluster } from '../network/virtual-addresses.js';
import { editScripts } from './kubeadm-runs.js';

const BALANCER = /^(lbs?|haproxy|load[-_]?balancers?)([-_]?\d+)?$/i;

export interface Advertiser {
  readonly node: KubeadmNode;
  readonly address: Value<string>;
  /** Addresses that kube-vip or keepalived moves between machines, and those of load balancers. */
  readonly floating: readonly Value<string>[];
  /** All the addresses of its machine, where the files give them. */
  readonly interfaces: readonly Value<string>[] | undefined;
  /** A script replaces the address, or the file is only a saved print of kubeadm's defaults. */
  readonly isSample: boolean;
}

/** VirtualBox's own network is the last of a machine's addresses, and always the same. */
function interfacesOf({ placement: { machine, guards } }: KubeadmNode): Value<string>[] | undefined {
  // Under a condition that we cannot decide, the command may be meant for another machine.
  if (machine?.sharedNatAddress === undefined || guards.length > 0) return undefined;
  return [...machine.addresses.slice(0, -1).map(({ address }) => address), known(machine.sharedNatAddress)];
}

/** The machines that are named as load balancers and are no nodes. */
function balancerAddresses(model: Model, cluster: KubeadmCluster): { address: Value<string> }[] {
  const nodes = new Set(cluster.nodes.map(({ placement }) => placement.machine?.id));
  if (nodes.has(undefined)) return [];
  return fleetOf(model, cluster)
    .filter(
      ({ id, name, groups }) =>
        !nodes.has(id) && [...groups, isKnown(name) ? name.value : ''].some((word) => BALANCER.test(word)),
    )
    .flatMap(({ addresses }) => addresses);
}

/** An address on which a proxy takes the API server's port, and to which it forwards nothing. */
function proxyAddresses(model: Model, cluster: KubeadmCluster): Value<string>[] {
  return model
    .of(balancers)
    .flatMap((balancer) => (balancer.cluster === cluster ? balancer.listeners : []))
    .filter(({ host, port, backends }) => {
      const isElsewhere = (backend: Backend): boolean => compareHosts(backend.host, host) === 'different';
      return ifKnown(port) === 6443 && backends.length > 0 && backends.every(isElsewhere);
    })
    .map(({ host }) => host);
}

export function advertisers(model: Model): readonly Advertiser[] {
  return model.of(kubeadmClusters).flatMap((cluster) => {
    const claimed = model.of(virtualAddressesByCluster).get(cluster) ?? [];
    const floating = [
      ...claimed.flatMap(({ owner, address }) => (owner === 'kube-vip' ? address : [])),
      ...model.of(vrrpInstances).flatMap((vrrp) => (vrrp.cluster === cluster ? vrrp.addresses : [])),
      ...proxyAddresses(model, cluster),
      ...balancerAddresses(model, cluster).map(({ address }) => address),
    ];
    // A worker's join drops the advertise address.
    return cluster.nodes
      .filter(({ role }) => role === 'control-plane')
      .map((node) => {
        const { run } = node;
        const isUnedited =
          isKnown(node.name) &&
          node.name.value === 'node' &&
          [setting(run, 'podSubnet'), setting(run, 'controlPlaneEndpoint')].every(({ state }) => state === 'absent');
        const isDump = !run.invocation && (isUnedited || /default/.test(baseName(run.at.file.path)));
        const isSample =
          isDump || run.placement.flow.isolated || /1\.2\.3\.4|advertiseAddress/.test(model.of(editScripts));
        return { node, address: node.advertiseAddress, floating, interfaces: interfacesOf(node), isSample };
      });
  });
}
