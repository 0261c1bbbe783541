import { KUBEADM } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { masterUntaints } from '../../src/subjects.js';
import { describeOrigin, isKnown } from '../../src/values/value.js';
import { formatVersion } from '../../src/values/version.js';

export default defineRule({
  id: 'kubeadm/old-master-taint',
  level: 'warning',
  summary: 'a script removes the `master` taint, and the control plane keeps its `control-plane` taint',
  details:
    'kubeadm taints control-plane nodes with `node-role.kubernetes.io/control-plane` from 1.24, and no longer with `node-role.kubernetes.io/master` from 1.25. The rule is quiet where the version is not known, and where any file removes the new taint or sets `taints` itself.',
  symptom:
    'kubectl says \'taint "node-role.kubernetes.io/master" not found\'. On a single node, pods stay Pending with "had untolerated taint".',
  remedy: 'Remove `node-role.kubernetes.io/control-plane` instead; on 1.24, remove both.',
  errors: [
    /taint \W*node-role\.kubernetes\.io\/master\S* not found/,
    /untolerated taint \{node-role\.kubernetes\.io\/control-plane/,
  ],
  evidence: ['https://github.com/kubernetes/website/pull/33834', 'https://github.com/kubernetes/kubeadm/issues/2802'],
  on: masterUntaints,
  check({ taint, cluster: { versions } }, { need, report }) {
    const deciding = isKnown(versions.kubernetes) ? versions.kubernetes : versions.installer;
    const version = need(deciding);
    if (holds(KUBEADM.controlPlaneTaint, version) !== 'always') return;
    report({
      at: taint,
      message: `on Kubernetes ${formatVersion(version)} (${describeOrigin(deciding)}) this leaves the \`control-plane\` taint in place`,
      related: [{ at: deciding, message: 'the version' }],
    });
  },
});
