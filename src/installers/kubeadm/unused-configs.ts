import { projectOf } from '../../artifacts/folders.js';
import { codeOf } from '../../artifacts/references.js';
import type { Model } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { isKnown } from '../../values/value.js';
import type { Invocation } from './invocations.js';
import { runs, type KubeadmRun } from './runs.js';

function isEtcdPhase(invocation: Invocation | undefined): boolean {
  return /^init phase (etcd|certs etcd-)/.test(invocation?.operands.map(({ value }) => value).join(' ') ?? '');
}

/** The configs that start no cluster, in a repository where a command starts one without them. */
export function unusedConfigRuns(model: Model): ReadonlySet<KubeadmRun> {
  const all = model.of(runs).filter(({ placement }) => !placement.flow.isolated);
  const inits = all.filter(({ action, invocation }) => action === 'init' && invocation);
  if (inits.length === 0) return new Set();
  const settled = new Set(inits.filter(({ config }) => config.state !== 'unknown').map(projectOf));
  const readByOthers = new Set(
    all.flatMap(({ action, config }) => (action === 'other' && isKnown(config) ? [config.value] : [])),
  );
  // Each member of an external etcd gets a config for these phases alone.
  const forEtcd = new Set(
    all.flatMap(({ invocation, config }) =>
      isKnown(config) && isEtcdPhase(invocation) ? [spanKey(config.value.at)] : [],
    ),
  );
  const etcdScripts = new Set(all.flatMap(({ invocation, at }) => (isEtcdPhase(invocation) ? at.file : [])));
  for (const { at } of inits) etcdScripts.delete(at.file);

  const isUnused = (run: KubeadmRun): boolean => {
    const { action, invocation, config, at, placement } = run;
    if (action !== 'init' || invocation || !isKnown(config) || model.hints.clusterName(at.file.path) !== undefined)
      return false;
    if (forEtcd.has(spanKey(config.value.at)) || etcdScripts.has(at.file)) return true;
    // A script may write one only to list images or to print a kubeconfig.
    if (placement.flow.entry !== at.file || !/\.(ya?ml|conf(ig)?)$/.test(at.file.path))
      return !/\.ya?ml/.test(at.file.path) && readByOthers.has(config.value);
    const name = baseName(at.file.path);
    return (
      settled.has(projectOf(run)) &&
      !model.artifacts.entries.some(
        ({ path, text }) => path !== at.file.path && text.value.includes(name) && codeOf(text.value).includes(name),
      )
    );
  };
  return new Set(all.filter(isUnused));
}
