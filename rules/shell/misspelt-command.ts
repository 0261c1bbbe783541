import { defineRule } from '../../src/engine/rule.js';
import { misspeltCommands, weighed } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/misspelt-command',
  level: 'warning',
  summary: 'a command starts with a word that is no program, or misspells what it acts on',
  details:
    'The rule knows the programs, subcommands, packages and services that installs use. It reports a near name whose arguments fit, two words that lost their space, an assignment with a space or a `$`, and a flag, URL or settings file that starts a line because the line above was wrapped. It also reports a function that is called under a near name, with no definition, before its definition or through sudo, and `$(NAME)` for `${NAME}`. It is quiet if the repository defines a function, an alias or a file of that name. It is advice where the run goes on after the failure, and the command is about no part of the cluster.',
  symptom:
    'The shell prints "command not found", or the program refuses its subcommand, and the script goes on without the step.',
  remedy: 'Correct the word, or end the line above with a backslash.',
  errors: [/\b(kube\w+|k3s\w*): command not found/],
  evidence: ['POSIX.1-2017 Shell Command Language, 2.9.1'],
  on: (model) => weighed(model, misspeltCommands(model)),
  check: reportMistake,
});
