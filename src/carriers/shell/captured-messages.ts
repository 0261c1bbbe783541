import type { Syntax } from '../../syntax/shell/index.js';
import { redirectsOutput } from './redirects.js';
import type { Range, Shell, ShellFunction } from './shell.js';

const PROSE = /[A-Za-z]{2,}:? +[A-Za-z]{2,}/;
const ONE_VARIABLE = /^(-n |['"]%s(\\n)?['"] )?"?\$\{?\w+\}?"?$/;
const HOLDS_MESSAGES = /out(put)?$|log|msg|message|report|summary|text|content|info|body/i;

/** The simple command whose output a statement shows, unless that is redirected. `tee` shows it too. */
function shownCommand(node: Syntax.Statement['command']): Syntax.Command | undefined {
  const [first, ...others] = node.type === 'Pipeline' ? node.commands : [node];
  const isShown = (stage: typeof first): stage is Syntax.Command =>
    stage.type === 'Command' && !stage.redirects.some(redirectsOutput);
  return isShown(first) && others.every((stage) => isShown(stage) && stage.name?.value === 'tee') ? first : undefined;
}

function isPrinter(command: Syntax.Command | undefined): boolean {
  return /^(echo|printf)$/.test(command?.name?.value ?? '') && command?.args[0]?.text !== '-v';
}

function statementsOf({ body }: ShellFunction): readonly Syntax.Statement[] {
  return body.type === 'BraceGroup' ? body.body.commands : [];
}

/** A message for people that a function may print before the value that it gives. */
function messageBeforeValue(shell: Shell, callee: ShellFunction): Range | undefined {
  let found: Range | undefined;
  const isLogger = (name: string): boolean => {
    const logger = shell.functions.get(name);
    return logger !== undefined && statementsOf(logger).some(({ command }) => isPrinter(shownCommand(command)));
  };
  /** Gives the first message that may have been printed when the statements end. */
  const walk = (statements: readonly Syntax.Statement[], earlier: Range | undefined): Range | undefined => {
    let message = earlier;
    for (const { command: node } of statements) {
      const command = shownCommand(node);
      const [name, words] = [command?.name?.value ?? '', command?.args.map(({ text }) => text).join(' ') ?? ''];
      if (/^(return|exit|die|fail|fatal|abort)$/.test(name)) return undefined;
      if (isPrinter(command) && ONE_VARIABLE.test(words)) found ??= message;
      else if ((isPrinter(command) || isLogger(name)) && PROSE.test(words) && !/err|die|fatal/i.test(name))
        message ??= command;
      else if (node.type === 'If') {
        const arms = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])];
        message = arms.map((arm) => walk(arm.commands, message)).find(Boolean) ?? message;
      } else if (node.type === 'For' || node.type === 'ArithmeticFor' || node.type === 'While') {
        const printed = walk(node.body.commands, message);
        if (printed && !message) walk(node.body.commands, printed);
        message ??= printed;
      }
    }
    return message;
  };
  walk(statementsOf(callee), undefined);
  return found;
}

/** `TOKEN=$(wait_for_token)`, where the function also logs to its standard output. */
export function noteCapturedMessage(shell: Shell, node: Syntax.Assignment): void {
  const called =
    node.value.type === 'Word' ? /^"?\$\(([\w:.-]+)( [^|;&>]*)?\)"?$/.exec(node.value.text)?.[1] : undefined;
  const callee = shell.functions.get(called ?? '');
  const message = callee && !HOLDS_MESSAGES.test(node.name) ? messageBeforeValue(shell, callee) : undefined;
  if (!callee || !message) return;
  shell.slip(
    'captured message',
    callee.source.slice(message.pos, message.end).at,
    `this message goes to the standard output of \`${callee.name}\`, and so becomes a part of \`${node.name}\``,
    { related: { at: shell.textOf(node).at, message: 'the output is captured here' } },
  );
}
