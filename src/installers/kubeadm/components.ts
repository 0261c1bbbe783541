import type { Component, ComponentFlag, ComponentName } from '../../link/component.js';
import type { Model } from '../../link/model.js';
import { folderOf } from '../../text/paths.js';
import { asString, get, getText, lookupString, type Data } from '../../values/data.js';
import { convert, firstSet, ifKnown, isKnown, known, unknown, withDefault, type Value } from '../../values/value.js';
import type { VersionRange } from '../../values/version.js';
import { findArgument } from '../components/arguments.js';
import { componentVersion } from '../components/versions.js';
import { KUBEADM_INSTALLER } from './descriptor.js';
import { fieldOf, setting, type KubeadmRun } from './runs.js';
import { bestVersion, versionImpliedByApi } from './versions.js';

export const SECTIONS = [
  ['kube-apiserver', 'apiServer'],
  ['kube-controller-manager', 'controllerManager'],
  ['kube-scheduler', 'scheduler'],
] as const;

/** Trust stores are mounted where the host has them. */
const TRUST_STORES = [
  '/etc/ssl/certs',
  '/etc/ca-certificates',
  '/etc/pki',
  '/usr/share/ca-certificates',
  '/usr/local/share/ca-certificates',
];

const OWN_MOUNTS: Readonly<Record<string, readonly string[]>> = {
  apiServer: TRUST_STORES,
  controllerManager: [
    ...TRUST_STORES,
    '/etc/kubernetes/controller-manager.conf',
    '/usr/libexec/kubernetes/kubelet-plugins/volume/exec',
  ],
  scheduler: ['/etc/kubernetes/scheduler.conf'],
};

/** The kubelet's flags pass through an environment file, where systemd reads `a=""` as `a=`. */
function withoutEmptyQuotes({ name, value }: ComponentFlag): ComponentFlag {
  if (!isKnown(value) || !value.value.includes('=""')) return { name, value };
  const text = value.text?.replaceAll(/(?<==)""/, () => '');
  return { name, value: { ...value, value: value.value.replaceAll('=""', '='), text } };
}

/** The flags that a run's config adds to each component. */
export function componentsOf(model: Model, run: KubeadmRun, kubernetes: Value<VersionRange>): Component[] {
  const version = bestVersion(kubernetes, versionImpliedByApi(run));
  const build = (name: ComponentName, extraArgs: Value<Data>): Component => {
    const at = (extraArgs.state !== 'absent' && extraArgs.at) || run.at;
    return { name, at, placement: run.placement, startedBy: KUBEADM_INSTALLER, version, ...flagsIn(extraArgs) };
  };
  const registers = run.action === 'init' || run.action === 'join';
  const kubeletArgs = fieldOf(run, run.action === 'init' ? 'Init' : 'Join', 'nodeRegistration', 'kubeletExtraArgs');
  const kubeletVersion = bestVersion(componentVersion(model, 'kubelet', run.invocation?.command ?? run), version);
  const kubelet = build('kubelet', kubeletArgs);
  const hasControlPlane = run.action === 'init' || (run.action === 'upgrade apply' && isKnown(run.config));
  return [
    ...(hasControlPlane ? SECTIONS : []).map(([name, section]) => ({
      ...build(name, fieldOf(run, 'Cluster', section, 'extraArgs')),
      mounts: mountsOf(run, section),
    })),
    ...(registers ? [{ ...kubelet, flags: kubelet.flags.map(withoutEmptyQuotes), version: kubeletVersion }] : []),
  ];
}

/** A map up to v1beta3, and a list of names and values from v1beta4. */
export function flagsIn(extraArgs: Value<Data>): Pick<Component, 'flags' | 'openBecause'> {
  if (!isKnown(extraArgs))
    return { flags: [], openBecause: extraArgs.state === 'unknown' ? extraArgs.reason : undefined };
  const data = extraArgs.value;
  if (data.type === 'scalar') return { flags: [], openBecause: 'a template fills in the flags' };
  const pairs =
    data.type === 'list'
      ? data.items.map((item) => ({ key: getText(item, 'name'), value: get(item, 'value') }))
      : data.entries;
  const flags = pairs.flatMap(({ key, value }): ComponentFlag[] =>
    key ? [{ name: key, value: value ? asString(known(value, { at: value.at })) : known('') }] : [],
  );
  const isOpen = data.open === true || flags.length < pairs.length || flags.some(({ name }) => name.hasHoles);
  return { flags, openBecause: isOpen ? 'a template may add flags' : undefined };
}

/** Patches can change anything in a static pod. */
export function mayBePatched(run: KubeadmRun): boolean {
  const oldFlag = run.invocation && findArgument(run.invocation, 'experimental-patches', 'experimental-kustomize');
  return oldFlag !== undefined || setting(run, 'patches').state !== 'absent';
}

function mountsOf(run: KubeadmRun, section: string): Value<string>[] | undefined {
  const volumes = fieldOf(run, 'Cluster', section, 'extraVolumes');
  if (volumes.state === 'unknown' || mayBePatched(run) || run.action !== 'init') return undefined;
  const list = ifKnown(volumes);
  if (list && (list.type !== 'list' || list.open)) return undefined;
  const etcdFolders = ['caFile', 'certFile', 'keyFile']
    .map((key) => convert(asString(fieldOf(run, 'Cluster', 'etcd', 'external', key)), folderOf))
    .filter((folder) => folder.state !== 'absent');
  const certificates = withDefault(setting(run, 'certificatesDir'), '/etc/kubernetes/pki', 'kubeadm default');
  return [
    ...(list?.items ?? []).map((volume) => firstSet(lookupString(volume, 'mountPath'), unknown('no mountPath'))),
    ...(OWN_MOUNTS[section] ?? []).map((path) => known(path)),
    ...(section === 'scheduler' ? [] : [certificates]),
    ...(section === 'apiServer' ? etcdFolders : []),
  ];
}
