import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/wrong-machine',
  level: 'warning',
  summary: 'a task looks for a file on the wrong machine, or is meant for another kind of host',
  details:
    '`copy`, `template`, `unarchive` and `lookup` read from the control machine; commands, `k8s` and `remote_src` read from the node. It also covers a copy of what `fetch` stored without `flat`. The rule is quiet if a step may have brought the file over, or if anything shows that Ansible runs on a node. A package module on a system of the other family, and a fact that `run_once` gives to hosts of another kind, are reported too.',
  symptom:
    'The task fails with "Could not find or access \'PATH\' on the Ansible Controller", or the command finds no such file.',
  remedy: 'Add `remote_src: true`, or copy the file over first.',
  errors: [/If you are using a module and expect the file to exist on the remote/],
  evidence: ['ansible/ansible lib/ansible/plugins/action/copy.py@v2.20.3'],
  on: playFaults('wrong-machine'),
  check: reportPlayFault,
});
