import { Text } from '../../text/text.js';
import { inQuotes, markSingleValues, outOfQuotes } from './holes.js';

/** The characters that a backslash escapes, by where it stands. Before a line end it always joins the lines. */
const ESCAPES = { bare: /\\([^])/, double: /\\([$`"\\\n])/, heredoc: /\\([$`\\\n])/ } as const;
export type Quoting = keyof typeof ESCAPES;

export function unescape(text: Text, quoting: Quoting): Text {
  if (!text.value.includes('\\')) return text;
  return text.replaceAll(ESCAPES[quoting], ({ groups: [, escaped] }) =>
    escaped && escaped.value !== '\n' ? escaped : '',
  );
}

const PIECE = /([ \t\n]+)|(\\\n)|'([^']*)'?|"((?:[^"\\]|\\[^]?)*)"?|\\[^]?|[^ \t\n'"\\]+/;

/**
 * Splits a text into words as a shell does, by quotes and backslashes alone: nothing is expanded or run, and
 * `#`, `|` and `;` are letters. A quote that is never closed runs to the end.
 */
export function splitWords(text: Text): Text[] {
  const words: Text[][] = [[]];
  for (const { whole, groups } of outOfQuotes(text).matchAll(PIECE)) {
    const [, space, continuation, single, double] = groups;
    if (space) words.push([]);
    else if (single) words.at(-1)?.push(inQuotes(single));
    else if (double) words.at(-1)?.push(inQuotes(unescape(double, 'double')));
    else if (!continuation) words.at(-1)?.push(unescape(whole, 'bare'));
  }
  return markSingleValues(words.filter((pieces) => pieces.length > 0).map((pieces) => Text.concat(pieces)));
}
