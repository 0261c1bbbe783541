import { isCollection, isScalar, visit, type Document } from 'yaml';
import { Text } from '../../text/text.js';

const TOKEN = /"(?:[^"\\]|\\[^])*"|'[^']*'|(?<=\s)#.*|[[\]{}]/g;

/**
 * PyYAML and go-yaml accept a flow collection or quoted string whose later lines are not indented; our
 * library does not. This indents the first such value, or gives undefined if there is none.
 */
export function indentUnclosedValue(text: Text, documents: readonly Document.Parsed[]): Text | undefined {
  const start = documents.map((document) => firstUnclosed(document, text.value)).find((at) => at !== undefined);
  const end = start === undefined ? undefined : endOfValue(text.value, start);
  if (start === undefined || end === undefined) return undefined;
  const indent = ' '.repeat(start - text.value.lastIndexOf('\n', start));
  const value = text.slice(start, end);
  if (!new RegExp(`\\n(?!${indent})`).test(value.value) || /^(---|\.\.\.)/m.test(value.value)) return undefined;
  return Text.concat([text.slice(0, start), Text.join(value.lines(), `\n${indent}`), text.slice(end)]);
}

function firstUnclosed(document: Document.Parsed, source: string): number | undefined {
  let found: number | undefined;
  visit(document, (_, node) => {
    const isDelimited = isScalar(node) ? node.type?.startsWith('QUOTE') : isCollection(node) && node.flow;
    const range = isScalar(node) || isCollection(node) ? node.range : undefined;
    if (!isDelimited || !range || !/["'[{]/.test(source.charAt(range[0]))) return undefined;
    if ((endOfValue(source, range[0]) ?? 0) <= range[1]) return visit.SKIP;
    found = range[0];
    return visit.BREAK;
  });
  return found;
}

function endOfValue(source: string, start: number): number | undefined {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(source); token; token = TOKEN.exec(source)) {
    if (/^[[{]/.test(token[0])) depth++;
    else if (/^[\]}]/.test(token[0])) depth--;
    const continuesQuote = token[0].startsWith("'") && source[TOKEN.lastIndex] === "'";
    if (depth === 0 && !continuesQuote) return TOKEN.lastIndex;
  }
  return undefined;
}
