import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/constant-condition',
  level: 'warning',
  summary: 'a condition has the same answer on every host',
  details:
    'It covers a fact that is compared with a value that it never has, values of different types, a whole result in the place of one of its fields, a string in the place of a test, and an outcome that the earlier task cannot have. A wrong value beside the right one is left alone. It is advice where a step only runs more often than was meant, or shows no sign of work for the cluster.',
  symptom: 'A task is always skipped, or always runs, and a later step fails.',
  remedy: 'Compare with the value and the type that Ansible gives.',
  evidence: ['ansible/ansible lib/ansible/module_utils/facts/system/distribution.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('constant-condition'),
  check: reportPlayFault,
});
