import { defineRule } from '../../src/engine/rule.js';
import { slipsOf } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/broken-test',
  level: 'warning',
  summary: 'a `[ ]` test always fails, or always holds, for want of a space or a `$`',
  details:
    '`[` is a program, so its brackets and its operator must be words of their own, and `&&` or `||` between the brackets ends it. The script goes on in the same arm whatever the values are.',
  symptom: 'The shell prints "missing `]\'" or "command not found", or every node takes the same role.',
  remedy: 'Put spaces inside the brackets and around the operator.',
  errors: [/\[: missing .?\]/],
  evidence: ['POSIX.1-2017 Utilities, test'],
  on: slipsOf('broken test'),
  check: reportMistake,
});
