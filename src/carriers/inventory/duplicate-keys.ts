import type { InventoryFault } from '../../artifacts/inventory.js';
import { entriesWithin } from '../../syntax/inventory/ansible-yaml.js';
import { isNull, type Data, type Entry } from '../../values/data.js';
import { toPlain } from '../../values/plain.js';

/** The entries whose value is lost to a later one with the same key. */
export function duplicateKeys(document: Data | undefined): InventoryFault[] {
  return (document ? entriesWithin(document) : []).flatMap((entries) => {
    const faults: InventoryFault[] = [];
    const seen = new Map<string, Entry>();
    for (const kept of entries.filter(({ merged, key }) => !merged && !key.hasHoles)) {
      const lost = seen.get(kept.key.value);
      seen.set(kept.key.value, kept);
      if (!lost || isNull(lost.value)) continue;
      const differs = JSON.stringify(toPlain(lost.value, 'ansible')) !== JSON.stringify(toPlain(kept.value, 'ansible'));
      if (differs) faults.push({ kind: 'duplicate-key', lost, kept });
    }
    return faults;
  });
}
