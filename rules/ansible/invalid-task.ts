import { reportPlayFault } from '../shared/play-fault.js';
import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';

export default defineRule({
  id: 'ansible/invalid-task',
  level: 'error',
  summary: 'a play or task has a shape that Ansible refuses',
  details:
    "It covers keys that are no keywords, two modules or none in one task, quotes that do not pair up in a string of arguments, values that a keyword does not take, and the names, parameters, required parameters and choices of the modules of ansible-core and of the usual ones of `ansible.posix`, `community.general` and `kubernetes.core`. It also covers values that a module refuses, such as an address with a space, and included files or variables files of the wrong shape. A parameter that is like none of the module's, or a task that the files switch off, gives a warning.",
  symptom:
    'The run stops with "conflicting action statements", "is not a valid attribute for a Play" or "Unsupported parameters for module".',
  remedy: 'Correct the name or the indentation of the key.',
  errors: [
    /conflicting action statements/,
    /is not a valid attribute for a (Play|Block|Task)/,
    /Unsupported parameters for \(/,
    /no module\/action detected in task/,
    /failed at splitting arguments/,
  ],
  evidence: ['ansible/ansible lib/ansible/parsing/mod_args.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('invalid-task'),
  check: reportPlayFault,
});
