import table from '../../data/etcd/upgrades.json';
import { holds, type Lifetime } from '../../data/lifetime.js';
import { k3sViewOf } from '../../installers/k3s/view.js';
import { kubeadmViewOf } from '../../installers/kubeadm/clusters.js';
import { fieldOf } from '../../installers/kubeadm/runs.js';
import { asString } from '../../values/data.js';
import { ABSENT, convert, isKnown, type Known } from '../../values/value.js';
import { formatVersion, parseVersion, since, type VersionRange } from '../../values/version.js';
import { crossing, embeddedEtcdOf, type HazardReader } from './hazard.js';
import { settingsAt } from './transitions.js';

/** A minor of etcd, with the releases of each installer that bring it. */
export interface EtcdSeries {
  readonly version: string;
  /** Every member must run this patch of the series before. */
  readonly after: string;
  readonly kubeadm: Lifetime;
  readonly k3s: Lifetime;
  readonly kubespray?: Lifetime;
  /** Of the first patch of each minor, only builds from `firstBuild` on count. */
  readonly k3sIsReady: Lifetime & { readonly firstBuild?: number };
  readonly k3sReadyIn: string;
  readonly kubesprayIsReady?: Lifetime;
}

const ETCD_SERIES: readonly EtcdSeries[] = table.series;

function firstRun({ version, after }: EtcdSeries): string {
  return `etcd moves to ${version}, and every member must run ${after} or later before that`;
}

function isReady({ k3sIsReady: ready }: EtcdSeries, start: Known<VersionRange>): boolean {
  const isFirstPatch = [ready.since, ...(ready.backports ?? [])].includes(formatVersion(start.value));
  const build = Number(/k3s(\d+)/.exec(start.text?.value ?? '')?.[1] ?? 1);
  return holds(ready, start.value) === 'always' && (!isFirstPatch || build >= (ready.firstBuild ?? 1));
}

const embedded: HazardReader = (model, move) => {
  const k3sCluster = k3sViewOf(model, move.cluster);
  const sign = k3sCluster && embeddedEtcdOf(k3sCluster);
  return (sign ? ETCD_SERIES : []).flatMap((series) =>
    isReady(series, move.from)
      ? []
      : crossing(move, series.k3s, () => [
          {
            at: [sign],
            level: 'warning',
            message: firstRun(series),
            remedy: `First run all servers on ${series.k3sReadyIn}, and take a snapshot.`,
          },
        ]),
  );
};

const stacked: HazardReader = (model, move) => {
  const runsOfCluster = kubeadmViewOf(model, move.cluster)?.founders ?? [];
  return runsOfCluster
    .filter((run) => !isKnown(fieldOf(run, 'Cluster', 'etcd', 'external')))
    .flatMap((run) => {
      const tag = convert(asString(fieldOf(run, 'Cluster', 'etcd', 'local', 'imageTag')), parseVersion);
      if (isKnown(tag))
        return table.kubeadmNeeds.flatMap((row) =>
          since(tag.value, row.atLeast) !== 'never'
            ? []
            : crossing(move, row, () => [
                {
                  at: [tag],
                  level: 'error',
                  message: `kubeadm ${row.since} needs etcd ${row.atLeast} or later, and \`imageTag\` holds it at ${formatVersion(tag.value)}`,
                  remedy: 'Raise the tag first, one minor of etcd at a time, or remove it.',
                },
              ]),
        );
      return ETCD_SERIES.flatMap((series) =>
        crossing(move, series.kubeadm, () => [
          {
            at: [run.at],
            level: tag.state === 'absent' ? 'warning' : 'info',
            message: firstRun(series),
            remedy: `Check the image in \`/etc/kubernetes/manifests/etcd.yaml\`; raise it with \`etcd.local.imageTag\` if it is older, and take a snapshot.`,
          },
        ]),
      );
    });
};

export const ETCD_HAZARDS = [embedded, stacked];

export const etcdUnderKubespray: HazardReader = (model, move) =>
  ETCD_SERIES.flatMap((series) => {
    const { kubespray: brought, kubesprayIsReady: ready = {}, after } = series;
    const pin = convert(
      asString(settingsAt(model, move.cluster, move.at)?.data('etcd_version') ?? ABSENT),
      parseVersion,
    );
    const isHeldBack = isKnown(pin) && since(pin.value, after) === 'never';
    if (!brought || (!isHeldBack && (isKnown(pin) || holds(ready, move.from.value) === 'always'))) return [];
    return crossing(move, brought, () => [
      {
        at: [pin],
        level: isHeldBack ? 'warning' : 'info',
        message:
          firstRun(series) + (isHeldBack ? `, but \`etcd_version\` holds it at ${formatVersion(pin.value)}` : ''),
        remedy: `Run kubespray ${ready.since ?? ''} first${isHeldBack ? ', without the pin' : ', which installs it'}.`,
      },
    ]);
  });
