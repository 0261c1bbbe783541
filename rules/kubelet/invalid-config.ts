import { defineRule } from '../../src/engine/rule.js';
import { kubeletRefusals } from '../../src/tools/control-plane/config-values.js';
import { documentsInUse } from '../../src/tools/kubeadm/subjects.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'kubelet/invalid-config',
  level: 'error',
  summary: 'the kubelet refuses a value of its config',
  details:
    'kubeadm passes a KubeletConfiguration on without checking its values. Checked here are the policies and drivers, eviction signals and their grace periods, reserved quantities, the image thresholds against each other and their defaults, and `UnlimitedSwap`, which left in 1.30.',
  symptom: 'The kubelet exits at once, and kubeadm times out with "The kubelet is not healthy".',
  remedy: 'Correct the value as the message says.',
  errors: [
    /failed to validate kubelet configuration/,
    /unsupported eviction signal/,
    /grace period must be specified for the soft eviction threshold/,
  ],
  evidence: [
    'kubernetes/kubernetes pkg/kubelet/apis/config/validation/validation.go',
    'kubernetes/kubernetes pkg/kubelet/eviction/helpers.go',
  ],
  on: documentsInUse,
  check(document, { report }) {
    if (document.kind.value !== 'KubeletConfiguration') return;
    for (const refusal of kubeletRefusals(document, rangeOf(document.kubernetes))) report(refusal);
  },
});
