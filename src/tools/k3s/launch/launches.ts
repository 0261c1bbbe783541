import type { Command } from '../../../artifacts/command.js';
import type { Model } from '../../../cluster/model.js';
import { binaryLaunch } from './binary.js';
import { installerLaunch, isInstaller } from './installer.js';
import type { Launch } from './launch.js';

export function installerCommands({ artifacts }: Model): Command[] {
  return artifacts.commands.filter(isInstaller);
}

export function launches(model: Model): Launch[] {
  return model.artifacts.commands.flatMap((command) =>
    isInstaller(command) ? installerLaunch(command) : (binaryLaunch(command) ?? []),
  );
}
