import { programOf, type Command } from '../../artifacts/command.js';
import type { Placed } from '../../artifacts/placement.js';
import { clusterOf, clusters } from '../../installers/index.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import type { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import type { Value } from '../../values/value.js';
import { pinnedVersion, type VersionRange } from '../../values/version.js';
import { pluginsFromCharts } from './from-charts.js';
import { pluginsFromManifests } from './from-manifests.js';
import { pluginsFromUrls } from './from-urls.js';
import type { AttachedPlugin } from './index.js';

/** A cluster with every network plugin that is installed on it, whether or not its installer brings one. */
export interface PluginInstalls {
  readonly model: Model;
  readonly cluster: Cluster;
  readonly plugins: readonly AttachedPlugin[];
  /** The commands that give kubectl the manifest of Calico's operator. */
  readonly operators: readonly {
    readonly command: Command;
    readonly url: Text;
    readonly version: Value<VersionRange>;
  }[];
}

const OPERATOR_URL = /https?:\/\/.*?(?:\/(v\d[\d.]*)\/.*)?tigera-operator\.yaml$/;

export function pluginInstalls(model: Model): PluginInstalls[] {
  const attach = <Part extends Placed>(parts: readonly Part[]): Map<Cluster | undefined, (Part & Linking)[]> => {
    const linked = parts
      .filter(({ placement }) => !placement.flow.isolated)
      .map((part) => ({ part, link: clusterOf(model, part) }));
    return new Map(
      [...groupBy(linked, ({ link }) => link?.cluster)].map(([cluster, own]) => [
        cluster,
        own.map(({ part, link }) => ({ ...part, linkGuess: link?.guess })),
      ]),
    );
  };
  const plugins = attach(
    [pluginsFromManifests, pluginsFromCharts, pluginsFromUrls].flatMap((reader) => model.of(reader)),
  );
  const operators = attach(
    model.artifacts.commands
      .filter((command) => /^(kubectl|k3s)$/.test(programOf(command)))
      .flatMap((command) => {
        const [url, tag] = command.argv.map((word) => word.match(OPERATOR_URL)).find(Boolean)?.groups ?? [];
        return url
          ? {
              at: command.at,
              placement: command.placement,
              command,
              url,
              version: pinnedVersion(tag),
            }
          : [];
      }),
  );
  return model.of(clusters).map((cluster) => ({
    model,
    cluster,
    plugins: plugins.get(cluster) ?? [],
    operators: operators.get(cluster) ?? [],
  }));
}

/** Whether the run that installs the cluster is sure to install the plugin too. */
export function isInstalledWith({ parts }: Cluster, { placement }: Placed): boolean {
  return parts.some(
    (part) => part.placement.flow === placement.flow && isImplied(placement.guards, part.placement.guards),
  );
}
