import { homeOf } from '../../artifacts/folders.js';
import { canCoexist, type Linking } from '../../link/cluster.js';
import { link, type Member } from '../../link/link.js';
import type { Model } from '../../link/model.js';
import { mayComeWithMachine } from '../../link/switches.js';
import { folderOf } from '../../text/paths.js';
import { describeSpan, sameSpan, spanKey } from '../../text/span.js';
import { getOrCreate, groupBy, uniqueBy } from '../../values/collections.js';
import { compareHosts, hostIdentity } from '../../values/compare.js';
import { areAlternatives, areExclusive } from '../../values/guard.js';
import { isKnown, isWritten } from '../../values/value.js';
import { joinHost, namesOf } from './addresses.js';
import type { Launch } from './launch/launch.js';
import { k3sRuns, type K3sRun } from './run.js';

/** A machine of a cluster, as the run that says most about it. */
export interface K3sNode extends K3sRun, Member {
  /** Every run on the machine, in the order of running. */
  readonly runs: readonly K3sRun[];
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

function isLayout({ launch }: K3sRun): boolean {
  return launch?.by === 'layout';
}

/** A command that starts a node for the first time, and the unit that takes over with the same config. */
function areCommandAndUnit(a: K3sRun, b: K3sRun): boolean {
  const [[ours], [theirs]] = [a.configs, b.configs];
  const kinds = [a.launch?.by, b.launch?.by];
  const shareConfig = ours !== undefined && theirs !== undefined && sameSpan(ours.at, theirs.at);
  return shareConfig && a.role === b.role && kinds.includes('command') && kinds.includes('service');
}

/** A layout stands for all that its roles do on a machine, whichever branch they take. */
function areOneNode(a: K3sRun, b: K3sRun): boolean {
  if (isLayout(a)) return true;
  if (a.launch && a.launch === b.launch) return false;
  if (areExclusive(a.placement.guards, b.placement.guards)) return false;
  if (a.placement.machine || areCommandAndUnit(a, b)) return true;
  const differ = (name: string): boolean =>
    compareHosts(a.settings.written(name), b.settings.written(name)) === 'different';
  const joins = (run: K3sRun): boolean => isWritten(run.settings.written('server'));
  return a.role === b.role && joins(a) === joins(b) && !differ('node-name') && !differ('node-ip');
}

/** Runs are on one machine if they name it, or name none and are steps of one script. Prose may mix machines. */
function byMachine(runs: readonly K3sRun[]): K3sRun[][] {
  const places = new Map<unknown, K3sRun[][]>();
  const commands = groupBy(
    runs.filter(({ launch }) => launch?.by === 'command'),
    ({ placement }) => placement.flow,
  );
  for (const run of runs.toSorted((a, b) => Number(isLayout(b)) - Number(isLayout(a)))) {
    const { machine, flow } = run.placement;
    const takesOver = run.launch?.by === 'service' && commands.get(flow)?.some((one) => areCommandAndUnit(one, run));
    const isStep = !flow.isolated && (run.launch?.by === 'installer' || run.launch?.by === 'command' || takesOver);
    const onMachine =
      machine && (flow.isolated ? `${spanKey(machine.at)} ${machine.id} ${flow.entry.path}` : machine.id);
    const nodes = getOrCreate(places, onMachine ?? (isStep ? flow : run), (): K3sRun[][] => []);
    const node = nodes.find(([first]) => first && areOneNode(first, run));
    if (node) node.push(run);
    else nodes.push([run]);
  }
  return [...places.values()].flat();
}

function toNode(runs: readonly K3sRun[]): K3sNode[] {
  // A node founds or joins etcd once, often by a command, and its unit need not say so again.
  const isFirstStart = ({ launch, settings }: K3sRun): boolean =>
    launch?.by === 'command' && (settings.isOn('cluster-init') || isWritten(settings.written('server')));
  const rank = (run: K3sRun): number => MOST_TELLING.indexOf(isFirstStart(run) ? 'service' : run.launch?.by);
  const joins = (run: K3sRun): number => Number(isFirstStart(run));
  // A playbook that adds nodes may also match the first server, which it leaves alone once k3s runs there.
  const founds = (run: K3sRun): number => Number(run.settings.isOn('cluster-init'));
  const [run] = runs.toSorted((a, b) => rank(a) - rank(b) || founds(b) - founds(a) || joins(b) - joins(a));
  if (!run) return [];
  const isAgent = run.role === 'agent';
  const datastore = run.settings.options('datastore-endpoint')[0]?.values[0]?.identity;
  const mayBeAgent = isAgent || (run.role === undefined && run.launch !== undefined);
  const initialises = !mayBeAgent && !isWritten(run.settings.written('server'));
  const store =
    run.launch?.group ?? (datastore === '' || /localhost|127\.0\.0\.1/.test(datastore ?? '') ? undefined : datastore);
  const answersTo = isAgent ? [] : namesOf(run);
  return [{ ...run, runs, guess: run.roleGuess, initialises, answersTo, joinsHost: joinHost(run), store }];
}

/** Where no first server is in the repository, nodes that join one URL are still one cluster. */
function withCommonServer(nodes: readonly K3sNode[]): readonly K3sNode[] {
  if (nodes.some(({ initialises, placement }) => initialises && !placement.flow.isolated)) return nodes;
  return nodes.map((node) => {
    const host = isKnown(node.joinsHost) ? `${folderOf(homeOf(node))} ${node.joinsHost.value}` : undefined;
    return { ...node, store: node.store ?? host };
  });
}

/** A variant of a script may keep a config and hide the command that reads it. That is no further node. */
function withoutUnreadCopies(runs: readonly K3sRun[]): K3sRun[] {
  const keyOf = ({ placement: { machine }, configs: [config] }: K3sRun): string | undefined =>
    machine && config && `${machine.id} ${spanKey(config.at)}`;
  const read = new Set(runs.flatMap((run) => (run.launch && keyOf(run)) ?? []));
  return runs.filter((run) => run.launch !== undefined || !read.has(keyOf(run) ?? ''));
}

const READS_LAYOUT = /\{\{[^}\n]{0,80}\b(extra_(server|agent)_args|(server|agent)_config_yaml|k3s_version)\b/;

/** Roles that borrow a layout's group names may make something else of a machine, or read none of its variables. */
function withoutOverruledLayouts(runs: readonly K3sRun[]): K3sRun[] {
  const own = groupBy(
    runs.filter(({ launch, placement }) => /^(installer|service)$/.test(launch?.by ?? '') && !placement.flow.isolated),
    ({ placement }) => placement.machine?.id,
  );
  const installsOn = ({ placement: { machine } }: K3sRun): K3sRun[] | undefined => machine && own.get(machine.id);
  const isUnread = (run: K3sRun): boolean =>
    installsOn(run)?.every(({ role, at }) => role !== undefined && !READS_LAYOUT.test(at.file.content)) === true;
  const unread = [...groupBy(runs.filter(isLayout), ({ launch }) => launch?.group).values()]
    .filter((all) => all.every(isUnread))
    .flat();
  const isOtherRole = (run: K3sRun): boolean =>
    installsOn(run)?.every(
      ({ role, launch }) => launch?.by === 'installer' && role !== undefined && role !== run.role,
    ) === true;
  return runs.filter((run) => !isLayout(run) || !(unread.includes(run) || isOtherRole(run)));
}

export function k3sClusters(model: Model): K3sCluster[] {
  // A reset by hand is a repair of a node, and not one more.
  const lasting = model
    .of(k3sRuns)
    .filter(({ launch }) => !launch?.onlyFetches)
    .filter(({ launch, settings }) => !(launch?.by === 'command' && settings.isOn('cluster-reset')));
  const found = byMachine(withoutOverruledLayouts(withoutUnreadCopies(lasting))).flatMap(toNode);
  return link(withCommonServer(found), model.hints, 'k3s').map(({ name, members, guesses }) => {
    const joined = new Set(members.flatMap(({ joinsHost }) => hostIdentity(joinsHost) ?? []));
    const isJoined = ({ answersTo }: K3sNode): boolean =>
      answersTo.some((host) => joined.has(hostIdentity(host) ?? ''));
    const nodes = members.map((node): K3sNode => ({
      ...node,
      role: node.role ?? (node.initialises && isJoined(node) ? 'server' : undefined),
      guess: node.guess ?? guesses.get(node),
    }));
    const servers = groupBy(
      nodes.filter(({ role }) => role === 'server'),
      ({ initialises }) => initialises,
    );
    return { name, nodes, servers: [...(servers.get(true) ?? []), ...(servers.get(false) ?? [])] };
  });
}

export interface Peer extends Linking {
  readonly node: K3sNode;
  readonly reference: K3sNode;
  readonly cluster: K3sCluster;
  /** No list proves that the node exists, and other settings than today's give the first server `cluster-init`. */
  readonly mayComeWithEtcd: () => boolean;
}

/** Each node that has a server to be compared with. */
export function k3sPeers(model: Model): Peer[] {
  return model.of(k3sClusters).flatMap((cluster) =>
    cluster.nodes.flatMap((node) => {
      const reference = referenceFor(node, cluster);
      return reference
        ? comparable(node, reference).map((pair) => ({
            ...pair,
            cluster,
            linkGuess: pair.node.guess ?? pair.reference.guess,
            mayComeWithEtcd: (): boolean =>
              mayComeWithMachine(
                model,
                pair.node,
                /cluster.init/i,
                [pair.reference, ...pair.reference.configs].map(({ at }) => at.file),
              ),
          }))
        : [];
    }),
  );
}

/** A node as each flow that sets it up in the same way would leave it. */
function versionsOf(node: K3sNode): K3sNode[] {
  const wayOf = ({ launch, role, settings }: K3sRun): string =>
    [launch?.by, role, settings.isOn('cluster-init'), isWritten(settings.written('server'))].join();
  const [main] = node.runs.filter(({ settings }) => settings === node.settings);
  const others = node.runs.filter(
    (run) => main && wayOf(run) === wayOf(main) && run.placement.flow !== node.placement.flow,
  );
  return [
    node,
    ...uniqueBy(others, ({ placement }) => placement.flow).map((run) => ({ ...node, ...run, role: node.role })),
  ];
}

/** Playbooks that each set up both machines are alternatives, so one is never compared with another. */
function comparable(node: K3sNode, reference: K3sNode): { node: K3sNode; reference: K3sNode }[] {
  const references = versionsOf(reference);
  const inOneFlow = versionsOf(node).flatMap((ours) => {
    const theirs = references.find(({ placement }) => placement.flow === ours.placement.flow);
    return theirs ? [{ node: ours, reference: theirs }] : [];
  });
  if (inOneFlow.length > 0) return inOneFlow;
  const isSettled = references.every(({ at }) => sameSpan(at, reference.at));
  const guess = reference.guess ?? (isSettled ? undefined : 'the other server is set up in several ways');
  return [{ node, reference: guess === reference.guess ? reference : { ...reference, guess } }];
}

/** For messages: by its machine's name, or else by the place that sets it apart from its peers. */
export function describeServer({ at, placement: { machine }, settings }: K3sRun): string {
  if (machine && isKnown(machine.name)) return `the server ${machine.name.value}`;
  const key = settings.options('server').find(({ source }) => source === 'config')?.name;
  return `the server at ${describeSpan(key?.at ?? at)}`;
}

const serversByName = new WeakMap<K3sCluster, Map<string | undefined, { server: K3sNode }[]>>();

/** The server that a node's join URL names, as opposed to a balancer or a name that the files do not explain. */
export function joinTarget(node: K3sNode, cluster: K3sCluster): K3sNode | undefined {
  const index = getOrCreate(serversByName, cluster, () => {
    const names = cluster.servers.flatMap((server) => server.answersTo.map((name) => ({ server, name })));
    return groupBy(names, ({ name }) => hostIdentity(name));
  });
  const host = hostIdentity(node.joinsHost);
  const named = host === undefined ? [] : (index.get(host) ?? []);
  return named.find(({ server }) => server !== node && canCoexist(server, node))?.server;
}

export function k3sNodes(model: Model): K3sNode[] {
  return model.of(k3sClusters).flatMap((cluster) => cluster.nodes);
}

/** The server that a node is compared with: the first that can exist beside it. The first itself has none. */
function referenceFor(node: K3sNode, { servers }: K3sCluster): K3sNode | undefined {
  const first = servers.find((server) => !areAlternatives(server.placement.guards, node.placement.guards));
  const isSameMachine =
    node.placement.machine !== undefined && node.placement.machine.id === first?.placement.machine?.id;
  return first === node || isSameMachine ? undefined : first;
}
