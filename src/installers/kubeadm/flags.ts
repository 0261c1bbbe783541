import commands from '../../data/kubeadm/commands.json';
import { KUBEADM } from '../../data/facts.js';
import table from '../../data/kubeadm/facts.json';
import { holds, type Lifetime } from '../../data/lifetime.js';
import { wordList } from '../../values/collections.js';
import type { VersionRange } from '../../values/version.js';

/** The logging flags differ by release, so all that there ever were pass. */
const EVERYWHERE = wordList(`config dry-run ignore-preflight-errors skip-phases rootfs v vmodule help h
  add-dir-header alsologtostderr log-backtrace-at log-dir log-file log-file-max-size log-flush-frequency logtostderr
  one-output skip-headers skip-log-headers stderrthreshold version`);

export interface RemovedFlag extends Lifetime {
  readonly removed: string;
  readonly renamedTo?: string;
}

/** By name, or by sub-command and name where other sub-commands keep the flag. */
const REMOVED_FLAGS = new Map<string, RemovedFlag>(Object.entries(table.removedFlags));

/** The flags of each sub-command, without those of `REMOVED_FLAGS`. */
export const KUBEADM_FLAGS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries(commands.flags).map(([action, names]) => [
    action,
    [...wordList(names).filter((name) => !removedFlag(action, name)), ...EVERYWHERE],
  ]),
);

const SWITCH =
  /^(dry-run|(experimental-)?(upload-certs|control-plane)|skip-(?!phases).*|allow-.*|print-.*|certificate-renewal|etcd-upgrade|cleanup-tmp-dir|discovery-token-unsafe-skip-ca-verification|force|yes|help|[fyh]+|(also)?logtostderr)$/;

const BESIDE_CONFIG = wordList(
  'config ignore-preflight-errors dry-run kubeconfig node-name upload-certs rootfs v log-file',
);

export function isKubeadmSwitch(name: string): boolean {
  return SWITCH.test(name);
}

export function removedFlag(action: string, name: string): RemovedFlag | undefined {
  return REMOVED_FLAGS.get(`${action} ${name}`) ?? REMOVED_FLAGS.get(name);
}

/** Whether every kubeadm of the range refuses this flag of the sub-command when `--config` is given too. */
export function clashesWithConfig(action: string, name: string, kubeadm: VersionRange): boolean {
  const has = (fact: Lifetime): boolean => holds(fact, kubeadm) === 'always';
  if (BESIDE_CONFIG.includes(name) || EVERYWHERE.includes(name) || name.startsWith('skip-')) return false;
  if (!KUBEADM_FLAGS.get(action)?.includes(name) || action === 'reset') return false;
  if (action.startsWith('upgrade')) return has(KUBEADM.upgradeFlagsClashWithConfig) && name !== 'yes' && name !== 'y';
  if (name === 'cri-socket') return has(KUBEADM.criSocketClashesWithConfig);
  return name !== 'patches' || has(KUBEADM.patchesClashWithConfig);
}
