import { environmentFolderOf } from '../artifacts/folders.js';
import { isOfVagrant } from '../artifacts/placement.js';
import { groupBy } from '../values/collections.js';
import { ABSENT, isKnown } from '../values/value.js';
import type { Layout } from './layout.js';
import type { DistinctNode } from './variants.js';

const BEFORE_ROLE = /^(.+?)[^a-z\d]+(?:master|control|server|cp|worker|agent|node)/i;

function nameOf({ name, seat }: DistinctNode): string | undefined {
  return [name, seat?.name ?? ABSENT].find(isKnown)?.value ?? seat?.label;
}

/** Each keeps its own state and joins nobody. */
function standsApart({ standsAlone, seat, placement: { flow, machine, guards } }: DistinctNode): boolean {
  return standsAlone === true && (flow.declaresMachine ? seat : machine) !== undefined && guards.length === 0;
}

/** `dev-master` and `prod-master` lead a cluster each, as do first nodes that are made by different calls of a module. */
function setsByName(nodes: readonly DistinctNode[]): [string, DistinctNode[]][] | undefined {
  const sets = [...groupBy(nodes, (node) => BEFORE_ROLE.exec(nameOf(node) ?? '')?.[1] ?? '')];
  const leaders = sets.map(([prefix, own]) =>
    prefix === '' ? [] : own.filter(({ role }) => role === 'control-plane'),
  );
  if (sets.length < 2 || leaders.some(({ length }) => length === 0)) return undefined;
  const areEnvironments =
    nodes.every(({ linkGuess }) => linkGuess !== undefined) &&
    sets.every(([prefix]) => environmentFolderOf(prefix.replace(/\W+/g, '-')) !== '');
  const modules = leaders.map((own) => own.find(({ initialises }) => initialises)?.placement.machine?.module);
  // A command that is surely run on each of two machines starts a cluster on each.
  const startsOwn = ({ initialises, placement: { machine, guards } }: DistinctNode): boolean =>
    initialises === true && guards.length === 0 && isOfVagrant(machine);
  const areStartedApart = leaders.every((own) => own.some(startsOwn));
  return areEnvironments || areStartedApart || (modules.every(Boolean) && new Set(modules).size === sets.length)
    ? sets
    : undefined;
}

/** One inventory may have `master_dev` and `master_prod`, or a group for each, and start a cluster on both. */
function setsByEnvironment(nodes: readonly DistinctNode[]): [string, DistinctNode[]][] | undefined {
  const environmentOf = (node: DistinctNode): string =>
    [nameOf(node) ?? '', ...((node.seat ?? node.placement.machine)?.groups ?? [])]
      .flatMap((name) => name.split(/[-_.]/))
      .find((word) => environmentFolderOf(word) !== '') ?? '';
  const sets = [...groupBy(nodes, environmentOf)];
  const isCluster = ([name, own]: [string, DistinctNode[]]): boolean =>
    name !== '' && own.some(({ initialises }) => initialises);
  return sets.length > 1 && sets.every(isCluster) ? sets : undefined;
}

/** One file may list the machines of several clusters. */
export function split(layout: Layout): Layout[] {
  const { nodes, unjoined } = layout;
  if (nodes.length > 1 && nodes.every(standsApart))
    return nodes.map((node) => ({
      ...layout,
      name: nameOf({ ...node, seat: node.seat ?? node.placement.machine }),
      nodes: [node],
    }));
  const sets = setsByName(nodes) ?? (layout.cluster.installer.listsAllNodes ? undefined : setsByEnvironment(nodes));
  // The same commands set up each.
  return (
    sets?.map(([name, own]) => ({
      ...layout,
      name,
      nodes: own,
      unjoined: unjoined.filter((machine) => own.some(({ seat, role }) => seat === machine && role === 'worker')),
    })) ?? [layout]
  );
}

function fleetOf({ nodes }: Layout): string | undefined {
  return nodes.map(({ seat, placement }) => (seat ?? placement.machine)?.fleet).find((fleet) => fleet !== undefined);
}

/** The clusters of one playbook would all be named after its folder. The files that list their machines tell them apart. */
export function namedApart(layouts: readonly Layout[]): Layout[] {
  const titleOf = ({ name, cluster, isAside }: Layout): string => `${String(isAside)} ${name ?? cluster.name}`;
  const fleets = new Map([...groupBy(layouts, titleOf)].map(([title, own]) => [title, new Set(own.map(fleetOf)).size]));
  return layouts.map((layout) =>
    layout.isAside || fleets.get(titleOf(layout)) === 1 ? layout : { ...layout, name: fleetOf(layout) ?? layout.name },
  );
}
