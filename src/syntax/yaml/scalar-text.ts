import type { Scalar } from 'yaml';
import { Text } from '../../text/text.js';
import { restoreHoleLines } from './hole-lines.js';

const ESCAPE_LENGTHS: Readonly<Record<string, number>> = { x: 4, u: 6, U: 10 };

/** The value of a YAML scalar, with each character mapped to where it is written. The library has no such map. */
export function scalarText(node: Scalar.Parsed, source: Text): Text {
  const value = String(node.value);
  const [start, end] = node.range;
  if (node.type === 'PLAIN') return align(value, source.slice(start, end), node.type);
  if (node.type?.startsWith('QUOTE')) return align(value, source.slice(start + 1, end - 1), node.type);
  const headerEnd = source.value.indexOf('\n', start);
  return restoreHoleLines(align(value, source.slice(headerEnd === -1 ? end : headerEnd + 1, end), node.type));
}

/** Walks value and source together, stepping over indentation, folded line ends and escapes. */
function align(value: string, source: Text, style: Scalar.Type | undefined): Text {
  const written = source.value;
  if (written === value) return source;
  const parts: Text[] = [];
  let from = 0;
  let at = 0;
  let index = 0;
  const replace = (length: number, produced: number): void => {
    parts.push(source.slice(from, at));
    if (produced > 0) parts.push(source.slice(at, at + length).rewritten(value.slice(index, index + produced)));
    index += produced;
    from = at += length;
  };
  while (index < value.length && at < written.length) {
    const character = written[at];
    if (style === 'QUOTE_DOUBLE' && character === '\\') {
      const letter = written.charAt(at + 1);
      const isWide = (value.codePointAt(index) ?? 0) > 0xffff && letter === 'U';
      replace(ESCAPE_LENGTHS[letter] ?? 2, letter === '\n' ? 0 : isWide ? 2 : 1);
    } else if (style === 'QUOTE_SINGLE' && character === "'") replace(2, 1);
    else if (character === value[index]) {
      at++;
      index++;
    } else if (character === '\n' && value[index] === ' ') replace(1, 1);
    else if (/\s/.test(value.charAt(index)) && !/\s/.test(character ?? '')) replace(0, 1);
    else replace(/^[ \t]+/.exec(written.slice(at, at + 200))?.[0].length ?? 1, 0);
  }
  replace(0, value.length - index);
  return Text.concat(parts);
}
