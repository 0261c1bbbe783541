import { Text } from '../../text/text.js';

const USER_PROMPT = /^(?:[$❯] |[\w.-]+@[\w.-]+(?::[^\s$#]*)? ?[$#%] |\[[\w.-]+@[^\]]{1,100}\] ?[$#] )/;
/** In a script, this starts a comment. */
const ROOT_PROMPT = /^# /;
const HEREDOC = /(?<!<)<<-?\s*\\?["']?([A-Za-z_]\w*)/;

/** One command of a terminal session, and what it printed. */
export interface Exchange {
  readonly command: Text;
  readonly output: readonly Text[];
}

/** Splits a copy of a terminal into its commands. Gives none if no line has a prompt. */
export function exchangesIn(text: Text, isConsole: boolean): Exchange[] {
  const written = text.value.split('\n');
  const prompt = [USER_PROMPT, ...(isConsole ? [ROOT_PROMPT] : [])].find((candidate) =>
    written.some((line) => candidate.test(line)),
  );
  if (!prompt) return [];
  const lines = text.lines();
  const exchanges: { command: Text; output: Text[] }[] = [];
  for (let index = 0, line = lines[0]; line; line = lines[index]) {
    const width = prompt.exec(line.value)?.[0].length;
    const typed = width === undefined ? [] : typedLines(line.slice(width), lines, index + 1);
    if (typed.length > 0) exchanges.push({ command: Text.join(typed, '\n'), output: [] });
    else exchanges.at(-1)?.output.push(line);
    index += Math.max(typed.length, 1);
  }
  return exchanges;
}

/** A command goes on while a backslash, an operator, a quote or a here-document leaves it open. */
function typedLines(first: Text, lines: readonly Text[], from: number): Text[] {
  const typed: Text[] = [];
  const hasSecondPrompt = lines[from]?.value.startsWith('> ') ?? false;
  let delimiter: string | undefined;
  let quote = '';
  let isInBody = false;
  for (let line: Text | undefined = first; line;) {
    typed.push(line);
    if (isInBody) {
      if (line.value.trim() === delimiter) break;
    } else {
      delimiter ??= HEREDOC.exec(line.value)?.[1];
      quote = openQuoteAfter(line.value, quote);
      const continues = quote !== '' || /(\\|\||&&)$/.test(line.value.trimEnd());
      if (!continues && delimiter === undefined) break;
      isInBody = !continues;
    }
    line = lines[from + typed.length - 1];
    if (hasSecondPrompt && line?.value.startsWith('>')) line = line.slice(2);
  }
  return typed;
}

function openQuoteAfter(line: string, open: string): string {
  let quote = open;
  for (const [token] of line.matchAll(/\\.|["']| #/g)) {
    if (quote === '' && token === ' #') break;
    if (token === quote) quote = '';
    else if (quote === '' && token.length === 1) quote = token;
  }
  return quote;
}
