import type { Span } from '../text/span.js';
import type { Text } from '../text/text.js';
import type { Data } from '../values/data.js';
import type { Value } from '../values/value.js';
import type { Machine, Placement } from './placement.js';

/** One assignment of an Ansible variable. */
export interface Definition {
  readonly name: Text;
  /** As written, so strings may hold templates. A plain scalar has the type that `typeScalar` gives it for Ansible. */
  readonly value: Data;
  readonly scope: { readonly kind: 'group' | 'host'; readonly name: string };
}

export interface InventoryGroup {
  readonly name: string;
  /** Where it is first declared. `all` and `ungrouped` may have no place. */
  readonly at: Span | undefined;
  /** With the hosts of its children, in Ansible's order. */
  readonly hosts: readonly InventoryHost[];
  readonly children: readonly string[];
}

/** Variables as a host sees them. */
export interface Variables {
  /** The assignment that wins, not yet templated. Unknown if a vault file may override it. */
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
  variablesFor(host: InventoryHost | undefined, groups: readonly string[]): Variables;
}
