import { defineRule } from '../../src/engine/rule.js';
import { deniedReads } from '../../src/subjects.js';

export default defineRule({
  id: 'kubeconfig/unreadable',
  level: 'warning',
  summary: 'a plain user reads the kubeconfig, or the token, that only root may read',
  details:
    "k3s and kubeadm write the administrator's kubeconfig with mode 600, as k3s does its token. The `kubectl` of k3s reads that file unless `KUBECONFIG` names another. The rule needs to know the user, as from `scp user@host`, from a task without `become`, or from a script that uses `sudo` to copy the file to its own home. It is quiet where `write-kubeconfig-mode` may be set, or a step may change the file's mode or owner.",
  symptom: 'The command fails with "permission denied".',
  remedy: "Read it through `sudo`, as in `ssh HOST sudo cat FILE`, or set k3s's `write-kubeconfig-mode`.",
  errors: [/(k3s\.yaml|admin\.conf)\W+[Pp]ermission denied/, /Unable to read \/etc\/rancher\/k3s\/k3s\.yaml/],
  evidence: ['https://github.com/k3s-io/k3s/issues/389', 'k3s-io/k3s pkg/kubectl/main.go'],
  on: deniedReads,
  check({ at, path, user, cluster }, { report }) {
    report({
      at,
      message: `only root may read ${path}, and this runs as ${user ?? ''}`,
      related: [{ at: cluster.at, message: 'the cluster is created here' }],
    });
  },
});
