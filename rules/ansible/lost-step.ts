import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/lost-step',
  level: 'warning',
  summary: 'YAML swallows a task, a keyword or a command',
  details:
    'Of two equal keys only the last counts, so a task without its `-` replaces the one before. In a plain or `>` scalar, lines are joined with spaces, so a second command becomes arguments of the first. It is advice where the task only prints or cleans up, or shows no sign of work for the cluster.',
  symptom: 'A step never runs. Ansible may warn "found a duplicate dict key".',
  remedy: 'Start each task with `-`, put several conditions in a list, and write several commands under `|`.',
  errors: [/found a duplicate dict key|Found duplicate mapping key/],
  evidence: ['ansible/ansible lib/ansible/_internal/_yaml/_constructor.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('lost-step'),
  check: reportPlayFault,
});
