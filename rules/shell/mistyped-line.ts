import { defineRule } from '../../src/engine/rule.js';
import { mistypedLines, weighed } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/mistyped-line',
  level: 'warning',
  summary: 'a lost or a wrong character makes a line mean something else',
  details:
    "The shell accepts these lines. The rule reports text that is printed for want of a `>` or a `|`, `> sudo tee`, a command that lost the `|` or `&&` before it, a program that is typed twice, a `~` in quotes, an `ssh` without `-n` in a loop that reads a list, a second `>` where `>>` was meant, a space after `=`, `${ }` around a command, Ruby's `#{ }` in a script that Vagrant uploads, and a variable's name or a `( )` without its `$`. It is advice where the run goes on after the failure, and the command is about no part of the cluster.",
  symptom:
    'A settings file is not written, or a flag gets a name in place of its value. The shell may print "bad substitution".',
  remedy: 'Change the line as the message says.',
  errors: [/\$\{\w+ [^}]*\}: bad substitution/],
  evidence: ['POSIX.1-2017 Shell Command Language, 2.6 and 2.7'],
  on: (model) => weighed(model, mistypedLines(model)),
  check: reportMistake,
});
