import type { Inventory } from '../../artifacts/inventory.js';
import type { Carrier } from '../carrier.js';
import type { Workspace } from '../workspace.js';
import { discover } from './discover.js';

export { hostNamed, magicVariable } from './magic.js';

/** Every Ansible inventory of the repository. */
export function inventoriesOf(workspace: Workspace): readonly Inventory[] {
  return workspace.shared(discover).inventories;
}

/** Gives inventories and their machines. Their files mean something only through them, so no other reader sees those. */
export const inventoryCarrier: Carrier = {
  name: 'Ansible inventory',
  file({ path }, { workspace, found }) {
    const inventories = path === undefined ? undefined : workspace.shared(discover).files.get(path);
    for (const inventory of inventories ?? []) {
      found.inventories.push(inventory);
      for (const { machine } of inventory.hosts) found.machines.push(machine);
    }
    return inventories !== undefined;
  },
};
