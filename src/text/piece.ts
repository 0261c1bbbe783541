import { sameSpan, type Span } from './span.js';
import type { Hole } from './text.js';

/** A run of a text's characters that come from one place. */
export interface Piece {
  readonly offset: number;
  readonly length: number;
  /** Where the characters are written. If it is not `exact`, they stand for the span as a whole. */
  readonly span: Span;
  readonly exact: boolean;
  /** The references that brought them here, outermost last. */
  readonly via: readonly Span[];
  readonly hole: Hole | undefined;
}

export function isSamePiece(a: Piece, b: Piece): boolean {
  const [ours, theirs] = [
    [a.span, ...a.via],
    [b.span, ...b.via],
  ];
  const isSamePlace =
    ours.length === theirs.length && ours.every((span, index) => sameSpan(span, theirs[index] ?? span));
  return (
    isSamePlace && a.length === b.length && a.exact === b.exact && JSON.stringify(a.hole) === JSON.stringify(b.hole)
  );
}

export function cut(piece: Piece, from: number, to: number): Piece {
  const start = Math.max(from - piece.offset, 0);
  const end = Math.min(to - piece.offset, piece.length);
  const { file, start: base } = piece.span;
  const span = piece.exact ? { file, start: base + start, end: base + end } : piece.span;
  const hole = end > start ? piece.hole : undefined;
  return { offset: piece.offset + start - from, length: end - start, span, exact: piece.exact, via: piece.via, hole };
}

export function moved(piece: Piece, by: number): Piece {
  const { offset, length, span, exact, via, hole } = piece;
  return by === 0 ? piece : { offset: offset + by, length, span, exact, via, hole };
}
