import type { Cluster } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { asString, getEntries, getText, lookup, type Data } from '../../values/data.js';
import { ABSENT, convert, ifKnown, isKnown, known, type Value } from '../../values/value.js';
import { parseVersion } from '../../values/version.js';
import type { Settings } from '../../installers/kubespray/settings.js';
import { knownVariables } from '../../installers/kubespray/variables.js';
import { setupOf } from '../../installers/kubespray/view.js';
import { compose, spliced, splicedDomain, splicedEach, type Part } from './compose.js';
import type { Source } from './corefile.js';
import { nodeCacheBuild, UNKNOWN_RUNTIME, type Runtime } from './runtime.js';
import { nodeCacheOfKubespray } from './versions.js';

type Read = (variable: string) => Value<Data>;

function words(list: Value<Data>): Part[] {
  if (isKnown(list) && list.value.type === 'list' && !list.value.open) {
    return list.value.items.map((item) => [' ', spliced(known(item))]);
  }
  return list.state === 'absent' ? [] : [[' ', spliced({ state: 'unknown', reason: 'not a list' })]];
}

function externalZones(read: Read, name: string): Part {
  return splicedEach(read(name), (zone) => [
    words(lookup(zone, 'zones')),
    ' {\n',
    splicedEach(lookup(zone, 'rewrite'), (rule) => ['rewrite ', spliced(known(rule)), '\n']),
    ['forward .', words(lookup(zone, 'nameservers')), '\n'],
    ['cache ', spliced(lookup(zone, 'cache')), '\n}\n'],
  ]);
}

function clusterCorefile(read: Read, cluster: Cluster): Part {
  const line = (name: string, fallback = ''): Part => [spliced(read(name), fallback), '\n'];
  const upstreams = words(read('upstream_dns_servers'));
  const forwardOptions = read('dns_upstream_forward_extra_opts');
  const hosts = read('dns_etchosts');
  return [
    externalZones(read, 'coredns_external_zones'),
    ['.:53 {\n', line('coredns_additional_configs'), 'errors {\n', line('coredns_additional_error_config'), '}\n'],
    ['health\n', line('coredns_rewrite_block'), 'ready\nkubernetes ', splicedDomain(cluster.dns.domain), ' '],
    [spliced(read('coredns_kubernetes_extra_domains')), ' in-addr.arpa ip6.arpa {\npods insecure\n'],
    [splicedEach(read('coredns_kubernetes_extra_opts'), (option) => [spliced(known(option)), '\n']), '}\n'],
    ['prometheus :9153\nforward .', upstreams.length > 0 ? upstreams : ' /etc/resolv.conf', ' {\n'],
    getEntries(ifKnown(forwardOptions)).map(({ key, value }) => [key, ' ', getText(value) ?? '', '\n']),
    ['}\n', line('coredns_default_zone_cache_block', 'cache 30'), 'loop\nreload\nloadbalance\n'],
    isKnown(hosts) && getText(hosts.value)?.value ? 'hosts /etc/coredns/hosts {\nfallthrough\n}\n' : '',
    '}\n',
  ];
}

/** Only the parts that take the user's text. Every block of the real file binds to the link-local address. */
function nodeLocalCorefile(read: Read): Part {
  const more = spliced(read('nodelocaldns_additional_configs'));
  return [
    externalZones(read, 'nodelocaldns_external_zones'),
    '.:53 {\n',
    more,
    '\nerrors\ncache 30\nloop\nprometheus\n}\n',
  ];
}

/** A variable that the release does not read yet, or any more, does not reach its templates. */
function readerOf(settings: Settings): Read {
  return (name) => {
    const lifetime = knownVariables().get(name);
    const isRead = lifetime && settings.release.has(lifetime);
    return isRead && isKnown(isRead) && !isRead.value ? ABSENT : settings.data(name);
  };
}

function nodeCacheRuntime({ defaultPort }: Runtime, settings: Settings): Runtime {
  const written = settings.data('nodelocaldns_version');
  const release =
    written.state === 'absent'
      ? nodeCacheOfKubespray(settings.release.version)
      : convert(asString(written), parseVersion);
  return { ...UNKNOWN_RUNTIME, ...nodeCacheBuild(release), defaultPort };
}

/** The Corefiles that kubespray renders from an inventory's variables. */
export function kubespraySources(model: Model, cluster: Cluster, runtime: Runtime): Source[] {
  const settings = setupOf(model, cluster)?.settings;
  if (!settings) return [];
  const read = readerOf(settings);
  const common = { at: cluster.at, placement: cluster.placement, cluster };
  const main: Source = { ...common, text: compose(clusterCorefile(read, cluster)), role: 'cluster', runtime };
  const nodeLocal = settings.flag('enable_nodelocaldns');
  if (read('enable_nodelocaldns').state !== 'absent' && !(isKnown(nodeLocal) && nodeLocal.value)) return [main];
  const text = compose(nodeLocalCorefile(read));
  return [main, { ...common, text, role: 'node-local', runtime: nodeCacheRuntime(runtime, settings) }];
}
