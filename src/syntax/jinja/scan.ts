import type { Text } from '../../text/text.js';

export interface Segment {
  readonly kind: 'text' | 'output' | 'statement' | 'unclosed';
  readonly whole: Text;
  /** Without the delimiters. */
  readonly inner: Text;
  readonly isGlued?: boolean;
}

const HEADER = /^#jinja2:(.*)\n/;
const OPENER = /\{[{%#]/g;
const INSIDE_TAG = /"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|%\}|[{}"']/g;
const END_OF_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;

/** Splits a template into text and tags. Comments go, and white space is trimmed as under Ansible's settings. */
export function scan(template: Text): Segment[] {
  const source = template.value;
  const [header = '', settings = ''] = HEADER.exec(source) ?? [];
  const trimsBlocks = !/trim_blocks\s*:\s*["']?false/i.test(settings);
  const stripsIndent = /lstrip_blocks\s*:\s*["']?true/i.test(settings);
  const segments: Segment[] = [];
  let position = header.length;
  let isRaw = false;

  const addText = (end: number): void => {
    const whole = template.slice(position, end);
    if (whole.length > 0) segments.push({ kind: 'text', whole, inner: whole });
  };
  const startOfTrimmed = (start: number): number => {
    const modifier = source.charAt(start + 2);
    if (modifier === '-') return position + source.slice(position, start).trimEnd().length;
    if (!stripsIndent || modifier === '+' || source[start + 1] === '{') return start;
    const lineStart = source.lastIndexOf('\n', start) + 1;
    return lineStart >= position && source.slice(lineStart, start).trim() === '' ? lineStart : start;
  };

  for (let start = find(OPENER, source, position); start !== -1;) {
    const end = endOfTag(source, start);
    addText(startOfTrimmed(start));
    const whole = template.slice(start, end);
    if (end === undefined) return [...segments, { kind: 'unclosed', whole, inner: whole }];
    const [type, closing] = [source.charAt(start + 1), source.charAt(end - 3)];
    const inner = whole.slice(
      /[-+]/.test(whole.value.charAt(2)) ? 3 : 2,
      whole.length - (/[-+]/.test(closing) ? 3 : 2),
    );
    const wasRaw: boolean = isRaw;
    isRaw = type === '%' && inner.value.trim() === 'raw';
    if (type === '{')
      segments.push({ kind: 'output', whole, inner, isGlued: /[=:/@.-]/.test(source.charAt(start - 1)) });
    else if (type === '%' && !isRaw && !wasRaw) segments.push({ kind: 'statement', whole, inner: inner.trim() });
    position = end;
    if (closing === '-') while (/\s/.test(source.charAt(position))) position++;
    else if (trimsBlocks && type !== '{' && closing !== '+' && !isRaw && source[position] === '\n') position++;
    start = find(isRaw ? END_OF_RAW : OPENER, source, position);
  }
  addText(source.length);
  return segments;
}

function find(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(source)?.index ?? -1;
}

function endOfTag(source: string, start: number): number | undefined {
  const type = source.charAt(start + 1);
  if (type === '#') {
    const close = source.indexOf('#}', start + 2);
    return close === -1 ? undefined : close + 2;
  }
  let depth = 0;
  INSIDE_TAG.lastIndex = start + 2;
  for (let token = INSIDE_TAG.exec(source); token; token = INSIDE_TAG.exec(source)) {
    if (token[0] === '{') depth++;
    else if (token[0] === '}' && depth > 0) depth--;
    else if (source.startsWith(type === '{' ? '}}' : '%}', token.index)) return token.index + 2;
    else if (token[0].length === 1) return undefined;
  }
  return undefined;
}
