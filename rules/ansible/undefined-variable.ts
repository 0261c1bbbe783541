import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';
import { reportPlayFault } from '../shared/play-fault.js';

export default defineRule({
  id: 'ansible/undefined-variable',
  level: 'warning',
  summary: 'a task or template reads a variable that has no value there',
  details:
    'It is reported when no file defines the name and there is a second sign: a near miss exists, it is read as the result of a task, or nothing unseen runs and the project defines or explains its other variables. It is also reported when a task sets the variable too late, is skipped, sets it only on other hosts or without that field, when it is defined only for another play, when a mapping or an item lacks the key, when `item` has no loop, for a fact that is misspelt or not gathered, and for a definition that nothing reads and that just misses a name with a default. A task whose failure is ignored or rescued is left alone. A name that a document or script gives a value, or that a template gives a default, is an input and is left alone. Beside a file of variables that is encrypted whole, only a near miss counts. Extra variables can always supply a name, so this is never an error; list them under `vars` in the config.',
  symptom: 'The task fails with "\'NAME\' is undefined", or with "object of type \'dict\' has no attribute".',
  remedy: 'Use the name that is defined, define this one, or move the task that sets it ahead of its use.',
  errors: [/'\w+' is undefined/, /has no attribute '\w+'/],
  evidence: ['ansible/ansible lib/ansible/vars/manager.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('undefined-variable'),
  check: reportPlayFault,
});
