import { isOfVagrant, type Machine } from '../../artifacts/placement.js';
import type { Mistake } from '../../artifacts/slip.js';
import { clusters } from '../../installers/index.js';
import { isLeftFromEarlierRun } from '../../installers/kubeadm/saved-joins.js';
import type { Cluster, ClusterNode } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { endpointOf } from '../../values/endpoint.js';
import { isPrivate, parseIp } from '../../values/ip.js';
import { isKnown, spell, type Value } from '../../values/value.js';
import { kubeadmRunOf } from '../host/nodes.js';
import { fleetOf } from './addresses.js';

/** Any of these may give a machine an address that its Vagrantfile does not. */
const ADDS_ADDRESS =
  /keepalived|kube-vip|virtual_ip|\bip (-4 )?a(ddr(ess)?)? add|netplan|ifconfig \w+\S* \d|nmcli|ifcfg-|wireguard|tailscale|zerotier|ucarp|pacemaker/i;

/** The provider's own network is the last of a machine's. */
function ownAddresses({ addresses }: Machine): Value<string>[] {
  return addresses.slice(0, -1).map(({ address }) => address);
}

function privateAddress(value: Value<string>): (Mistake & { address: string }) | undefined {
  const ip = parseIp(spell(value));
  return isKnown(value) && value.at && ip && isPrivate(ip) && !value.value.startsWith('10.0.2.')
    ? { at: value.at, address: value.value, message: '', guess: value.guess }
    : undefined;
}

function ofNode(node: ClusterNode, cluster: Cluster, fleet: readonly Machine[]): Mistake[] {
  const { machine, guards } = node.placement;
  if (!machine || guards.length > 0) return [];
  const has = (each: Machine, address: string): boolean => ownAddresses(each).some((own) => spell(own) === address);
  const related = { at: machine.at, message: 'the machine' };
  // kubeadm's advertise address has a rule of its own.
  const registered = cluster.installer.embedsKubernetes
    ? node.addresses.flatMap((own) => privateAddress(own) ?? [])
    : [];
  const foreign = registered
    .filter(({ address }) => !has(machine, address))
    .map((own) => ({
      ...own,
      related,
      message: `the node is to use ${own.address}, which the Vagrantfile does not give its machine`,
    }));
  const target = privateAddress(endpointOf(node.joins).host);
  const server = cluster.nodes.find(({ initialises }) => initialises)?.placement.machine;
  if (!target || !server || fleet.some((each) => has(each, target.address))) return foreign;
  const message = `the node joins ${target.address}, which the Vagrantfile gives to no machine`;
  return [...foreign, { ...target, message, related: { at: server.at, message: 'the first server' } }];
}

/** Addresses that the nodes of a Vagrantfile are told to use, and that it gives them nowhere. */
export function strayAddresses(model: Model): Mistake[] {
  const found = model.of(clusters).flatMap((cluster) => {
    const fleet = cluster.nodes.some(({ placement }) => isOfVagrant(placement.machine)) ? fleetOf(model, cluster) : [];
    const isWhole = fleet.every(
      (machine) =>
        isOfVagrant(machine) &&
        !machine.repeated &&
        ownAddresses(machine).length > 0 &&
        ownAddresses(machine).every(isKnown),
    );
    return isWhole && fleet.length > 0
      ? cluster.nodes.flatMap((node) =>
          isLeftFromEarlierRun(model, kubeadmRunOf(node)) ? [] : ofNode(node, cluster, fleet),
        )
      : [];
  });
  return found.length > 0 && model.hasText(ADDS_ADDRESS) ? [] : found;
}
