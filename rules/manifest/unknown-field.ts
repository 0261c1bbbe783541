import { defineRule } from '../../src/engine/rule.js';
import { misspeltFields } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'manifest/unknown-field',
  level: 'warning',
  summary: "a manifest of one of the cluster's own parts misspells a kind, a field or a setting",
  details:
    "The rule reads the pods of the DNS, the network plugin and kube-vip, the objects of MetalLB, and k3s's charts and upgrade plans. It reports a near miss of a usual name, and a field of the pod that is indented under a container, or the reverse. It is no full check against a schema.",
  symptom: 'kubectl refuses the object with "unknown field", or it is applied without the setting.',
  remedy: 'Correct the name or the indentation.',
  evidence: ['kubernetes/api core/v1/types.go', 'metallb/metallb api/v1beta1', 'k3s-io/helm-controller pkg/apis'],
  on: misspeltFields,
  check: reportMistake,
});
