import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/wrong-value',
  level: 'warning',
  summary: 'an expression gives something else than its place needs',
  details:
    'It covers a list, a mapping or a whole result in a command line or a setting, an operator, a filter or a loop that gets the wrong type, a whole group as a key of `hostvars`, what `slurp` read without `b64decode`, and facts that downloads spell otherwise. Where the task goes through all the same, it is advice unless that is work for the cluster.',
  symptom: "A command gets a word such as `['node1']`, a download gives 404, or a file does not parse.",
  remedy: 'Take the item or field that is meant, or add the filter that the message names.',
  evidence: ['ansible/ansible lib/ansible/modules/slurp.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('wrong-value'),
  check: reportPlayFault,
});
