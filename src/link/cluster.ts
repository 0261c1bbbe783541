import { relateFolders } from '../artifacts/folders.js';
import type { Machine, Placed } from '../artifacts/placement.js';
import { areAlternatives } from '../values/guard.js';
import type { Cidr, Family } from '../values/ip.js';
import { unknown, type Value } from '../values/value.js';
import type { VersionRange } from '../values/version.js';
import type { Component } from './component.js';
import type { Installer } from './installer.js';

/** An address that nothing sets, so that the node takes that of its default route's interface. Compare by identity. */
export const DEFAULT_ROUTE_ADDRESS = unknown('that of the default route');

export interface ClusterNode extends Placed, Linking {
  readonly name: Value<string>;
  readonly role: 'control-plane' | 'worker' | 'etcd' | 'unknown';
  readonly bindAddress: Value<string>;
  /** The effective address that its API server publishes. Absent on other nodes. */
  readonly advertiseAddress: Value<string>;
  /** The addresses on its interfaces. */
  readonly addresses: readonly Value<string>[];
  /** Addresses that may be a NAT in front of it. */
  readonly externalAddresses: readonly Value<string>[];
  /** The URL or `host:port` through which it joins. */
  readonly joins: Value<string>;
  /** The Kubernetes version of its kubelet. */
  readonly version: Value<VersionRange>;
  /** The path that the user pins its kubelet's resolv.conf to. Absent where the installer chooses. */
  readonly resolvConf: Value<string>;
  /** The socket or the name of the container runtime that it is told to use. */
  readonly runtime: Value<string>;
  /** It starts the cluster. */
  readonly initialises?: boolean | undefined;
  /** Only a config, a map of variables or an upgrade speaks of it: no command in the repository sets it up. */
  readonly isOnlyDescribed?: boolean | undefined;
  /** It joins nobody and keeps the cluster's state to itself, so no second node that does the same is its peer. */
  readonly standsAlone?: boolean | undefined;
  /** The worker that its machine becomes instead, if other conditions hold. For showing only. */
  readonly orElse?: ClusterNode | undefined;
}

/** The effective ranges, defaults filled in, first family first. */
export interface Network {
  readonly pods: readonly Value<Cidr>[];
  readonly services: readonly Value<Cidr>[];
  /** Whether the controller manager gives each node a block of the pod range. */
  readonly allocatesNodeBlocks: Value<boolean>;
  readonly nodeBlockPrefix: Readonly<Record<Family, Value<number>>>;
  readonly maxPods: Value<number>;
  /** The plugin that the installer sets up and gives the pod range to, in lower case. Absent if the user brings one. */
  readonly plugin: Value<string>;
  /** Addresses that float or belong to a balancer: the control-plane endpoint, kube-vip, MetalLB pools (`a-b` or CIDR). */
  readonly virtualAddresses: readonly VirtualAddress[];
}

export interface VirtualAddress {
  readonly address: Value<string>;
  /** An `endpoint` may well be a node's own address; the other two must not be. */
  readonly owner: 'endpoint' | 'kube-vip' | 'MetalLB';
}

export interface ClusterDns {
  /** Whether the installer deploys its own CoreDNS. */
  readonly isDeployed: Value<boolean>;
  /** The addresses that kubelets give to pods. */
  readonly addresses: readonly Value<string>[];
  /** The domain that the installer's CoreDNS serves. */
  readonly domain: Value<string>;
  /** The domain that kubelets put in pods' search lists. */
  readonly kubeletDomain: Value<string>;
}

export interface Versions {
  /** The control plane's. */
  readonly kubernetes: Value<VersionRange>;
  /** The version of k3s, of the kubeadm binary or of kubespray. */
  readonly installer: Value<VersionRange>;
  /** Set only where the installer's own settings choose it. */
  readonly coredns: Value<VersionRange>;
}

/** A command or Plan that takes the cluster to some version. */
export interface Step extends Placed {
  readonly action: 'install' | 'upgrade' | 'reset';
  readonly kubernetes: Value<VersionRange>;
  readonly installer: Value<VersionRange>;
}

/** What all installers have in common. The rules that hold for all three see only this. */
export interface Cluster extends Placed {
  readonly name: string;
  readonly installer: Installer;
  /** A config that nothing installs from, or a presumed join, beside a cluster that is installed. Other files do not belong to it. */
  readonly isUnused?: boolean;
  /** Every command and file that defines it. */
  readonly parts: readonly Placed[];
  readonly nodes: readonly ClusterNode[];
  readonly versions: Versions;
  readonly network: Network;
  readonly dns: ClusterDns;
  readonly components: readonly Component[];
  /** Within a flow, in the order of running. */
  readonly steps: readonly Step[];
}

/** The machines that the files name for its nodes. */
export function machinesOf({ nodes }: Cluster): Machine[] {
  return nodes.flatMap(({ placement }) => placement.machine ?? []);
}

const FOR_COPYING = /(^|[/_-])(samples?|examples?|templates?|default|common|shared|base)(?![a-z])/i;

/** A playbook sets each up from an inventory in a folder of its own, such as `inventories/aws`. */
export function areInventoriedApart(a: Placed, b: Placed): boolean {
  const [ours, theirs] = [a, b].map(({ placement: { flow } }) => flow.inventoryFolder);
  if (ours === undefined || theirs === undefined || FOR_COPYING.test(`${ours}/${theirs}`)) return false;
  return relateFolders(ours, theirs) === 'apart';
}

/** Whether two things can be in one cluster at once, on different machines as far as we know. */
export function canCoexist({ placement: a }: Placed, { placement: b }: Placed): boolean {
  if (areAlternatives(a.guards, b.guards)) return false;
  return a.machine === undefined || a.machine.id !== b.machine?.id;
}

/** A subject, or an item that a rule checks with `each`, whose findings all rest on a link between two parts. */
export interface Linking {
  /** Why the link is only probable. The engine makes such findings warnings at most. */
  readonly linkGuess?: string | undefined;
}
