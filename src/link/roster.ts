import { environmentFolderOf, projectAt, siteOf } from '../artifacts/folders.js';
import { isOfVagrant, type Machine } from '../artifacts/placement.js';
import { isNamedAsSample } from '../source/look-alikes.js';
import { baseName, folderOf, isInside, isProse, isVagrantfile, isYamlName } from '../text/paths.js';
import { groupBy, only, uniqueBy } from '../values/collections.js';
import { ABSENT, isKnown, unknown } from '../values/value.js';
import type { Cluster, ClusterNode } from './cluster.js';
import { FolderIndex } from './folder-index.js';
import { isLocal, listedMachineOf } from './kinship.js';
import { MadeMachines, withoutMachines } from './made-machines.js';
import { roleNamedBy, roleOfMachine, rolesByOrder, rolesInFleet } from './roles.js';
import { isLeftOver, isSetAside } from './standing.js';
import type { DistinctNode } from './variants.js';

type Role = 'control-plane' | 'worker';

/** The machines of one inventory, Vagrantfile or Terraform module that are named like nodes. */
interface Roster {
  readonly fleet: string;
  readonly machines: ReadonlyMap<Machine, Role>;
}

export interface Staffing {
  /** Where it is one of several that the same files set up. */
  readonly name?: string | undefined;
  readonly nodes: readonly DistinctNode[];
  /** Those of its machines that no command is seen to set up. */
  readonly unjoined: readonly Machine[];
}

const ROLES: readonly Role[] = ['control-plane', 'worker'];
const MAX_ENVIRONMENTS = 4;
/** Numbered folders are the steps of one set-up. */
const STEP_FOLDER = /(^|\/)\d+[-_. ][^/]*$/;
const IN_A_CLOUD = /(?<![a-z])(aws|ec2|gc[ep]|azure|openstack|hetzner|cloud|prod(uction)?)(?![a-z])[^/]*$/i;
const BY_NAME = 'only the name of the machine says so';
const SAYS_ROLE = /master|control|worker|agent|k[38]s|kube/i;
const NOT_FOLLOWED = unknown('only its machine is known');

function marksOf({ id, name, label, addresses }: Machine): string[] {
  const values = [name, ...addresses.map(({ address }) => address)].filter(isKnown).map(({ value }) => value);
  return [id, ...values, ...(label === undefined ? [] : [label])];
}

/** A command connects to it by a name or an address. */
function isReached({ placement: { machine } }: ClusterNode): boolean {
  return (
    machine !== undefined &&
    machine.fleet === undefined &&
    [machine.name, ...machine.addresses.map(({ address }) => address)].some(isKnown)
  );
}

/** Whichever arm it takes, a host in a group such as `k3s_servers` is one of those. */
function isGroupedAs(role: ClusterNode['role'], { groups }: Machine): boolean {
  return role === 'control-plane' && groups.some((group) => /^(k[38]s|kube)[-_](server|master)s?$/.test(group));
}

function isLocalMaster({ placement: { machine } }: ClusterNode): boolean {
  return machine !== undefined && isLocal(machine) && roleNamedBy(machine.groups) === 'control-plane';
}

/** An inventory says most of what its machines are for, and a cloud's resources least. One machine alone says little. */
function rankOf({ machines }: Roster): number {
  const [first] = machines.keys();
  return (machines.size > 1 ? 3 : 0) + (first?.mayBeListedTwice ? 0 : first?.groups.length === 0 ? 1 : 2);
}

/** An installer that works over SSH is often given a machine to run on: a lone one in a cloud, or one called `control`. */
function mayOnlyDrive({ machines }: Roster): boolean {
  return [...machines.keys()].some(
    ({ label, mayBeListedTwice }) => label === 'control' || (machines.size === 1 && mayBeListedTwice),
  );
}

/** A call of a module that makes both kinds of node has a cluster to itself. */
function withinModule(roster: Roster, nodes: readonly ClusterNode[]): Roster {
  const module = only(nodes.map(({ placement }) => placement.machine?.module));
  const inside = [...roster.machines].filter(([machine]) => machine.module === module);
  return module !== undefined && new Set(inside.map(([, role]) => role)).size > 1
    ? { ...roster, machines: new Map(inside) }
    : roster;
}

/** The folder or the file of variables that makes its machines for production, say, and not for staging. */
function environmentOf({ fleet, machines }: Roster): string | undefined {
  const isMade = [...machines.keys()].every(({ mayBeListedTwice }) => mayBeListedTwice);
  const folder = environmentFolderOf(fleet.endsWith('.tfvars') ? fleet.replace(/\.tfvars$/, '') : folderOf(fleet));
  return isMade && folder !== '' ? folder : undefined;
}

/** The provider with which Terraform makes a whole cluster's machines. */
function cloudOf({ machines }: Roster): string | undefined {
  const [first] = machines.keys();
  const isWhole = first?.mayBeListedTwice === true && new Set(machines.values()).size > 1;
  return isWhole ? /:([a-z\d]+)_[^:]*$/.exec(first.id)?.[1] : undefined;
}

/** Any list may have a `file-server` and a `mail-server`. */
function isOfNodes({ machines }: Roster): boolean {
  const leads = ({ label = '', groups }: Machine): boolean =>
    /master|control|k[38]s|kube/i.test([label, ...groups].join());
  const roles = new Set(machines.values());
  return roles.size > 1 || (roles.has('control-plane') && machines.size > 1 && [...machines.keys()].every(leads));
}

/** Beside an install for several machines, a lone one builds their image or runs the playbook. */
function isLoneAndUnnamed({ machines }: Roster): boolean {
  const lone = only([...machines.keys()]);
  return (
    lone !== undefined &&
    !lone.repeated &&
    !/master|control|server|node|k[38]s|kube/i.test(marksOf(lone).slice(1).join())
  );
}

/** The run that makes its machines also starts the cluster. */
function setsItselfUp({ fleet }: Roster, { placement: { machine } }: Cluster): boolean {
  return machine?.fleet === fleet && machine.groups.length === 0;
}

/** An `app-server` or a `build-agent` is named for something that no node is. */
function servesOthers(machine: Machine, nodes: readonly (Machine | undefined)[]): boolean {
  const nameOf = ({ name, label = '' }: Machine): string => (isKnown(name) ? name.value : label).toLowerCase();
  const [, purpose] = /([a-z]+)[-_ ](?:server|agent)(?![a-z])/.exec(nameOf(machine)) ?? [];
  return (
    purpose !== undefined &&
    machine.meantAs === undefined &&
    !/master|control|worker|node|cluster|k[38]s|kube|second|other|extra|additional/.test(nameOf(machine)) &&
    !nodes.some((node) => node && nameOf(node).includes(purpose))
  );
}

/** Such a run knows of this script, and has no machine to give it to. */
function isForNoMachine(node: ClusterNode, cluster: Cluster, roster: Roster): boolean {
  const { placement } = cluster;
  const { flow, machine } = node.placement;
  const isKnownOf =
    isLeftOver(node) ||
    flow.entry.content.startsWith('#cloud-config') ||
    placement.flow.entry.content.includes(baseName(flow.entry.path));
  const isWanted = [...roster.machines.values()].includes('worker');
  return (
    setsItselfUp(roster, cluster) &&
    (!machine || machine.id.startsWith('cloud-init:')) &&
    !node.initialises &&
    flow !== placement.flow &&
    isKnownOf &&
    !isWanted
  );
}

/** The folder that holds a list of machines, or the list's own folder, if that is named for a role. */
function placeNamedFor(role: Role, fleet: string): string | undefined {
  const named = [folderOf(fleet), fleet].find((path) => roleNamedBy([baseName(path)]) === role);
  return named === undefined ? undefined : folderOf(named);
}

function shapeOf({ machines }: Roster): string {
  return [...machines.values()].sort().join();
}

/** Gives a cluster's nodes the machines that they are meant for, where no command says which those are. */
export class Rosters {
  readonly #byFleet = new Map<string, Roster>();
  readonly #byFolder = new FolderIndex<Roster>();
  /** Those in which no name speaks of a control plane. */
  readonly #unled = new FolderIndex<{ fleet: string; listed: readonly Machine[] }>();
  readonly made: MadeMachines;
  #spokenOf: Rosters | undefined;

  /** `written` gives the machines that scripts and guides only speak of, which count where nothing makes any. */
  constructor(
    machines: readonly Machine[],
    private readonly written: () => readonly Machine[] = () => [],
  ) {
    this.made = new MadeMachines(machines);
    const fleets = groupBy(
      uniqueBy(
        machines.filter((machine) => machine.fleet !== undefined && !isLocal(machine)),
        ({ id, fleet }) => `${id} ${fleet ?? ''}`,
      ),
      ({ fleet = '' }) => fleet,
    );
    // Some keep a folder or a file for each role, side by side, or the folders of the workers below the master's file.
    const isLed = (fleet: string): boolean =>
      fleets.get(fleet)?.some((one) => roleOfMachine(one) === 'control-plane') === true;
    const ofWorkers = groupBy(
      [...fleets.keys()].filter((fleet) => placeNamedFor('worker', fleet) !== undefined && !isLed(fleet)),
      (fleet) => placeNamedFor('worker', fleet),
    );
    const partners = new Set<string>();
    for (const [fleet, own] of [...fleets].sort(([a], [b]) => Number(isLed(b)) - Number(isLed(a)))) {
      if (partners.has(fleet)) continue;
      const isAbove = own.length === 1 && placeNamedFor('worker', fleet) === undefined;
      const beside = ofWorkers.get(placeNamedFor('control-plane', fleet) ?? (isAbove ? folderOf(fleet) : undefined));
      for (const member of beside ?? []) partners.add(member);
      const listed = [...own, ...(beside ?? []).flatMap((other) => fleets.get(other) ?? [])];
      const made = rolesInFleet(listed.filter(({ isSwitchedOff }) => !isSwitchedOff));
      const roster = { fleet, machines: [...made.values()].includes('control-plane') ? made : rolesInFleet(listed) };
      for (const member of beside ?? []) this.#byFleet.set(member, roster);
      this.#byFleet.set(fleet, roster);
      if (roleNamedBy([baseName(folderOf(fleet))]) === 'worker') continue;
      if ([...roster.machines.values()].includes('control-plane')) this.#byFolder.add(folderOf(fleet), roster);
      else if (rolesByOrder(listed, 1).size > 0) this.#unled.add(folderOf(fleet), { fleet, listed });
    }
  }

  /** One for each environment that the install is for. `taken` are the fleets that other clusters are installed on. */
  staff(cluster: Cluster, given: readonly DistinctNode[], taken: ReadonlySet<string | undefined>): Staffing[] {
    const nodes = given.flatMap((node) => this.made.place(node));
    const rosters = cluster.installer.listsAllNodes && nodes.length > 0 ? [] : this.#rostersOf(cluster, nodes, taken);
    if (rosters.length === 0) return [{ nodes, unjoined: [] }];
    const isOneOfSeveral = (roster: Roster): boolean =>
      rosters.length > 1 || (setsItselfUp(roster, cluster) && taken.size > 1 && environmentOf(roster) !== undefined);
    const nameOf = (roster: Roster): string | undefined =>
      environmentOf(roster) ?? (folderOf(roster.fleet) || undefined);
    return [
      ...rosters.map((roster) => ({
        ...this.#staffFrom(roster, cluster, nodes),
        ...(isOneOfSeveral(roster) && { name: nameOf(roster) }),
      })),
      ...this.#cloudsBeside(rosters, cluster, taken).map((roster) => ({
        ...this.#staffFrom(roster, cluster, withoutMachines(nodes)),
        name: nameOf(roster),
      })),
    ];
  }

  /** A playbook that is tried on Vagrant's machines is also for those that Terraform makes, which cannot be the same. */
  #cloudsBeside([own]: readonly Roster[], cluster: Cluster, taken: ReadonlySet<string | undefined>): Roster[] {
    const marks = new Set([...(own?.machines.keys() ?? [])].flatMap(marksOf));
    const all = [...new Set(this.#byFleet.values())];
    const isOnVagrant = all
      .flatMap(({ machines }) => [...machines.keys()])
      .some((machine) => isOfVagrant(machine) && marksOf(machine).some((mark) => marks.has(mark)));
    if (!isOnVagrant || !own || cloudOf(own) !== undefined || !isYamlName(cluster.at.file.path)) return [];
    const clouds = all.filter((one) => cloudOf(one) !== undefined && !taken.has(one.fleet) && !isSetAside(one.fleet));
    return clouds.length <= MAX_ENVIRONMENTS ? clouds : [];
  }

  #staffFrom(roster: Roster, cluster: Cluster, nodes: readonly DistinctNode[]): Staffing {
    const byMark = new Map(
      // An inventory may list a node again under the name of a service, and the first entry counts.
      [...roster.machines.keys()].reverse().flatMap((machine) => marksOf(machine).map((mark) => [mark, machine])),
    );
    const machineOf = ({
      name,
      addresses,
      advertiseAddress,
      seat,
      role,
      placement: { machine, guards },
    }: DistinctNode): Machine | undefined => {
      const own = [name, advertiseAddress, ...addresses].filter(isKnown).map(({ value }) => value);
      const named = [...(machine ? marksOf(machine) : []), ...own].map((mark) => byMark.get(mark)).find(Boolean);
      // A command that surely runs on a listed machine makes it a node, whatever it is called.
      const isPicked = machine?.groups.length ? guards.every(({ selectsHost }) => !selectsHost) : guards.length === 0;
      const isSure =
        machine?.fleet === roster.fleet &&
        (seat === machine || !machine.mayBeListedTwice) &&
        (isPicked || isGroupedAs(role, machine));
      return named ?? (isSure ? machine : undefined);
    };
    const isLooseLeader = (node: ClusterNode): boolean => node.role === 'control-plane' && !machineOf(node);
    const placed = nodes.flatMap((node) => {
      const machine = machineOf(node);
      // In a cluster that is built by hand, a master's kubelet is started like a worker's.
      const isOpen =
        node.role === 'unknown' ||
        (node.role === 'worker' && cluster.installer.programs.length === 0 && nodes.some(isLooseLeader));
      const meant = machine && isOpen ? roster.machines.get(machine) : undefined;
      return machine
        ? [{ ...node, seat: machine, ...(meant && meant !== node.role && { role: meant, roleGuess: BY_NAME }) }]
        : [];
    });
    const loose = nodes.filter((node) => !machineOf(node) && !isForNoMachine(node, cluster, roster));
    // Commands that reach machines of their own are not for these.
    if (placed.length === 0 && (loose.some(isReached) || cluster.placement.flow.declaresMachine))
      return { nodes, unjoined: [] };
    const used = new Set(nodes.map(machineOf));
    // Machines that are all just called nodes may be the control plane too.
    const isUntold =
      loose.some(({ role }) => role === 'control-plane') && ![...roster.machines.values()].includes('control-plane');
    if (isUntold) return { nodes: [...placed, ...loose], unjoined: [] };
    const isFree = (machine: Machine): boolean =>
      !used.has(machine) && !(setsItselfUp(roster, cluster) && servesOthers(machine, [...used]));
    const filled = ROLES.map((role) =>
      fill(
        cluster,
        role,
        [...roster.machines].flatMap(([machine, meant]) => (meant === role && isFree(machine) ? [machine] : [])),
        { loose: loose.filter((node) => node.role === role), placed: placed.filter((node) => node.role === role) },
      ),
    );
    const others = loose.filter(
      ({ role }) =>
        role === 'etcd' || (role === 'unknown' && used.size + filled.flatMap((part) => part.nodes).length <= 2),
    );
    // A file may speak of a machine that a command has set up.
    const distinct = new Set(
      uniqueBy(
        placed.toSorted((a, b) => Number(a.linkGuess !== undefined) - Number(b.linkGuess !== undefined)),
        (node) => (node.seat.repeated ? node : node.seat),
      ),
    );
    return {
      nodes: [...placed.filter((node) => distinct.has(node)), ...filled.flatMap((part) => part.nodes), ...others],
      unjoined: filled.flatMap((part) => part.unjoined),
    };
  }

  #rostersOf(cluster: Cluster, nodes: readonly ClusterNode[], taken: ReadonlySet<string | undefined>): Roster[] {
    const own = nodes.flatMap((node) => listedMachineOf(node)?.fleet ?? []);
    if (own.length > 0) {
      const roster = own.map((fleet) => this.#byFleet.get(fleet)).find((one) => one?.machines.size);
      return roster ? [withinModule(roster, nodes)] : [];
    }
    // An inventory that makes the local machine its master wants no others.
    if (nodes.every(isLocalMaster) && nodes.length > 0) return [];
    // What lies in one Terraform root is not for the machines of another.
    const roots = [...this.#byFleet.keys()].filter((fleet) => fleet.endsWith('.tf')).map(folderOf);
    const root = roots.find((folder) => isInside(cluster.at.file.path, folder));
    const isTrial = isSetAside(cluster.placement.flow.entry.path);
    // By hand, the only machine's kubelet is started like a worker's.
    const hasWorkers = cluster.installer.programs.length > 0 && nodes.some(({ role }) => role === 'worker');
    const fits = (roster: Roster): boolean =>
      !taken.has(roster.fleet) &&
      (root === undefined || !roster.fleet.endsWith('.tf') || isInside(roster.fleet, root)) &&
      !(isVagrantfile(roster.fleet) && IN_A_CLOUD.test(cluster.placement.flow.inventoryFolder ?? '')) &&
      !(hasWorkers && isLoneAndUnnamed(roster)) &&
      (isTrial || !isSetAside(roster.fleet)) &&
      !(cluster.installer.listsAllNodes && mayOnlyDrive(roster));
    const near = this.#byFolder.nearest(siteOf(cluster)).filter(fits);
    const real = near.filter(({ fleet }) => !isNamedAsSample(fleet));
    const candidates = real.length > 0 ? real : near;
    if (candidates.length === 0)
      return [this.#writtenRosterOf(cluster) ?? this.#numberedRosterOf(cluster, nodes, fits) ?? []].flat();
    const best = candidates.filter((roster) => candidates.every((other) => rankOf(other) <= rankOf(roster)));
    const environments = new Set(best.map(environmentOf));
    if (environments.size === best.length && !environments.has(undefined) && best.length <= MAX_ENVIRONMENTS)
      return best;
    const clouds = new Set(best.map(cloudOf));
    if (clouds.size === best.length && !clouds.has(undefined) && best.length <= MAX_ENVIRONMENTS) return best;
    if (only(best.map(shapeOf)) !== undefined) return best.slice(0, 1);
    // One guide or script may serve the machines of several Vagrantfiles.
    const isFor = ({ fleet }: Roster): boolean => isVagrantfile(fleet) && isInside(fleet, siteOf(cluster));
    const isLoose = nodes.every(({ placement }) => !placement.machine);
    return isLoose && best.length <= MAX_ENVIRONMENTS && best.every(isFor) ? best : [];
  }

  #numberedRosterOf(
    cluster: Cluster,
    nodes: readonly ClusterNode[],
    fits: (roster: Roster) => boolean,
  ): Roster | undefined {
    const near = only(
      this.#unled.nearest(siteOf(cluster)).filter(({ listed }) => listed.every(({ groups }) => groups.length === 0)),
    );
    if (!near) return undefined;
    const isShared = nodes.some(({ role, initialises }) => role === 'control-plane' && !initialises);
    const hasRoom = near.listed.length > 3 || nodes.every(({ role }) => role !== 'worker');
    // An installer that lists all nodes has a tool that writes the list, and makes two of them masters.
    const leaders = cluster.installer.listsAllNodes && near.listed.length > 2 ? 2 : isShared && hasRoom ? 3 : 1;
    const roster = { fleet: near.fleet, machines: rolesByOrder(near.listed, leaders) };
    return fits(roster) ? roster : undefined;
  }

  /** The install's own files know best. A role's guide has only a sample of the inventory that its user writes. */
  #writtenRosterOf(cluster: Cluster): Roster | undefined {
    const { path } = cluster.placement.flow.entry;
    const isOurs = ({ fleet }: Roster): boolean =>
      isProse(fleet)
        ? !/(^|\/)(tasks|defaults|templates)\//.test(path) &&
          (fleet === path || isInside(path, folderOf(fleet).replace(/(^|\/)docs?$/, '')))
        : !isSetAside(fleet) &&
          !isProse(path) &&
          !this.#byFleet.has(fleet) &&
          (isInside(fleet, projectAt(siteOf(cluster))) ||
            isInside(path, projectAt(folderOf(fleet).replace(STEP_FOLDER, ''))));
    this.#spokenOf ??= new Rosters(this.written());
    const rank = ({ fleet, machines }: Roster): number =>
      (fleet === cluster.at.file.path ? 2000 : isProse(fleet) ? 0 : 1000) + machines.size;
    return [...this.#spokenOf.#byFleet.values()]
      .filter((roster) => isOurs(roster) && isOfNodes(roster))
      .sort((a, b) => rank(b) - rank(a))[0];
  }
}

/** The nodes of one role, other than those that are `placed` on a machine of the roster already. */
function fill(
  cluster: Cluster,
  role: Role,
  free: readonly Machine[],
  { loose, placed }: Record<'loose' | 'placed', readonly DistinctNode[]>,
): Staffing {
  const isIdentified = (node: ClusterNode): boolean => isKnown(node.name) || isReached(node);
  const founder = placed.some(({ initialises }) => initialises)
    ? undefined
    : loose.find(({ initialises }) => initialises);
  if (free.length === 0)
    return {
      nodes: loose.filter(
        (node) =>
          placed.every(({ initialises, seat }) => initialises && seat?.repeated) ||
          (node === founder && node.placement.machine !== undefined) ||
          isReached(node) ||
          // Where the fleet's own steps join its machines, a script that it does not run is left over.
          (isKnown(node.name) && !placed.some(({ placement }) => placement.machine?.fleet !== undefined)),
      ),
      unjoined: [],
    };
  if (loose.filter(isIdentified).length >= free.length) return { nodes: loose.filter(isIdentified), unjoined: [] };

  const joiners = loose.filter((node) => node !== founder);
  // Where commands name the machines that join, one that they leave out is meant to stay out.
  const isOutsideGroup =
    placed.some(({ seat }) => seat && isGroupedAs(role, seat)) && !free.some((one) => isGroupedAs(role, one));
  if (loose.length === 0 && (isOutsideGroup || placed.some(({ initialises }) => !initialises)))
    return { nodes: [], unjoined: free };
  // One entry may stand for all the machines of its role.
  const seats = founder && joiners.length > 0 && free.length === 1 && free[0]?.repeated ? [...free, ...free] : free;
  const filled = seats.map((machine, index) => {
    const rest = index - (founder ? 1 : 0);
    // By hand, each control-plane node is started like the first, and joins nobody.
    const isAlike = cluster.installer.isByHand && founder;
    const peer = isAlike
      ? { ...founder, name: machine.name, addresses: [], advertiseAddress: NOT_FOLLOWED }
      : undefined;
    return { machine, form: rest < 0 ? founder : (joiners[rest] ?? joiners.at(-1) ?? peer) };
  });
  return {
    nodes: filled.map(({ machine, form }) => ({
      ...(form ?? bareNode(machine, role, cluster)),
      ...(form && !form.initialises && seats.length > joiners.length + (founder ? 1 : 0) ? { name: machine.name } : {}),
      seat: machine,
      addresses:
        form && ((form.initialises && form.addresses.some(isKnown)) || machine.addresses.length === 0)
          ? form.addresses
          : machine.addresses.map(({ address }) => address),
      linkGuess: 'it is listed near the install, and named for this role',
    })),
    unjoined: cluster.installer.listsAllNodes ? [] : filled.flatMap(({ machine, form }) => (form ? [] : [machine])),
  };
}

export function bareNode(
  { at, name, groups = [], meantAs = '' }: Pick<Machine, 'at' | 'name'> & Partial<Machine>,
  role: Role,
  { installer, placement, versions }: Cluster,
): DistinctNode {
  return {
    at,
    placement: { ...placement, machine: undefined },
    name,
    role,
    // A group or a tag is there to give the role, while a name only hints at it.
    roleGuess: roleNamedBy([meantAs, ...groups].filter((word) => SAYS_ROLE.test(word))) === role ? undefined : BY_NAME,
    bindAddress: ABSENT,
    advertiseAddress: role === 'worker' ? ABSENT : NOT_FOLLOWED,
    addresses: [],
    externalAddresses: [],
    joins: installer.listsAllNodes ? ABSENT : NOT_FOLLOWED,
    version: versions.kubernetes,
    resolvConf: NOT_FOLLOWED,
    runtime: NOT_FOLLOWED,
    isOnlyDescribed: true,
  };
}
