import { DEFAULT_ROUTE_ADDRESS, type Cluster, type ClusterNode, type Network } from '../../link/cluster.js';
import { flagValue, type Component, type ComponentName } from '../../link/component.js';
import { link, type Linked, type Member } from '../../link/link.js';
import type { Model } from '../../link/model.js';
import { valueInUse } from '../../link/named-values.js';
import { spanKey } from '../../text/span.js';
import { ABSENT, agreed, firstSet, guessed, isKnown, known, withDefault, type Value } from '../../values/value.js';
import { formatVersion, parseVersion, type VersionRange } from '../../values/version.js';
import { splitList, switchValue } from '../components/arguments.js';
import { configOf } from '../components/component-config.js';
import { fieldIn } from '../components/documents.js';
import { launchedComponents } from '../components/launches.js';
import {
  kubeletDns,
  kubeletSetting,
  nodeSizes,
  NOT_IN_REPOSITORY,
  rangesIn,
  type KubeletSettings,
} from '../components/network.js';
import { hostNameOf, isUnspecified, machineAddresses } from '../components/nodes.js';
import { BY_HAND } from './descriptor.js';

interface Process extends Member {
  readonly component: Component;
}

/** Control planes that are put together from units, static pods or scripts. */
export function manualClusters(model: Model): readonly Cluster[] {
  const processes = model.of(launchedComponents).map(toMember);
  return link(processes, model.hints, 'control plane').flatMap((group) => toCluster(model, group));
}

function toMember(component: Component): Process {
  const initialises = component.name === 'kube-apiserver';
  const etcd = flagValue(component, 'etcd-servers');
  const store = initialises && isKnown(etcd) && !/localhost|127\.0\.0\.1/.test(etcd.value) ? etcd.value : undefined;
  const { at, placement } = component;
  return { at, placement, component, initialises, store, answersTo: [], joinsHost: ABSENT };
}

function named(components: readonly Component[], wanted: ComponentName): Component[] {
  return components.filter(({ name }) => name === wanted);
}

function parseRelease(written: string): VersionRange | undefined {
  return /^v?1\.\d/.test(written) ? parseVersion(written) : undefined;
}

function toCluster(model: Model, { name, members, guesses }: Linked<Process>): Cluster[] {
  const components = members.map(({ component }) => component);
  const [founder] = [...named(components, 'kube-apiserver'), ...named(components, 'kube-controller-manager')];
  if (!founder) return [];
  const { at, placement } = founder;
  const kubelet = settingsOf(model, named(components, 'kubelet'));
  const kubernetes = agreed(
    named(components, founder.name).map(({ version }) => version),
    formatVersion,
  );
  const likely = isKnown(kubernetes)
    ? kubernetes
    : (valueInUse(model, '(?:k8s|kube|kubernetes)_version', parseRelease, founder) ?? kubernetes);
  const running = members.filter(({ component }) => component.name === founder.name || component.name === 'kubelet');
  // A unit that is written here and copied to machines runs only on those.
  const copied = new Set(running.filter(({ placement }) => placement.machine).map(({ at }) => spanKey(at)));
  const hosts = running.filter(({ at, placement }) => placement.machine ?? !copied.has(spanKey(at)));
  return [
    {
      name,
      installer: BY_HAND,
      at,
      placement,
      parts: [founder, ...components.filter((component) => component !== founder)],
      nodes: hosts.map((member) => ({ ...toNode(model, member.component), linkGuess: guesses.get(member) })),
      versions: { kubernetes, installer: ABSENT, coredns: ABSENT },
      network: networkOf(components, kubelet),
      dns: { isDeployed: known(false), domain: NOT_IN_REPOSITORY, ...kubeletDns(kubelet) },
      components: components.map((component) =>
        isKnown(component.version)
          ? component
          : { ...component, version: guessed(likely, `it is that of ${founder.name}`) },
      ),
      steps: [{ at, placement, action: 'install', kubernetes, installer: ABSENT }],
    },
  ];
}

function networkOf(components: readonly Component[], kubelet: KubeletSettings): Network {
  const managers = named(components, 'kube-controller-manager');
  const managerFlag = (flag: string): Value<string> => agreed(managers.map((manager) => flagValue(manager, flag)));
  const services = agreed(
    named(components, 'kube-apiserver').map((server) => flagValue(server, 'service-cluster-ip-range')),
  );
  const allocates = agreed(managers.map((manager) => switchValue(manager, 'allocate-node-cidrs')));
  const pods = rangesIn(managerFlag('cluster-cidr'));
  return {
    // Without --cluster-cidr, the network plugin alone knows the pod range.
    pods: pods.length > 0 ? pods : [NOT_IN_REPOSITORY],
    services: rangesIn(withDefault(services, '10.0.0.0/24', 'kube-apiserver default')),
    allocatesNodeBlocks: withDefault(allocates, false, 'kube-controller-manager default'),
    ...nodeSizes(managerFlag, pods, kubelet),
    plugin: ABSENT,
    virtualAddresses: [],
  };
}

function settingsOf(model: Model, kubelets: readonly Component[]): KubeletSettings {
  const configs = kubelets.map((kubelet) => configOf(model, kubelet));
  return {
    components: kubelets,
    field: (...path) => agreed(configs.map((config) => (isKnown(config) ? fieldIn(config.value, ...path) : config))),
  };
}

function toNode(model: Model, component: Component): ClusterNode {
  const { at, placement, version } = component;
  const isKubelet = component.name === 'kubelet';
  const address = (flag: string): Value<string> =>
    isUnspecified(flagValue(component, flag)) ? ABSENT : flagValue(component, flag);
  return {
    at,
    placement,
    name: firstSet(isKubelet ? flagValue(component, 'hostname-override') : ABSENT, hostNameOf(placement)),
    role: isKubelet ? 'worker' : 'control-plane',
    bindAddress: isKubelet ? ABSENT : flagValue(component, 'bind-address'),
    advertiseAddress: isKubelet
      ? ABSENT
      : firstSet(address('advertise-address'), address('bind-address'), DEFAULT_ROUTE_ADDRESS),
    ...machineAddresses(placement, isKubelet ? splitList(flagValue(component, 'node-ip')) : []),
    joins: ABSENT,
    initialises: !isKubelet,
    version: isKubelet ? version : NOT_IN_REPOSITORY,
    runtime: isKubelet
      ? kubeletSetting(settingsOf(model, [component]), 'container-runtime-endpoint', 'containerRuntimeEndpoint')
      : ABSENT,
    resolvConf: isKubelet ? kubeletSetting(settingsOf(model, [component]), 'resolv-conf', 'resolvConf') : ABSENT,
  };
}
