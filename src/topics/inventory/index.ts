import type { Inventory, InventoryFault, InventoryHost, VarsFile } from '../../artifacts/inventory.js';
import { clusters } from '../../installers/index.js';
import { groupsAddedAtRunTime } from '../../installers/kubespray/groups.js';
import { setups } from '../../installers/kubespray/setups.js';
import type { Model } from '../../link/model.js';
import { isNamedAsSample } from '../../source/look-alikes.js';
import { isInside } from '../../text/paths.js';
import { groupBy } from '../../values/collections.js';

const KUBERNETES_GROUP =
  /^[ \t]*["[]?[\w-]{0,40}(k[38]s|kube|control[-_]?plane)[\w-]{0,40}("?:[ \t{]*$|\]|:children\])/im;
const KUBERNETES_VARIABLE = /^[ \t]*(k3s|kube|kubeadm|kubernetes)_\w+[ \t]*[:=]/m;
const FILE_OPTION = /(?:-e|--extra-vars)[ ="']{0,3}@\S+/g;

/** An inventory that installs Kubernetes. Other projects' inventories are none of our business. */
export interface KubernetesInventory {
  readonly inventory: Inventory;
  /** The hosts that become nodes, where an installer's reader knows them. */
  readonly nodes: readonly InventoryHost[];
  /** Its own groups, and those that kubespray adds in a run. */
  readonly groups: ReadonlySet<string>;
  readonly hostNames: ReadonlySet<string>;
}

export function kubernetesInventories(model: Model): readonly KubernetesInventory[] {
  const machines = new Set(model.of(clusters).flatMap(({ nodes }) => nodes.map((node) => node.placement.machine?.id)));
  const setupOfSource = new Map(
    model.of(setups).flatMap((setup) => setup.inventory.sources.map((source) => [source, setup])),
  );
  const inUse = model.artifacts.inventories.map(
    ({ sources: [source] }, index) =>
      (source && setupOfSource.get(source)?.inventory) ?? model.artifacts.inventories[index],
  );
  return [...new Set(inUse)].flatMap((inventory) => {
    if (!inventory) return [];
    const setup = model.of(setups).find((other) => other.inventory === inventory);
    const nodes =
      setup?.nodes.map(({ host }) => host) ?? inventory.hosts.filter(({ machine }) => machines.has(machine.id));
    if (!setup && nodes.length === 0 && !mentionsKubernetes(inventory)) return [];
    const added = [...new Set(nodes.map(({ groups }) => groups))].flatMap((own) =>
      groupsAddedAtRunTime(setup?.release.releases ?? [], own),
    );

    return [
      {
        inventory,
        nodes,
        groups: new Set([...inventory.groups.keys(), ...added]),
        hostNames: new Set(inventory.hosts.map(({ name }) => name)),
      },
    ];
  });
}

function mentionsKubernetes({ sources, varsFiles }: Inventory): boolean {
  const hasGroup = sources.some(({ value }) => KUBERNETES_GROUP.test(value));
  return hasGroup || [...sources, ...varsFiles].some(({ at }) => KUBERNETES_VARIABLE.test(at.file.content));
}

export interface VarsFileInUse {
  readonly file: VarsFile;
  /** The inventories that it lies beside. */
  readonly owners: readonly KubernetesInventory[];
  /** One of them has its group or host, or may have. */
  readonly isWanted: boolean;
  /** A play or a command loads this very file, whatever Ansible would do by itself. */
  readonly isLoadedByPath: boolean;
  /** Named like `web.example.yml` or `all.yml.j2`, and so not meant to be read under this name. */
  readonly isSample: boolean;
}

/** The `group_vars/NAME` and `host_vars/NAME`, with and without their extension, that `vars_files` or `-e @` loads. */
function loadedByPath({ artifacts }: Model): ReadonlySet<string> {
  const loading = artifacts.entries.flatMap(({ text: { value } }) => {
    if (!value.includes('_vars/')) return [];
    const lines = value.split('\n').filter((line) => !line.trimStart().startsWith('#'));
    return /\b(include_vars|vars_files):/.test(value) ? lines : lines.flatMap((line) => line.match(FILE_OPTION) ?? []);
  });
  return new Set(
    loading.flatMap((line) => /((?:group|host)_vars\/(?:[\w-]+|\{\{))(?:\.\w+)?/.exec(line)?.slice(0, 2) ?? []),
  );
}

/** `-i inventory -i inventory/dev` gives the hosts of a folder below the variables above it. */
function isGroupBelow(model: Model, { folder }: Inventory, group: string): boolean {
  return model
    .of(kubernetesInventories)
    .some(
      ({ inventory, groups }) => groups.has(group) && inventory.folder !== folder && isInside(inventory.folder, folder),
    );
}

export function varsFiles(model: Model): readonly VarsFileInUse[] {
  const pairs = model
    .of(kubernetesInventories)
    .flatMap((owner) => owner.inventory.varsFiles.map((file) => ({ file, owner })));
  const others = model.artifacts.inventories.filter(
    (other) => !model.of(kubernetesInventories).some(({ inventory }) => inventory === other),
  );
  return [...groupBy(pairs, ({ file }) => file)].map(([file, beside]) => {
    const { kind, name } = file.scope;
    const owners = beside.map(({ owner }) => owner);
    const isWanted =
      owners.some(
        ({ inventory, groups, hostNames }) =>
          !inventory.hostsAreKnown || (kind === 'group' ? groups : hostNames).has(name),
      ) ||
      (kind === 'host' && name === 'localhost') ||
      [name, '{{'].some((each) => model.of(loadedByPath).has(`${kind}_vars/${each}`)) ||
      (kind === 'group' && owners.some(({ inventory }) => isGroupBelow(model, inventory, name))) ||
      others.some(
        (other) =>
          (kind === 'group' ? other.groups.has(name) : other.hosts.some((host) => host.name === name)) &&
          other.varsFiles.includes(file),
      );
    const { path } = file.at.file;
    const isLoadedByPath = model.of(loadedByPath).has(path.slice(path.lastIndexOf(`${kind}_vars/`)));
    return {
      file,
      owners,
      isWanted,
      isLoadedByPath,
      isSample: isNamedAsSample(path) || /\.(ya?ml\.\w+|j2|tpl|tftpl|tmpl|template)$/.test(path),
    };
  });
}

export interface PlacedFault {
  readonly fault: InventoryFault;
  readonly inventory: Inventory;
}

export function hostsFileFaults(model: Model): readonly PlacedFault[] {
  return model
    .of(kubernetesInventories)
    .flatMap(({ inventory }) => inventory.faults.map((fault) => ({ fault, inventory })));
}

/** Ansible never opens the files of groups and hosts that it does not have. */
export function loadedVarsFiles(model: Model): readonly VarsFile[] {
  const loaded = model.of(varsFiles).filter(({ file, isWanted }) => isWanted && file.shadowedBy === undefined);
  return loaded.map(({ file }) => file);
}

export function varsFileFaults(model: Model): readonly InventoryFault[] {
  return model.of(loadedVarsFiles).flatMap((file) => file.content().faults);
}

export function allFaults(model: Model): readonly InventoryFault[] {
  return [...model.of(hostsFileFaults).map(({ fault }) => fault), ...model.of(varsFileFaults)];
}
