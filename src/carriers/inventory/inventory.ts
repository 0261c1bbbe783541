import type {
  Definition,
  Inventory,
  InventoryFault,
  InventoryGroup,
  InventoryHost,
  VariableLayer,
  Variables,
  VarsFile,
} from '../../artifacts/inventory.js';
import type { Machine, Placement } from '../../artifacts/placement.js';
import { layerOf } from '../../artifacts/variable-layer.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import type { Journal } from '../../source/journal.js';
import { VariableChain } from '../variable-chain.js';
import { GroupTree, type GroupNode, type HostNode } from './group-tree.js';
import { createHost } from './host.js';
import type { HostsFile } from './hosts-file.js';
import { hostScope, magicVariable } from './magic.js';
import { LayeredVariables, type VariableSource } from './variables.js';
import type { VarsFolder } from './vars-files.js';

export interface InventoryParts extends Pick<
  Inventory,
  'path' | 'folder' | 'at' | 'placement' | 'configured' | 'destination' | 'isLayer'
> {
  readonly files: readonly HostsFile[];
  /** Weakest first: beside the sources, then beside the playbooks. */
  readonly folders: readonly VarsFolder[];
  readonly journal?: Journal | undefined;
  /** What the config sets for every run. */
  readonly extra?: readonly VariableLayer[] | undefined;
  /** The groups of a hosts file that is generated. */
  readonly outline?: HostsFile | undefined;
  /** A script or a plugin is read with the files. */
  readonly hasUnseenSource?: boolean | undefined;
  /** Whether a source that Ansible reads earlier declares this group. */
  readonly isDeclaredEarlier?: ((group: Text) => boolean) | undefined;
  /** Why its folder may hold more variables than these. */
  readonly openBecause?: string | undefined;
  /** The machines behind its hosts, by name, where another file defines them. */
  readonly machines?: ReadonlyMap<string, Machine> | undefined;
}

/** Hosts files and variable folders, put together with Ansible's precedence. */
export class AnsibleInventory implements Inventory {
  readonly path: string;
  readonly folder: string;
  readonly at: Span;
  readonly placement: Placement;
  readonly configured: Text | undefined;
  readonly destination: string | undefined;
  readonly isLayer: boolean | undefined;
  readonly hostsAreKnown: boolean;
  readonly hosts: readonly InventoryHost[];
  readonly groups: ReadonlyMap<string, InventoryGroup>;
  readonly faults: readonly InventoryFault[];
  readonly #parts: InventoryParts;
  readonly #tree: GroupTree;
  readonly #chain: VariableChain;
  readonly #lineages = new Map<string, string[]>();
  readonly #groupLayers = new Map<readonly string[], VariableLayer[]>();

  constructor(parts: InventoryParts) {
    this.#parts = parts;
    this.#chain = new VariableChain(parts.journal);
    this.#tree = new GroupTree(parts.files.length === 0 && parts.outline ? [parts.outline] : parts.files);
    this.path = parts.path;
    this.folder = parts.folder;
    this.at = parts.at;
    this.placement = parts.placement;
    this.configured = parts.configured;
    this.destination = parts.destination;
    this.isLayer = parts.isLayer;
    // A source that we cannot read may declare any group.
    const references =
      (parts.hasUnseenSource ?? false) || parts.outline
        ? this.#tree.faults.filter(({ kind }) => kind !== 'undefined-group')
        : this.#tree.faults;
    const faults = [...parts.files.flatMap((file) => file.faults), ...references];
    this.faults = faults.filter(
      (fault) => !(fault.kind === 'undefined-group' && parts.isDeclaredEarlier?.(fault.name)),
    );
    // The hosts of a group that an earlier source declares are not here either.
    const isPartial = faults.some(({ kind }) => kind === 'syntax' || kind === 'undefined-group');
    const isComplete = !parts.hasUnseenSource && parts.files.every((file) => file.isComplete);
    this.hostsAreKnown = isComplete && !isPartial && this.#tree.hosts.size > 0;

    const hosts = new Map([...this.#tree.hosts].map(([name, node]) => [name, this.#host(node)]));
    this.hosts = [...hosts.values()];
    this.groups = new Map([...this.#tree.groups].map(([name, node]) => [name, this.#group(node, hosts)]));
  }

  get sources(): Text[] {
    return this.#parts.files.map(({ text }) => text);
  }

  get varsFiles(): VarsFile[] {
    return this.#parts.folders.flatMap(({ files }) => files);
  }

  get inlineDefinitions(): Definition[] {
    const owners = [
      ...[...this.#tree.groups].map(([name, { variables }]) => ({ kind: 'group' as const, name, variables })),
      ...[...this.#tree.hosts].map(([name, { variables }]) => ({ kind: 'host' as const, name, variables })),
    ];
    return owners.flatMap(({ variables, ...scope }) =>
      variables.map(({ key, value }) => ({ name: key, value, scope })),
    );
  }

  variablesFor(
    host: InventoryHost | undefined,
    groups: readonly string[],
    extra: readonly VariableLayer[] = [],
  ): Variables {
    return new LayeredVariables(this.#sourceFor(host, groups, extra), this.#chain);
  }

  closedVariablesFor(host: InventoryHost, isUndefined: (name: string) => boolean): Variables {
    return new LayeredVariables({ ...this.#sourceFor(host, [], []), isUndefined }, this.#chain);
  }

  joinedWith(others: readonly Inventory[], withUnseen = false): Inventory {
    const parts = [this, ...others].flatMap((other) => (other instanceof AnsibleInventory ? [other.#parts] : []));
    return new AnsibleInventory({
      ...this.#parts,
      files: [...new Set(parts.flatMap(({ files }) => files))],
      folders: [...new Set(parts.flatMap(({ folders }) => folders))],
      hasUnseenSource: withUnseen || parts.some(({ hasUnseenSource }) => hasUnseenSource),
    });
  }

  #sourceFor(
    host: InventoryHost | undefined,
    groups: readonly string[],
    extra: readonly VariableLayer[],
  ): VariableSource {
    const lineage = this.#lineage([...(host?.groups ?? []), ...groups]);
    // The control machine has its `host_vars` without being listed.
    const own = (): readonly VariableLayer[] =>
      host?.layers ??
      this.#fileLayers(
        'host',
        groups.filter((name) => name === 'localhost'),
      );
    return {
      id: host?.machine.id ?? `${this.path}:${groups.join()}`,
      layers: () => [...this.#layersOf(lineage), ...own(), ...extra, ...(this.#parts.extra ?? [])],
      magic: (name) => magicVariable(name, this, host),
      host: (name) => hostScope(this, name),
    };
  }

  /** One array for all hosts that are in the same groups. */
  #lineage(groups: readonly string[]): string[] {
    return getOrCreate(this.#lineages, groups.join(' '), () => this.#tree.lineage(groups));
  }

  #layersOf(lineage: readonly string[]): VariableLayer[] {
    const inline = (name: string): VariableLayer =>
      layerOf(this.#tree.groups.get(name)?.variables ?? [], { kind: 'group', name });
    return getOrCreate(this.#groupLayers, lineage, () => [
      { definitions: new Map(), openBecause: this.#parts.openBecause },
      ...['all', ...lineage].map(inline),
      ...this.#fileLayers('group', ['all']),
      ...this.#fileLayers('group', lineage),
    ]);
  }

  #fileLayers(kind: 'group' | 'host', names: readonly string[]): VariableLayer[] {
    const files = this.#parts.folders.flatMap((folder) => names.flatMap((name) => folder.filesOf(kind, name)));
    return files.map((file) => file.content());
  }

  #host({ name, groups, variables }: HostNode): InventoryHost {
    const lineage = this.#lineage([...groups]);
    return createHost({
      inventory: this,
      name,
      groups: lineage,
      defined: this.#parts.machines?.get(name.value),
      groupLayers: () => this.#layersOf(lineage),
      ownLayers: () => [
        layerOf(variables, { kind: 'host', name: name.value }),
        ...this.#fileLayers('host', [name.value]),
        ...(this.#parts.extra ?? []),
      ],
      chain: this.#chain,
    });
  }

  #group(node: GroupNode, hosts: ReadonlyMap<string, InventoryHost>): InventoryGroup {
    let members: InventoryHost[] | undefined;
    const findHosts = (): InventoryHost[] => this.#tree.hostsOf(node).flatMap((name) => hosts.get(name) ?? []);
    return {
      name: node.name,
      at: node.declaration?.at,
      children: [...node.children.keys()].map(({ name }) => name),
      members: node.members,
      mentions: node.mentions,
      get hosts(): InventoryHost[] {
        return (members ??= findHosts());
      },
    };
  }
}
