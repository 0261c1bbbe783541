import type { Fact, Setting } from '../../hosts/effects.js';
import { stateOf, stepsSetting } from '../../hosts/facts.js';
import type { Sighting } from '../../hosts/host.js';
import { fieldOf } from '../../installers/kubeadm/runs.js';
import { findFlag } from '../../link/component.js';
import type { Model } from '../../link/model.js';
import { asString, get } from '../../values/data.js';
import { ABSENT, agreed, spell, type Value } from '../../values/value.js';
import { broughtPlugins, type AttachedPlugin } from '../cni/index.js';
import { k3sNodeOf, podNetworkOf } from '../cni/pod-network.js';
import { kubeadmRunOf, mayIgnoreCheck, mayRunDocker, nodeHosts, type NodeHost } from './nodes.js';

/** Something that a node needs of its kernel. */
export interface KernelNeed {
  readonly fact: Fact;
  readonly value: string;
  /** The state that is needed, for messages: "swap is off". */
  readonly wanted: string;
  readonly because: string;
  /** The install stops without it. Otherwise it is enough that it holds when the run ends. */
  readonly isChecked: boolean;
  /** Nothing restores it after a reboot. */
  readonly mustPersist: boolean;
  readonly howToApply: string;
  readonly howToPersist: string;
}

/** A need with how it stands on one node. */
export interface NeedOnHost extends NodeHost, KernelNeed {
  /** When it is needed. */
  readonly now: Value<string>;
  /** After a reboot at the end of the run. */
  readonly afterReboot: Value<string>;
  /** The steps that set it to what is needed. */
  readonly steps: readonly (Sighting & { readonly setting: Setting })[];
}

const SWAP: KernelNeed = {
  fact: 'swap',
  value: 'off',
  wanted: 'swap is turned off',
  because: 'the kubelet does not start with swap',
  isChecked: true,
  mustPersist: true,
  howToApply: 'Run `swapoff -a`',
  howToPersist: 'Remove or comment out the swap line of /etc/fstab',
};

const BRIDGE_FILTER: KernelNeed = {
  fact: 'module:br_netfilter',
  value: 'on',
  wanted: '`br_netfilter` is loaded',
  because: 'flannel needs the module',
  isChecked: false,
  mustPersist: true,
  howToApply: 'Run `modprobe br_netfilter`',
  howToPersist: 'List `br_netfilter` in /etc/modules-load.d/kubernetes.conf',
};

function sysctlNeed(key: string, value: string, because: string, mustPersist: boolean): KernelNeed {
  return {
    fact: `sysctl:${key}`,
    value,
    wanted: `\`${key}\` is set to ${value}`,
    because,
    isChecked: true,
    mustPersist,
    howToApply: 'Run `sysctl --system`',
    howToPersist: `Put \`${key} = ${value}\` in the last file of /etc/sysctl.d that sets it`,
  };
}

// Docker, Calico and the bridge plugin each turn it on again after a reboot.
const FORWARDING = sysctlNeed('net.ipv4.ip_forward', '1', 'a node must forward packets', false);

const KERNEL_DEFAULTS = Object.entries({
  'vm.overcommit_memory': '1',
  'kernel.panic': '10',
  'kernel.panic_on_oops': '1',
}).map(([key, value]) => sysctlNeed(key, value, 'with `protect-kernel-defaults` the kubelet only checks it', true));

const ALLOWS_SWAP = /failSwapOn"?: *"?(false|\uE000)|fail-swap-on"?[=:, ]+"?(false|\uE000)/i;

function mayAllowSwap({ model, host, cluster }: NodeHost): boolean {
  if (host.observed) return spell(host.observed.state('kubelet:failSwapOn')?.now ?? ABSENT) !== 'true';
  const byFlag = cluster.components.some((component) => findFlag(component, 'fail-swap-on'));
  return byFlag || host.names(ALLOWS_SWAP) || model.artifacts.manifests.some(({ data }) => get(data, 'failSwapOn'));
}

function protectsKernelDefaults({ model, cluster, node, host }: NodeHost): boolean {
  const k3s = k3sNodeOf(model, node)?.settings;
  if (k3s)
    return (
      k3s.isOn('protect-kernel-defaults') ||
      k3s.list('kubelet-arg').some((arg) => /^(--)?protect-kernel-defaults=true$/.test(spell(arg)))
    );
  const fields = cluster.nodes
    .map(kubeadmRunOf)
    .flatMap((run) => (run?.action === 'init' ? asString(fieldOf(run, 'Kubelet', 'protectKernelDefaults')) : []));
  return !host.observed && spell(agreed(fields)) === 'true';
}

function isApplied({ url, placement }: AttachedPlugin): boolean {
  return url !== undefined && !placement.flow.isolated;
}

function needsOf(subject: NodeHost): KernelNeed[] {
  const { model, cluster, host } = subject;
  const protectedKeys = protectsKernelDefaults(subject) ? KERNEL_DEFAULTS : [];
  if (cluster.installer.embedsKubernetes) return protectedKeys;
  if (!cluster.installer.hasPreflightChecks && !host.observed) return [];

  const hasDocker = mayRunDocker(subject);
  // Where the repository can install any of several plugins, its nodes must be ready for each.
  const network = podNetworkOf(model, cluster, host);
  const plugins = network ? [network] : (model.of(broughtPlugins).get(cluster) ?? []).filter(isApplied);
  const usesBridge = plugins.some(({ name }) => name === 'flannel') && !host.names(/EnableNFTables/);
  return [
    ...(mayAllowSwap(subject) ? [] : [SWAP]),
    ...(hasDocker || mayIgnoreCheck(subject, /ip_forward/) ? [] : [FORWARDING]),
    ...protectedKeys,
    ...(usesBridge && !hasDocker ? [BRIDGE_FILTER] : []),
  ];
}

export function kernelNeeds(model: Model): NeedOnHost[] {
  return model.of(nodeHosts).flatMap((subject) =>
    needsOf(subject).map((need) => {
      const { host, start } = subject;
      const atEnd = stateOf(host, need.fact);
      const steps = stepsSetting(host, need.fact).filter(({ setting }) => setting.value === need.value);
      return {
        ...subject,
        ...need,
        steps,
        afterReboot: atEnd.afterReboot,
        now: need.isChecked && start ? stateOf(host, need.fact, start).now : atEnd.now,
      };
    }),
  );
}
