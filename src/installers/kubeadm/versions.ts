import type { Placed } from '../../artifacts/placement.js';
import table from '../../data/kubeadm/facts.json';
import type { Lifetime } from '../../data/lifetime.js';
import type { Model } from '../../link/model.js';
import { asString } from '../../values/data.js';
import { ABSENT, convert, firstSet, isKnown, known, unknown, valueOf, type Value } from '../../values/value.js';
import {
  formatVersion,
  minorOf,
  parseVersion,
  versions,
  versionsFrom,
  type VersionRange,
} from '../../values/version.js';
import { isKubeadmDocument } from '../components/documents.js';
import { NO_PIN, packageVersion } from '../packages/index.js';
import { fieldOf, setting, type KubeadmRun } from './runs.js';

/** The releases of kubeadm that read each API version. */
export const API_VERSIONS = new Map<string, Lifetime & { readonly since: string }>(Object.entries(table.apiVersions));

/** The release that a run asks for, as it is written. */
export function requestedRelease(run: KubeadmRun): Value<string> {
  if (run.action !== 'upgrade apply') return run.action === 'init' ? setting(run, 'kubernetesVersion') : ABSENT;
  const [operand] = run.invocation?.operands ?? [];
  if (operand) return valueOf(operand);
  return firstSet(setting(run, 'kubernetesVersion'), asString(fieldOf(run, 'Cluster', 'kubernetesVersion')));
}

/** The version of the kubeadm package where a run takes place. */
export function installedKubeadm(model: Model, run: KubeadmRun): Value<VersionRange> {
  return packageVersion(model, 'kubeadm', run.invocation?.command ?? run);
}

/** The control plane that a run installs or upgrades to. */
export function targetVersion(model: Model, run: KubeadmRun): Value<VersionRange> {
  const assumed = run.action === 'init' ? model.hints.assumed('kubernetes', run.at.file.path) : undefined;
  if (assumed) return assumed;
  const release = requestedRelease(run);
  const floats = release.state === 'absent' || (isKnown(release) && /^(stable|latest)(-1)?$/.test(release.value));
  if (!floats) return convert(release, (written) => parseVersion(written.replace(/^(stable|latest)-/, '')));
  // Asked for the newest release, kubeadm takes the newest patch of its own minor.
  const installed = run.action === 'init' ? installedKubeadm(model, run) : ABSENT;
  const minor = convert(installed, minorOf);
  if (isKnown(minor)) return { ...minor, value: versions(`1.${minor.value}`) };
  const isUnpinned = installed.state === 'unknown' && installed.reason === NO_PIN;
  return unknown(isUnpinned ? NO_PIN : "it goes by kubeadm's version, which is not known");
}

/** The kubeadm that runs. Without a package to tell, it is that of the control plane's minor or of the next. */
export function kubeadmVersion(model: Model, place: Placed, kubernetes: Value<VersionRange>): Value<VersionRange> {
  const assumed = model.hints.assumed('kubernetes', place.at.file.path);
  // Only the kubeadm of the target's own minor upgrades to it.
  if (assumed && model.hints.deployed('kubernetes', place.at.file.path)) return assumed;
  const installed = assumed ? ABSENT : packageVersion(model, 'kubeadm', place);
  const deployed = assumed ?? kubernetes;
  if (!isKnown(deployed) || (isKnown(installed) && installed.guess === undefined)) return installed;
  const { min, max } = deployed.value;
  const source = `for Kubernetes ${formatVersion(deployed.value)}`;
  return {
    ...deployed,
    value: { min: [min[0], min[1], 0], max: [max[0], max[1] + 1, Infinity] },
    source: deployed.source ?? source,
  };
}

/** The oldest control plane that a kubeadm which reads the run's config would deploy. */
export function versionImpliedByApi({ config }: KubeadmRun): Value<VersionRange> {
  const apiVersion = isKnown(config) ? config.value.documents.find(isKubeadmDocument)?.apiVersion : undefined;
  const first = parseVersion(API_VERSIONS.get(apiVersion?.value ?? '')?.since ?? '');
  if (!apiVersion || !first) return unknown('no version is pinned');
  return known(versionsFrom(`1.${first.min[1] - 1}`), { at: apiVersion.at, source: `implied by ${apiVersion.value}` });
}

/** The first that is sure, else the first that is known at all. */
export function bestVersion(...candidates: readonly Value<VersionRange>[]): Value<VersionRange> {
  const found = candidates.filter(isKnown);
  return found.find(({ guess }) => guess === undefined) ?? found[0] ?? unknown('no version is pinned');
}
