import { parseShell } from '../../syntax/shell/index.js';
import type { Text } from '../../text/text.js';
import { MENTIONS_INSTALLER } from './installers.js';
import type { Shell } from './shell.js';
import { runStatements } from './statements.js';

/** In a document, these words without a flag label a diagram or a list. */
const CAPTION = /\bk3s\s+(server|agent)\b(?![ \t]+[-\\])/g;

/** Runs text in a shell, as far as the real one would get. */
export function runText(shell: Shell, text: Text): void {
  const { tree, problems } = parseShell(text);
  const [problem] = problems;
  const code = problem && shell.placement.flow.isolated ? text.value.replace(CAPTION, '') : text.value;
  if (problem && MENTIONS_INSTALLER.test(code)) {
    const { journal } = shell.unwrapper;
    const reason = `the shell cannot parse it (${problem.message})`;
    if (problem.certain && !shell.placement.flow.isolated) journal.unreadable(problem.at, reason);
    else journal.notice(problem.at.file.path, `a script was only partly read: ${problem.message}`);
  }
  shell.noteExpandedNames(text);
  shell.withSource(text, () => runStatements(shell, tree));
}
