import { defineRule } from '../../src/engine/rule.js';
import { hopelessWaits } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'control-plane/wait-never-succeeds',
  level: 'warning',
  summary: 'a wait or a health check can only time out',
  details:
    '`kubectl wait` waits for a condition that the kind never has, or for Ready nodes or CoreDNS before the same run installs the network plugin. Or curl asks the API server for its health without trusting its CA, over plain HTTP, or without the credentials that k3s demands.',
  symptom: 'The step hangs, and ends with "timed out waiting for the condition" or not at all.',
  remedy:
    'Wait for a condition that the object gets, and after the network plugin is applied. Check health with `kubectl get --raw /readyz`.',
  errors: [/timed out waiting for the condition on (nodes|deployments|daemonsets|pods)\//],
  evidence: [
    'kubernetes/kubectl pkg/cmd/wait/wait.go',
    'kubernetes/api apps/v1/types.go',
    'https://github.com/k3s-io/k3s/issues/3576',
  ],
  on: hopelessWaits,
  check: reportMistake,
});
