import { parseShell } from '../../syntax/shell/index.js';
import type { Text } from '../../text/text.js';
import type { Shell } from './shell.js';
import { runStatements } from './statements.js';

/** Runs text in a shell, as far as the real one would get. */
export function runText(shell: Shell, text: Text): void {
  const { tree, problems } = parseShell(text);
  const [problem] = problems;
  const { journal, found, workspace } = shell.unwrapper;
  const { isolated } = shell.placement.flow;
  const isForOtherShell = /^#!(?!.*[/ ](ba|da)?sh\b)/.test(text.value);
  if (problem && workspace.vocabulary.callsInstaller(text.value, isolated)) {
    const reason = `the shell cannot parse it (${problem.message})`;
    if (problem.certain && !isolated && !isForOtherShell) found.unreadable.push({ at: problem.at, reason });
    else journal.notice(problem.at.file.path, `a script was only partly read: ${problem.message}`);
  } else if (
    problem?.certain &&
    // A whole file is judged as one, and what follows its last command may be anything.
    !(text.value.startsWith('#!') && (text.value === problem.at.file.content || /^(exit|exec)\b/m.test(text.value))) &&
    !/makefile$|\.(mk|t?csh|fish|zsh)\b/i.test(problem.at.file.path) &&
    !isForOtherShell
  ) {
    shell.slip('shell syntax', problem.at, `the shell cannot parse it (${problem.message})`);
  }
  shell.noteExpandedNames(text);
  shell.log.scripts.add(text);
  shell.withSource(text, () => runStatements(shell, tree));
}
