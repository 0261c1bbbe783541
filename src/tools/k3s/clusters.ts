import { link, type Member } from '../../cluster/link.js';
import type { Model } from '../../cluster/model.js';
import { getOrCreate, groupBy } from '../../values/collections.js';
import { compareHosts } from '../../values/compare.js';
import { areAlternatives, areExclusive } from '../../values/guard.js';
import { isWritten } from '../../values/value.js';
import { joinHost, namesOf } from './addresses.js';
import type { Launch } from './launch/launch.js';
import { k3sRuns, type Run } from './run.js';

/** A machine of a cluster, as the run that says most about it. */
export interface K3sNode extends Run, Member {
  /** Every run on the machine, in the order of running. */
  readonly runs: readonly Run[];
  /** Why its place or its role in the cluster is only probable. */
  readonly guess: string | undefined;
}

export interface K3sCluster {
  readonly name: string;
  readonly nodes: readonly K3sNode[];
  /** Those that start the cluster come first. */
  readonly servers: readonly K3sNode[];
}

const MOST_TELLING: readonly (Launch['by'] | undefined)[] = [
  ...(['layout', 'k3sup', 'k3d', 'installer', 'service', 'command'] as const),
  undefined,
  'variables',
];

function areOneNode(a: Run, b: Run): boolean {
  if (a.launch?.by === 'layout' || b.launch?.by === 'layout') return true;
  if (a.launch && a.launch === b.launch) return false;
  if (areExclusive(a.placement.guards, b.placement.guards)) return false;
  if (a.placement.machine) return true;
  const differ = (name: string): boolean =>
    compareHosts(a.settings.written(name), b.settings.written(name)) === 'different';
  const joins = (run: Run): boolean => isWritten(run.settings.written('server'));
  return a.role === b.role && joins(a) === joins(b) && !differ('node-name') && !differ('node-ip');
}

/** Runs are on one machine if they name it, or name none and are steps of one script. Prose may mix machines. */
function byMachine(runs: readonly Run[]): Run[][] {
  const places = new Map<unknown, Run[][]>();
  for (const run of runs) {
    const { machine, flow } = run.placement;
    const isStep = !flow.isolated && (run.launch?.by === 'installer' || run.launch?.by === 'command');
    const nodes = getOrCreate(places, machine && !flow.isolated ? machine.id : isStep ? flow : run, (): Run[][] => []);
    const node = nodes.find(([first]) => first && areOneNode(first, run));
    if (node) node.push(run);
    else nodes.push([run]);
  }
  return [...places.values()].flat();
}

function toNode(runs: readonly Run[]): K3sNode[] {
  const rank = (run: Run): number => MOST_TELLING.indexOf(run.launch?.by);
  const [run] = runs.toSorted((a, b) => rank(a) - rank(b));
  if (!run) return [];
  const isAgent = run.role === 'agent';
  const datastore = run.settings.options('datastore-endpoint')[0]?.values[0]?.identity;
  const isOnlyNamedJoiner = run.role === undefined && run.launch !== undefined;
  const initialises = !isAgent && !isOnlyNamedJoiner && !isWritten(run.settings.written('server'));
  const store =
    run.launch?.group ?? (datastore === '' || /localhost|127\.0\.0\.1/.test(datastore ?? '') ? undefined : datastore);
  const answersTo = isAgent ? [] : namesOf(run);
  return [{ ...run, runs, guess: run.roleGuess, initialises, answersTo, joinsHost: joinHost(run), store }];
}

export function k3sClusters(model: Model): K3sCluster[] {
  const found = byMachine(model.of(k3sRuns)).flatMap(toNode);
  return link(found, model.hints, 'k3s').map(({ name, members, guesses }) => {
    const nodes = members.map((node) => ({ ...node, guess: node.guess ?? guesses.get(node) }));
    const servers = groupBy(
      nodes.filter(({ role }) => role === 'server'),
      ({ initialises }) => initialises,
    );
    return { name, nodes, servers: [...(servers.get(true) ?? []), ...(servers.get(false) ?? [])] };
  });
}

export function k3sNodes(model: Model): K3sNode[] {
  return model.of(k3sClusters).flatMap((cluster) => cluster.nodes);
}

/** The server that a node is compared with: the first that can exist beside it. The first itself has none. */
export function referenceFor(node: K3sNode, { servers }: K3sCluster): K3sNode | undefined {
  const first = servers.find((server) => !areAlternatives(server.placement.guards, node.placement.guards));
  const isSameMachine =
    node.placement.machine !== undefined && node.placement.machine.id === first?.placement.machine?.id;
  return first === node || isSameMachine ? undefined : first;
}
