import { ansibleCarrier } from './ansible/index.js';
import type { Carrier } from './carrier.js';
import { commandCarrier } from './commands/index.js';
import { inventoryCarrier } from './inventory/index.js';
import { manifestCarrier } from './kubernetes/manifest.js';
import { shellCarrier } from './shell/index.js';

/** A file is offered to these in order, so templates come before the formats that they render to. */
export const CARRIERS: readonly Carrier[] = [
  inventoryCarrier,
  ansibleCarrier,
  shellCarrier,
  commandCarrier,
  manifestCarrier,
];
