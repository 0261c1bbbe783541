import { pathsOf, type FileArtifact } from '../../../artifacts/file.js';
import type { Placed } from '../../../artifacts/placement.js';
import type { Model } from '../../../link/model.js';
import { baseName, folderOf } from '../../../text/paths.js';
import { HOLE } from '../../../text/text.js';
import { compareStrings, getOrCreate, groupBy } from '../../../values/collections.js';
import { areExclusive, type Guard } from '../../../values/guard.js';
import { findK3sFlag } from '../flags.js';
import { readConfigText, type ConfigFile } from './config-file.js';

/** A config with its drop-ins, in the order in which k3s reads them. */
export interface ConfigSet extends Placed {
  readonly files: readonly ConfigFile[];
  readonly sources: readonly FileArtifact[];
  /** Why the machine may have more of it than this. */
  readonly openBecause?: string | undefined;
  readonly limitMet?: string | undefined;
}

export const DEFAULT_CONFIG = '/etc/rancher/k3s/config.yaml';

/** Conditional drop-ins multiply. */
const MAX_COMBINATIONS = 48;

const AT_HOME = /(^|\/)rancher\/k3s\/config\.yaml(\.d\/[^/]+\.ya?ml)?$/i;
const DROP_IN = /^(.+)\.d\/[^/]+\.ya?ml$/i;
const NAMES_K3S = /(^|[^a-z])k3s([^a-z]|$)/i;
const CONFIG_NAME = /config|server|agent|master|worker|node|control|k3s/i;
const VARIABLES_FOLDER = /(^|\/)(group_vars|host_vars|vars|defaults|tasks|\.github)\//;
const DISTINCTIVE_KEY =
  /^(--|["'])?(cluster-(init|cidr|dns|domain)|service-cidr|tls-san|node-(ip|name|label|taint|external-ip)|token-file|write-kubeconfig(-mode)?|flannel-[\w-]+|kube[a-z-]+-arg|datastore-endpoint|secrets-encryption|etcd-[\w-]+|disable(-network-policy|-kube-proxy)?)\+?["']?[:=]/m;
/** What an RKE2 config, which has most of the same keys, never holds. */
const ONLY_IN_K3S = /^(cluster-init|flannel-backend):|\/rancher\/k3s\//m;
const K3S_JOIN_URL = /^server: *["']?https:\/\/\S+:6443/m;
const OTHER_DOCUMENT = /^(apiVersion|kind|cni|profile):|:9345\b|\brke2-|\/rke2\//m;

/** Whether most of the lines that start a top-level key name a flag. */
function isMostlyFlags(content: string): boolean {
  const keys = [...content.matchAll(/^(?:--|["'])?(\w[\w-]*)/gm)].map(([, key = '']) => key);
  return keys.filter((key) => findK3sFlag(key)).length * 2 >= keys.length;
}

/** A file with no known destination is told by its path together with its keys: `server` and `token` prove nothing. */
function looksLikeConfig({ text: { value } }: FileArtifact, path: string): boolean {
  if (!/\.ya?ml(\.j2)?$/i.test(path) || /rke2/i.test(path) || VARIABLES_FOLDER.test(path)) return false;
  const hasConfigName = CONFIG_NAME.test(baseName(path)) || DROP_IN.test(path);
  const isForK3s = NAMES_K3S.test(path)
    ? hasConfigName || baseName(folderOf(path)) === 'k3s'
    : hasConfigName && ONLY_IN_K3S.test(value);
  const hasOwnKey = isForK3s && (DISTINCTIVE_KEY.test(value) || K3S_JOIN_URL.test(value));
  return hasOwnKey && !OTHER_DOCUMENT.test(value) && isMostlyFlags(value);
}

/** Its keys are those of k3s, and its name is not the one that every program's config has. */
export function hasOwnNameAndKeys({ path = '', text: { value } }: FileArtifact): boolean {
  const hasOwnKey = DISTINCTIVE_KEY.test(value) || K3S_JOIN_URL.test(value);
  return (
    baseName(path) !== baseName(DEFAULT_CONFIG) && hasOwnKey && !OTHER_DOCUMENT.test(value) && isMostlyFlags(value)
  );
}

function isConfig(file: FileArtifact): boolean {
  if (file.destination === `${HOLE}/config.yaml`) return looksLikeConfig(file, file.text.at.file.path);
  if (file.destination !== undefined) return AT_HOME.test(file.destination);
  return pathsOf(file).some((path) => AT_HOME.test(path)) || looksLikeConfig(file, pathsOf(file)[0] ?? '');
}

/** Equal for the files that end up on one disk. */
function diskOf({ destination, tree, placement }: FileArtifact): string {
  if (placement.machine) return `machine:${placement.machine.id}`;
  if (destination === undefined) return 'repository';
  return tree === undefined ? `flow:${placement.flow.entry.path}` : `tree:${tree}`;
}

/** Equal for a config and its drop-ins. */
function familyOf(file: FileArtifact): string {
  const [path = ''] = pathsOf(file);
  return `${diskOf(file)}\0${DROP_IN.exec(path)?.[1] ?? path}`;
}

function isDropIn(file: FileArtifact): boolean {
  return DROP_IN.test(pathsOf(file)[0] ?? '');
}

/** `kubelet-arg.yaml`, with no word of where it goes, holds one setting and not a machine's whole config. */
function isNamedAsDropIn({ destination, path = '' }: FileArtifact): boolean {
  const stem = baseName(path).replace(/^\d+-|\.ya?ml$/g, '');
  return destination === undefined && stem.endsWith('-arg') && findK3sFlag(stem) !== undefined;
}

interface Index {
  readonly dropIns: ReadonlyMap<string, FileArtifact[]>;
  readonly read: Map<FileArtifact, ConfigFile>;
}

function index({ artifacts }: Model): Index {
  return { dropIns: groupBy(artifacts.files.filter(isDropIn), familyOf), read: new Map() };
}

/** Every file that is k3s's config or a drop-in of it by its own evidence, by the config that it belongs to. */
export function configFamilies({ artifacts }: Model): FileArtifact[][] {
  const configs = artifacts.files.filter(isConfig);
  const byFlow = groupBy(configs, ({ placement: { flow }, tree }) => (flow.isolated && tree === undefined ? flow : ''));
  return [...byFlow.values()].flatMap((files) => [...groupBy(files, familyOf).values()]);
}

/** The sets that a config gives with its drop-ins: one for each way in which their conditions can turn out under `guards`. */
export function configSetsOf(
  model: Model,
  family: readonly FileArtifact[],
  guards: readonly Guard[] = [],
): ConfigSet[] {
  const { dropIns, read } = model.of(index);
  const [first] = family;
  if (!first) return [];
  const mains = family.filter((file) => !isDropIn(file));
  const isReachable = ({ placement: { flow } }: FileArtifact): boolean =>
    flow === first.placement.flow || first.tree !== undefined || !(flow.isolated || first.placement.flow.isolated);
  const possible = (dropIns.get(familyOf(first)) ?? []).filter(
    ({ placement }) => !areExclusive(guards, placement.guards),
  );
  const byName = groupBy(possible.filter(isReachable), (file) => pathsOf(file)[0] ?? '');
  const slots = [mains, ...[...byName].sort(([a], [b]) => compareStrings(a, b)).map(([, files]) => files)];

  const combinations = slots.reduce(withEachOf, [[]]);
  const limitMet =
    combinations.length === MAX_COMBINATIONS
      ? `only ${MAX_COMBINATIONS} variants of this config were checked`
      : undefined;
  return combinations.flatMap((sources) => {
    const files = sources.map((file) => getOrCreate(read, file, () => readConfigText(file.text, file.placement)));
    const [head] = files;
    const openBecause = mains.every(isNamedAsDropIn) ? 'only drop-ins of its config are in the repository' : undefined;
    if (!head) return [];
    return [
      {
        at: head.at,
        placement: { ...head.placement, guards: guardsOf(sources) },
        files,
        sources,
        openBecause,
        limitMet,
      },
    ];
  });
}

function guardsOf(files: readonly FileArtifact[]): Guard[] {
  return files.flatMap((file) => file.placement.guards);
}

function withEachOf(combinations: FileArtifact[][], alternatives: FileArtifact[]): FileArtifact[][] {
  const extended = combinations.flatMap((files) => {
    const fitting = alternatives.filter(({ placement }) => !areExclusive(guardsOf(files), placement.guards));
    return fitting.length === 0 ? [files] : fitting.map((file) => [...files, file]);
  });
  return extended.slice(0, MAX_COMBINATIONS);
}
