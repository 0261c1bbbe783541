import { homeOf, nameAfterFolders, relateFolders, siteOf } from '../artifacts/folders.js';
import type { Placed } from '../artifacts/placement.js';
import { commonFolder, isInside, segmentsOf } from '../text/paths.js';
import { spanKey } from '../text/span.js';
import { getOrCreate, groupBy, only } from '../values/collections.js';
import { hostIdentity } from '../values/compare.js';
import type { Value } from '../values/value.js';
import { apartByName } from './arms.js';
import { FolderIndex } from './folder-index.js';
import type { Hints } from './model.js';

/** What an installer's reader knows of one node, for finding its peers. */
export interface Member extends Placed {
  /** It starts a cluster and joins none. */
  readonly initialises: boolean;
  /** The names and addresses under which others may join it. */
  readonly answersTo: readonly Value<string>[];
  /** The host that it joins. */
  readonly joinsHost: Value<string>;
  /** Members with one store, such as an external datastore, are one cluster even if several initialise. */
  readonly store?: string | undefined;
}

export interface Linked<T> {
  readonly name: string;
  readonly members: readonly T[];
  /** For members that are here only by a guess, the reason. */
  readonly guesses: ReadonlyMap<T, string>;
}

/** How far below their common folder two nodes may lie for a guess: `hosts/a/k3s/` is two levels under `hosts/`. */
const MAX_GUESS_DEPTH = 2;

const BY_POSITION = 'it lies beside the only node that starts a cluster, and nothing else links the two';

const BY_NAME = 'only its wording says that a condition picks a machine';

class Group<T extends Member> {
  readonly members: T[];
  /** Where its initialising members are written. One command that runs on many hosts is one place. */
  readonly starts: Set<string>;

  constructor(member: T) {
    this.members = [member];
    this.starts = new Set(member.initialises ? [spanKey(member.at)] : []);
  }
}

class Partition<T extends Member> {
  readonly #groups = new Map<T, Group<T>>();

  groupOf(member: T): Group<T> {
    return getOrCreate(this.#groups, member, () => new Group(member));
  }

  merge(a: T, b: T): void {
    const [small, large] = [this.groupOf(a), this.groupOf(b)].sort((x, y) => x.members.length - y.members.length);
    if (!small || !large || small === large) return;
    for (const member of small.members) {
      large.members.push(member);
      this.#groups.set(member, large);
    }
    for (const start of small.starts) large.starts.add(start);
  }

  mergeAll(members: readonly T[]): void {
    const [first] = members;
    if (first) for (const member of members) this.merge(first, member);
  }

  /** Two places that each start a cluster are two clusters, or two attempts at one. */
  mergeIfOneCluster(members: readonly T[]): void {
    const groups = new Set(members.map((member) => this.groupOf(member)));
    if (new Set([...groups].flatMap((group) => [...group.starts])).size <= 1) this.mergeAll(members);
  }
}

/** Sorts one installer's nodes into clusters. In doubt, it splits. */
export function link<T extends Member>(members: readonly T[], hints: Hints, fallbackName: string): Linked<T>[] {
  const partition = new Partition<T>();
  const guesses = new Map<T, string>();
  const declaredName = (member: T): string | undefined => hints.clusterName(member.at.file.path);
  const modules = wholeModules(members);
  const scopeOf = (member: T): unknown =>
    member.placement.flow.isolated ? member.placement.flow : (declaredName(member) ?? modules.get(member));

  for (const [scope, peers] of groupBy(members, scopeOf)) {
    if (typeof scope === 'string') {
      partition.mergeAll(peers);
      continue;
    }
    for (const sharing of sharingA(peers, (member) => member.store)) linkByStore(sharing, partition);
    for (const fleet of sharingA(peers, (member) => member.placement.machine?.fleet))
      partition.mergeIfOneCluster(fleet);
    const starters = new FolderIndex<T>();
    for (const member of peers) if (member.initialises) starters.add(homeOf(member), member);
    linkByJoin(peers, starters, partition);
    for (const flow of sharingA(peers, (member) => member.placement.flow)) partition.mergeIfOneCluster(flow);
    linkByPosition(peers, starters, partition, guesses);
    linkBranches(peers, partition);
  }

  return [...groupBy(members, (member) => partition.groupOf(member)).values()].map((group) => {
    for (const member of apartByName(group)) guesses.set(member, BY_NAME);
    const name = [...group.map(declaredName), ...group.map((member) => modules.get(member)?.name)].find(
      (given) => given !== undefined,
    );
    return { name: name ?? nameAfterFolders(group.map(homeOf), fallbackName), members: group, guesses };
  });
}

function sharingA<T>(members: readonly T[], keyOf: (member: T) => unknown): T[][] {
  return [...groupBy(members, keyOf)].flatMap(([key, group]) => (key === undefined ? [] : [group]));
}

/** Where several calls of modules each start a cluster and join other machines to it, the call that a member is in. */
function wholeModules<T extends Member>(members: readonly T[]): Map<T, { readonly name: string }> {
  const isWhole = (inside: readonly T[]): boolean => {
    const starting = new Set(
      inside.filter(({ initialises }) => initialises).map(({ placement }) => placement.machine?.id),
    );
    return starting.size > 0 && inside.some(({ placement }) => !starting.has(placement.machine?.id));
  };
  return new Map(
    sharingA(members, ({ placement: { flow, machine } }) => (machine?.module === undefined ? undefined : flow))
      .map((run) => sharingA(run, ({ placement }) => placement.machine?.module).filter(isWhole))
      .flatMap((calls) => (calls.length > 1 ? calls : []))
      .flatMap((inside) => {
        const call = { name: inside[0]?.placement.machine?.module ?? '' };
        return inside.map((member) => [member, call] as const);
      }),
  );
}

function areApart(a: Member, b: Member): boolean {
  const [ours, theirs] = [a.placement.machine?.fleet, b.placement.machine?.fleet];
  if (ours !== undefined && theirs !== undefined) return ours !== theirs;
  return relateFolders(homeOf(a), homeOf(b)) === 'apart';
}

function linkByStore<T extends Member>(members: readonly T[], partition: Partition<T>): void {
  for (const member of members) partition.merge(member, members.find((other) => !areApart(member, other)) ?? member);
}

/** A join reaches only as far as the nearest folder that starts a cluster: sibling labs reuse addresses. */
function linkByJoin<T extends Member>(members: readonly T[], starters: FolderIndex<T>, partition: Partition<T>): void {
  const names = members.flatMap((member) => member.answersTo.map((name) => ({ member, name: hostIdentity(name) })));
  const byName = groupBy(names, ({ name }) => name);
  for (const joiner of members) {
    const host = hostIdentity(joiner.joinsHost);
    if (host === undefined) continue;
    const reach = starters.reach(homeOf(joiner));
    const targets = (byName.get(host) ?? [])
      .map(({ member }) => member)
      .filter((member) => member !== joiner && isInside(homeOf(member), reach) && !areApart(joiner, member));
    const inFlow = targets.filter((member) => member.placement.flow === joiner.placement.flow);
    partition.mergeIfOneCluster([joiner, ...(inFlow.length > 0 ? inFlow : targets)]);
  }
}

/** A machine that no other joins is one cluster, however many branches install it. */
function linkBranches<T extends Member>(members: readonly T[], partition: Partition<T>): void {
  const lone = members.filter((member) => member.initialises && partition.groupOf(member).members.length === 1);
  for (const onMachine of sharingA(lone, ({ placement: { machine } }) =>
    machine?.repeated ? undefined : machine?.id,
  )) {
    for (const branches of sharingA(onMachine, ({ placement }) => placement.flow)) partition.mergeAll(branches);
  }
}

function linkByPosition<T extends Member>(
  members: readonly T[],
  starters: FolderIndex<T>,
  partition: Partition<T>,
  guesses: Map<T, string>,
): void {
  for (const member of members) {
    const group = partition.groupOf(member);
    if (group.starts.size > 0) continue;
    const candidates = starters.nearest(homeOf(member));
    const [starter] = candidates;
    if (!starter || !only(candidates.map((candidate) => partition.groupOf(candidate)))) continue;
    const homes = [homeOf(member), homeOf(starter)] as const;
    const below = Math.max(...[member, starter].map((one) => segmentsOf(siteOf(one)).length));
    const depth = below - segmentsOf(commonFolder(...homes)).length;
    if (depth > MAX_GUESS_DEPTH || areApart(member, starter) || relateFolders(...homes) !== 'together') continue;
    for (const joined of group.members) guesses.set(joined, BY_POSITION);
    partition.merge(member, starter);
  }
}
