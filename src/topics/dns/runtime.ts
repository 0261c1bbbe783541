import { flagValues } from '../../artifacts/command.js';
import type { Image } from '../../artifacts/image.js';
import { COREDNS, KUBERNETES } from '../../data/facts.js';
import { holds } from '../../data/lifetime.js';
import type { Cluster } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { folderOf, isInside, joinPath } from '../../text/paths.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import { compareStrings } from '../../values/collections.js';
import { ABSENT, convert, guessed, isKnown, known, literalOf, unknown, type Value } from '../../values/value.js';
import { parseVersion, rangeOf, type VersionRange } from '../../values/version.js';
import { corednsVersionOf, shippedWith } from './versions.js';

export interface Probe {
  /** For messages, such as "the liveness probe of kubeadm's Deployment". */
  readonly name: string;
  readonly port: Value<number>;
  readonly path: Value<string>;
  readonly host: Value<string>;
}

/** A folder in the container whose files the repository shows. */
export interface Volume {
  readonly folder: string;
  readonly files: ReadonlyMap<string, Text>;
  readonly isComplete: boolean;
}

/** The process that reads a Corefile. */
export interface Runtime {
  /** A `custom` build may have any plugin. */
  readonly build: 'stock' | 'node-cache' | 'custom' | 'unknown';
  readonly version: Value<VersionRange>;
  readonly nodeCacheVersion: Value<VersionRange>;
  readonly probes: readonly Probe[];
  readonly dnsPolicy: Value<string>;
  /** Those of the pod's `dnsConfig`. */
  readonly addedNameservers: readonly Value<string>[];
  /** For a key without a port. */
  readonly defaultPort: Value<number>;
  /** The port that a Service sends queries to. */
  readonly targetPort: Value<number>;
  /** Where the Corefile lies. */
  readonly folder: string;
  readonly volumes: readonly Volume[];
  /** All that is mounted into a container of the stock image, which has no zones or lists of its own. */
  readonly mounts?: readonly string[] | undefined;
}

export const DNS_PORT = 53;
export const CONFIG_FOLDER = '/etc/coredns';

const NO_IMAGE = unknown('no image is in the repository');

export const UNKNOWN_RUNTIME: Runtime = {
  build: 'unknown',
  version: NO_IMAGE,
  nodeCacheVersion: NO_IMAGE,
  probes: [],
  dnsPolicy: known('Default'),
  addedNameservers: [],
  defaultPort: known(DNS_PORT),
  targetPort: unknown('no Service is in the repository'),
  folder: CONFIG_FOLDER,
  volumes: [],
};

/** The value of a flag on the command line of CoreDNS. */
export function flagIn(words: readonly Text[], name: string): Text | undefined {
  return flagValues(words, `-${name}`, `--${name}`)[0];
}

function releaseOf(tag: Text | undefined): Value<VersionRange> {
  if (!tag) return unknown('the image has no tag');
  const release = convert(literalOf(tag), parseVersion);
  return isKnown(release) || tag.hasHoles ? release : unknown('the tag names no release', { at: tag.at, text: tag });
}

type Build = Pick<Runtime, 'build' | 'version' | 'nodeCacheVersion'>;

export function nodeCacheBuild(release: Value<VersionRange>): Build {
  return { build: 'node-cache', version: shippedWith('node-cache', release), nodeCacheVersion: release };
}

export function buildOf({ name, tag }: Image): Build {
  const release = releaseOf(tag);
  if (name === 'k8s-dns-node-cache') return nodeCacheBuild(release);
  const isStock = /^((mirrored-)?coredns-)?coredns$/.test(name);
  const version = isStock ? release : unknown('not a stock image');
  return { build: !isStock ? 'custom' : isKnown(release) ? 'stock' : 'unknown', version, nodeCacheVersion: NO_IMAGE };
}

/** The probes that all three installers and the chart set. */
export function standardProbe(kind: 'liveness' | 'readiness', owner: string, guess?: string): Probe {
  const [port, path] = kind === 'liveness' ? [8080, '/health'] : [8181, '/ready'];
  return { name: `the ${kind} probe of ${owner}`, port: known(port, { guess }), path: known(path), host: ABSENT };
}

/** The Deployment that an installer brings. Undefined where it brings none. */
export function installerRuntime(model: Model, cluster: Cluster, guess: string | undefined): Runtime | undefined {
  const { isDeployed } = cluster.dns;
  if (!cluster.installer.shipsDnsAs || (isKnown(isDeployed) && !isDeployed.value)) return undefined;
  const doubt = guess ?? (isKnown(isDeployed) ? undefined : 'the installer may not deploy CoreDNS');
  const owner = `the Deployment that ${cluster.installer.name} installs`;
  const version = guessed(corednsVersionOf(model, cluster), doubt);
  // Older releases probe `/health` for readiness too.
  const probesReady = [
    holds(COREDNS.readyProbe, rangeOf(version)),
    holds(KUBERNETES.corednsReadinessProbe, rangeOf(cluster.versions.kubernetes)),
  ].every((extent) => extent !== 'never');
  return {
    ...UNKNOWN_RUNTIME,
    build: isKnown(version) ? 'stock' : 'unknown',
    version,
    probes: [
      standardProbe('liveness', owner, doubt),
      ...(probesReady ? [standardProbe('readiness', owner, doubt)] : []),
    ],
    targetPort: known(DNS_PORT, { source: `the Service that ${cluster.installer.name} installs`, guess: doubt }),
  };
}

/** The files at a path or pattern in the container. Absent if a volume is proved to lack a plain path. */
export function filesAt({ folder, volumes, mounts }: Runtime, pattern: string): Value<readonly Text[]> {
  const path = pattern.startsWith('/') ? joinPath(pattern) : joinPath(folder, pattern);
  const volume = volumes.find((candidate) => candidate.folder === folderOf(path));
  const isOutside =
    pattern.startsWith('/') &&
    !/^\/etc\/(hosts|resolv\.conf)$|[*?]/.test(path) &&
    mounts?.every((mount) => !isInside(path, mount));
  if (!volume && isOutside) return ABSENT;
  if (!volume) return unknown('not on a volume that the repository shows');
  const name = escapeRegExp(path.slice(volume.folder.length).replace(/^\//, ''));
  const matcher = new RegExp(`^${name.replace('\\*', '.*').replace('\\?', '.')}$`);
  const matches = [...volume.files].filter(([file]) => matcher.test(file)).sort(([a], [b]) => compareStrings(a, b));
  if (matches.length === 0 && !volume.isComplete) return unknown('the volume may hold more files');
  return matches.length === 0 && !/[*?]/.test(path) ? ABSENT : known(matches.map(([, text]) => text));
}
