import { dedent } from '../../text/dedent.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import type { ReportProblem } from '../plugins.js';
import { Scanner } from '../scanner.js';
import { accept, readExpression, readLoop } from './expression.js';
import type { TemplatePart } from './tree.js';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };
const LITERAL_IN_QUOTES = /(?:[^"\\\n$%]+|\\.|\$\$\{|%%\{|[$%](?!\{))+/y;
const LITERAL = /(?:[^$%]+|\$\$\{|%%\{|[$%](?!\{))+/y;
const ENDS_ARM = /%\{~?\s*(?:else|endif|endfor)\b/y;

export function readQuoted(scanner: Scanner): TemplatePart[] | undefined {
  const start = scanner.offset;
  if (!scanner.take(/"/y)) return undefined;
  const parts = readParts(scanner, true);
  if (!scanner.take(/"/y)) scanner.refuse('this string is not closed on its line', start);
  return parts;
}

export function readHeredoc(scanner: Scanner): TemplatePart[] | undefined {
  const [opening, dash, name] = scanner.peek(/<<(-?)([A-Za-z_][\w-]*)[ \t]*\n/y) ?? [];
  if (opening === undefined || name === undefined) return undefined;
  const start = scanner.offset + opening.length;
  const { end, outline } = skipBody(scanner, start, name);
  if (end === undefined) scanner.refuse(`no line \`${name}\` ends this here-document`, start - opening.length);
  if (scanner instanceof Skipper) return [];
  const body = scanner.text.slice(start, end);
  return readTemplate(dash ? dedent(body, outline) : body, scanner.report);
}

/** Only finds where things end, so that nested here-documents are not read again at every level. */
class Skipper extends Scanner {}

/**
 * Moves past a here-document and gives the end of its body. A line within `${ }` neither ends it nor counts for its
 * indentation, so `outline` is the body without those.
 */
function skipBody(scanner: Scanner, start: number, name: string): { end?: number; outline?: string } {
  const { value } = scanner.text;
  let [outline, from] = ['', start];
  const stop = new RegExp(`^[ \\t]*${escapeRegExp(name)}[ \\t]*$|\\$\\$\\{|\\$\\{`, 'gm');
  const skipper = new Skipper(scanner.text);
  stop.lastIndex = start;
  for (let match; (match = stop.exec(value));) {
    if (!match[0].endsWith('{')) {
      scanner.offset = stop.lastIndex;
      return { end: match.index, outline: outline + value.slice(from, match.index) };
    }
    skipper.offset = match.index;
    if (!readInterpolation(skipper)) continue;
    outline += value.slice(from, match.index + 1);
    from = stop.lastIndex = skipper.offset;
  }
  scanner.offset = scanner.text.length;
  return {};
}

/** A whole text as a template. An `endif` or `else` that closes nothing is dropped. */
export function readTemplate(text: Text, report?: ReportProblem): TemplatePart[] {
  const scanner = new Scanner(text, report);
  const parts = readParts(scanner, false);
  while (scanner.take(ENDS_ARM)) {
    scanner.refuse('this directive closes nothing');
    closeTag(scanner);
    for (const part of readParts(scanner, false)) parts.push(part);
  }
  return parts;
}

function readParts(scanner: Scanner, isQuoted: boolean): TemplatePart[] {
  const parts: TemplatePart[] = [];
  while (!scanner.peek(ENDS_ARM)) {
    const part = readLiteral(scanner, isQuoted) ?? readInterpolation(scanner) ?? readDirective(scanner, isQuoted);
    if (!part) break;
    parts.push(part);
  }
  return parts;
}

function readLiteral(scanner: Scanner, isQuoted: boolean): TemplatePart | undefined {
  let text = scanner.takeText(isQuoted ? LITERAL_IN_QUOTES : LITERAL);
  if (!text) return undefined;
  const escape = isQuoted
    ? [...text.value.matchAll(/\\(.)/g)].find(([, letter = '']) => !'nrt"\\uU'.includes(letter))
    : undefined;
  if (escape)
    scanner.refuse(
      `\`${escape[0]}\` is no escape; write \`\\\\\` for a backslash`,
      scanner.offset - text.length + escape.index,
    );
  // HCL makes a token of each line, and `~` trims only the token beside it.
  if (scanner.peek(/[$%]\{~/y)) {
    const lastLine = text.value.lastIndexOf('\n', text.length - 2) + 1;
    text = text.slice(0, Math.max(text.value.trimEnd().length, lastLine));
  }
  return {
    kind: 'text',
    text: text.replaceAll(isQuoted ? /\$\$\{|%%\{|\\(?:u[\dA-Fa-f]{4}|.)/ : /\$\$\{|%%\{/, unescape),
  };
}

function unescape({ whole }: { whole: Text }): Text | string {
  const letter = whole.value.charAt(1);
  if (whole.length === 6) return String.fromCharCode(parseInt(whole.value.slice(2), 16));
  return ESCAPES[letter] ?? whole.slice(1);
}

/** Moves past the `}` of a tag, also where it holds something that is no expression. Gives the tag's end. */
function closeTag(scanner: Scanner): number {
  const closing = accept(scanner, /~?\}/y) ?? scanner.take(/[^}\n]*\}?/y);
  const end = scanner.offset;
  if (closing === '~}') scanner.take(/[ \t]*\n?/y);
  return end;
}

function readInterpolation(scanner: Scanner): TemplatePart | undefined {
  const start = scanner.offset;
  if (!scanner.take(/\$\{~?/y)) return undefined;
  const inner = readExpression(scanner);
  const isWhole = scanner.peek(/\s*~?\}/y) !== undefined;
  if (!isWhole) scanner.refuse('this is no expression; write `$${` for a `${` that is meant for the shell', start);
  const source = scanner.text.slice(start, closeTag(scanner));
  return { kind: 'interpolation', source, expression: isWhole ? inner : { kind: 'other', source } };
}

function readDirective(scanner: Scanner, isQuoted: boolean): TemplatePart | undefined {
  const start = scanner.offset;
  if (!scanner.take(/%\{~?/y)) return undefined;
  const readArm = (): TemplatePart[] => {
    if (!scanner.peek(/\s*~?\}/y)) scanner.refuse('this directive does not end after its expression', start);
    closeTag(scanner);
    return readParts(scanner, isQuoted);
  };
  let part: TemplatePart;
  if (accept(scanner, /for\b/y)) {
    part = { kind: 'for', ...readLoop(scanner), body: readArm() };
  } else if (accept(scanner, /if\b/y)) {
    const test = readExpression(scanner);
    part = { kind: 'if', test, arms: [readArm(), scanner.take(/%\{~?\s*else\b/y) ? readArm() : []] };
  } else {
    scanner.refuse('this is no directive; write `%%{` for a plain `%{`', start);
    return { kind: 'text', text: scanner.since(start) };
  }
  if (scanner.take(ENDS_ARM)) closeTag(scanner);
  else scanner.refuse('this directive is never closed', start);
  return part;
}
