import type { Inventory, InventoryHost } from '../../artifacts/inventory.js';
import type { JinjaScope } from '../../syntax/jinja/index.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { compareStrings, getOrCreate } from '../../values/collections.js';
import { scalar, type Data, type Entry, type Mapping } from '../../values/data.js';
import { listOf } from '../../values/data-tree.js';
import { known, unknown, type Value } from '../../values/value.js';

const shared = new WeakMap<Inventory, Mapping>();
const byName = new WeakMap<Inventory, Map<string, InventoryHost>>();

export function hostNamed(inventory: Inventory | undefined, name: string): InventoryHost | undefined {
  return (
    inventory &&
    getOrCreate(byName, inventory, () => new Map(inventory.hosts.map((host) => [host.name, host]))).get(name)
  );
}

/** What a template finds under `hostvars[name]`. */
export function hostScope(inventory: Inventory, name: string): JinjaScope | undefined {
  const host = hostNamed(inventory, name);
  return (
    host && { id: host.machine.id, lookup: (other) => magicVariable(other, inventory, host) ?? host.resolve(other) }
  );
}

/** The variables that Ansible derives from the inventory. Undefined for any other name. */
export function magicVariable(
  name: string,
  inventory: Inventory,
  host: InventoryHost | undefined,
): Value<Data> | undefined {
  if (name === 'groups') {
    if (!inventory.hostsAreKnown) return unknown('the hosts are not in the repository');
    return known(getOrCreate(shared, inventory, () => groupsOf(inventory)));
  }
  if (!/^(inventory_hostname(_short)?|group_names)$/.test(name)) return undefined;
  if (!host) return unknown('it differs from host to host');
  if (name === 'group_names') return known(nameList(host.groups.toSorted(compareStrings), host.at));
  const isShort = name.endsWith('_short') && !/^[\d.]+$/.test(host.name);
  return known(word(isShort ? host.name.replace(/\..*/, '') : host.name, host.at), { at: host.at });
}

function word(value: string, at: Span): Data {
  return scalar(Text.derived(value, at));
}

function nameList(names: readonly string[], at: Span): Data {
  return listOf(
    names.map((name) => word(name, at)),
    at,
  );
}

/** Templates read few of the entries, so each value is worked out on first use. */
function lazyEntry(key: Text, compute: () => Data): Entry {
  let value: Data | undefined;
  return {
    key,
    get value(): Data {
      return (value ??= compute());
    },
  };
}

/** It is open, since plays add groups. */
function groupsOf({ groups, at }: Inventory): Mapping {
  const entries = [...groups.values()].map((group) =>
    lazyEntry(Text.derived(group.name, group.at ?? at), () => {
      return { type: 'list', at: group.at ?? at, items: group.hosts.map((host) => word(host.name, host.at)) };
    }),
  );
  return { type: 'mapping', at, entries, open: true };
}
