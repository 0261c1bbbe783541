import { defineRule } from '../../src/engine/rule.js';
import { misspeltTerms, unreadSettings } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'host/misspelt-setting',
  level: 'warning',
  summary: 'a setting of a node is misspelt, or its line is passed over',
  details:
    "The rule reports a near miss of the sysctls that a node needs, of `SystemdCgroup` or of `KUBELET_EXTRA_ARGS`, a bare flag in the kubelet's file of variables, and a line of /etc/hosts without an address at its start. It also knows the keys of Docker's daemon.json, the cgroup parameters of the kernel, the sockets of runtimes, and the control plane's taints.",
  symptom: 'The setting has no effect.',
  remedy: 'Correct the line.',
  evidence: ['sysctl.d(5)', 'hosts(5)', 'kubernetes/release cmd/krel/templates/latest'],
  on: (model) => [...unreadSettings(model), ...misspeltTerms(model)],
  check: reportMistake,
});
