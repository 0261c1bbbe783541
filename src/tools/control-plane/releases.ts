import type { ComponentName } from '../../cluster/component.js';
import { getOrCreate } from '../../values/collections.js';
import { extentIn, versions, type VersionRange } from '../../values/version.js';
import table from './releases.json';

type ByName = Readonly<Partial<Record<string, string>>>;

/** Removals in releases that the table has no binaries for, from their change logs. */
const UNPROBED_REMOVALS: Readonly<Partial<Record<ComponentName, ByName>>> = {
  kubelet: {
    'allow-privileged': '1.15',
    'require-kubeconfig': '1.10',
    'api-servers': '1.8',
    'cadvisor-port': '1.12',
    'container-runtime': '1.27',
    'pod-infra-container-image': '1.35',
  },
  'kube-controller-manager': { 'pod-eviction-timeout': '1.27', 'enable-taint-manager': '1.27' },
  'kube-proxy': { 'resource-container': '1.16' },
};

const wordSets = new Map<string, ReadonlySet<string>>();

function setOf(words: string): ReadonlySet<string> {
  return getOrCreate(wordSets, words, () => new Set(words.split(' ')));
}

function entryIn(names: ByName | undefined, name: string): string | undefined {
  return names && Object.hasOwn(names, name) ? names[name] : undefined;
}

/** Whether the tables cover every release of the range. Outside them, a name that we do not know may well exist. */
export function isCovered(range: VersionRange): boolean {
  return extentIn(range, versions(table.probed[0] ?? '', table.probed.at(-1))) === 'always';
}

/** Every flag that the component has had in some release. */
export function flagsOf(component: ComponentName): ReadonlySet<string> {
  return setOf(table.flags[component].names);
}

export function isSwitchOf(component: ComponentName, flag: string): boolean {
  return setOf(table.flags[component].switches).has(flag.replaceAll('_', '-'));
}

/** The first release that is known to refuse the flag. */
export function flagRemoval(component: ComponentName, flag: string): string | undefined {
  return entryIn(UNPROBED_REMOVALS[component], flag) ?? entryIn(table.flags[component].removed, flag);
}

export type FeatureKind = 'feature gate' | 'admission plugin';

const FEATURES = { 'feature gate': table.gates, 'admission plugin': table.plugins };

export function featureNames(kind: FeatureKind): ReadonlySet<string> {
  return setOf(FEATURES[kind].names);
}

/** The first release that is known to refuse the name. */
export function featureRemoval(kind: FeatureKind, name: string): string | undefined {
  return entryIn(FEATURES[kind].removed, name);
}

/** The first release that is known to refuse this value for the gate. */
export function gateLock(name: string, isEnabled: boolean): string | undefined {
  return entryIn(isEnabled ? table.gates.lockedOff : table.gates.lockedOn, name);
}
