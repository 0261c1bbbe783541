import { parseImage } from '../../artifacts/image.js';
import { podSpecOf, type Manifest } from '../../artifacts/manifest.js';
import type { Placed } from '../../artifacts/placement.js';
import { clusters } from '../../installers/index.js';
import type { Model } from '../../link/model.js';
import { Resolver } from '../../link/resolver.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import {
  get,
  getEntries,
  getItems,
  getText,
  getTexts,
  lookup,
  lookupString,
  lookupStrings,
  type Data,
} from '../../values/data.js';
import { areAlternatives } from '../../values/guard.js';
import { convert, isKnown, known, literalOf, unknown, withDefault, type Value } from '../../values/value.js';
import { buildOf, DNS_PORT, flagIn, UNKNOWN_RUNTIME, type Probe, type Runtime, type Volume } from './runtime.js';
import { replacesImage } from './versions.js';

/** A container that mounts a ConfigMap. */
export interface Workload {
  readonly manifest: Manifest;
  readonly pod: Data;
  readonly container: Data;
  readonly configMapName: string | undefined;
}

function configMapVolume(pod: Data, mount: Data): Data | undefined {
  const name = getText(mount, 'name')?.identity;
  return get(
    getItems(pod, 'volumes').find((volume) => getText(volume, 'name')?.identity === name),
    'configMap',
  );
}

function workloadsByConfigMap({ artifacts }: Model): Map<string | undefined, Workload[]> {
  const workloads = artifacts.manifests.flatMap((manifest) => {
    const pod = podSpecOf(manifest);
    return pod
      ? getItems(pod, 'containers').flatMap((container) =>
          getItems(container, 'volumeMounts').flatMap((mount) => {
            const configMapName = getText(configMapVolume(pod, mount), 'name')?.identity;
            return configMapName === undefined ? [] : [{ manifest, pod, container, configMapName }];
          }),
        )
      : [];
  });
  return groupBy(workloads, ({ configMapName }) => configMapName);
}

function manifestsByKind({ artifacts }: Model): Map<string, Manifest[]> {
  return groupBy(artifacts.manifests, ({ kind }) => kind);
}

export function manifestsOfKind(model: Model, kind: string): readonly Manifest[] {
  return model.of(manifestsByKind).get(kind) ?? [];
}

/** The candidates that lie closest to a manifest and can be applied with it. */
function nearestTo({ hints }: Model, from: Manifest, candidates: readonly Manifest[]): readonly Manifest[] {
  const placeOf = ({ data: { at }, placement }: Manifest): Placed => ({ at, placement });
  const fits = ({ placement, namespace }: Manifest): boolean =>
    (!namespace || !from.namespace || namespace.value === from.namespace.value) &&
    !areAlternatives(placement.guards, from.placement.guards);
  const { items } = new Resolver(candidates, hints, { positionsOf: (manifest) => [placeOf(manifest)] }).resolve(
    placeOf(from),
    fits,
  );
  const inFile = items.filter(({ data }) => data.at.file === from.data.at.file);
  return inFile.length > 0 ? inFile : items;
}

function configMapsFor(model: Model, user: Manifest, name: string | undefined): readonly Manifest[] {
  return nearestTo(
    model,
    user,
    manifestsOfKind(model, 'ConfigMap').filter((configMap) => configMap.name?.identity === name),
  );
}

/** The containers for which this is the closest ConfigMap of its name. Side-cars that only watch it are left out. */
export function workloadsOf(model: Model, configMap: Manifest): Workload[] {
  const name = configMap.name?.identity;
  const users = (model.of(workloadsByConfigMap).get(name) ?? []).filter(({ manifest }) =>
    configMapsFor(model, manifest, name).includes(configMap),
  );
  const servers = users.filter(
    ({ container }) => /dns/.test(getText(container, 'image')?.value ?? '') || flagOf(container, 'conf'),
  );
  return servers.length > 0 ? servers : users;
}

function flagOf(container: Data, name: string): Text | undefined {
  return flagIn([...getTexts(container, 'command'), ...getTexts(container, 'args')], name);
}

/** The path that a CoreDNS container is given with `-conf`. */
function confOf(container: Data): Text | undefined {
  const image = getText(container, 'image');
  return image && parseImage(image).name.includes('coredns') ? flagOf(container, 'conf') : undefined;
}

/** The key of its ConfigMap that a CoreDNS container finds at the path of `-conf`. */
export function keyLoadedBy({ pod, container, configMapName }: Workload): string | undefined {
  const conf = confOf(container);
  if (!conf || conf.hasHoles) return undefined;
  const path = joinPath(conf.value);
  const mounts = getItems(container, 'volumeMounts');
  const mountAt = (target: string): Data | undefined =>
    mounts.find((mount) => joinPath(getText(mount, 'mountPath')?.value ?? '') === target);
  const own = mountAt(path);
  const mount = own ?? mountAt(folderOf(path));
  const volume = mount && configMapVolume(pod, mount);
  if (!volume || getText(volume, 'name')?.identity !== configMapName) return undefined;
  const name = own ? getText(own, 'subPath')?.value : baseName(path);
  if (!get(volume, 'items')) return name;
  const item = getItems(volume, 'items').find((candidate) => getText(candidate, 'path')?.value === name);
  return getText(item, 'key')?.value;
}

/** The names of the ConfigMaps in which a container loads a key that is not called `Corefile`. */
export function configMapsWithOtherKeys(model: Model): Set<string | undefined> {
  const workloads = [...model.of(workloadsByConfigMap).values()].flat();
  const loading = workloads.filter((workload) => (keyLoadedBy(workload) ?? 'Corefile') !== 'Corefile');
  return new Set(loading.map(({ configMapName }) => configMapName));
}

export function filesOf(configMap: Manifest): Map<string, Text> {
  const entries = getEntries(configMap.data, 'data');
  return new Map(entries.map(({ key, value }) => [key.value, getText(value) ?? key.rewritten('')]));
}

export function showsAllKeys({ data }: Manifest): boolean {
  return lookup(data, 'data', '').state === 'absent' && lookup(data, 'binaryData').state === 'absent';
}

function volumesOf(model: Model, { manifest, pod, container }: Workload): Volume[] {
  const mounts = getItems(container, 'volumeMounts');
  const pathOf = (mount: Data): string => joinPath(getText(mount, 'mountPath')?.value ?? '');
  const isWhole = lookup(container, 'no such key').state === 'absent';
  return mounts.flatMap((mount) => {
    const volume = configMapVolume(pod, mount);
    const [configMap, ...others] = volume ? configMapsFor(model, manifest, getText(volume, 'name')?.identity) : [];
    if (!volume || !configMap || others.length > 0 || get(mount, 'subPath')) return [];
    const [folder, all, items] = [pathOf(mount), filesOf(configMap), lookup(volume, 'items')];
    const chosen = getItems(volume, 'items').flatMap((item): [string, Text][] => {
      const text = all.get(getText(item, 'key')?.value ?? '');
      return text ? [[getText(item, 'path')?.value ?? '', text]] : [];
    });
    const showsItems = items.state === 'absent' || (isKnown(items) && items.value.type === 'list' && !items.value.open);
    const hasInnerMount = mounts.some((other) => folderOf(pathOf(other)) === folder && get(other, 'subPath'));
    const isComplete = isWhole && showsItems && showsAllKeys(configMap) && !hasInnerMount;
    return [{ folder, files: items.state === 'absent' ? all : new Map(chosen), isComplete }];
  });
}

/** A number, or the name of one of the container's ports. */
function portOf(container: Data, written: Value<string>): Value<number> {
  return convert(written, (port) => {
    const named = getItems(container, 'ports').find((item) => getText(item, 'name')?.value === port);
    const digits = getText(named, 'containerPort')?.value ?? port;
    return /^\d+$/.test(digits) ? Number(digits) : undefined;
  });
}

function probesOf(container: Data): Probe[] {
  return ['liveness', 'readiness', 'startup'].flatMap((kind) => {
    const request = get(container, `${kind}Probe`, 'httpGet');
    if (!request) return [];
    const path = convert(withDefault(lookupString(request, 'path'), '/', 'default'), (written) =>
      written.replace(/^\/?/, '/').replace(/\?.*/, ''),
    );
    return [
      {
        name: `the ${kind} probe`,
        port: portOf(container, lookupString(request, 'port')),
        path,
        host: lookupString(request, 'host'),
      },
    ];
  });
}

export function labelsOf({ kind, data }: Manifest): Data | undefined {
  return get(kind === 'Pod' ? data : get(data, 'spec', 'template'), 'metadata', 'labels');
}

function targetPortOf(model: Model, { manifest, container }: Workload): Value<number> {
  const services = manifestsOfKind(model, 'Service').filter(({ data }) => {
    const selector = getEntries(data, 'spec', 'selector');
    return (
      selector.length > 0 &&
      selector.every(({ key, value }) => getText(labelsOf(manifest), key.value)?.value === getText(value)?.value)
    );
  });
  const port = nearestTo(model, manifest, services)
    .flatMap(({ data }) => getItems(data, 'spec', 'ports'))
    .find((item) => getText(item, 'protocol')?.value === 'UDP');
  if (!port) return UNKNOWN_RUNTIME.targetPort;
  const target = lookupString(port, 'targetPort');
  return portOf(container, target.state === 'absent' ? lookupString(port, 'port') : target);
}

/** Applying it over the installer's own Deployment keeps the fields that it leaves out. */
function liesOverBundled(model: Model, { data, kind, name }: Manifest): boolean {
  return (
    kind === 'Deployment' &&
    name?.value === 'coredns' &&
    getText(data, 'metadata', 'namespace')?.value === 'kube-system' &&
    model.of(clusters).some(({ dns: { isDeployed } }) => !isKnown(isDeployed) || isDeployed.value)
  );
}

function dnsPolicyOf(model: Model, { manifest, pod, container }: Workload): Value<string> {
  if (!get(pod, 'dnsPolicy') && liesOverBundled(model, manifest)) return unknown("that of the installer's may stay");
  const policy = withDefault(lookupString(pod, 'dnsPolicy'), 'ClusterFirst', 'the default `dnsPolicy`');
  if (!isKnown(policy)) return policy;
  // On the host's network, ClusterFirst falls back to the node's resolvers.
  const fallsBack = policy.value === 'ClusterFirst' && getText(pod, 'hostNetwork')?.value === 'true';
  return fallsBack ? known('Default') : { ...policy, at: policy.at ?? getText(container, 'name')?.at };
}

export function workloadRuntime(model: Model, workload: Workload): Runtime {
  const { pod, container } = workload;
  const image = getText(container, 'image');
  const [conf, port] = [flagOf(container, 'conf'), flagOf(container, 'dns.port') ?? flagOf(container, 'p')];
  const volumes = volumesOf(model, workload);
  const isImageKnown = image && !model.of(replacesImage);
  const build = isImageKnown ? buildOf(parseImage(image)) : UNKNOWN_RUNTIME;
  // node-cache writes the file that it reads.
  const isOwnFile =
    conf &&
    (baseName(conf.value) === 'Corefile' || keyLoadedBy(workload) !== undefined) &&
    build.build !== 'node-cache';
  return {
    ...UNKNOWN_RUNTIME,
    ...build,
    probes: probesOf(container),
    dnsPolicy: dnsPolicyOf(model, workload),
    addedNameservers: lookupStrings(pod, 'dnsConfig', 'nameservers'),
    defaultPort: port
      ? portOf(container, literalOf(port))
      : getTexts(container, 'args').some((arg) => arg.hasHoles)
        ? unknown('a template may set it')
        : known(DNS_PORT),
    targetPort: targetPortOf(model, workload),
    folder: isOwnFile ? folderOf(conf.value) : '/',
    volumes,
  };
}
