import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/not-rendered',
  level: 'warning',
  summary: 'an expression reaches the machine as it is written',
  details:
    'Only what stands between `{{` and `}}` is evaluated, and only `template` renders a file. It covers a loop over a bare name, an argument that is one, `hostvars`, `groups` and results outside braces, a brace too few or too many around a known variable, and a file with known variables that `copy` or `script` sends. It is advice where the task only prints or cleans up, or shows no sign of work for the cluster.',
  symptom: 'A command or a config gets the name of the variable in place of its value.',
  remedy: 'Put the expression between `{{` and `}}`, or send the file with `template`.',
  errors: [/Invalid data passed to 'loop'|The `loop` value must resolve to a 'list'/],
  evidence: ['ansible/ansible lib/ansible/executor/task_executor.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('not-rendered'),
  check: reportPlayFault,
});
