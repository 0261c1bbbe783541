import type { Manifest } from '../../artifacts/manifest.js';
import { nearMiss, type Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { own, wordList } from '../../values/collections.js';
import { get, getEntries, getItems, getText, type Data } from '../../values/data.js';
import { ownWorkloads, type OwnWorkload } from './objects.js';

/** The usual fields, with the real ones that are near them. A key is only judged by its nearness to one. */
const OF_POD = wordList(
  'containers initContainers volumes hostNetwork hostPID hostIPC hostAliases nodeSelector tolerations affinity dnsPolicy ' +
    'serviceAccountName serviceAccount priorityClassName',
);
const OF_CONTAINER = wordList(
  'image imagePullPolicy command args env envFrom ports volumeMounts securityContext livenessProbe readinessProbe',
);
const OF_CHART = wordList('chart repo version targetNamespace createNamespace valuesContent chartContent bootstrap');
const SPECS: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  'metallb.io': {
    IPAddressPool: wordList('addresses autoAssign avoidBuggyIPs'),
    AddressPool: wordList('addresses protocol'),
    L2Advertisement: wordList('ipAddressPools ipAddressPoolSelectors nodeSelectors interfaces'),
    BGPPeer: wordList('myASN peerASN peerAddress peerPort'),
  },
  'helm.cattle.io': { HelmChart: OF_CHART, HelmChartConfig: ['valuesContent'] },
  'upgrade.cattle.io': {
    Plan: wordList('concurrency nodeSelector serviceAccountName channel version upgrade prepare cordon'),
  },
};
const OF_KUBE_VIP = wordList('vip_interface vip_leaderelection vip_address vip_servicesinterface');

function inKeys(data: Data | undefined, known: readonly string[], owner: string): Mistake[] {
  return getEntries(data).flatMap(({ key }) => nearMiss(key, known, `${owner} has no field`));
}

function misplaced(data: Data, foreign: RegExp, message: string): Mistake[] {
  // A template's line may start the other block.
  return data.type === 'mapping' && !data.open && !data.at.file.content.includes('{{-')
    ? data.entries.flatMap(({ key }) =>
        foreign.test(key.value) ? { at: key.at, message: `\`${key.value}\` ${message}` } : [],
      )
    : [];
}

function inContainer(container: Data): Mistake[] {
  const image = getText(container, 'image');
  const isKubeVip = /\/kube-vip(:|$)/.test(image?.value ?? '');
  const tag = image?.match(/^ghcr\.io\/kube-vip\/kube-vip:(0\.[4-9]\.\d+|1\.\d+\.\d+)$/)?.groups[1];
  return [
    ...inKeys(container, OF_CONTAINER, 'a container'),
    ...misplaced(
      container,
      /^(hostNetwork|volumes|tolerations|nodeSelector|serviceAccountName)$/,
      'is a field of the pod, and is indented under a container',
    ),
    ...nearMiss(getText(container, 'imagePullPolicy'), wordList('Always IfNotPresent Never'), 'there is no policy'),
    ...(isKubeVip ? getItems(container, 'env') : []).flatMap((each) =>
      nearMiss(getText(each, 'name'), OF_KUBE_VIP, 'kube-vip does not read'),
    ),
    ...(tag
      ? [{ at: tag.at, message: `kube-vip's images are tagged with a \`v\`, and \`${tag.value}\` has none` }]
      : []),
  ];
}

function inWorkload({ pod }: OwnWorkload): Mistake[] {
  return [
    ...inKeys(pod, OF_POD, 'a pod'),
    ...misplaced(
      pod,
      /^(volumeMounts|env|args|imagePullPolicy)$/,
      'is a field of a container, and is indented under the pod',
    ),
    ...[...getItems(pod, 'initContainers'), ...getItems(pod, 'containers')].flatMap(inContainer),
  ];
}

function inObject({ apiVersion, kind, name, data }: Manifest): Mistake[] {
  if (kind === 'ConfigMap' && name?.value === 'kubevip')
    return getEntries(data, 'data').flatMap(({ key }) =>
      nearMiss(key, wordList('range-global cidr-global'), 'kube-vip does not read'),
    );
  const [group = '', version] = apiVersion.split('/');
  const kinds = own(SPECS, group);
  if (!kinds) return [];
  const fields = own(kinds, kind);
  if (!fields) return nearMiss(getText(data, 'kind'), Object.keys(kinds), `${group} has no kind`);
  const written = getText(data, 'apiVersion');
  return written && /^(IPAddressPool|L2Advertisement)$/.test(kind) && /^v1(beta2)?$/.test(version ?? '')
    ? [{ at: written.at, message: `MetalLB serves ${kind} as \`metallb.io/v1beta1\`` }]
    : inKeys(get(data, 'spec'), fields, kind);
}

/** Kinds, fields and values in the manifests of the cluster's own parts that are just beside the real ones. */
export function misspeltFields(model: Model): Mistake[] {
  const objects = model.artifacts.manifests.filter(({ placement }) => !placement.flow.isolated);
  return [...model.of(ownWorkloads).flatMap(inWorkload), ...objects.flatMap(inObject)];
}
