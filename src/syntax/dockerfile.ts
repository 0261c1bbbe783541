import { escapeRegExp, type Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';
import { Scanner } from './scanner.js';

export interface Instruction {
  /** In capitals. */
  readonly name: string;
  readonly whole: Text;
  /** Such as `--from=build`. */
  readonly flags: string;
  /** With its lines joined. */
  readonly rest: Text;
  readonly heredoc: { readonly delimiter: string; readonly body: Text } | undefined;
}

const GAP = /(?:\s|#.*)*/y;
const CONTINUATION = /\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*/;
const LINE = new RegExp(`(?:${CONTINUATION.source}|[^\\n])+`, 'y');

function readHeredoc(scanner: Scanner, rest: Text): Instruction['heredoc'] {
  const delimiter = /(?<!<)<<-?["']?([A-Za-z_]\w*)/.exec(rest.value)?.[1];
  if (delimiter === undefined) return undefined;
  const text = scanner.takeText(new RegExp(`[^]*?(?:\\n\\t*${escapeRegExp(delimiter)}(?=\\n|$)|$)`, 'y'));
  return text && { delimiter, body: text.slice(1, text.value.lastIndexOf('\n') + 1) };
}

function readInstructions(text: Text): Instruction[] {
  const scanner = new Scanner(text);
  const instructions: Instruction[] = [];
  for (scanner.take(GAP); !scanner.isDone; scanner.take(GAP)) {
    const whole = scanner.takeText(LINE)?.replaceAll(CONTINUATION, () => '');
    const [, name, flags, rest] = whole?.match(/^([A-Za-z]+)\s+((?:--\S+\s+)*)([^]*)/)?.groups ?? [];
    if (!whole || !name || !flags || !rest) continue;
    instructions.push({
      name: name.value.toUpperCase(),
      whole,
      flags: flags.value,
      rest: rest.trim(),
      heredoc: readHeredoc(scanner, rest),
    });
  }
  return instructions;
}

export const parseDockerfile = defineSyntax<readonly Instruction[]>({
  name: 'Dockerfile',
  parse: readInstructions,
  empty: () => [],
});
