import type { Placed } from '../../artifacts/placement.js';
import type { Host } from '../../hosts/host.js';
import { k3sNodes, type K3sNode } from '../../installers/k3s/clusters.js';
import { setupOf } from '../../installers/kubespray/view.js';
import type { Cluster } from '../../link/cluster.js';
import { anyHostOf } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import { sameSpan, type Span } from '../../text/span.js';
import { compareStrings } from '../../values/collections.js';
import { get, getItems, lookupString } from '../../values/data.js';
import { ABSENT, isKnown, withDefault, type Value } from '../../values/value.js';
import { pluginsByCluster } from './index.js';
import { encapsulationOf, type Plugin } from './plugin.js';

/** What nodes send each other. A protocol other than TCP and UDP has no port. */
export interface Traffic {
  readonly protocol: 'tcp' | 'udp' | 'ipip' | 'vrrp';
  readonly port?: number;
  readonly purpose: string;
  /** The plugin puts a rule for it at the top of iptables. */
  readonly opensIptables?: true;
}

/** The network plugin that a cluster runs. */
export interface PodNetwork {
  readonly name: 'flannel' | 'Calico' | 'Cilium' | 'other';
  readonly at: Span;
  /** Only what it is proved to need. WireGuard is left out: it opens a stateful firewall by itself. */
  readonly traffic: readonly Traffic[];
  readonly guess?: string | undefined;
}

const FLANNEL_VXLAN: Traffic = { protocol: 'udp', port: 8472, purpose: "flannel's VXLAN" };
const CILIUM_VXLAN: Traffic = { protocol: 'udp', port: 8472, purpose: "Cilium's VXLAN" };
const GENEVE: Traffic = { protocol: 'udp', port: 6081, purpose: "Cilium's Geneve" };
const BGP: Traffic = { protocol: 'tcp', port: 179, purpose: "Calico's BGP" };
const IPIP: Traffic = { protocol: 'ipip', purpose: "Calico's tunnels", opensIptables: true };
const CALICO_VXLAN: Traffic = { protocol: 'udp', port: 4789, purpose: "Calico's VXLAN", opensIptables: true };
const TYPHA: Traffic = { protocol: 'tcp', port: 5473, purpose: "Calico's Typha" };
const CHANGES_BACKEND = /host-gw|wireguard|CALICO_IPV4POOL_(IPIP|VXLAN)|(ipip|vxlan)Mode|calico_backend|encapsulation/i;

/** The traffic, if a setting has one of some values or, where it is not written, would have by default. */
function given(value: Value<string>, fallback: string, pattern: RegExp, traffic: Traffic): Traffic[] {
  const effective = withDefault(value, fallback, 'default');
  return isKnown(effective) && pattern.test(effective.value) ? [traffic] : [];
}

function trafficOf({ name, config, url }: Plugin): Traffic[] {
  if (url) {
    if (name === 'Calico') return url.value.includes('vxlan') ? [CALICO_VXLAN] : [BGP, IPIP];
    return name === 'flannel' ? [FLANNEL_VXLAN] : name === 'the Calico operator' ? [BGP, TYPHA] : [];
  }
  if (!config) return [];
  const at = (...path: string[]): Value<string> => lookupString(config, ...path);
  if (name === 'flannel')
    return at('Backend', 'Port').state === 'absent'
      ? given(at('Backend', 'Type'), 'udp', /^vxlan$/, FLANNEL_VXLAN)
      : [];
  if (name === 'Cilium') {
    const isTunnel =
      given(at('routingMode'), 'tunnel', /^tunnel$/, GENEVE).length > 0 &&
      ['tunnel', 'tunnelPort', 'encryption', 'cni'].every((key) => !get(config, key));
    return isTunnel
      ? [
          ...given(at('tunnelProtocol'), 'vxlan', /vxlan/, CILIUM_VXLAN),
          ...given(at('tunnelProtocol'), '', /geneve/, GENEVE),
        ]
      : [];
  }
  const encapsulations = getItems(config, 'calicoNetwork', 'ipPools').map((pool) => encapsulationOf(pool));
  return [
    TYPHA,
    ...given(at('calicoNetwork', 'bgp'), '', /^Enabled$/, BGP),
    ...encapsulations
      .slice(0, 1)
      .flatMap((kind) => [...given(kind, 'IPIP', /^IPIP$/, IPIP), ...given(kind, '', /^VXLAN$/, CALICO_VXLAN)]),
  ];
}

/** The k3s process behind a node of the shared view. */
export function k3sNodeOf(model: Model, { at, placement }: Placed): K3sNode | undefined {
  return model.of(k3sNodes).find((node) => node.placement === placement && sameSpan(node.at, at));
}

function builtInTraffic(model: Model, cluster: Cluster, name: string): Traffic[] {
  const backend = k3sNodeOf(model, cluster)?.settings.string('flannel-backend');
  if (backend) return given(backend, 'vxlan', /^vxlan$/, FLANNEL_VXLAN);
  const settings = setupOf(model, cluster)?.settings;
  if (!settings) return [];
  if (name === 'flannel') return given(settings.string('flannel_backend_type'), 'vxlan', /^vxlan$/, FLANNEL_VXLAN);
  if (name === 'cilium') return given(settings.string('cilium_tunnel_mode'), 'vxlan', /^vxlan$/, CILIUM_VXLAN);
  if (name !== 'calico') return [];
  return [
    ...given(settings.string('calico_network_backend'), '', /^bird$/, BGP),
    ...given(settings.string('calico_ipip_mode'), '', /^Always$/, IPIP),
    ...given(settings.string('calico_vxlan_mode'), '', /^Always$/, CALICO_VXLAN),
  ];
}

function familyOf(name: string): PodNetwork['name'] {
  return (
    (['flannel', 'Calico', 'Cilium'] as const).find((family) => name.toLowerCase().includes(family.toLowerCase())) ??
    'other'
  );
}

/** A real node shows its plugin by the first file of its CNI folder, and Calico its BGP by the routes that BIRD adds. */
function observedNetwork(host: Host): PodNetwork | undefined {
  const [path] = host
    .filesIn('/etc/cni/net.d')
    .filter((name) => /\.(conf|conflist|json)$/.test(name))
    .sort(compareStrings);
  const file = path === undefined ? ABSENT : host.fileAt(path);
  // k3s keeps its CNI config elsewhere.
  const tunnel = host.fileAt('/sys/class/net/flannel.1/mtu');
  if (!isKnown(file))
    return isKnown(tunnel) ? { name: 'flannel', at: tunnel.value.text.at, traffic: [FLANNEL_VXLAN] } : undefined;
  const name = familyOf(baseName(path ?? ''));
  const has = (device: string): boolean => isKnown(host.fileAt(`/sys/class/net/${device}/mtu`));
  const traffic = [
    ...(name === 'flannel' && has('flannel.1') ? [FLANNEL_VXLAN] : []),
    ...(name === 'Cilium' && has('cilium_vxlan') ? [CILIUM_VXLAN] : []),
    ...(name === 'Calico' ? (has('vxlan.calico') ? [CALICO_VXLAN] : has('tunl0') ? [BGP, IPIP] : []) : []),
  ];
  return { name, at: file.value.text.at, traffic };
}

export function podNetworkOf(model: Model, cluster: Cluster, host: Host): PodNetwork | undefined {
  const seen = host.observed && observedNetwork(host);
  if (seen) return seen;
  const { plugin } = cluster.network;
  if (isKnown(plugin))
    return {
      name: familyOf(plugin.value),
      at: plugin.at ?? cluster.at,
      traffic: builtInTraffic(model, cluster, plugin.value),
      guess: plugin.guess,
    };

  const [brought, ...others] = model.of(pluginsByCluster).get(cluster) ?? [];
  if (!brought) return undefined;
  const isEdited = brought.url !== undefined && anyHostOf(model, brought).names(CHANGES_BACKEND);
  const isAlike = others.every(({ at }) => at.file === brought.at.file);
  return {
    name: familyOf(brought.name),
    at: brought.at,
    traffic: isEdited || !isAlike ? [] : trafficOf(brought),
    guess: brought.linkGuess,
  };
}
