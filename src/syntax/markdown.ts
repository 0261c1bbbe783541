import { dedent } from '../text/dedent.js';
import { Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';

export interface CodeBlock {
  /** What follows the opening fence. An indented block has none. */
  readonly info: string;
  /** The last line of prose before it. */
  readonly caption: string;
  readonly text: Text;
}

interface Line {
  readonly start: number;
  readonly value: string;
}

interface Scanned {
  readonly info: string;
  readonly body: readonly Line[];
  /** The index of the first line after the block. */
  readonly next: number;
}

const FENCE = /^([ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}|~{3,})([^`]*)$/;
const LIST_ITEM = /^ *(?:[-*+]|\d{1,9}[.)]) +/;
const CODE_INDENT = 4;

function linesOf(source: string): Line[] {
  let start = 0;
  return source.split('\n').map((value) => {
    const line = { start, value };
    start += value.length + 1;
    return line;
  });
}

const isBlank = (line: Line | undefined): boolean => !line || line.value.trim() === '';

function indentOf({ value }: Line): number {
  return (/^[ \t]*/.exec(value)?.[0] ?? '').replaceAll('\t', ' '.repeat(CODE_INDENT)).length;
}

function scanFenced(lines: readonly Line[], index: number): Scanned | undefined {
  const [, prefix = '', fence, info = ''] = FENCE.exec(lines[index]?.value ?? '') ?? [];
  if (fence === undefined) return undefined;
  const quotes = new RegExp(`^(?:[ \\t]*> ?){${prefix.split('>').length - 1}}`);
  const body: Line[] = [];
  let next = index + 1;
  for (let line = lines[next]; line; line = lines[++next]) {
    const marks = quotes.exec(line.value)?.[0].length;
    if (marks === undefined) break;
    const value = line.value.slice(marks);
    const bare = value.trim();
    if (bare.startsWith(fence) && /^(`+|~+)$/.test(bare)) return { info, body, next: next + 1 };
    body.push({ start: line.start + marks, value });
  }
  return { info, body, next };
}

function scanIndented(lines: readonly Line[], index: number, margin: number): Scanned | undefined {
  const isCode = (line: Line): boolean => indentOf(line) >= margin + CODE_INDENT && !FENCE.test(line.value);
  if (!isBlank(lines[index - 1])) return undefined;
  let next = index;
  for (let at = index, line = lines[at]; line && (isBlank(line) || isCode(line)); line = lines[++at]) {
    if (!isBlank(line)) next = at + 1;
  }
  return next === index ? undefined : { info: '', body: lines.slice(index, next), next };
}

function scanBlocks(source: Text): CodeBlock[] {
  const lines = linesOf(source.value);
  const blocks: CodeBlock[] = [];
  let caption = '';
  // Inside a list item, only what is indented past the item's text is code.
  let margin = 0;
  for (let index = 0, line = lines[0]; line; line = lines[index]) {
    const block = isBlank(line) ? undefined : (scanFenced(lines, index) ?? scanIndented(lines, index, margin));
    index = block?.next ?? index + 1;
    if (block) {
      const body = block.body.map(({ start, value }) => source.slice(start, start + value.length + 1));
      if (body.length > 0) blocks.push({ info: block.info.trim(), caption, text: dedent(Text.concat(body)) });
      caption = '';
    } else if (!isBlank(line)) {
      caption = line.value;
      margin = LIST_ITEM.exec(line.value)?.[0].length ?? Math.min(margin, indentOf(line));
    }
  }
  return blocks;
}

/** The code blocks of a Markdown text, found line by line: a full parse costs several hundred times as much. */
export const parseMarkdown = defineSyntax<readonly CodeBlock[]>({
  token: /\n/g,
  name: 'Markdown',
  parse: scanBlocks,
  empty: () => [],
});
