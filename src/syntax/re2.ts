export interface Re2 {
  /** Why Go refuses the expression. Only faults that are certain are named. */
  readonly fault?: string;
  /** How many groups capture. Undefined if we cannot tell. */
  readonly groups?: number;
}

const MAX_REPEAT = 1000;
const MAX_LENGTH = 10_000;

const PIECE =
  /\\[pPx]\{[^}]*\}|\\[0-7]{2,3}|\\[^]?|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\[^]|[^\]\\])*\]?|\(\?(?:P?<\w+>|[imsU-]*[:)]|<?[^]?)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|[^]/g;

function faultOfPiece(piece: string): string | undefined {
  if (/^\(\?<?[=!]/.test(piece)) return `it has no look-around such as \`${piece}\``;
  if (/^\\[1-9]$/.test(piece)) return `it has no back-references such as \`${piece}\``;
  if (piece === '\\') return 'it ends in a backslash';
  if (/^\\[ceghijklmoquyEFGHIJKLMNORTUVXYZ]$/.test(piece)) return `it has no escape \`${piece}\``;
  if (piece.startsWith('[') && (!piece.endsWith(']') || /^\[\^?\]$/.test(piece))) return 'a `[` is never closed';
  const isTooMany = /^\{\d/.test(piece) && piece.match(/\d+/g)?.some((count) => Number(count) > MAX_REPEAT);
  return isTooMany ? `it repeats at most ${MAX_REPEAT} times` : undefined;
}

/** Judges a regular expression as Go's `regexp` package does, without running it. */
export function inspectRe2(source: string): Re2 {
  if (source.length > MAX_LENGTH || source.includes('\\Q')) return {};
  let groups = 0;
  let depth = 0;
  let before: 'nothing' | 'operand' | 'repeat' = 'nothing';
  for (const [piece] of source.matchAll(PIECE)) {
    const fault = faultOfPiece(piece);
    if (fault) return { fault };
    if (/^([*+?]|\{\d)/.test(piece)) {
      if (before !== 'operand') return { fault: `\`${piece}\` has nothing to repeat` };
      before = 'repeat';
    } else if (piece.startsWith('(') && !piece.endsWith(')')) {
      depth++;
      if (piece === '(' || piece.endsWith('>')) groups++;
      before = 'nothing';
    } else {
      if (piece === ')' && --depth < 0) return { fault: 'a `)` closes nothing' };
      before = piece === '|' ? 'nothing' : 'operand';
    }
  }
  return depth > 0 ? { fault: 'a `(` is never closed' } : { groups };
}
