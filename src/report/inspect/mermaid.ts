import { printable } from '../escape.js';
import { clustersToShow, type ClusterView, type Inspection, type NodeView } from './view.js';

/** Everything but plain characters becomes an entity, so that no name can end a label or start markup. */
function label(...lines: readonly (string | null | undefined)[]): string {
  const escaped = lines
    .filter((line): line is string => Boolean(line))
    .map((line) =>
      printable(line).replace(/[^\p{L}\p{N} .,:/_-]/gu, (character) => `#${character.codePointAt(0) ?? 32};`),
    );
  return `"${escaped.join('<br/>')}"`;
}

function nodeLabel({ name, definedAt, role, nodeAddresses }: NodeView): string {
  return label(name.value ?? definedAt, role, nodeAddresses.find(({ value }) => value !== null)?.value);
}

function clusterLines(cluster: ClusterView, id: string): string[] {
  const { installer, installerVersion, nodes } = cluster;
  const name = cluster.isExcerpt ? `excerpt at ${cluster.definedAt}` : cluster.name;
  const version = installerVersion.state === 'known' ? ` ${installerVersion.value ?? ''}` : '';
  const endpoints = [
    ...new Set(nodes.flatMap(({ joins, joinsNode }) => (joinsNode === null ? (joins.value ?? []) : []))),
  ];
  const edges = nodes.flatMap(({ joins, joinsNode, guess }, index) => {
    if (joinsNode === null && joins.value === null) return [];
    const target = joinsNode === null ? `${id}e${endpoints.indexOf(joins.value ?? '')}` : `${id}n${joinsNode}`;
    return [`${id}n${index} ${guess === null ? '-->' : '-.->'}|joins| ${target}`];
  });
  const body = [
    ...nodes.map((node, index) => `${id}n${index}[${nodeLabel(node)}]`),
    ...(nodes.length === 0 ? [`${id}n[${label('no node is in the files')}]`] : []),
    ...endpoints.map((endpoint, index) => `${id}e${index}([${label(endpoint)}])`),
    ...edges,
  ];
  return [`subgraph ${id}[${label(`${name}: ${installer}${version}`)}]`, ...body.map((line) => `  ${line}`), 'end'];
}

export function inspectionAsMermaid(inspection: Inspection): string {
  const clusters = clustersToShow(inspection);
  const lines =
    clusters.length > 0
      ? clusters.flatMap((cluster, index) => clusterLines(cluster, `c${index}`))
      : [`none[${label('no cluster was recognised')}]`];
  return `${['flowchart BT', ...lines.map((line) => `  ${line}`)].join('\n')}\n`;
}
