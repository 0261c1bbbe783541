import { isSetAside } from '../../link/standing.js';
import { isNamedAsSample } from '../../source/look-alikes.js';
import { isProse, isYamlName } from '../../text/paths.js';
import { listed } from '../../text/wording.js';
import { getOrCreate } from '../../values/collections.js';
import { printable } from '../escape.js';
import { balancerRows, hostRows } from './hosts.js';
import {
  clustersToShow,
  type ClusterView,
  type CorefileView,
  type Inspection,
  type NodeView,
  type ValueView,
} from './view.js';

const PRESUMED = '  No step is seen to start this cluster. It and its roles are presumed from what the files prepare.';
const MAX_SKIPPED_SHOWN = 40;
const ROLES = ['control-plane', 'etcd', 'unknown', 'worker'];

function shown({ state, value }: ValueView): string {
  if (state !== 'unknown') return state === 'absent' ? '-' : (value ?? '');
  // The origin has the command that computes it.
  return value === null || /\$[(\d]|`|\{[{%]|\[["':]\w+["']?\]/.test(value) ? '?' : `${value} (?)`;
}

function table(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd());
}

function settingRows(label: string, values: readonly ValueView[]): string[][] {
  if (values.length === 0) return [[label, '-', 'not set']];
  return values.map((value, index) => [index === 0 ? label : '', shown(value), value.origin]);
}

/** Where no setting gives a node's address, the one that it is reached at says most. */
function addressesOf({ nodeAddresses, externalAddresses }: NodeView): readonly ValueView[] {
  const isKnown = ({ state }: ValueView): boolean => state === 'known';
  if (nodeAddresses.some(isKnown)) return nodeAddresses.filter(isKnown);
  const reached = externalAddresses.filter(isKnown);
  return reached.length > 0
    ? reached.map((one) => ({ ...one, origin: `${one.origin}; it is reached there` }))
    : nodeAddresses.filter(({ state }) => state !== 'absent').slice(0, 1);
}

/** Origins are long, and most repeat from node to node, so a cell only has the number of its origin. */
function nodeLines(nodes: readonly NodeView[]): string[] {
  const notes = new Map<string, number>();
  const cell = (values: readonly ValueView[]): string => {
    const set = values.filter(({ state }) => state !== 'absent');
    const noted = set.map((value) => `${shown(value)} [${getOrCreate(notes, value.origin, () => notes.size + 1)}]`);
    return noted.join(', ') || '-';
  };
  const rank = ({ role, joins }: NodeView): number => ROLES.indexOf(role) + (joins.state === 'absent' ? 0 : 0.5);
  const rows = nodes
    .toSorted((a, b) => rank(a) - rank(b))
    .map((node) => [
      node.name.value ?? '?',
      node.roleGuess === null ? node.role : `${node.role} (?)`,
      ...[[node.bindAddress], [node.advertiseAddress], addressesOf(node), [node.joins]].map(cell),
      node.guess === null ? node.definedAt : `${node.definedAt} (linked by a guess)`,
    ]);
  return [
    ...table([['NODE', 'ROLE', 'BINDS', 'ADVERTISES', 'NODE ADDRESS', 'JOINS', 'DEFINED AT'], ...rows]),
    '',
    ...table([...notes].map(([origin, number]) => [`[${number}]`, origin])),
  ];
}

/** Where one guide or script holds the only install, that is the repository's cluster. */
function titleOf({ name, isExcerpt, definedAt }: ClusterView, all: readonly ClusterView[]): string {
  if (!isExcerpt) return `Cluster ${name}`;
  const path = definedAt.replace(/:\d+$/, '');
  const isOnly = all.every((other) => other.definedAt === definedAt);
  if (isOnly && isProse(path)) return `Cluster ${name}, set up by hand from a guide`;
  const isInstall = isOnly && ![isYamlName, isSetAside, isNamedAsSample].some((isOther) => isOther(path));
  return isInstall ? `Cluster ${name}, read from its install commands alone` : 'Excerpt or sample, judged alone';
}

function clusterLines(cluster: ClusterView, all: readonly ClusterView[]): string[] {
  const { installer, nodes } = cluster;
  const kind = installer === 'manual' ? 'built by hand' : installer;
  const settings = [
    ...(installer === 'manual' ? [] : settingRows(installer, [cluster.installerVersion])),
    ...settingRows('Kubernetes', [cluster.kubernetesVersion]),
    ...settingRows('runtime', [cluster.runtime]),
    ...settingRows('pod range', cluster.podRanges),
    ...settingRows('service range', cluster.serviceRanges),
    ...settingRows('network plugin', [cluster.networkPlugin]),
    ...settingRows('DNS address', cluster.dnsAddresses),
    ...settingRows('DNS domain', [cluster.dnsDomain]),
    ...settingRows('CoreDNS', [cluster.corednsVersion]),
  ];
  const unjoined = cluster.unjoinedMachines.map(({ name, definedAt }) => name.value ?? definedAt);
  const remarks = [
    ...(unjoined.length > 0
      ? [`  Listed for this cluster, though no command could be followed there: ${listed(unjoined)}.`]
      : []),
    ...(cluster.alsoDefinedAt.length > 0
      ? [`  Also started, joined or upgraded at ${listed(cluster.alsoDefinedAt)}.`]
      : []),
  ];
  return [
    `${titleOf(cluster, all)} (${kind}, ${cluster.definedAt})`,
    ...(cluster.isPresumed ? [PRESUMED] : []),
    ...table(settings),
    ...(nodes.length > 0 ? ['', ...nodeLines(nodes)] : []),
    ...[hostRows(cluster.hosts), balancerRows(cluster.balancers)].flatMap((rows) =>
      rows.length > 0 ? ['', ...table(rows)] : [],
    ),
    ...(remarks.length > 0 ? ['', ...remarks] : []),
  ];
}

function corefileLines({ definedAt, role, cluster, corednsVersion, blocks }: CorefileView): string[] {
  const purpose = { cluster: 'cluster DNS', 'node-local': 'node-local cache', other: 'other server' }[role];
  return [
    `Corefile ${definedAt} (${purpose}${cluster === null ? '' : ` of ${cluster}`})`,
    ...table(settingRows('CoreDNS', [corednsVersion])),
    ...table(blocks.map(({ keys, plugins }) => [keys.join(' '), plugins.join(', ')])),
  ];
}

function skippedLines(skipped: Inspection['skipped']): string[] {
  const rest = skipped.length - MAX_SKIPPED_SHOWN;
  const rows = skipped.slice(0, MAX_SKIPPED_SHOWN).map(({ path, reason }) => [path, reason]);
  return ['Skipped', ...table(rows), ...(rest > 0 ? [`  and ${rest} more; --format json lists all`] : [])];
}

export function inspectionAsText({ clusters, corefiles, files, skipped }: Inspection): string {
  const inFull = clustersToShow({ clusters });
  const sections = [
    ...inFull.map((cluster) => clusterLines(cluster, inFull)),
    inFull.length === 0 ? ['No cluster was recognised.'] : [],
    ...corefiles.map(corefileLines),
    files.length > 0 ? ['Files that gave a node or a setting', ...files.map((path) => `  ${path}`)] : [],
    skipped.length > 0 ? skippedLines(skipped) : [],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n')}\n`;
}
