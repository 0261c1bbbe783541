import type { Inventory } from '../../artifacts/inventory.js';
import { workingFolderOf } from '../../artifacts/placement.js';
import type { Model } from '../../link/model.js';
import { agreedVersion, Resolver } from '../../link/resolver.js';
import { folderOf, isInside } from '../../text/paths.js';
import { guessed, isKnown, unknown } from '../../values/value.js';
import { filePins, STRENGTH, type Pin } from './pin-files.js';
import { kubesprayFlows, type KubesprayRun } from './runs.js';
import { inventoryOfRuns } from './sources.js';

export type SettledPin = Omit<Pin, 'folder' | 'strength'>;

const NOT_TIED = 'nothing ties this inventory to that release of kubespray';

export function releasePins(model: Model): readonly Pin[] {
  const { runs, pins } = model.of(kubesprayFlows);
  const bound = new Set(runs.filter((run) => model.of(inventoryOfRuns).has(run)).map((run) => run.placement.flow));
  const fromCommands = pins.map(({ placement: { flow }, version }): Pin => {
    const folder = workingFolderOf(flow);
    if (flow.isolated)
      return {
        folder,
        version: guessed(version, 'only prose or a sample names the release'),
        strength: STRENGTH.mention,
      };
    // A script that names its inventories says little about the others.
    return { folder, version: guessed(version, bound.has(flow) ? NOT_TIED : undefined), strength: STRENGTH.command };
  });
  const informative = fromCommands.filter(({ version, strength }) => isKnown(version) || strength !== STRENGTH.mention);
  return [...model.of(filePins), ...informative];
}

function resolver(model: Model): Resolver<Pin> {
  return new Resolver(model.of(releasePins), model.hints, { positionsOf: ({ folder }) => [{ folder }] });
}

function settle(pins: readonly Pin[]): SettledPin {
  const strength = Math.max(...pins.map((pin) => pin.strength));
  const strongest = pins.filter((pin) => pin.strength === strength);
  // A variable may say what a command that we could not follow checks out.
  const named = strength === STRENGTH.command ? pins.filter((pin) => pin.strength === STRENGTH.variable) : [];
  const chosen = strongest.some(({ version }) => isKnown(version)) || named.length === 0 ? strongest : named;
  return {
    version: agreedVersion({ items: chosen }, ({ version }) => version),
    checksums: chosen[0]?.checksums,
    mayBeStale: chosen.every(({ mayBeStale }) => mayBeStale),
  };
}

/** The pin nearest above a folder, or else, as a guess, the one that all of the repository agrees on. */
function pinFor(model: Model, folder: string): SettledPin {
  const { items } = model
    .of(resolver)
    .resolve({ folder }, (pin) => pin.strength > STRENGTH.mention && isInside(folder, pin.folder));
  const all = model.of(releasePins);
  // The variable that a command checks out may be set in any folder.
  const named = items.some(({ version }) => isKnown(version))
    ? []
    : all.filter(({ strength }) => strength === STRENGTH.variable);
  if (items.length > 0) return settle([...new Set([...items, ...named])]);
  if (all.length === 0) return { version: unknown('the repository pins no release') };
  const pin = settle(all);
  return { ...pin, version: guessed(pin.version, NOT_TIED) };
}

/** A pin that is not above the inventory is still sure if it is above a script that runs kubespray on it. */
export function pinOfTarget(model: Model, { folder }: Inventory, runs: readonly KubesprayRun[]): SettledPin {
  const isSure = ({ version }: SettledPin): boolean => isKnown(version) && version.guess === undefined;
  const own = pinFor(model, folder);
  if (isSure(own)) return own;
  const homes = new Set(runs.map(({ placement }) => folderOf(placement.flow.entry.path)));
  const ofScripts = isKnown(own.version) ? [...homes].map((home) => pinFor(model, home)) : [];
  return ofScripts.find(isSure) ?? own;
}
