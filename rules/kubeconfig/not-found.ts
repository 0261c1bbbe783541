import { defineRule } from '../../src/engine/rule.js';
import { failingLookups } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'kubeconfig/not-found',
  level: 'warning',
  summary: 'a program looks for its kubeconfig where there is none',
  details:
    "The path is a near miss of the installer's, that of another installer, or not the one that the same steps copied the file to; the administrator's file or the token is read on a worker, by a step whose failure ends the run, or is copied before the cluster is started; or kubectl, Helm or a module of Ansible runs on a new node before anything has given its user a kubeconfig. That last part is quiet after any step that is not followed. In a script that inherits its environment, it needs the copy to come later.",
  symptom:
    'kubectl says "The connection to the server localhost:8080 was refused", and Helm "Kubernetes cluster unreachable".',
  remedy: "Set `KUBECONFIG` to the installer's file, or copy that to `~/.kube/config` first, on a control-plane node.",
  errors: [
    /connection to the server localhost:8080 was refused/,
    /cluster unreachable: Get \W?http:\/\/(localhost|127\.0\.0\.1):8080/,
  ],
  evidence: ['https://github.com/k3s-io/k3s/issues/1126', 'kubernetes/client-go tools/clientcmd/loader.go'],
  on: failingLookups,
  check: reportMistake,
});
