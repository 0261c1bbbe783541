import type { Command } from '../../../artifacts/command.js';
import type { Model } from '../../../cluster/model.js';
import { layoutLaunches } from './ansible-layouts.js';
import { fileMapLaunches, inventoryMapLaunches } from './ansible-maps.js';
import { binaryLaunch } from './binary.js';
import { withDropIns } from './drop-ins.js';
import { installerLaunch, isInstaller } from './installer.js';
import { k3dLaunches } from './k3d.js';
import { k3supLaunch } from './k3sup.js';
import type { Launch } from './launch.js';

export function installerCommands({ artifacts }: Model): Command[] {
  return artifacts.commands.filter(isInstaller);
}

function ansibleLaunches(model: Model): Launch[] {
  const { inventories, entries } = model.artifacts;
  const fromInventories = inventories.flatMap((inventory) => {
    const ofLayout = layoutLaunches(model, inventory);
    return ofLayout.length > 0 ? ofLayout : inventoryMapLaunches(model, inventory);
  });
  const read = new Set(fromInventories.flatMap(({ configs = [] }) => configs.map(({ at }) => at.file)));
  return [...fromInventories, ...entries.flatMap(fileMapLaunches).filter(({ at }) => !read.has(at.file))];
}

/** Every way in which the repository starts k3s. */
export function launches(model: Model): Launch[] {
  const fromCommands = model.artifacts.commands.flatMap((command) => {
    if (isInstaller(command)) return withDropIns(model, installerLaunch(command));
    return binaryLaunch(command) ?? k3supLaunch(command) ?? [];
  });
  return [...fromCommands, ...k3dLaunches(model), ...ansibleLaunches(model)];
}
