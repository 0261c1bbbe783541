import { KUBEADM } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { setting, versionedRuns } from '../../src/subjects.js';
import { writtenAt } from '../../src/text/span.js';
import { isKnown, isWritten } from '../../src/values/value.js';
import { rangeOf } from '../../src/values/version.js';

/** A misspelt flag has a rule of its own, and what a command prints may be the token with the hash. */
const MAY_HOLD_HASH = /discovery|-ca-|sha256|\$\(|`|stdout|lookup/;

export default defineRule({
  id: 'kubeadm/join-without-ca-hash',
  level: 'error',
  summary: "a join by token has no way to check the cluster's CA",
  details:
    'Since 1.9, `kubeadm join` with a token needs the hash of the CA, or the flag that skips the check. The rule reads commands without `--config` whose flags are all known. Where no version is pinned, the finding is a warning.',
  symptom: 'The join exits with "using token-based discovery without caCertHashes can be unsafe".',
  remedy: 'Add the `--discovery-token-ca-cert-hash` that `kubeadm token create --print-join-command` prints.',
  evidence: ['kubernetes/kubernetes cmd/kubeadm/app/apis/kubeadm/validation'],
  on: versionedRuns,
  check(run, { report }) {
    const { action, invocation, config, kubeadm } = run;
    if (action !== 'join' || !invocation || config.state !== 'absent' || !isWritten(setting(run, 'token'))) return;
    const { argv, spelling, at } = invocation.command;
    const written = [writtenAt(at), ...argv.map(({ display }) => display)].join(' ');
    if (spelling?.cut || run.placement.flow.isolated || MAY_HOLD_HASH.test(written)) return;
    if (setting(run, 'caCertHashes').state !== 'absent') return;
    const isNeeded = holds(KUBEADM.joinNeedsCaHash, rangeOf(kubeadm));
    if (isNeeded === 'never') return;
    report({
      at,
      level: isKnown(kubeadm) && isNeeded === 'always' ? 'error' : 'warning',
      message: 'this join has a token and no --discovery-token-ca-cert-hash',
    });
  },
});
