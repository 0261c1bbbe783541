import type { Variables } from '../../artifacts/inventory.js';
import type { Cluster } from '../../cluster/cluster.js';
import type { Model } from '../../cluster/model.js';
import { getEntries, getText, lookup, type Data } from '../../values/data.js';
import { asBoolean } from '../../values/scalar-type.js';
import { isKnown, known, type Value } from '../../values/value.js';
import { compose, spliced, splicedDomain, splicedEach, type Part } from './compose.js';
import type { Source } from './corefile.js';
import { UNKNOWN_RUNTIME, type Runtime } from './runtime.js';

const GROUPS = ['k8s_cluster', 'k8s-cluster', 'kube_control_plane', 'kube-master'];

function words(list: Value<Data>): Part[] {
  if (isKnown(list) && list.value.type === 'list' && !list.value.open) {
    return list.value.items.map((item) => [' ', spliced(known(item))]);
  }
  return list.state === 'absent' ? [] : [[' ', spliced({ state: 'unknown', reason: 'not a list' })]];
}

function externalZones(variables: Variables, name: string): Part {
  return splicedEach(variables.resolve(name), (zone) => [
    words(lookup(zone, 'zones')),
    ' {\n',
    splicedEach(lookup(zone, 'rewrite'), (rule) => ['rewrite ', spliced(known(rule)), '\n']),
    ['forward .', words(lookup(zone, 'nameservers')), '\n'],
    ['cache ', spliced(lookup(zone, 'cache')), '\n}\n'],
  ]);
}

function clusterCorefile(variables: Variables, cluster: Cluster): Part {
  const line = (name: string, fallback = ''): Part => [spliced(variables.resolve(name), fallback), '\n'];
  const upstreams = words(variables.resolve('upstream_dns_servers'));
  const forwardOptions = variables.resolve('dns_upstream_forward_extra_opts');
  const hosts = variables.resolve('dns_etchosts');
  return [
    externalZones(variables, 'coredns_external_zones'),
    ['.:53 {\n', line('coredns_additional_configs'), 'errors {\n', line('coredns_additional_error_config'), '}\n'],
    ['health\n', line('coredns_rewrite_block'), 'ready\nkubernetes ', splicedDomain(cluster.dns.domain), ' '],
    [spliced(variables.resolve('coredns_kubernetes_extra_domains')), ' in-addr.arpa ip6.arpa {\npods insecure\n'],
    [
      splicedEach(variables.resolve('coredns_kubernetes_extra_opts'), (option) => [spliced(known(option)), '\n']),
      '}\n',
    ],
    ['prometheus :9153\nforward .', upstreams.length > 0 ? upstreams : ' /etc/resolv.conf', ' {\n'],
    getEntries(isKnown(forwardOptions) ? forwardOptions.value : undefined).map(({ key, value }) => [
      key,
      ' ',
      getText(value) ?? '',
      '\n',
    ]),
    ['}\n', line('coredns_default_zone_cache_block', 'cache 30'), 'loop\nreload\nloadbalance\n'],
    isKnown(hosts) && getText(hosts.value)?.value ? 'hosts /etc/coredns/hosts {\nfallthrough\n}\n' : '',
    '}\n',
  ];
}

/** Only the parts that take the user's text. Every block of the real file binds to the link-local address. */
function nodeLocalCorefile(variables: Variables): Part {
  const more = spliced(variables.resolve('nodelocaldns_additional_configs'));
  return [
    externalZones(variables, 'nodelocaldns_external_zones'),
    '.:53 {\n',
    more,
    '\nerrors\ncache 30\nloop\nprometheus\n}\n',
  ];
}

/** The Corefiles that kubespray renders from an inventory's variables. */
export function kubespraySources(model: Model, cluster: Cluster, runtime: Runtime): Source[] {
  const inventory = model.artifacts.inventories.find(({ at }) =>
    [cluster, ...cluster.parts].some((part) => part.at.file === at.file),
  );
  if (!inventory) return [];
  const host = inventory.hosts.find(({ groups }) => groups.some((group) => /control_plane|master/.test(group)));
  const variables = inventory.variablesFor(host, GROUPS);
  const common = { at: cluster.at, placement: cluster.placement, cluster };
  const sources: Source[] = [
    { ...common, text: compose(clusterCorefile(variables, cluster)), role: 'cluster', runtime },
  ];
  const nodeLocal = asBoolean(variables.resolve('enable_nodelocaldns'), 'ansible');
  if (nodeLocal.state === 'unknown' || (isKnown(nodeLocal) && !nodeLocal.value)) return sources;
  const nodeCache: Runtime = { ...UNKNOWN_RUNTIME, build: 'node-cache', defaultPort: runtime.defaultPort };
  return [
    ...sources,
    { ...common, text: compose(nodeLocalCorefile(variables)), role: 'node-local', runtime: nodeCache },
  ];
}
