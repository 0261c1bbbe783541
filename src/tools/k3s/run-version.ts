import type { Placed } from '../../cluster/cluster.js';
import { FolderIndex, homeOf } from '../../cluster/folders.js';
import type { Model } from '../../cluster/model.js';
import { getOrCreate, groupBy } from '../../values/collections.js';
import { agreed, guessed, type Value } from '../../values/value.js';
import { formatVersion, type VersionRange } from '../../values/version.js';
import { launches } from './launch/launches.js';
import type { Pairing } from './pairing.js';
import { k3sPlans } from './plans.js';
import { NO_VERSION, versionOf, type Pin } from './version.js';

export interface PlacedPin extends Placed {
  readonly pin: Pin;
}

const versionByPins = new WeakMap<readonly PlacedPin[], Value<VersionRange>>();

const RELEASE_URL = /github\.com\/(?:k3s-io|rancher)\/k3s\/releases\/download\/([^/]+)\//;

/** The releases whose binary or images some command fetches. */
export function downloads({ artifacts }: Model): PlacedPin[] {
  return artifacts.commands.flatMap(({ at, placement, argv }) =>
    argv.flatMap((word) => {
      const text = word.value.includes('/k3s/releases/') ? word.match(RELEASE_URL)?.groups[1] : undefined;
      return text ? [{ at, placement, pin: { text, kind: 'release' } as const }] : [];
    }),
  );
}

function downloadsByFlow(model: Model): Map<unknown, PlacedPin[]> {
  return groupBy(model.of(downloads), ({ placement }) => placement.flow);
}

/** Plans say what the cluster runs now, so they outrank the pins that it was installed with. */
function pinsByFolder(model: Model): FolderIndex<PlacedPin> {
  const index = new FolderIndex<PlacedPin>();
  const plans = model.of(k3sPlans);
  for (const { at, placement, pin } of plans.length > 0 ? plans : [...model.of(launches), ...model.of(downloads)]) {
    if (pin && !placement.flow.isolated) index.add(homeOf({ at }), { at, placement, pin });
  }
  return index;
}

function agreedVersion(pins: readonly PlacedPin[]): Value<VersionRange> {
  if (pins.length === 0) return NO_VERSION;
  return getOrCreate(versionByPins, pins, () =>
    agreed(
      pins.map(({ pin }) => versionOf(pin)),
      formatVersion,
    ),
  );
}

/** In order: what the user told us, the launch's own pin or default, a download in its flow, and the pins nearby. */
export function versionOfPairing(model: Model, { launch, isByPosition }: Pairing, place: Placed): Value<VersionRange> {
  const assumed = model.hints.assumed('k3s', place.at.file.path);
  if (assumed) return assumed;
  const own = launch?.pin ? versionOf(launch.pin) : launch?.unpinned;
  if (own) return guessed(own, isByPosition ? 'only its place says which installer this config is for' : undefined);
  const fetched = model.of(downloadsByFlow).get(place.placement.flow);
  if (fetched) return agreedVersion(fetched);
  if (place.placement.flow.isolated) return NO_VERSION;
  const version = agreedVersion(model.of(pinsByFolder).nearestRelated(homeOf(place)));
  return guessed(version, 'the version is taken from another file');
}
