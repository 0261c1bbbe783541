import { parseImage } from '../../artifacts/image.js';
import { podSpecOf, type Manifest } from '../../artifacts/manifest.js';
import type { Model } from '../../link/model.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { getItems, getText, lookup, lookupString, type Data } from '../../values/data.js';
import { parseCidr, type Cidr } from '../../values/ip.js';
import {
  ABSENT,
  convert,
  ifKnown,
  isKnown,
  known,
  unknown,
  valueOf,
  withDefault,
  type Value,
} from '../../values/value.js';
import { parseVersion, type VersionRange } from '../../values/version.js';
import { defaultPool, poolOf, type Plugin } from './plugin.js';

type Settings = Pick<Plugin, 'name' | 'pools' | 'usesNodeBlocks' | 'config'>;

export function pluginsFromManifests({ artifacts }: Model): Plugin[] {
  return artifacts.manifests.flatMap((manifest) => {
    const settings = settingsOf(manifest);
    if (!settings) return [];
    const siblings = artifacts.manifests.filter(({ file }) => file === manifest.file);
    const version = settings.name === 'flannel' ? flannelVersion(siblings) : unknown('not needed');
    return [
      {
        ...settings,
        version,
        isStock: false,
        at: manifest.name?.at ?? manifest.data.at,
        placement: manifest.placement,
      },
    ];
  });
}

function settingsOf(manifest: Manifest): Settings | undefined {
  const { kind, apiVersion, data } = manifest;
  const name = manifest.name?.value;
  if (kind === 'ConfigMap' && name === 'kube-flannel-cfg') return flannel(data);
  if (kind === 'ConfigMap' && name === 'cilium-config') return cilium(data);
  if (kind === 'Installation' && apiVersion.startsWith('operator.tigera.io/'))
    return calicoOperator(lookup(data, 'spec'));
  if (kind !== 'DaemonSet') return undefined;
  if (name === 'calico-node') {
    const pool = convert(variableOf(manifest, 'CALICO_IPV4POOL_CIDR'), parseCidr);
    return { name: 'Calico', pools: pool.state === 'absent' ? [] : [pool], usesNodeBlocks: known(false) };
  }
  if (name !== 'weave-net') return undefined;
  const range = convert(variableOf(manifest, 'IPALLOC_RANGE'), parseCidr);
  return {
    name: 'Weave',
    pools: [range.state === 'absent' ? defaultPool('Weave') : range],
    usesNodeBlocks: known(false),
  };
}

function flannel(configMap: Data): Settings {
  const text = getText(configMap, 'data', 'net-conf.json');
  const [config] = text ? parseYaml(text).tree : [];
  const pools = config
    ? ['Network', 'IPv6Network'].map((key) => convert(lookupString(config, key), parseCidr))
    : [unknown('net-conf.json cannot be read')];
  return {
    name: 'flannel',
    config,
    pools: pools.filter(({ state }) => state !== 'absent'),
    usesNodeBlocks: known(true),
  };
}

function flannelVersion(manifests: readonly Manifest[]): Value<VersionRange> {
  const tag = manifests
    .flatMap((manifest) => getItems(podSpecOf(manifest), 'containers'))
    .flatMap((container) => getText(container, 'image') ?? [])
    .map(parseImage)
    .find(({ name }) => /^(mirrored-flannelcni-)?flannel$/.test(name))?.tag;
  return tag ? convert(valueOf(tag), parseVersion) : unknown('its image is not in the file');
}

function cilium(configMap: Data): Settings {
  const written = getText(configMap, 'data', 'cluster-pool-ipv4-cidr');
  return ciliumSettings(lookupString(configMap, 'data', 'ipam'), written?.words().map(poolOf) ?? []);
}

export function ciliumSettings(ipam: Value<string>, pools: readonly Value<Cidr>[]): Settings {
  const mode = withDefault(ipam, 'cluster-pool', 'default of Cilium');
  const usesNodeBlocks = convert(mode, (value) => value === 'kubernetes');
  if (isKnown(mode) && mode.value === 'kubernetes') return { name: 'Cilium', pools: [], usesNodeBlocks };
  const hasPool = isKnown(mode) && mode.value === 'cluster-pool';
  const own = pools.length > 0 ? pools : [defaultPool('Cilium')];
  return { name: 'Cilium', pools: hasPool ? own : [unknown('its addresses come from elsewhere')], usesNodeBlocks };
}

/** From the `spec` of an Installation, which is also the chart's `installation` value. */
export function calicoOperator(spec: Value<Data>): Settings {
  const list = isKnown(spec) ? lookup(spec.value, 'calicoNetwork', 'ipPools') : spec;
  const pools = isKnown(list) ? getItems(list.value).map((pool) => convert(lookupString(pool, 'cidr'), parseCidr)) : [];
  return {
    name: 'the Calico operator',
    config: ifKnown(spec),
    pools: list.state === 'unknown' ? [list] : pools,
    usesNodeBlocks: known(false),
  };
}

export function variableOf(workload: Manifest, name: string): Value<string> {
  const entry = getItems(podSpecOf(workload), 'containers')
    .flatMap((container) => getItems(container, 'env'))
    .findLast((variable) => getText(variable, 'name')?.value === name);
  if (!entry) return workload.data.open ? unknown('a template may set it') : ABSENT;
  const value = getText(entry, 'value');
  return value ? valueOf(value) : unknown('it comes from another object');
}
