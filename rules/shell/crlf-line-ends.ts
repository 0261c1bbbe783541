import { defineRule } from '../../src/engine/rule.js';
import { scriptsWithReturns } from '../../src/subjects.js';
import { firstLineOf } from '../../src/text/span.js';

export default defineRule({
  id: 'shell/crlf-line-ends',
  level: 'error',
  summary: 'an install script is saved with Windows line ends',
  details:
    "A shell takes the carriage return for a letter. It becomes part of the interpreter's name in the `#!` line and of the last word of each command, and a backslash before it continues nothing. The rule looks at scripts that hold an installer command, and only if the `#!` line or a line of that command ends so. A script with lone carriage returns is a single line to the shell. The rule stays quiet on scripts that Vagrant provisions with, since Vagrant converts them, and where another file names the script beside `dos2unix` or the like.",
  symptom:
    'The script does not start ("bad interpreter", "required file not found"), or stops with "$\'\\r\': command not found".',
  remedy: 'Save the file with LF line ends, and add `*.sh text eol=lf` to `.gitattributes` to keep it so.',
  errors: [
    /\$'\\r': command not found/,
    /\^M: bad interpreter/,
    /sh\\r['’]?: No such file/,
    /cannot execute: required file not found/,
  ],
  evidence: ['torvalds/linux fs/binfmt_script.c'],
  on: scriptsWithReturns,
  check({ file, commands }, { report }) {
    if (!file.saved.includes('\n') && file.content.trim().includes('\n')) {
      const message = 'this script has only carriage returns for line ends, so the shell reads it as one line';
      report({ at: firstLineOf(file), message });
    }
    if (!file.hasCrlf) return;
    const lines = file.saved.split('\n');
    const at = [...(file.content.startsWith('#!') ? [firstLineOf(file)] : []), ...commands].find(({ start, end }) =>
      lines.slice(file.position(start).line - 1, file.position(end).line).some((line) => line.endsWith('\r')),
    );
    if (at)
      report({ at, message: 'this script has CRLF line ends, and the shell takes each carriage return for a letter' });
  },
});
