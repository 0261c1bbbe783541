import { defineRule } from '../../src/engine/rule.js';
import { isLeftBlank, joins, setting } from '../../src/subjects.js';
import { isWritten } from '../../src/values/value.js';

export default defineRule({
  id: 'kubeadm/join-without-certs',
  level: 'warning',
  summary: "a joining control-plane node has no way to get the cluster's CA keys",
  details:
    'The node needs a certificate key, and certificates that were uploaded with it, or else copies of the files. The rule is quiet if anything in the repository names those files.',
  symptom:
    'The join exits with "failure loading certificate for CA", or with \'Secret "kubeadm-certs" was not found\'.',
  remedy: 'Run `kubeadm init` with `--upload-certs`, and join with the `--certificate-key` that it prints.',
  errors: [/failure loading certificate for CA/, /Secret "?kubeadm-certs"? was not found/],
  evidence: ['kubernetes/kubernetes#80483'],
  on: joins,
  check({ cluster, node: { at, role, run }, copiesCerts, uploadsCerts }, { report }) {
    if (role !== 'control-plane' || copiesCerts || run.placement.flow.isolated || isLeftBlank(run, 'token')) return;
    const key = setting(run, 'certificateKey');
    if (key.state === 'absent') {
      report({ at, message: 'this control-plane join has no certificate key, and nothing copies the certificates' });
    } else if (isWritten(key) && !uploadsCerts && cluster.founders.every(({ invocation }) => invocation)) {
      const related = [{ at: cluster.at, message: 'the cluster is created without --upload-certs' }];
      report({
        at,
        related,
        message: 'this control-plane join has a certificate key, but nothing uploads the certificates',
      });
    }
  },
});
