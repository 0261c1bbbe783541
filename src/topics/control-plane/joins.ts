import { programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Manifest } from '../../artifacts/manifest.js';
import { switchValue } from '../../installers/components/arguments.js';
import { kubeconfigs } from '../../installers/components/kubeconfigs.js';
import { clusterOf } from '../../installers/index.js';
import { kubeadmClusters, type KubeadmCluster, type KubeadmNode } from '../../installers/kubeadm/clusters.js';
import { invocations, type Invocation } from '../../installers/kubeadm/invocations.js';
import { fieldOf, listSetting, setting, type KubeadmRun } from '../../installers/kubeadm/runs.js';
import { isLeftFromEarlierRun } from '../../installers/kubeadm/saved-joins.js';
import { clusterSetting } from '../../installers/kubeadm/shape.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import { anyHostOf, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { mayComeWithMachine } from '../../link/switches.js';
import type { SourceFile } from '../../text/source-file.js';
import { groupBy } from '../../values/collections.js';
import { getItems, getText, lookupString } from '../../values/data.js';
import { endpointOf } from '../../values/endpoint.js';
import { formatIp, nthAddress } from '../../values/ip.js';
import { convert, guessed, isKnown, known, type Value } from '../../values/value.js';

/** What the repository's other commands do that a join may rely on. */
interface SideWork {
  readonly uploadsCerts: boolean;
  readonly copiesCerts: boolean;
  readonly createsTokens: boolean;
  readonly editsClusterConfig: boolean;
}

export interface Join extends SideWork, Linking {
  readonly cluster: KubeadmCluster;
  readonly node: KubeadmNode;
  /** No inventory says that this node exists, and the cluster is given an endpoint under other settings than today's. */
  readonly mayComeWithEndpoint: boolean;
  /** Those that `init` is told to create. */
  readonly tokens: readonly Value<string>[];
}

const CERTIFICATES =
  /\b((sa|ca)\.key|front-proxy-ca|download-certs)\b|kubernetes\/pki\/?([*{\uE000]|["']?(\s|$))|^(tar|unzip|rsync|scp|aws|gsutil) .*(\b(pki|certs)\b|\/etc\/kubernetes\/?(\s|$))/;

/** Whether a step that we cannot see into runs after `init` in its flow, or before the join in its own. */
function hasUnseenStepBefore(model: Model, { founders }: KubeadmCluster, { run }: KubeadmNode): boolean {
  const eventOf = (one: KubeadmRun): Event | undefined => model.of(timelines).eventOf(one.invocation?.command ?? one);
  const join = eventOf(run);
  const inits = founders.flatMap((founder) => eventOf(founder) ?? []);
  return model
    .of(timelines)
    .touching(CERTIFICATES)
    .some(({ placement: { flow }, order }) => {
      const init = inits.find(({ placement }) => placement.flow === flow);
      const isJoinFlow = join?.placement.flow === flow;
      return (init !== undefined || isJoinFlow) && (!init || init.order < order) && (!isJoinFlow || order < join.order);
    });
}

function sideWork(model: Model, cluster: Cluster): SideWork {
  const all = model.of(invocations);
  const calls = (word: string): boolean => all.some(({ operands }) => operands.some(({ value }) => value === word));
  const { commands, manifests } = model.artifacts;
  const host = anyHostOf(model, cluster);
  const isToken = ({ data }: Manifest): boolean => getText(data, 'type')?.value === 'bootstrap.kubernetes.io/token';
  const mayUpload = (init: Invocation): boolean =>
    switchValue(init, 'upload-certs', 'experimental-upload-certs').state !== 'absent';
  return {
    uploadsCerts: calls('upload-certs') || all.some((init) => init.action === 'init' && mayUpload(init)),
    copiesCerts: host.names(CERTIFICATES),
    createsTokens: calls('token') || manifests.some(isToken) || host.names(/bootstrap\.kubernetes\.io\/token/),
    editsClusterConfig:
      calls('upload-config') ||
      commands.some(
        (command) =>
          programOf(command) === 'kubectl' && command.argv.some(({ value }) => /(^|\/)kubeadm-config$/.test(value)),
      ),
  };
}

function tokensOf(run: KubeadmRun): Value<string>[] {
  const listed = fieldOf(run, 'Init', 'bootstrapTokens');
  const inConfig = isKnown(listed) ? getItems(listed.value).map((item) => lookupString(item, 'token')) : [];
  const flag = setting(run, 'token');
  return flag.state === 'absent' ? inConfig : [flag];
}

function filesOf({ founders }: KubeadmCluster): SourceFile[] {
  return founders.flatMap(({ at, config }) => [at.file, ...(isKnown(config) ? [config.value.at.file] : [])]);
}

/** The joins of clusters whose `init` is in the repository. */
export function joins(model: Model): readonly Join[] {
  return model
    .of(kubeadmClusters)
    .filter(({ founders }) => founders.length > 0)
    .flatMap((cluster) => {
      const joining = cluster.nodes.filter(
        (node) => node.run.action === 'join' && !isLeftFromEarlierRun(model, node.run),
      );
      const shared = joining.length > 0 && {
        cluster,
        tokens: cluster.founders.flatMap(tokensOf),
        ...sideWork(model, cluster),
      };
      return shared
        ? joining.map((node) => ({
            ...shared,
            node,
            copiesCerts: shared.copiesCerts || hasUnseenStepBefore(model, cluster, node),
            mayComeWithEndpoint: mayComeWithMachine(model, node, /control-?plane-?endpoint/i, filesOf(cluster)),
            uploadsCerts: shared.uploadsCerts || mayComeWithMachine(model, node, /upload-certs/, filesOf(cluster)),
            linkGuess: node.linkGuess,
          }))
        : [];
    });
}

export interface Contact {
  /** The host by which a join or a kubeconfig reaches the API server. */
  readonly host: Value<string>;
  readonly cluster: KubeadmCluster;
  /** The names that kubeadm puts in the certificates besides the nodes' own. */
  readonly sharedNames: readonly Value<string>[];
}

const CLUSTER_CA = /kube|k8s|pki|(^|\/)ca\.\w+$/;

export function contacts(model: Model): readonly Contact[] {
  const all = model.of(kubeadmClusters).filter(({ founders }) => founders.length > 0);
  if (all.length === 0) return [];
  // Webhooks and other services are reached through files of the same form, which trust another CA.
  const clients = model
    .of(kubeconfigs)
    .filter(
      ({ overridesName, isSaved, caPath }) =>
        !overridesName && !isSaved && (!isKnown(caPath) || CLUSTER_CA.test(caPath.value)),
    );
  const byCluster = groupBy(clients, (kubeconfig) => clusterOf(model, kubeconfig)?.cluster);
  return all.flatMap((cluster) => {
    const { founders, nodes } = cluster;
    const urls = [
      ...nodes
        .filter((node) => !isLeftFromEarlierRun(model, node.run))
        .map((node) => guessed(node.joins, node.linkGuess)),
      ...(byCluster.get(cluster) ?? []).map(({ server }) => server),
    ];
    const [services] = cluster.network.services;
    const sharedNames = [
      endpointOf(clusterSetting(founders, 'controlPlaneEndpoint')).host,
      ...founders.flatMap((run) => listSetting(run, 'certSANs')),
      ...['kubernetes', 'kubernetes.default', 'kubernetes.default.svc'].map((name) => known(name)),
      convert(cluster.dns.domain, (domain) => `kubernetes.default.svc.${domain}`),
      ...(services ? [convert(services, (range) => formatIp(nthAddress(range, 1)))] : []),
    ];
    return urls.map((url) => ({ cluster, sharedNames, host: endpointOf(url).host }));
  });
}
