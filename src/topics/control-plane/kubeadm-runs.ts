import { programOf } from '../../artifacts/command.js';
import {
  configFiles,
  fieldIn,
  formsByConfig,
  type ConfigDocument,
  type ConfigFile,
} from '../../installers/components/documents.js';
import { componentVersion, versionAt } from '../../installers/components/versions.js';
import { clusterOf } from '../../installers/index.js';
import { clusterDocument, runs, type KubeadmRun } from '../../installers/kubeadm/runs.js';
import { bestVersion, kubeadmVersion, targetVersion } from '../../installers/kubeadm/versions.js';
import type { Model } from '../../link/model.js';
import { groupBy } from '../../values/collections.js';
import { asString } from '../../values/data.js';
import { ABSENT, agreed, convert, guessed, ifKnown, isKnown, type Value } from '../../values/value.js';
import { formatVersion, parseVersion, type VersionRange } from '../../values/version.js';

interface Versioned {
  readonly kubernetes: Value<VersionRange>;
  readonly kubeadm: Value<VersionRange>;
}

export interface VersionedRun extends KubeadmRun, Versioned {}

export interface ConfigInUse extends ConfigFile, Versioned {
  /** Empty for the config of a kubelet or kube-proxy alone. */
  readonly runs: readonly KubeadmRun[];
}

export interface DocumentInUse extends ConfigDocument, Versioned {
  /** It is the first of its API version in the file. */
  readonly isFirst: boolean;
  /** Its file, in some rendering, is given to `kubeadm init`. */
  readonly servesInit: boolean;
  readonly runs: readonly KubeadmRun[];
}

function clusterVersion(model: Model, part: KubeadmRun | ConfigFile): Value<VersionRange> {
  const link = clusterOf(model, part);
  return link ? guessed(link.cluster.versions.kubernetes, link.guess) : ABSENT;
}

export function versionedRuns(model: Model): readonly VersionedRun[] {
  return model.of(runs).map((run) => {
    const document = clusterDocument(run);
    const inConfig = document ? convert(asString(fieldIn(document, 'kubernetesVersion')), parseVersion) : ABSENT;
    const hasTarget = run.action === 'init' || run.action === 'upgrade apply';
    const kubernetes = hasTarget ? targetVersion(model, run) : bestVersion(inConfig, clusterVersion(model, run));
    const kubeadm = kubeadmVersion(model, run.invocation?.command ?? run, kubernetes);
    return { ...run, kubernetes: versionAt(run, kubernetes), kubeadm: versionAt(run, kubeadm) };
  });
}

export function configsInUse(model: Model): readonly ConfigInUse[] {
  const users = groupBy(model.of(versionedRuns), ({ config }) => ifKnown(config));
  return model.of(configFiles).map((config) => {
    const all = users.get(config) ?? [];
    const main = all.filter(
      ({ action, placement }) => action !== 'other' && placement.flow.isolated === config.placement.flow.isolated,
    );
    const shared = (key: keyof Versioned): Value<VersionRange> =>
      agreed(
        main.map((run) => run[key]),
        formatVersion,
      );
    const kubernetes =
      main.length > 0
        ? shared('kubernetes')
        : bestVersion(componentVersion(model, 'kubelet', config), clusterVersion(model, config));
    // A form that is picked by version is never given to a kubeadm that cannot read it.
    const kubeadm = model.of(formsByConfig).has(config) ? ABSENT : shared('kubeadm');
    return { ...config, runs: all, kubernetes: versionAt(config, kubernetes), kubeadm };
  });
}

export function documentsInUse(model: Model): readonly DocumentInUse[] {
  const ofInit = new Set(
    model.of(runs).flatMap(({ action, config }) => (action === 'init' && isKnown(config) ? config.value.at.file : [])),
  );
  return model.of(configsInUse).flatMap(({ documents, runs, kubernetes, kubeadm, at }) =>
    documents.map((document) => ({
      ...document,
      isFirst: documents.find(({ apiVersion }) => apiVersion.value === document.apiVersion.value) === document,
      servesInit: ofInit.has(at.file),
      runs,
      kubernetes,
      kubeadm,
    })),
  );
}

/** The arguments of every command that edits text, to tell whether a script swaps a literal for the real value. */
export function editScripts({ artifacts }: Model): string {
  const editors = artifacts.commands.filter((command) => /^(g?sed|perl|yq|awk)$/.test(programOf(command)));
  return editors.flatMap(({ argv }) => argv.slice(1).map(({ value }) => value.replaceAll('\\', ''))).join('\n');
}

export function editableRuns(model: Model): readonly (VersionedRun & { readonly edits: string })[] {
  return model
    .of(versionedRuns)
    .filter(({ placement }) => !placement.flow.isolated)
    .map((run) => ({ ...run, edits: model.of(editScripts) }));
}
