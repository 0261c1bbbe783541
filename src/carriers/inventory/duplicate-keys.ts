import type { InventoryFault } from '../../artifacts/inventory.js';
import { duplicatesIn } from '../../values/data-tree.js';
import { isNull, type Data, type Entry } from '../../values/data.js';
import { toPlain } from '../../values/plain.js';

/** The entries whose value is lost to a later one with the same key. */
export function duplicateKeys(document: Data | undefined): InventoryFault[] {
  const spelt = ({ value }: Entry): string => JSON.stringify(toPlain(value, 'ansible'));
  return duplicatesIn(document)
    .filter(({ lost, kept }) => !isNull(lost.value) && spelt(lost) !== spelt(kept))
    .map((pair) => ({ kind: 'duplicate-key', ...pair }));
}
