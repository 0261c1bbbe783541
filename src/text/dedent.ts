import { Text } from './text.js';

/** The indentation that all lines share, blank ones aside. */
export function sharedIndent(lines: string): number {
  const indent = lines
    .split('\n')
    .reduce((least, line) => (line.trim() === '' ? least : Math.min(least, line.search(/\S/))), Infinity);
  return indent === Infinity ? 0 : indent;
}

/** Takes that off each line. `measured` holds the lines that count. */
export function dedent(text: Text, measured = text.value): Text {
  const indent = sharedIndent(measured);
  return indent === 0 ? text : outdent(text, indent);
}

/** Takes up to `width` blanks off the start of each line. */
function outdent(text: Text, width: number): Text {
  const lines = text.lines().map((line) => line.slice(Math.min(width, line.value.search(/[^ \t]|$/))));
  return Text.join(lines, '\n');
}
