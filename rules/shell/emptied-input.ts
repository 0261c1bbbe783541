import { defineRule } from '../../src/engine/rule.js';
import { slipsOf, weighed } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/emptied-input',
  level: 'warning',
  summary: 'a file is written by the command that is still to read it',
  details:
    'The shell opens the target of `>` before the program starts, so the program reads an empty file. `tee` does the same a moment later, and sometimes loses the race. It is advice where the run goes on after the failure, and the command is about no part of the cluster.',
  symptom: 'The settings file ends up empty.',
  remedy: 'Use `sed -i`, or write to another file and move it.',
  evidence: ['POSIX.1-2017 Shell Command Language, 2.7.2'],
  on: (model) => weighed(model, slipsOf('emptied input')(model)),
  check: reportMistake,
});
