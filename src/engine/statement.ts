import type { SourceFile } from '../text/source-file.js';
import { getOrCreate } from '../values/collections.js';

const MAX_STATEMENT_LINES = 2000;

const REMARK = /^\s*($|#|;|\/\/|<!--|\{#)/;
const CONTINUED = /(\\|\||&&)\s*$/;
const HEREDOC = /(?<!<)<<[-~]?\s*['"\\]?([A-Za-z_]\w*)/;
const FENCE = /^\s*(```|~~~)/;
const YAML_KEY_WITH_VALUE = /^(\s*(?:- +)?)[\w.-]+: +[^\s#]/;
const YAML_SCALAR_ITEM = /^(\s*)- +(?![\w.-]+:(?: |$))\S/;
const YAML_ITEM = /^(\s*)- +/;
const YAML_BARE_KEY = /^(\s*)[\w.-]+:\s*$/;
const LIST_OPENING = /=\s*[[(]\s*$/;
const LIST_CLOSING = /^\s*[\])]|["'\s][\])]\s*$/;
const COMMAND_KEY = /^(ansible\.\w+\.)?(shell|command|raw|run):/;

const lastLines = new WeakMap<SourceFile, Map<number, number>>();

export function isInStatementAfter(file: SourceFile, commentLine: number, line: number): boolean {
  if (line <= commentLine || line > commentLine + MAX_STATEMENT_LINES) return false;
  const known = getOrCreate(lastLines, file, () => new Map<number, number>());
  return line <= getOrCreate(known, commentLine, () => lastLineAfter(file, commentLine));
}

/**
 * The last line of what follows a comment: one line, or all of a command that cannot carry a comment inside it.
 * Comments sit in files of any format, so this goes by the look of the lines.
 */
function lastLineAfter(file: SourceFile, commentLine: number): number {
  const end = Math.min(file.position(file.content.length).line, commentLine + MAX_STATEMENT_LINES);
  const lines = Array.from({ length: end - commentLine }, (_, index) => commentLine + 1 + index);
  const first = lines.find((line) => !REMARK.test(file.lineText(line))) ?? commentLine + 1;
  const texts = lines.slice(first - commentLine - 1).map((line) => file.lineText(line));
  const length =
    fenceLength(texts) ?? yamlListLength(texts) ?? yamlLength(texts) ?? bracketLength(texts) ?? shellLength(texts);
  return first + length - 1;
}

function fenceLength(lines: readonly string[]): number | undefined {
  if (!FENCE.test(lines[0] ?? '')) return undefined;
  return Math.max(
    lines.findIndex((line, index) => index > 0 && FENCE.test(line)),
    1,
  );
}

/** A key with its list of words, such as a container's command. */
function yamlListLength([head = '', ...rest]: readonly string[]): number | undefined {
  const indent = YAML_BARE_KEY.exec(head)?.[1]?.length;
  if (indent === undefined) return undefined;
  const isItem = (line: string): boolean => (YAML_SCALAR_ITEM.exec(line)?.[1]?.length ?? -1) >= indent;
  if (!isItem(rest[0] ?? '')) return undefined;
  const end = rest.findIndex((line) => !isItem(line) && !REMARK.test(line) && line.search(/\S/) <= indent);
  return 1 + (end === -1 ? rest.length : end);
}

/** `inline = [` or `ARGS=(`, up to its closing bracket. */
function bracketLength(lines: readonly string[]): number | undefined {
  if (!LIST_OPENING.test(lines[0] ?? '')) return undefined;
  return (
    Math.max(
      lines.findIndex((line) => LIST_CLOSING.test(line)),
      0,
    ) + 1
  );
}

/** A value that runs over several lines, or a task or step that runs a command. */
function yamlLength(lines: readonly string[]): number | undefined {
  const [head = ''] = lines;
  const deeperThan = (indent: number): number => {
    const end = lines.findIndex((line, index) => index > 0 && line.trim() !== '' && line.search(/\S/) <= indent);
    return end === -1 ? lines.length : end;
  };
  const item = YAML_ITEM.exec(head);
  if (item) {
    const length = deeperThan(item[1]?.length ?? 0);
    if (lines.slice(0, length).some((line) => COMMAND_KEY.test(line.slice(item[0].length)))) return length;
  }
  const indent = (YAML_KEY_WITH_VALUE.exec(head) ?? YAML_SCALAR_ITEM.exec(head))?.[1];
  return indent === undefined ? undefined : deeperThan(indent.length);
}

function shellLength(lines: readonly string[]): number {
  let quote: string | undefined;
  let delimiter: string | undefined;
  for (const [index, line] of lines.entries()) {
    delimiter ??= HEREDOC.exec(line)?.[1];
    quote = quoteOpenAfter(line, quote);
    if (quote !== undefined || CONTINUED.test(line)) continue;
    const close = lines.findIndex((later, at) => at > index && later.trim() === delimiter);
    return Math.max(close, index) + 1;
  }
  return 1;
}

function quoteOpenAfter(line: string, before: string | undefined): string | undefined {
  let quote = before;
  for (const [mark] of line.matchAll(/\\.|["']|(?<!\S)#/g)) {
    if (mark === quote) quote = undefined;
    else if (quote === undefined && mark === '#') break;
    else if (quote === undefined && mark.length === 1) quote = mark;
  }
  return quote;
}
