import { ansibleCarrier } from './ansible/index.js';
import type { Carrier } from './carrier.js';
import { cloudInitCarrier } from './cloud-init/index.js';
import { commandCarrier } from './commands/index.js';
import { inventoryCarrier } from './inventory/index.js';
import { containerCarrier } from './kubernetes/containers.js';
import { kustomizeCarrier } from './kubernetes/kustomize.js';
import { manifestCarrier } from './kubernetes/manifest.js';
import { markdownCarrier } from './markdown/index.js';
import { nixCarrier } from './nix/index.js';
import { shellCarrier } from './shell/index.js';
import { systemdCarrier } from './systemd/index.js';
import { terraformCarrier } from './terraform/index.js';

/** A file is offered to these in order, so templates come before the formats that they render to. */
export const CARRIERS: readonly Carrier[] = [
  markdownCarrier,
  terraformCarrier,
  inventoryCarrier,
  ansibleCarrier,
  cloudInitCarrier,
  shellCarrier,
  commandCarrier,
  systemdCarrier,
  kustomizeCarrier,
  manifestCarrier,
  nixCarrier,
  containerCarrier,
];
