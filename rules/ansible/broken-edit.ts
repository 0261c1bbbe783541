import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/broken-edit',
  level: 'warning',
  summary: 'an edit by `lineinfile`, `blockinfile` or `replace` cannot work',
  details:
    'It covers brackets that do not pair up, a reference to a group that the pattern does not have, one in `lineinfile` without `backrefs`, and an edit without `create` of a settings file that nothing else names.',
  symptom:
    'The task fails with "invalid group reference" or "unbalanced parenthesis", or the file gets a line such as `#\\1`.',
  remedy: 'Escape the brackets, or add the group, `backrefs: true` or `create: true`.',
  errors: [/invalid group reference \d/],
  evidence: ['ansible/ansible lib/ansible/modules/lineinfile.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('broken-edit'),
  check: reportPlayFault,
});
