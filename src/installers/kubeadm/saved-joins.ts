import { timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { isKnown } from '../../values/value.js';
import { listSetting, type KubeadmRun } from './runs.js';

/** A join that an earlier run saved, and that the next one replaces with what its own `init` prints. */
export function isLeftFromEarlierRun(model: Model, run: KubeadmRun | undefined): boolean {
  if (run?.action !== 'join' || !listSetting(run, 'caCertHashes').some(isKnown)) return false;
  const { path } = (run.invocation?.operands[0] ?? run).at.file;
  // The working folder of the step that writes it may be only assumed.
  const leadsThere = (written: string): boolean =>
    `/${written}`.endsWith(`/${path}`) || `/${path}`.endsWith(`/${written.replace(/^\/vagrant\//, '')}`);
  return model
    .of(timelines)
    .destinations.some((written) => /^(\/vagrant\/|[^/~])/.test(written) && leadsThere(written));
}
