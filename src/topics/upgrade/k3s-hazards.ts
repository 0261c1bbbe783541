import { k3sViewOf } from '../../installers/k3s/view.js';
import type { Entry } from '../../values/data.js';
import { K3S } from '../../data/facts.js';
import table from '../../data/k3s/upgrades.json';
import { holds } from '../../data/lifetime.js';
import { clusterOf, clusters } from '../../installers/index.js';
import { K3S_DEFAULT } from '../../installers/k3s/settings.js';
import type { Cluster } from '../../link/cluster.js';
import { anyHostOf } from '../../link/hosts.js';
import { placeOfFile } from '../../link/locate.js';
import type { Model } from '../../link/model.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { uniqueBy } from '../../values/collections.js';
import { getEntries, getText, isNull, type Data } from '../../values/data.js';
import { agreed, convert, guessed, isKnown, known, spell, withDefault, type Value } from '../../values/value.js';
import { rangeOf, type VersionRange } from '../../values/version.js';
import { crossing, type Hazard, type HazardReader } from './hazard.js';
import { workloadsOf, type Workload } from './workloads.js';

const OLD_TRAEFIK_GROUP = /traefik\.containo\.us\//;
const GONE_FROM_CONTAINERD = /^[^#\n]*?(io\.containerd\.runc\.v1|io\.containerd\.runtime\.v1\.linux(?="\s*$)|"aufs")/m;

/** Whether the cluster runs the Traefik that k3s deploys. */
function runsBundledTraefik(model: Model, cluster: Cluster): Value<boolean> {
  const items = k3sViewOf(model, cluster)?.servers.map(({ settings }) => settings.disabled('traefik')) ?? [];
  const skips = anyHostOf(model, cluster).names(/traefik\.yaml\.skip/);
  if (skips || items.some(isKnown)) return known(false);
  return withDefault(
    convert(agreed(items), () => false),
    true,
    K3S_DEFAULT,
  );
}

export interface OldRoute extends Workload {
  readonly version: Value<VersionRange>;
  readonly isBundled: Value<boolean>;
}

/** Objects in Traefik 2's API group, in k3s clusters that do not bring that group themselves. */
export function oldTraefikRoutes(model: Model): readonly OldRoute[] {
  const bringsTraefik = model.artifacts.charts.some(({ chart }) => chart.startsWith('traefik'));
  return model.of(clusters).flatMap((cluster) => {
    const version = cluster.versions.kubernetes;
    if (!cluster.installer.embedsKubernetes || holds(K3S.traefikOldGroup, rangeOf(version)) !== 'never') return [];
    const found = workloadsOf(model, cluster, /traefik\.containo\.us/);
    const routes = found.filter(({ apiVersion }) => OLD_TRAEFIK_GROUP.test(apiVersion));
    if (routes.length === 0 || found.some(({ kind }) => kind === 'CustomResourceDefinition')) return [];
    const isBundled = guessed(
      runsBundledTraefik(model, cluster),
      bringsTraefik ? 'a Traefik chart is installed too' : undefined,
    );
    return routes.map((route) => ({ ...route, version, isBundled }));
  });
}

function entriesAt(data: Data | undefined, [step, ...rest]: readonly string[]): Entry[] {
  const matching = getEntries(data).filter(({ key }) => step === '*' || key.value === step);
  return rest.length === 0 ? matching : matching.flatMap(({ value }) => entriesAt(value, rest));
}

const traefikValues: HazardReader = (model, move) =>
  table.traefikValues.flatMap((row) =>
    crossing(move, row, () => {
      const isBundled = runsBundledTraefik(model, move.cluster);
      if (isKnown(isBundled) && !isBundled.value) return [];
      return workloadsOf(model, move.cluster, /HelmChartConfig/)
        .filter(({ kind, name }) => kind === 'HelmChartConfig' && name?.value === 'traefik')
        .flatMap(({ data }) => getText(data, 'spec', 'valuesContent') ?? [])
        .flatMap((content) => entriesAt(parseYamlTemplate(content).tree[0], row.path.split('.')))
        .filter(({ value }) => !row.ifScalar || (value.type === 'scalar' && !isNull(value)))
        .map(({ key }) => ({
          at: [key],
          level: 'warning',
          message: `the bundled Traefik chart ${row.effect}`,
          remedy: row.remedy,
        }));
    }),
  );

const containerdTemplate: HazardReader = (model, move) =>
  crossing(move, table.changes.containerd2, () => {
    const { files, entries } = model.artifacts;
    const templates = [...files, ...entries].filter(
      (file) =>
        [file.destination, file.path].some((path) => /(^|\/)config\.toml\.tmpl(\.\w+)?$/.test(path ?? '')) &&
        !file.placement.flow.isolated &&
        clusterOf(model, placeOfFile(file))?.cluster === move.cluster,
    );
    return uniqueBy(templates, ({ text }) => text.at.file.path).map(({ text }): Hazard => {
      const gone = text.match(GONE_FROM_CONTAINERD)?.groups[1];
      return gone
        ? {
            at: [gone],
            level: 'error',
            message: `containerd 2.0 has no \`${gone.value}\`, which \`config.toml.tmpl\` uses`,
            remedy: 'Use `io.containerd.runc.v2` and the `overlayfs` snapshotter.',
          }
        : {
            at: [text],
            level: 'info',
            message: 'containerd moves to 2.0, and this version 2 template is still rendered',
            remedy: 'Plan a move to `config-v3.toml.tmpl`.',
          };
    });
  });

const strongSwan: HazardReader = (model, move) =>
  crossing(move, table.changes.strongSwanDropped, () =>
    (k3sViewOf(model, move.cluster)?.servers ?? [])
      .map(({ settings }) => settings.written('flannel-backend'))
      .filter((backend) => spell(backend) === 'ipsec')
      .map((backend) => ({
        at: [backend],
        level: 'warning',
        message: 'k3s no longer bundles strongSwan, which the flannel backend `ipsec` needs',
        remedy: 'Install strongSwan on every node, or move to `wireguard-native`, which takes a short outage.',
      })),
  );

const gatewayApi: HazardReader = (model, move) =>
  crossing(move, table.changes.bundlesGatewayApi, () => {
    const applied = model.artifacts.commands
      .filter((command) => !command.placement.flow.isolated)
      .flatMap((command) => {
        const url = command.argv.find(({ value }) => value.includes('kubernetes-sigs/gateway-api/'));
        return url && clusterOf(model, command)?.cluster === move.cluster ? url : [];
      });
    const copied = workloadsOf(model, move.cluster, /name: *gateways\.gateway\.networking\.k8s\.io/).flatMap(
      ({ name }) => (name?.value === 'gateways.gateway.networking.k8s.io' ? name : []),
    );
    return [...applied, ...copied].map((at) => ({
      at: [at],
      level: 'warning',
      message: `k3s ${table.changes.bundlesGatewayApi.since} installs the Gateway API CRDs with a chart of its own, and takes this copy over`,
      remedy: 'Check that the bundled version suits your controllers, and keep one owner for the CRDs.',
    }));
  });

/** What changes in the parts that k3s bundles. */
export const K3S_HAZARDS = [traefikValues, containerdTemplate, strongSwan, gatewayApi];
