import type { SourceFile } from '../text/source-file.js';
import type { Span } from '../text/span.js';
import type { Text } from '../text/text.js';
import type { Data, Entry } from '../values/data.js';
import type { Value } from '../values/value.js';
import type { Machine, Placement } from './placement.js';

/** One assignment of an Ansible variable. */
export interface Definition {
  readonly name: Text;
  /** As written, so strings may hold templates. A plain scalar has the type that `typeScalar` gives it for Ansible. */
  readonly value: Data;
  readonly scope: VariableScope;
}

/** `run` is for extra variables, which hold for every host of one run. */
export interface VariableScope {
  readonly kind: 'group' | 'host' | 'run';
  readonly name: string;
}

/** The variables that one file, section or option sets. */
export interface VariableLayer {
  readonly definitions: ReadonlyMap<string, Definition>;
  /** Why it may set any other variable too. */
  readonly openBecause?: string | undefined;
  /** It is open only as a vault is, which is meant for secrets: other values most likely stand. */
  readonly isEncrypted?: boolean | undefined;
}

/** A file under `group_vars` or `host_vars`. It is parsed when its content is first asked for. */
export interface VarsFile {
  readonly at: Span;
  readonly scope: VariableScope;
  /** The file or folder that Ansible takes for this name instead. */
  readonly shadowedBy?: string | undefined;
  content(): VariableLayer & { readonly faults: readonly InventoryFault[] };
}

export type InventoryFault =
  /** Ansible refuses the file. */
  | { readonly kind: 'syntax'; readonly at: Span; readonly message: string }
  /** `parent` is undefined for a `:vars` section. */
  | { readonly kind: 'undefined-group'; readonly name: Text; readonly parent: string | undefined }
  /** `group` is undefined where the key is itself a group, and its value no mapping. */
  | { readonly kind: 'ignored-key'; readonly entry: Entry; readonly group: string | undefined }
  | { readonly kind: 'duplicate-key'; readonly lost: Entry; readonly kept: Entry };

export interface InventoryGroup {
  readonly name: string;
  /** Where it is first declared. `all` and `ungrouped` may have no place. */
  readonly at: Span | undefined;
  /** With the hosts of its children, in Ansible's order. */
  readonly hosts: readonly InventoryHost[];
  readonly children: readonly string[];
  /** The names that are listed directly in it, each where it is first written. */
  readonly members: ReadonlyMap<string, Text>;
  /** Every place where the hosts files write its name. */
  readonly mentions: readonly Text[];
}

/** Variables as a host sees them. */
export interface Variables {
  /** The assignment that wins, not yet templated. A guess if a vault file may override it. */
  definition(name: string): Value<Definition>;
  /** Its value, with templates evaluated as far as they can be and holes for the rest. */
  resolve(name: string): Value<Data>;
  /** The assignments that win, one for each name. */
  definitions(): Iterable<Definition>;
}

export interface InventoryHost extends Variables {
  readonly name: string;
  readonly at: Span;
  /** Every group that it is in, directly or through children, without `all`. */
  readonly groups: readonly string[];
  readonly machine: Machine;
  /** What the hosts file and `host_vars` set for it alone, weakest first. */
  readonly layers: readonly VariableLayer[];
}

/** One Ansible inventory with the variables beside it. Several in one folder are alternatives. */
export interface Inventory {
  /** The hosts file, or the `group_vars` folder where there is none. */
  readonly path: string;
  /** The folder that holds its `group_vars`. */
  readonly folder: string;
  readonly at: Span;
  readonly placement: Placement;
  /** False for a template, a script, a plugin, a broken or a missing hosts file: nothing is then proved absent. */
  readonly hostsAreKnown: boolean;
  readonly hosts: readonly InventoryHost[];
  readonly groups: ReadonlyMap<string, InventoryGroup>;
  /** The variables of a host that is also in `groups`, as after `group_by`; with no host, of those groups alone. */
  variablesFor(host: InventoryHost | undefined, groups: readonly string[], extra?: readonly VariableLayer[]): Variables;
  /** A host's variables where the roles are known to set no more, so that the names which pass the test are undefined. */
  closedVariablesFor(host: InventoryHost, isUndefined: (name: string) => boolean): Variables;
  /** Its hosts files. There are several for a directory source, and none where there is only `group_vars`. */
  readonly sources: readonly Text[];
  /** The files of every group and host beside it, loaded or not. */
  readonly varsFiles: readonly VarsFile[];
  /** What the hosts files assign, whether it wins or not. */
  readonly inlineDefinitions: readonly Definition[];
  /** Those of the hosts files. */
  readonly faults: readonly InventoryFault[];
  /** Where an `ansible.cfg` names it as the default, and what it names: the file or its folder. */
  readonly configured?: Text | undefined;
  /** The folder on the machine, if a flow writes it there. */
  readonly destination?: string | undefined;
  /** It has no hosts and is one of several folders, such as `common` and `aws`, that a script may merge. */
  readonly isLayer?: boolean | undefined;
  /** The inventory that Ansible builds when it is given these sources after this one, and perhaps one that we cannot read. */
  joinedWith(others: readonly Inventory[], withUnseen?: boolean): Inventory;
}

/** It has all of its hosts, and is no sample. */
export function isComplete(inventory: Inventory | undefined): inventory is Inventory {
  return inventory?.hostsAreKnown === true && !inventory.placement.flow.isolated;
}

/** Its hosts files and its files of variables. */
export function filesOf({ sources, varsFiles }: Inventory): SourceFile[] {
  return [...sources, ...varsFiles].map(({ at }) => at.file);
}
