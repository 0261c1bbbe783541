import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/removed-feature',
  level: 'warning',
  summary: 'a task uses a keyword, parameter or filter that ansible-core has removed',
  details:
    'It covers `include`, `sudo`, `warn` of `command` and `shell`, tests that are written as filters, and a few more. The rule is quiet if a requirements file, a script, a Dockerfile or the README pins an older release: directly, through a variable, by the tag of an image, or by installing it on an old system. Each is reported once in a file.',
  symptom: 'The run stops with "has been removed" or "Unsupported parameters for module".',
  remedy: 'Use what replaced it, or pin the release of Ansible that the playbook was written for.',
  errors: [/ansible\.builtin\.include.{0,20} has been removed/],
  evidence: ['ansible/ansible lib/ansible/config/ansible_builtin_runtime.yml@v2.20.3'],
  on: playFaults('removed-feature'),
  check: reportPlayFault,
});
