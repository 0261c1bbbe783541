import { KUBERNETES } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { components, listValues } from '../../src/subjects.js';
import { isChosenByVersion } from '../../src/values/guard.js';
import { rangeOf } from '../../src/values/version.js';

const RESERVED = /^([^/]*\.)?(kubernetes|k8s)\.io\//;
const ALLOWED =
  /^([^/]*\.)?(node|kubelet)\.kubernetes\.io\/|^kubernetes\.io\/(hostname|arch|os)$|^beta\.kubernetes\.io\/(arch|os|instance-type)$|^(topology|failure-domain\.beta)\.kubernetes\.io\/(region|zone)$/;

export default defineRule({
  id: 'kubelet/reserved-node-label',
  level: 'error',
  summary: 'the kubelet is told to give its node a label that it may not set',
  details:
    'From 1.16 a kubelet may not label its own node under `kubernetes.io` or `k8s.io`, apart from `node.kubernetes.io`, `kubelet.kubernetes.io` and a few well-known keys. The same keys are fine in taints and with `kubectl label`. Where the release may be older, it is a warning under kubeadm and kubespray, and advice for a kubelet that is set up by hand.',
  symptom:
    "The kubelet exits with \"unknown 'kubernetes.io' or 'k8s.io' labels specified with --node-labels\". Under k3s, all of k3s exits.",
  remedy: 'Use another prefix, or set the label with `kubectl label node` once the node has joined.',
  errors: [/unknown 'kubernetes\.io' or 'k8s\.io' labels specified/],
  evidence: ['kubernetes/kubernetes#85073', 'k3s-io/k3s#1289'],
  on: components,
  check(component, { report }) {
    const { name, version, startedBy, placement } = component;
    const refuses = holds(KUBERNETES.kubeletRefusesReservedLabels, rangeOf(version));
    if (name !== 'kubelet' || refuses === 'never' || (refuses !== 'always' && isChosenByVersion(placement.guards)))
      return;
    // Such labels were the usual way before 1.16, so they are themselves a sign of an older release.
    const level = refuses === 'always' || startedBy?.embedsKubernetes ? 'error' : startedBy ? 'warning' : 'info';
    for (const at of listValues(component, 'node-labels')) {
      const written = at.state === 'absent' ? undefined : at.text;
      const key = written?.splitOnce('=')[0].trim();
      if (!key || !RESERVED.test(key.value) || ALLOWED.test(key.value)) continue;
      if (key.hasHoles && !key.value.startsWith('node-role.')) continue;
      report({ at: key, level, message: `the kubelet may not set the label \`${key.display}\`` });
    }
  },
});
