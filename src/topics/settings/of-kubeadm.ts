import { canShareHost } from '../../artifacts/placement.js';
import table from '../../data/kubernetes/settings.json';
import { NOT_IN_REPOSITORY } from '../../installers/components/network.js';
import { kubeadmViewOf } from '../../installers/kubeadm/clusters.js';
import { componentsOf, mayBePatched, SECTIONS } from '../../installers/kubeadm/components.js';
import { fieldOf, listSetting, setting } from '../../installers/kubeadm/runs.js';
import { SETTINGS, type SettingName } from '../../installers/kubeadm/settings.js';
import { serviceSubnetOf } from '../../installers/kubeadm/shape.js';
import type { Cluster, ClusterNode } from '../../link/cluster.js';
import { COMPONENT_NAMES, findFlag, type ComponentName } from '../../link/component.js';
import type { Model } from '../../link/model.js';
import { only, own } from '../../values/collections.js';
import { areAlternatives } from '../../values/guard.js';
import { ABSENT, firstSet, placeOf, spell, type Value } from '../../values/value.js';
import { KUBEADM_NAMES } from './names.js';
import { listSettingOf, settingOf, tableSource, type Effective } from './setting.js';
import {
  configSources,
  doubtSource,
  editedSources,
  fieldSource,
  flagSource,
  NO_SOURCE,
  type InstallerSettings,
} from './sources.js';

const CONTROL_PLANE = SECTIONS.map(([name]) => name);
const LISTS: readonly SettingName[] = ['ignoredChecks', 'skippedPhases', 'certSANs', 'caCertHashes'];
const GENERATED_FILES = {
  ...Object.fromEntries(CONTROL_PLANE.map((name) => [name, `/etc/kubernetes/manifests/${name}.yaml`])),
  kubelet: '/var/lib/kubelet/config.yaml',
};
const PASSED_ON: Readonly<Record<string, SettingName>> = {
  'kube-apiserver.service-cluster-ip-range': 'serviceSubnet',
  'kube-controller-manager.cluster-cidr': 'podSubnet',
};

export const KUBEADM_BUILT_IN = tableSource(table.kubeadm, 'kubeadm default', 'kubeadm');

export function kubeadmSettings(model: Model, view: Cluster, node: ClusterNode): InstallerSettings | undefined {
  const cluster = kubeadmViewOf(model, view);
  const run = cluster?.nodes.find((one) => one === node)?.run;
  if (!cluster || !run) return undefined;
  // The cluster's config is that of its first node, in the variant that goes with this one.
  const founder =
    run.action === 'init'
      ? run
      : only(cluster.founders.filter(({ placement }) => !areAlternatives(placement.guards, run.placement.guards)));
  const flagFiles = cluster.kubelet.components.filter(
    (component) => !component.startedBy && canShareHost(component, node),
  );
  const components = [
    ...(founder ? componentsOf(model, founder, ABSENT).filter(({ name }) => name !== 'kubelet') : []),
    ...componentsOf(model, run, ABSENT).filter(({ name }) => name === 'kubelet'),
    ...flagFiles.map((file) => ({ ...file, openBecause: undefined })),
  ];
  const defaults: Partial<Record<SettingName, Value<string>>> = {
    serviceSubnet: serviceSubnetOf(founder ? [founder] : []),
    dnsDomain: cluster.dns.domain,
  };
  const ofCluster = (name: SettingName): Effective => {
    const { init }: Partial<Record<string, string>> = SETTINGS[name];
    const from = init?.startsWith('Cluster') ? founder : run;
    if (!from) return settingOf(NOT_IN_REPOSITORY);
    return LISTS.includes(name)
      ? listSettingOf(listSetting(from, name))
      : settingOf(firstSet(setting(from, name), defaults[name] ?? ABSENT));
  };
  const skipped = founder ? listSetting(founder, 'skippedPhases').map(spell) : [];
  return {
    own: {
      names: () => KUBEADM_NAMES.keys(),
      get(name) {
        const key = KUBEADM_NAMES.get(name);
        return key && ofCluster(key);
      },
    },
    layers: [
      ...(mayBePatched(run)
        ? [
            doubtSource(
              [...CONTROL_PLANE, 'kubelet'],
              "kubeadm's patches may change it",
              placeOf(setting(run, 'patches')),
            ),
          ]
        : []),
      ...editedSources(model, GENERATED_FILES),
      flagSource(components),
      ...(founder
        ? [
            fieldSource('kubelet', (path) => fieldOf(founder, 'Kubelet', ...path)),
            fieldSource('kube-proxy', (path) => fieldOf(founder, 'KubeProxy', ...path)),
          ]
        : [doubtSource(COMPONENT_NAMES, 'the config that the cluster starts with is not known')]),
      {
        names: () => [],
        get: (name) =>
          [own(PASSED_ON, name) ?? []]
            .flat()
            .map(ofCluster)
            .find(({ isSet }) => isSet),
      },
      KUBEADM_BUILT_IN,
    ],
    without: skipped.some((phase) => /^addon(\/kube-proxy)?$/.test(phase)) ? ['kube-proxy'] : [],
  };
}

/** The components that the files start on one machine, with nothing but their own flags and configs. */
export function manualSettings(model: Model, cluster: Cluster, node: ClusterNode): InstallerSettings {
  const names: readonly ComponentName[] = node.role === 'worker' ? ['kubelet', 'kube-proxy'] : CONTROL_PLANE;
  const components = names.flatMap((name) => {
    const candidates = cluster.components.filter((one) => one.name === name && canShareHost(one, node));
    return candidates.find(({ at }) => at === node.at) ?? candidates[0] ?? [];
  });
  const hasConfig = components.some((component) => component.name === 'kubelet' && findFlag(component, 'config'));
  return {
    own: NO_SOURCE,
    layers: [
      flagSource(components),
      ...configSources(model, components),
      ...(hasConfig ? [] : [tableSource(table.withoutConfig, 'kubelet default')]),
    ],
    without: COMPONENT_NAMES.filter((name) => !components.some((component) => component.name === name)),
  };
}
