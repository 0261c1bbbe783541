import type { ChartRelease } from '../../artifacts/chart.js';
import { mayHideFlags, programOf, type Command } from '../../artifacts/command.js';
import { CILIUM } from '../../data/facts.js';
import type { Model } from '../../link/model.js';
import { writtenAt } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { mappingOf, opened, overlay } from '../../values/data-tree.js';
import { get, lookup, lookupString, lookupStrings, scalar, type Data } from '../../values/data.js';
import { parseCidr } from '../../values/ip.js';
import { ABSENT, convert, known, unknown, valueOf } from '../../values/value.js';
import { pinnedVersion, versionsFrom } from '../../values/version.js';
import { calicoOperator, ciliumSettings } from './from-manifests.js';
import { defaultPool, poolOf, type Plugin } from './plugin.js';

/** Each of these can give Cilium the API server's own address. `cilium` holds the values of a chart that wraps it. */
const CILIUM_API_SETTINGS = [
  'k8sServiceHost',
  'k8sServiceHostRef',
  'k8s',
  'global',
  'extraEnv',
  'extraConfig',
  'kubeConfigPath',
  'cilium',
];

/** It is at least the last release that changed a value. */
const NEWEST_CILIUM = known(versionsFrom(CILIUM.proxyReplacementIsBoolean.since), {
  source: 'the newest chart',
  guess: 'Cilium is not pinned',
});

export function pluginsFromCharts({ artifacts }: Model): Plugin[] {
  return [...artifacts.charts.flatMap(fromRelease), ...artifacts.commands.flatMap(fromCiliumCli)];
}

function fromRelease({ chart, values, version: tag, at, placement }: ChartRelease): Plugin[] {
  const takesNewest = chart === 'cilium' && /^helm .* cilium\/cilium\s/s.test(`${writtenAt(at)} `);
  const version = !tag && takesNewest ? NEWEST_CILIUM : pinnedVersion(tag);
  const common = { at, placement, version, isStock: false };
  if (chart === 'tigera-operator') return [{ ...common, ...calicoOperator(lookup(values, 'installation')) }];
  if (chart === 'flannel') {
    const pool = convert(lookupString(values, 'podCidr'), parseCidr);
    const pools = [pool.state === 'absent' ? defaultPool('flannel') : pool];
    return [
      {
        ...common,
        name: 'flannel',
        pools,
        config: mappingOf({ Backend: mappingOf({ Type: get(values, 'flannel', 'backend') ?? 'vxlan' }, at) }, at),
        usesNodeBlocks: known(true),
      },
    ];
  }
  if (chart !== 'cilium') return [];
  const pools = ['clusterPoolIPv4PodCIDRList', 'clusterPoolIPv4PodCIDR']
    .flatMap((key) => lookupStrings(values, 'ipam', 'operator', key))
    .map((pool) => convert(pool, parseCidr));
  const needsServiceProxy = CILIUM_API_SETTINGS.every((key) => lookup(values, key).state === 'absent');
  return [
    { ...common, config: values, needsServiceProxy, ...ciliumSettings(lookupString(values, 'ipam', 'mode'), pools) },
  ];
}

function fromCiliumCli(command: Command): Plugin[] {
  const { argv, at, placement } = command;
  if (programOf(command) !== 'cilium' || argv[1]?.value !== 'install') return [];
  const setting = (pattern: RegExp): Text | undefined =>
    argv.map((word) => word.match(pattern)?.groups[1]).findLast((value) => value !== undefined);
  const hasOtherValues = argv.some(
    (word) => mayHideFlags(word) || /^(-f|--(helm-)?values|--ipam|--config)/.test(word.value),
  );
  const mode = setting(/ipam\.mode=([^,]+)/);
  const pools = setting(/clusterPoolIPv4PodCIDR(?:List)?(?:\[0\])?=[{["]*([^,}\]"]+)/);
  const ipam = mode ? valueOf(mode) : hasOtherValues ? unknown('set in values that were not read') : ABSENT;
  const given = pools ? [poolOf(pools)] : hasOtherValues ? [unknown('set in values that were not read')] : [];
  const assigned = argv.flatMap((word) => word.matchAll(/(?:^|set=|,)([A-Za-z][\w.]*)=([^,]*)/));
  const values = assigned.reduce<Data>(
    (lower, { whole, groups: [, path = whole, value = whole] }) =>
      overlay(
        lower,
        path.value
          .split('.')
          .reduceRight<Data>((inner, key) => mappingOf({ [key]: inner }, whole.at), scalar(value, true)),
      ),
    mappingOf({}, at),
  );
  // The program works out some values from the cluster that it finds.
  return [
    {
      at,
      placement,
      config: hasOtherValues ? undefined : opened(values),
      version: unknown('not needed'),
      isStock: false,
      ...ciliumSettings(ipam, given),
    },
  ];
}
