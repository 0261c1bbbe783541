import type { Problem } from '../../text/source-file.js';
import type { Text } from '../../text/text.js';

/** Forms in which a quote may be no quote, or that are somebody's template. */
const NOT_UNDERSTOOD = /^=begin|^__END__|\$["'`]|\s\?["'`#]|\bclass *<<|\{\{|\{%|<%/m;
const KEYWORD = /^(if|unless|while|until|rescue|ensure|do|then|end|and|or|in|else|elsif|when)$/;
const TOKEN =
  /#.*|\\\n|<<[-~]?(?:(["'`])(.+?)\1|([A-Za-z_]\w*))|%[a-zA-Z]?[^\w\s=]|::|:?[\w$@]+[?!]?(?::(?!:))?|=>|[^ \t\r]/g;
const LOOK_AROUND = 200;
const PAIRS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}', '<': '>' };

/** The offset after a literal whose text starts at `from`, or -1 if it has no end. */
function endOfLiteral(code: string, from: number, opening: string, interpolates: boolean): number {
  const closing = PAIRS[opening] ?? opening;
  const open = [closing];
  for (let index = from; index < code.length; index++) {
    const [character, awaited] = [code.charAt(index), open.at(-1)];
    const isCode = awaited === '}' && (open.length > 1 || closing !== '}') && interpolates;
    if (character === '\\') index++;
    else if (character === awaited) open.pop();
    else if (isCode && /["'{]/.test(character)) open.push(PAIRS[character] ?? character);
    else if (interpolates && awaited !== "'" && code.startsWith('#{', index)) {
      open.push('}');
      index++;
    } else if (character === opening && open.length === 1) open.push(closing);
    if (open.length === 0) return index + 1;
  }
  return -1;
}

/** Whether the token before is a value, so that `/` divides and `%` takes a remainder. */
function endsValue(token: string): boolean {
  return /[\w"')\]}]$/.test(token) && !KEYWORD.test(token);
}

/** The offset after the bodies of the here-documents that the line before `from` has opened. */
function afterHeredocs(code: string, from: number, names: readonly string[]): number {
  let offset = from;
  for (const name of names) {
    const lines = code.slice(offset).split('\n');
    const count = lines.findIndex((line) => line.trim() === name) + 1;
    offset += (count === 0 ? lines : lines.slice(0, count)).join('\n').length + 1;
  }
  return offset;
}

/** Tokens that Ruby never takes after one another on a line. `"` stands for a string. */
const NEVER_ADJACENT: readonly (readonly [before: RegExp, after: RegExp, message: string])[] = [
  [/^,$/, /^(,|do|=>)$/, 'a value is missing before this'],
  [/^(:\w+|[\]}]|\d+)$/, /^(?!(do|then|end|else|if|unless):)\w+:$/, 'a comma is missing before this'],
  [/^(:\w+|[\]}])$/, /^["']$/, 'a comma is missing before this'],
  [/^"$/, /^=$/, 'a string cannot be assigned to; a pair takes `=>`'],
  [/^do$/, /^do$/, '`do` is typed twice'],
];

/** What the start of the code from a token on shows to be wrong, given the line up to there. */
function slipAt(previous: string, token: string, line: string, rest: string): string | undefined {
  if (/^,\s*\n\s*end\b(?!:)/.test(rest)) return 'nothing follows this comma';
  if (/^:\w+ += /.test(rest) && /^[,({]$/.test(previous)) return 'a symbol cannot be assigned to; a pair takes `=>`';
  if (
    /^["'\d]/.test(token) &&
    /, [a-z_]+ $/.test(line) &&
    /^(?!not|yield|super)/.test(previous) &&
    !KEYWORD.test(previous)
  )
    return 'a colon is missing before this';
  if (/^= +[=>] /.test(rest) && line.endsWith(' ')) return 'a space splits this operator';
  if (
    /^\| *\w+ *\|[ \t]*\n/.test(rest) &&
    /\.(vm\.\w+|each\w*|configure)\b/.test(line) &&
    !/\bdo\b|[{|]/.test(line.replace(/#\{.*?\}/g, ''))
  )
    return 'the parameter of a block needs `do` before it';
  if (previous === 'do' && /^\| *\w+[ \t]*\n(?!\s*[|,])/.test(rest)) return 'this `|` is never closed';
  if (token === ':' && /(\.vm\.\w+|, \w*) $/.test(line) && !line.includes('?') && /^: /.test(rest))
    return 'a colon cannot stand apart from its name';
  return /^=[=~]/.test(rest) || line.trim() === ''
    ? undefined
    : NEVER_ADJACENT.find(([before, after]) => before.test(previous) && after.test(token))?.[2];
}

/**
 * A bracket, a quote or a comma that is lost. The parser passes over what it does not know, and so can seldom be sure of these;
 * the tokens alone show them.
 */
export function lostPunctuation(text: Text): Problem | undefined {
  const code = text.value;
  if (NOT_UNDERSTOOD.test(code.replace(/"\{\{.*?\}\}"|'\{\{.*?\}\}'/g, ''))) return undefined;
  const problem = (offset: number, message: string): Problem => ({
    at: text.slice(offset, offset + 1).at,
    message,
    certain: true,
  });
  const tokens = new RegExp(TOKEN);
  const heredocs: string[] = [];
  const brackets: number[] = [];
  let [previous, isNewLine, lineStart] = ['', true, 0];
  // After a lost quote, strings and code change places, and the first string of several lines is the likely cause.
  let suspect: number | undefined;
  for (let match = tokens.exec(code); match; match = tokens.exec(code)) {
    const { 0: token, index } = match;
    if (token === '\n') {
      tokens.lastIndex = afterHeredocs(code, index + 1, heredocs.splice(0));
      [isNewLine, lineStart] = [true, tokens.lastIndex];
    }
    if (/^[#\\\n]/.test(token)) continue;
    // `?(` is a character, `$/` a variable, and a pattern may hold any bracket.
    if (token === '$' || token.startsWith('%r') || (token === '?' && !endsValue(previous))) return undefined;
    const isLabel = /^\w+:$/.test(token) && !KEYWORD.test(token.slice(0, -1));
    const isPair =
      isLabel || (/^:\w/.test(token) && /^ *=> *["'\d]/.test(code.slice(tokens.lastIndex, tokens.lastIndex + 40)));
    const isWord = /^[A-Za-z_]/.test(token) && !KEYWORD.test(token.replace(/:$/, ''));
    if (previous === '"' && (isNewLine ? isLabel : isPair || isWord))
      return suspect !== undefined || (code.charAt(index - 1) !== ' ' && !isNewLine)
        ? problem(suspect ?? index - 1, 'a quote is missing in this string, or one needs a backslash')
        : problem(index, 'a comma is missing before this');
    const line = code.slice(Math.max(lineStart, index - LOOK_AROUND), index);
    const slip = slipAt(previous, token, line, code.slice(index, index + LOOK_AROUND));
    if (slip !== undefined) return problem(suspect ?? index, slip);
    if (/^[([{]$/.test(token)) brackets.push(index);
    else if (/^[)\]}]$/.test(token)) {
      const opening = brackets.pop();
      if (opening === undefined) return problem(suspect ?? index, 'this closes no bracket');
      if (PAIRS[code.charAt(opening)] !== token) return problem(suspect ?? opening, 'this is never closed');
    }
    const heredoc = match[2] ?? match[3];
    if (heredoc !== undefined) heredocs.push(heredoc);
    const isOperator = !isNewLine && endsValue(previous);
    // `puts /a/` and `size /2` differ only in what the name is.
    if (/^[/%]/.test(token) && isOperator && /\w$/.test(previous) && /^ \S\S/.test(code.slice(index - 1, index + 2)))
      return undefined;
    const isString = /^["'`]$/.test(token);
    const isLiteral = isString || (/^(\/|%.+)$/.test(token) && !isOperator);
    if (token.startsWith('%') && !isLiteral) tokens.lastIndex = index + 1;
    if (isLiteral) {
      const end = endOfLiteral(code, tokens.lastIndex, token.slice(-1), !/^('|%[qwis])/.test(token));
      if (end === -1) return isString ? problem(suspect ?? index, 'this string is never closed') : undefined;
      if (code.slice(index, end).includes('\n')) {
        if (heredocs.length > 0) return undefined;
        suspect ??= isString ? index : undefined;
      }
      tokens.lastIndex = end;
    }
    [previous, isNewLine] = [isString ? '"' : isLiteral ? ')' : token, false];
  }
  const unclosed = brackets.pop();
  return unclosed === undefined ? undefined : problem(suspect ?? unclosed, 'this is never closed');
}
