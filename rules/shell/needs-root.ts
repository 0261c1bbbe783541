import { defineRule } from '../../src/engine/rule.js';
import { unprivilegedSteps } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/needs-root',
  level: 'warning',
  summary: 'a step that only root may take runs as another user',
  details:
    "The rule needs the files to name the user: in `ssh user@host`, a Terraform connection, an unprivileged Vagrant provisioner, or a play without `become`. Where they do not, it reports a redirection after `sudo` in a script that has it for all the rest, and a task without `become` in a playbook that has it for others, unless anything speaks of running it as root. In `sudo echo text > file`, the user's own shell opens the file. Only the first such step of a file is reported.",
  symptom: 'The step fails with "Permission denied", or kubeadm with "user is not running as root".',
  remedy: 'Use `sudo` or `become`, and `sudo tee` in place of a redirection.',
  errors: [/\[ERROR IsPrivilegedUser\]/],
  evidence: ['kubernetes/kubernetes cmd/kubeadm/app/preflight/checks.go'],
  on: unprivilegedSteps,
  check: reportMistake,
});
