import type { Command } from '../../artifacts/command.js';
import { parseImage } from '../../artifacts/image.js';
import { podSpecOf, type Manifest } from '../../artifacts/manifest.js';
import type { Placed } from '../../artifacts/placement.js';
import { argumentValue, findArgument, switchValue } from '../../installers/components/arguments.js';
import { clusterOf } from '../../installers/index.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { get, getItems, getText, getTexts } from '../../values/data.js';
import { parseBool } from '../../values/go-formats.js';
import { ABSENT, convert, firstSet, placeOf, spell, unknown, withDefault, type Value } from '../../values/value.js';
import { pinnedVersion, type VersionRange } from '../../values/version.js';
import { variableOf } from '../cni/from-manifests.js';
import { kubeVipGenerator } from '../network/virtual-addresses.js';

/** A manifest of kube-vip, or the command that prints one. */
export interface KubeVip extends Placed, Linking {
  readonly model: Model;
  readonly cluster: Cluster;
  readonly address: Value<string>;
  readonly version: Value<VersionRange>;
  readonly servesControlPlane: Value<boolean>;
  readonly servesServices: Value<boolean>;
  /** Where a static pod in ARP mode, which must win a lease first, is given the admin.conf of its node. */
  readonly usesAdminConf: Span | undefined;
  /** Where the old `vip_address` is given with no mask. */
  readonly lacksMask: Span | undefined;
}

type Settings = Omit<KubeVip, 'model' | 'cluster'>;

function versionOfImage(image: Text | undefined): Value<VersionRange> {
  return pinnedVersion(image && parseImage(image).tag);
}

function ofManifest(manifest: Manifest): Settings[] {
  const [container, ...others] = getItems(podSpecOf(manifest), 'containers');
  const image = getText(container, 'image');
  if (!image || others.length > 0 || parseImage(image).name !== 'kube-vip') return [];
  const env = get(container, 'env');
  // A patch of an overlay has no arguments, and only some of the variables.
  const isClosed =
    !get(container, 'envFrom') &&
    getTexts(container, 'args').length === 1 &&
    env?.type === 'list' &&
    !env.open &&
    env.items.every((entry) => getText(entry, 'name')?.hasHoles === false);
  const variable = (name: string): Value<string> =>
    firstSet(variableOf(manifest, name), isClosed ? ABSENT : unknown('it may be set elsewhere'));
  const flag = (name: string): Value<boolean> => withDefault(convert(variable(name), parseBool), false, 'default');
  const mounted = getItems(podSpecOf(manifest), 'volumes')
    .map((volume) => getText(volume, 'hostPath', 'path'))
    .find((path) => path?.value === '/etc/kubernetes/admin.conf');
  const hasMask = ['address', 'vip_subnet'].some((name) => variable(name).state !== 'absent');
  return [
    {
      at: image.at,
      placement: manifest.placement,
      address: firstSet(variable('address'), variable('vip_address')),
      version: versionOfImage(image),
      servesControlPlane: flag('cp_enable'),
      servesServices: flag('svc_enable'),
      usesAdminConf:
        manifest.kind === 'Pod' &&
        spell(variable('vip_arp')) === 'true' &&
        manifest.file?.destination?.startsWith('/etc/kubernetes/manifests/')
          ? mounted?.at
          : undefined,
      lacksMask: hasMask ? undefined : placeOf(variable('vip_address')),
    },
  ];
}

function ofCommand(command: Command): Settings[] {
  const { kind, given } = kubeVipGenerator(command) ?? {};
  if (!given) return [];
  const { argv, at, placement } = command;
  const flag = (name: string): Value<boolean> => withDefault(switchValue(given, name), false, 'default');
  const isPod =
    kind === 'pod' &&
    findArgument(given, 'arp') !== undefined &&
    argumentValue(given, 'k8sConfigPath').state === 'absent';
  return [
    {
      at,
      placement,
      address: firstSet(argumentValue(given, 'address'), argumentValue(given, 'vip')),
      version: versionOfImage(argv.find(({ value }) => value.includes('kube-vip:'))),
      servesControlPlane: flag('controlplane'),
      servesServices: flag('services'),
      usesAdminConf: isPod ? at : undefined,
      lacksMask: undefined,
    },
  ];
}

export function kubeVips(model: Model): KubeVip[] {
  const { manifests, commands } = model.artifacts;
  return [...manifests.flatMap(ofManifest), ...commands.flatMap(ofCommand)].flatMap((settings) => {
    const link = settings.placement.flow.isolated ? undefined : clusterOf(model, settings);
    return link ? { ...settings, model, cluster: link.cluster, linkGuess: link.guess } : [];
  });
}
