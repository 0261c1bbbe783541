import { KUBEADM, KUBERNETES } from '../../data/facts.js';
import table from '../../data/kubernetes/upgrades.json';
import type { Lifetime } from '../../data/lifetime.js';
import { fieldIn } from '../../installers/components/documents.js';
import { clusterOf } from '../../installers/index.js';
import { installsNear } from '../../installers/packages/index.js';
import type { Cluster } from '../../link/cluster.js';
import { findFlag } from '../../link/component.js';
import { hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { escapeRegExp } from '../../text/text.js';
import { own } from '../../values/collections.js';
import { entriesUnder } from '../../values/data-tree.js';
import { asString, entryOf, get, getItems, getText } from '../../values/data.js';
import { ABSENT, isKnown, isWritten, type Known } from '../../values/value.js';
import { documentsInUse } from '../control-plane/kubeadm-runs.js';
import { hasDocker } from '../runtime/docker.js';
import { cgroupChoiceOf } from './cgroups.js';
import { crossing, type Hazard, type HazardReader } from './hazard.js';
import { oldManifestsOf } from './served-apis.js';
import { settingsAt } from './transitions.js';
import { workloadsOf } from './workloads.js';

const CLOUDS: Readonly<Record<string, Lifetime & { readonly removed: string }>> = table.clouds;
const OLD_ROLE = 'node-role.kubernetes.io/master';
const OBJECT_REFERENCE =
  /^(secret|configMap|secretRef|configMapRef|secretKeyRef|configMapKeyRef|serviceAccountName|imagePullSecrets|persistentVolumeClaim)$/;

/** One that the install applies is the business of a rule of its own. */
const unservedApis: HazardReader = (model, move) =>
  oldManifestsOf(model, move.cluster).flatMap(
    ({ apiVersionAt, kind, isDeployed, linkGuess, api: { apiVersion, removed, successor } }) =>
      isDeployed
        ? []
        : crossing(move, { since: removed }, () => [
            {
              at: [apiVersionAt],
              level: 'warning',
              linkGuess,
              message: `Kubernetes ${removed} has no ${kind} in ${apiVersion}`,
              remedy: `Move it to ${successor}.`,
            },
          ]),
  );

const removedVolumes: HazardReader = (model, move) =>
  Object.entries(table.volumes).flatMap(([name, { removed }]) =>
    crossing(move, { since: removed }, () =>
      workloadsOf(model, move.cluster, new RegExp(`\\b${name}:|kubernetes\\.io/${name}`)).flatMap(
        ({ kind, data, linkGuess }) => {
          const sources = entriesUnder(data)
            .filter(({ key }) => key.value === 'volumes')
            .flatMap(({ value }) => getItems(value));
          const keys = [...sources, kind === 'PersistentVolume' ? get(data, 'spec') : undefined].map(
            (source) => entryOf(source, name)?.key,
          );
          const provisioner = getText(data, 'provisioner');
          const at = provisioner?.value === `kubernetes.io/${name}` ? provisioner : keys.find(Boolean);
          const message = `Kubernetes ${removed} has no built-in \`${name}\` volumes`;
          return at
            ? [
                {
                  at: [at],
                  level: 'warning',
                  linkGuess,
                  message,
                  remedy: 'Move the data to volumes of a CSI driver first.',
                },
              ]
            : [];
        },
      ),
    ),
  );

function flagsNamed({ components: own }: Cluster, name: string): Known<string>[] {
  return own.flatMap((component) => findFlag(component, name)?.value ?? []).filter(isKnown);
}

const builtInClouds: HazardReader = (model, move) => {
  const variable = settingsAt(model, move.cluster, move.at)?.string('cloud_provider') ?? ABSENT;
  return [...flagsNamed(move.cluster, 'cloud-provider'), variable].filter(isKnown).flatMap((provider) => {
    const { deprecated, removed } = own(CLOUDS, provider.value) ?? {};
    const hazard = (release: string | undefined, fate: string): readonly Hazard[] =>
      release === undefined
        ? []
        : crossing(move, { since: release }, () => [
            {
              at: [provider],
              level: 'error',
              message: `Kubernetes ${release} ${fate} the built-in cloud provider \`${provider.value}\``,
              remedy:
                "Set `cloud-provider` to `external`, and deploy the cloud's own controller manager and CSI driver.",
            },
          ]);
    return [...hazard(deprecated, 'turns off'), ...hazard(removed, 'removes')];
  });
};

const dockershim: HazardReader = (model, move) =>
  crossing(move, KUBERNETES.dockershimRemoved, () => {
    const { cluster } = move;
    if (
      cluster.installer.bringsRuntime ||
      cluster.nodes.some(({ runtime }) => runtime.state !== 'absent') ||
      !hasDocker(model, cluster)
    )
      return [];
    if (hostAt(model, cluster).names(/cri-docker|containerd\/config\.toml|cri-?o\b/)) return [];
    return [
      {
        at: [installsNear(model, 'docker', cluster)[0]?.install.at],
        level: 'error',
        message: `the nodes run Docker, and the kubelet loses its dockershim in ${KUBERNETES.dockershimRemoved.since}`,
        remedy: 'Move each node to containerd, or install cri-dockerd, first.',
      },
    ];
  });

const masterRole: HazardReader = (model, move) =>
  crossing(move, KUBEADM.controlPlaneTaint, () =>
    (move.cluster.installer.embedsKubernetes
      ? []
      : workloadsOf(model, move.cluster, new RegExp(escapeRegExp(OLD_ROLE)))
    ).flatMap(({ data, linkGuess }) => {
      const names = entriesUnder(data).flatMap(({ key, value }) => [key, getText(value) ?? key]);
      const old = names.find(({ value }) => value === OLD_ROLE);
      if (!old || names.some(({ value }) => value === 'node-role.kubernetes.io/control-plane')) return [];
      const message = `kubeadm ${KUBEADM.controlPlaneTaint.since} drops the \`master\` label and adds the \`control-plane\` taint, and this names only \`master\``;
      return [
        {
          at: [old],
          level: 'warning',
          linkGuess,
          message,
          remedy: 'Select and tolerate `node-role.kubernetes.io/control-plane`.',
        },
      ];
    }),
  );

const staticPods: HazardReader = (model, move) =>
  crossing(move, table.changes.staticPodsStandAlone, () =>
    workloadsOf(model, move.cluster, /^kind: *["']?Pod\b/m)
      .filter(({ kind, file }) => kind === 'Pod' && /\/(kubernetes\/|pod-)manifests\//.test(file?.destination ?? ''))
      .flatMap(({ data, linkGuess }) =>
        entriesUnder(data)
          .filter(({ key }) => OBJECT_REFERENCE.test(key.value))
          .map(({ key }) => ({
            at: [key],
            level: 'error',
            linkGuess,
            message: `from ${table.changes.staticPodsStandAlone.since} the kubelet refuses a static pod that refers to an API object, as \`${key.value}\` does`,
            remedy: 'Mount files of the host instead, or run it as a DaemonSet.',
          })),
      ),
  );

function fieldsNamed(model: Model, cluster: Cluster, kind: string, field: string): Known<string>[] {
  return model
    .of(documentsInUse)
    .filter((document) => document.kind.value === kind && clusterOf(model, document)?.cluster === cluster)
    .map((document) => asString(fieldIn(document, field)))
    .filter(isKnown);
}

const ipvs: HazardReader = (model, move) =>
  crossing(move, table.changes.ipvsDeprecated, () => {
    const settings = settingsAt(model, move.cluster, move.at);
    const isRemoved = settings?.flag('kube_proxy_remove') ?? ABSENT;
    const variable = settings && !(isKnown(isRemoved) && isRemoved.value) ? settings.string('kube_proxy_mode') : ABSENT;
    return [
      ...flagsNamed(move.cluster, 'proxy-mode'),
      ...fieldsNamed(model, move.cluster, 'KubeProxyConfiguration', 'mode'),
      variable,
    ]
      .filter((mode) => isKnown(mode) && mode.value === 'ipvs')
      .map((mode) => ({
        at: [mode],
        level: isWritten(mode) ? 'warning' : 'info',
        message: `kube-proxy's ipvs mode is deprecated from ${table.changes.ipvsDeprecated.since}, and still works`,
        remedy: 'Plan a move to `nftables`.',
      }));
  });

const flexVolumes: HazardReader = (_, move) =>
  crossing(move, table.changes.flexVolumeMountDropped, () =>
    (move.usesKubeadm ? flagsNamed(move.cluster, 'flex-volume-plugin-dir') : []).map((folder) => ({
      at: [folder],
      level: 'warning',
      message: `kubeadm ${table.changes.flexVolumeMountDropped.since} no longer mounts the \`flex-volume-plugin-dir\` into the controller manager`,
      remedy: 'Move to a CSI driver, or mount the folder with `extraVolumes`.',
    })),
  );

const eventRate: HazardReader = (model, move) =>
  crossing(move, table.changes.zeroEventRateIsUnlimited, () =>
    [
      ...flagsNamed(move.cluster, 'event-qps'),
      ...fieldsNamed(model, move.cluster, 'KubeletConfiguration', 'eventRecordQPS'),
    ]
      .filter(({ value }) => value === '0')
      .map((rate) => ({
        at: [rate],
        level: 'warning',
        message: `from ${table.changes.zeroEventRateIsUnlimited.since} an \`eventRecordQPS\` of 0 means no limit on the kubelet's events`,
        remedy: 'Set the limit that you want.',
      })),
  );

/** Nodes that are known to boot with version 1 are the business of a rule of their own. */
const unknownCgroups: HazardReader = (model, move) =>
  crossing(move, KUBERNETES.refusesCgroupV1, () => {
    const { version, isTolerated } = cgroupChoiceOf(model, move.cluster);
    if (isKnown(version) || isTolerated) return [];
    return [
      {
        level: 'info',
        message: `from ${KUBERNETES.refusesCgroupV1.since} the kubelet refuses cgroup v1, and the files do not say what the nodes boot with`,
        remedy: 'Check that `stat -fc %T /sys/fs/cgroup` prints `cgroup2fs` on each node.',
      },
    ];
  });

/** What Kubernetes changes under any installer, beyond the flags, gates and fields that other rules know. */
export const KUBERNETES_HAZARDS = [
  unservedApis,
  removedVolumes,
  builtInClouds,
  dockershim,
  masterRole,
  staticPods,
  ipvs,
  flexVolumes,
  eventRate,
  unknownCgroups,
];
