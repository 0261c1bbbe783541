import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/unknown-handler',
  level: 'error',
  summary: 'a task notifies a handler that its play does not have',
  details:
    'Handlers are found by their exact name or `listen` topic, among those of the play and its roles. Where no playbook runs the role, it is a warning. Where the play has a role that is not in the repository, it also needs a near miss. A task that only starts a service may change nothing, so there it is advice, or a warning for a service of the cluster.',
  symptom: 'The play stops as soon as the task changes something: "The requested handler \'NAME\' was not found".',
  remedy: 'Use the same name in `notify` and in the handler.',
  errors: [/The requested handler '.*' was not found/],
  evidence: ['ansible/ansible lib/ansible/plugins/strategy/__init__.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('unknown-handler'),
  check: reportPlayFault,
});
