import type { FileArtifact } from '../../artifacts/file.js';
import { parseShell, type Syntax } from '../../syntax/shell/index.js';
import { HOLE, Text } from '../../text/text.js';
import { capture, joinOutput, rememberDownload, rememberPipe } from '../commands/streams.js';
import type { Shell } from './shell.js';
import { runStatements } from './statements.js';

type Substitution = Syntax.CommandExpansionPart | Syntax.ProcessSubstitutionPart;

function outputOf(shell: Shell, part: Substitution): FileArtifact {
  const written = shell.textOf(part);
  const [error] = part.script?.errors ?? [];
  // Between backticks, positions may be those of another text.
  if (error && !written.hasHoles && part.script?.source === undefined)
    shell.slip('shell syntax', written.at, `the shell cannot parse it (${error.message})`);
  const run = (): unknown => {
    if (part.script?.source === undefined) return runStatements(shell, part.script?.commands ?? []);
    // Between backticks, a backslash is taken off before the commands are parsed.
    const source = written.slice(1, written.length - 1).replaceAll(/\\([$`\\])/, ({ groups }) => groups[1] ?? '');
    return shell.withSource(source, () => runStatements(shell, parseShell(source).tree));
  };
  const { unwrapper, placement, assumptions } = shell;
  const output = capture(unwrapper, () => {
    unwrapper.nested(written.at, () => shell.inSubshell(run));
  });
  shell.assumptions = assumptions;
  return joinOutput(output, placement, written.at);
}

export function substituteCommand(shell: Shell, part: Syntax.CommandExpansionPart): Text {
  const written = shell.textOf(part);
  const { text, url, history } = outputOf(shell, part);
  const value = text.slice(0, text.value.search(/(?<!\n)\n*$/));
  // A hole that a variable brought keeps its symbol. One for a program's output or a condition's becomes a value.
  const isOutput = history !== undefined || value.holes.some(({ symbol }) => symbol === undefined);
  const hasUnknownLine = isOutput && value.value.split('\n').includes(HOLE);
  if (!hasUnknownLine) return value.usedAt(written.at);
  // A command without variables gives one machine the same answer twice.
  const { flow, machine } = shell.placement;
  const isFixed = !/[$`\uE000]/.test(part.text.slice(1, -1)) && /\b(hostname|ip|ifconfig|uname)\b/.test(part.text);
  const symbol = isFixed ? `${machine?.id ?? flow.entry.path}:${part.text}` : shell.progress.uniqueName(written.at);
  const hole = { written: written.display.replace(/\n[^]*/, ' ...'), symbol, reason: 'set at run time' };
  if (url) rememberDownload(shell.unwrapper, symbol, url);
  return Text.hole(hole, written.at);
}

/** `<(...)` is the path of a pipe. */
export function substituteProcess(shell: Shell, part: Syntax.ProcessSubstitutionPart): Text {
  return shell.textOf(part).rewritten(rememberPipe(shell.unwrapper, outputOf(shell, part)));
}
