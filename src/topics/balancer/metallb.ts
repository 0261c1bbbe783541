import type { Manifest } from '../../artifacts/manifest.js';
import type { Placed } from '../../artifacts/placement.js';
import { codeOf } from '../../artifacts/references.js';
import { clusterOf, clusters } from '../../installers/index.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import { anyHostOf } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { groupBy } from '../../values/collections.js';
import { getText, type Data } from '../../values/data.js';
import { agreed, type Value } from '../../values/value.js';
import { formatVersion, pinnedVersion, type VersionRange } from '../../values/version.js';

/** MetalLB in one cluster. */
export interface Metallb extends Linking {
  readonly model: Model;
  readonly cluster: Cluster;
  /** Where it is installed, if the files show that. */
  readonly installs: readonly (Placed & { readonly version: Value<VersionRange>; readonly values?: Data })[];
  readonly version: Value<VersionRange>;
  /** Its own kinds of object, and its ConfigMap. */
  readonly objects: readonly Manifest[];
}

const INSTALL_URL = /metallb\/metallb\/(v[\d.]+|[^/]+)\/(?:config\/)?manifests\/metallb[\w-]*\.yaml/;

function isOwnObject({ apiVersion, kind, data }: Manifest): boolean {
  return (
    apiVersion.startsWith('metallb.io/') ||
    (kind === 'ConfigMap' && getText(data, 'data', 'config')?.value.includes('address-pools:') === true)
  );
}

export function metallbs(model: Model): Metallb[] {
  const { manifests, commands, charts } = model.artifacts;
  const installs = [
    ...commands.flatMap(({ argv, placement }) =>
      argv
        .flatMap((word) => word.match(INSTALL_URL) ?? [])
        .map(({ whole, groups }) => ({ at: whole.at, placement, version: pinnedVersion(groups[1]) })),
    ),
    // Other publishers number their charts differently, and are all past 1.0.
    ...charts
      .filter(({ chart }) => chart === 'metallb')
      .map(({ at, placement, version, values }) => ({
        at,
        placement,
        values,
        version: pinnedVersion(version?.match(/^v?0\..*/)?.whole),
      })),
  ];
  const ownerOf = (part: Placed): Cluster | undefined =>
    part.placement.flow.isolated ? undefined : clusterOf(model, part)?.cluster;
  const objects = groupBy(manifests.filter(isOwnObject), ({ data, placement }) => ownerOf({ at: data.at, placement }));
  const installed = groupBy(installs, ownerOf);
  return model
    .of(clusters)
    .filter((cluster) => objects.has(cluster) || installed.has(cluster))
    .map((cluster) => {
      const own = installed.get(cluster) ?? [];
      const linkGuess = own.map((install) => clusterOf(model, install)?.guess).find(Boolean);
      return {
        model,
        cluster,
        linkGuess,
        installs: own,
        objects: objects.get(cluster) ?? [],
        version: agreed(
          own.map(({ version }) => version),
          formatVersion,
        ),
      };
    });
}

export function announcesInLayer2(model: Model, cluster: Cluster): boolean {
  return model
    .of(metallbs)
    .some(
      (metallb) =>
        metallb.cluster === cluster &&
        metallb.installs.length > 0 &&
        metallb.objects.some(({ kind }) => kind === 'L2Advertisement'),
    );
}

/** Whether a step, a manifest that is not read as such, or a chart's template may speak of something. */
export function isNamedAnywhere({ model, cluster }: Metallb, words: RegExp): boolean {
  return (
    anyHostOf(model, cluster).mayTouch(words) ||
    model.artifacts.entries.some(({ text }) => words.test(text.value) && words.test(codeOf(text.value)))
  );
}
