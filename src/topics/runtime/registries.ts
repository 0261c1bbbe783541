import { flagValues } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import { CONTAINERD } from '../../data/facts.js';
import { holds } from '../../data/lifetime.js';
import { stateOf } from '../../hosts/facts.js';
import { k3sRegistries, type Registries } from '../../installers/k3s/registries/registries.js';
import type { Linking } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { isYamlName } from '../../text/paths.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import { getEntries } from '../../values/data.js';
import { isKnown, spell } from '../../values/value.js';
import { rangeOf } from '../../values/version.js';
import { systemOf } from '../host/machine.js';
import { isPreparedFromStock, mayRunDocker, nodeHosts, selfPreparedHosts, type NodeHost } from '../host/nodes.js';
import { runtimeOf } from './choice.js';
import { containerdVersion } from './containerd.js';

/** A registry setting that is valid and has no effect on the pull that it is meant for. */
export interface UnusedRegistrySetting extends Linking {
  readonly at: Span;
  readonly message: string;
  readonly remedy: string;
  readonly related?: { readonly at: Span; readonly message: string };
}

export const K3S_REGISTRIES = '/etc/rancher/k3s/registries.yaml';

/** The registries that the repository's workloads pull from. */
function pulledFrom({ artifacts, repository }: Model): Text[] {
  // Workloads have no sign of an install, so they are not among the manifests.
  const files = repository.paths
    .filter((path) => isYamlName(path))
    .flatMap((path) => repository.read(path) ?? [])
    .filter(({ content }) => content.includes('containers:'));
  const inPods = files
    .flatMap((file) => Text.ofFile(file).matchAll(/^[ -]{1,80}image: *["']?(\S+)/m))
    .flatMap(({ groups: [, image] }) => image ?? []);
  const inCommands = artifacts.commands.flatMap(({ argv }) => flagValues(argv, '--image'));
  return [...inPods, ...inCommands].flatMap((image) => image.match(/^([\w-]+[.:][\w.:-]+)\//)?.groups[1] ?? []);
}

function ofMirrors(model: Model, { data, endpoints }: Registries): UnusedRegistrySetting[] {
  const keys = getEntries(data, 'mirrors').map(({ key }) => key);
  const names = new Set(keys.map(({ hasHoles, value }) => (hasHoles ? '*' : value)));
  const has = (name: string): boolean => names.has(name) || names.has('*');
  const withoutPort = (name: Text): string => name.value.replace(/:\d+$/, '');
  const unmatched = keys.flatMap((key) => {
    const pulls = model.of(pulledFrom);
    const pull = pulls.find((name) => withoutPort(name) === withoutPort(key) && !has(name.value));
    return pull && !pulls.some(({ value }) => value === key.value)
      ? {
          at: key.at,
          message: `the mirror is filed under \`${key.value}\`, but images are pulled from \`${pull.value}\``,
          remedy: 'Use the registry as images name it, with its port.',
          related: { at: pull.at, message: 'pulled here' },
        }
      : [];
  });
  const rootless = endpoints.flatMap((endpoint) => {
    const path = endpoint.match(/^https?:\/\/[^/]+(\/[\w./-]*\w)\/?$/)?.groups[1];
    return path && !/\/v2(\/|$)|\/api\//.test(path.value)
      ? {
          at: endpoint.at,
          message: `the path \`${path.value}\` is taken for the root of the registry's API, and has no \`/v2\``,
          remedy: "End the endpoint in `/v2`, and add a project's name with `rewrite`.",
        }
      : [];
  });
  return [...unmatched, ...rootless];
}

/** k3s reads registries.yaml on each node. */
function lackedByWorkers(model: Model, nodes: readonly NodeHost[]): UnusedRegistrySetting[] {
  const files = nodes
    .filter(({ placement, host }) => placement.machine ?? host.ownSteps(/registries/).length > 0)
    .map(({ host }) => host.fileAt(K3S_REGISTRIES));
  const file = files.find(isKnown);
  const keys = file
    ? getEntries(parseYamlTemplate(file.value.text).tree[0], 'mirrors').map(({ key }) => key.value)
    : [];
  const pull =
    keys.length > 0
      ? model
          .of(pulledFrom)
          .find(
            ({ value }) =>
              keys.includes(value) && !/^(docker\.io|ghcr\.io|quay\.io|gcr\.io|registry\.k8s\.io)$/.test(value),
          )
      : undefined;
  const hasNone = ({ host, placement }: NodeHost): boolean =>
    placement.machine
      ? !host.mayTouch(/registries|private-registry/)
      : host
          .steps(/registries|private-registry/)
          .every(({ event }) =>
            nodes.some(
              (other) => other.placement.flow === event.placement.flow && other.placement.flow !== placement.flow,
            ),
          );
  const lacking = pull && nodes.find((each) => each.node.role === 'worker' && hasNone(each));
  return file?.at && pull && lacking
    ? [
        {
          at: file.at,
          linkGuess: lacking.linkGuess,
          message: `not every agent gets registries.yaml, and a workload pulls from \`${pull.value}\``,
          remedy: 'Write the file on every node, before k3s starts there.',
          related: { at: lacking.at, message: 'this node has none' },
        },
      ]
    : [];
}

function unreadByContainerd(subject: NodeHost): UnusedRegistrySetting[] {
  const { model, host, cluster } = subject;
  const written = (pattern: RegExp): Event | undefined => host.ownSteps(pattern).find(({ kind }) => kind === 'write');
  const hosts = written(/^\/etc\/containerd\/certs\.d\/.*hosts\.toml\n/);
  const daemon = written(/^\/etc\/docker\/daemon\.json\n[^]*(insecure-registries|registry-mirrors)/);
  if ((!hosts && !daemon) || runtimeOf(model, cluster) !== 'containerd') return [];

  const isFirst =
    holds(CONTAINERD.hasDefaultConfigPath, rangeOf(containerdVersion(model, subject))) === 'never' ||
    hasDebianContainerd(subject, /debian\D?1[12]|bullseye|bookworm/);
  if (hosts && isFirst && !host.mayTouch(/config_path(?! = "")|s\W.*config_path/))
    return [
      {
        at: hosts.at,
        message: 'containerd 1 reads hosts.toml only if its config has `config_path`, and no step sets that',
        remedy: 'Set `config_path = "/etc/containerd/certs.d"` in the registry table of the CRI plugin.',
      },
    ];
  return daemon &&
    !mayRunDocker(subject) &&
    isPreparedFromStock(subject) &&
    !host.mayTouch(/certs\.d|registry\.(mirrors|configs)/)
    ? [
        {
          at: daemon.at,
          message: "the node runs containerd without Docker, and containerd does not read Docker's daemon.json",
          remedy: 'Give the registries to containerd, in hosts.toml files under `config_path`.',
        },
      ]
    : [];
}

/** Whether the node has containerd from Debian's own package, in a release whose name matches. */
export function hasDebianContainerd(subject: NodeHost, system = /debian/): boolean {
  const name = spell(systemOf(subject));
  return (
    isKnown(systemOf(subject)) &&
    name.includes('debian') &&
    system.test(name) &&
    spell(stateOf(subject.host, 'package:containerd').now) === 'on'
  );
}

export function unusedRegistrySettings(model: Model): UnusedRegistrySetting[] {
  const ofK3s = groupBy(
    model.of(nodeHosts).filter(({ cluster }) => cluster.installer.embedsKubernetes),
    ({ cluster }) => cluster,
  );
  return [
    ...model.of(k3sRegistries).flatMap((registries) => ofMirrors(model, registries)),
    ...[...ofK3s.values()].flatMap((nodes) => lackedByWorkers(model, nodes)),
    ...model.of(selfPreparedHosts).flatMap(unreadByContainerd),
  ];
}
