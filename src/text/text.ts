import { cut, isSamePiece, moved, type Piece } from './piece.js';
import { lastAtOrBefore, type SourceFile } from './source-file.js';
import { joinSpans, sameSpan, writtenAt, type Span } from './span.js';

/** Stands in a text's value for a part that cannot be known. Parsers take it as a letter. */
export const HOLE = '\uE000';

export interface Hole {
  /** As the user wrote it, such as `$IP`. */
  readonly written: string;
  /** Holes with one symbol have one value. Without a symbol, a hole equals nothing. */
  readonly symbol?: string | undefined;
  /** Why the value is unknown, such as "set at run time". */
  readonly reason: string;
  /** It is sure to stay one shell word or one scalar, so it cannot add flags or keys. */
  readonly single?: boolean | undefined;
  /** The text whose base64 it is. */
  readonly base64Of?: Text | undefined;
  /** Only quotes make it `single`, so it no longer is when its text is split again. */
  readonly quoted?: boolean | undefined;
}

export interface TextMatch {
  readonly index: number;
  readonly whole: Text;
  /** Capture groups from 1, as in a RegExp match. */
  readonly groups: readonly (Text | undefined)[];
}

const DIRECT: readonly Span[] = [];
/** Only the outermost references are kept, or a chain of variables would cost its length at every step. */
const MAX_REFERENCES = 12;
/** Roughly what the place of one piece costs, in characters. */
const PIECE_WEIGHT = 50;

/** A string that can turn any of its offsets back into a span of a real file, however it was cut, joined or expanded. */
export class Text {
  readonly #pieces: readonly Piece[];

  private constructor(
    readonly value: string,
    pieces: readonly Piece[],
  ) {
    this.#pieces = pieces;
  }

  /** Of a merge conflict it holds one side, so that the file keeps its place in the model and gives no other faults. */
  static ofFile(file: SourceFile): Text {
    const whole = Text.#single(file.content, { file, start: 0, end: file.content.length }, true);
    const parts: Text[] = [];
    let position = 0;
    for (const [start, end] of file.conflicts.flatMap(({ dropped }) => dropped).sort(([a], [b]) => a - b)) {
      parts.push(whole.slice(position, start));
      position = Math.max(position, end);
    }
    return Text.concat([...parts, whole.slice(position)]);
  }

  /** Characters that are not written as such: a decoded escape, a default, a flag that a wrapper adds. */
  static derived(value: string, at: Span): Text {
    return Text.#single(value, at, false);
  }

  static hole(hole: Hole, at: Span): Text {
    return new Text(HOLE, [{ offset: 0, length: 1, span: at, exact: false, via: DIRECT, hole }]);
  }

  /** Plain strings count as derived from the text beside them. `at` places a result that has no text at all. */
  static concat(parts: readonly (Text | string)[], at?: Span): Text {
    if (parts.length === 1 && parts[0] instanceof Text) return parts[0];
    const first = parts.find((part) => part instanceof Text);
    if (!first) {
      if (!at) throw new Error('Text.concat needs a text or a span');
      return Text.derived(parts.filter((part) => typeof part === 'string').join(''), at);
    }
    const pieces: Piece[] = [];
    let value = '';
    let previous: Text | undefined;
    for (const part of parts) {
      const text =
        typeof part === 'string' ? (previous?.slice(previous.length) ?? first.slice(0, 0)).rewritten(part) : part;
      previous = text;
      if (text.length === 0) continue;
      for (const piece of text.#pieces) pieces.push(moved(piece, value.length));
      value += text.value;
    }
    return pieces.length > 0 ? new Text(value, pieces) : first;
  }

  static join(parts: readonly Text[], separator: string, at?: Span): Text {
    return Text.concat(
      parts.flatMap((part, index) => (index === 0 ? [part] : [separator, part])),
      at,
    );
  }

  static #single(value: string, span: Span, exact: boolean, via = DIRECT): Text {
    return new Text(value, [{ offset: 0, length: value.length, span, exact, via, hole: undefined }]);
  }

  get length(): number {
    return this.value.length;
  }

  /** Its length, and what its map adds to that. Limits on texts that can grow go by this. */
  get weight(): number {
    return this.value.length + (this.#pieces.length - 1) * PIECE_WEIGHT;
  }

  /** Where to point: at a variable's definition if all the text comes from it, else at the place that puts it together. */
  get at(): Span {
    const first = this.#first;
    if (this.#pieces.length === 1) return first.span;
    const last = this.#pieces.at(-1) ?? first;
    const shared = this.#sharedReferences();
    const outermost = (piece: Piece): Span => piece.via[piece.via.length - 1 - shared] ?? piece.span;
    return joinSpans(outermost(first), outermost(last));
  }

  /** The references through which the whole text came from `at`, outermost last. */
  get uses(): readonly Span[] {
    const { via } = this.#first;
    const shared = this.#sharedReferences();
    return shared === via.length ? via : via.slice(via.length - shared);
  }

  /** The span whose characters are exactly this text, if there is one. Only such text can be fixed in place. */
  get verbatim(): Span | undefined {
    const { at } = this;
    return writtenAt(at) === this.value ? at : undefined;
  }

  get hasHoles(): boolean {
    return this.value.includes(HOLE);
  }

  get holes(): Hole[] {
    const holes: Hole[] = [];
    for (const { hole } of this.#pieces) if (hole) holes.push(hole);
    return holes;
  }

  /** Equal for two texts that are sure to have one value. Undefined if a hole has no symbol. */
  get identity(): string | undefined {
    if (!this.hasHoles) return this.value;
    if (this.holes.some((hole) => hole.symbol === undefined)) return undefined;
    return this.#spell((hole) => `${HOLE}${hole.symbol ?? ''}${HOLE}`);
  }

  /** For messages: holes appear as the user wrote them. */
  get display(): string {
    return this.hasHoles ? this.#spell((hole) => hole.written) : this.value;
  }

  /** Equal in its characters, its holes and the places that they come from, so either can stand for the other. */
  isSameAs(other: Text): boolean {
    if (this.value !== other.value || this.#pieces.length !== other.#pieces.length) return false;
    return this.#pieces.every((piece, index) => isSamePiece(piece, other.#pieces[index] ?? piece));
  }

  slice(start: number, end = this.length): Text {
    const from = Math.min(Math.max(start, 0), this.length);
    const to = Math.min(Math.max(end, from), this.length);
    if (from === 0 && to === this.length) return this;
    if (this.#pieces.length === 1) return new Text(this.value.slice(from, to), [cut(this.#first, from, to)]);
    const pieces: Piece[] = [];
    let index = lastAtOrBefore(this.#pieces.length, (at) => this.#pieces[at]?.offset ?? 0, from);
    for (let piece = this.#pieces[index]; piece; piece = this.#pieces[++index]) {
      if (pieces.length > 0 && piece.offset >= to) break;
      pieces.push(cut(piece, from, to));
    }
    return new Text(this.value.slice(from, to), pieces);
  }

  /** `slice(start, end).trim().at`, without copying all the pieces between the two ends. */
  spanOf(start: number, end: number): Span {
    const part = this.value.slice(start, end);
    const [from, to] = [start + part.length - part.trimStart().length, start + part.trimEnd().length];
    const first = this.slice(from, from + 1);
    const isDirect = to - from > 1 && first.uses.length === 0;
    if (!isDirect) return this.slice(start, end).trim().at;
    const last = this.slice(to - 1, to);
    return joinSpans(first.at, last.uses.at(-1) ?? last.at);
  }

  /** Other characters that stand at this text's place. */
  rewritten(value: string): Text {
    return Text.#single(value, this.at, false, this.uses);
  }

  /** This text as the expansion of the reference at `reference`. */
  usedAt(reference: Span): Text {
    return new Text(
      this.value,
      this.#pieces.map(({ offset, length, span, exact, via: earlier, hole }) => {
        const via = earlier.slice(1 - MAX_REFERENCES);
        via.push(reference);
        return { offset, length, span, exact, via, hole };
      }),
    );
  }

  /** The same text with each hole changed, as when quoting makes it `single`. */
  mapHoles(change: (hole: Hole) => Hole): Text {
    if (!this.hasHoles) return this;
    return new Text(
      this.value,
      this.#pieces.map((piece) => (piece.hole ? { ...piece, hole: change(piece.hole) } : piece)),
    );
  }

  trim(): Text {
    return this.slice(this.length - this.value.trimStart().length, this.value.trimEnd().length);
  }

  split(separator: string | RegExp): Text[] {
    const parts: Text[] = [];
    let start = 0;
    if (typeof separator === 'string' && separator !== '') {
      for (let index; (index = this.value.indexOf(separator, start)) !== -1; start = index + separator.length)
        parts.push(this.slice(start, index));
    } else {
      const pattern = separator === '' ? /(?:)/ : separator;
      if (this.value.search(pattern) === -1) return [this];
      for (const match of this.value.matchAll(pattern.global ? pattern : withFlags(pattern, 'g'))) {
        parts.push(this.slice(start, match.index));
        start = match.index + match[0].length;
      }
    }
    parts.push(this.slice(start));
    return parts;
  }

  /** The two sides of the first `separator`. */
  splitOnce(separator: string): [Text, Text | undefined] {
    const index = this.value.indexOf(separator);
    return index === -1 ? [this, undefined] : [this.slice(0, index), this.slice(index + separator.length)];
  }

  lines(): Text[] {
    return this.split('\n');
  }

  /** The runs of characters between white space. */
  words(): Text[] {
    return [...this.value.matchAll(/\S+/g)].map(({ index, 0: word }) => this.slice(index, index + word.length));
  }

  match(pattern: RegExp): TextMatch | undefined {
    // Most tries fail, and failing needs no copy of the pattern.
    if (this.value.search(pattern) === -1) return undefined;
    const match = withFlags(pattern, 'd').exec(this.value);
    return match ? this.#mapped(match) : undefined;
  }

  matchAll(pattern: RegExp): TextMatch[] {
    if (this.value.search(pattern) === -1) return [];
    return [...this.value.matchAll(withFlags(pattern, 'dg'))].map((match) => this.#mapped(match));
  }

  replaceAll(pattern: RegExp, replace: (match: TextMatch) => Text | string): Text {
    if (this.value.search(pattern) === -1) return this;
    const parts: Text[] = [];
    let start = 0;
    for (const match of this.matchAll(pattern)) {
      const replacement = replace(match);
      parts.push(this.slice(start, match.index));
      parts.push(typeof replacement === 'string' ? match.whole.rewritten(replacement) : replacement);
      start = match.index + match.whole.length;
    }
    return parts.length === 0 ? this : Text.concat([...parts, this.slice(start)]);
  }

  #mapped(match: RegExpExecArray): TextMatch {
    const ranges: ([number, number] | undefined)[] = match.indices ?? [];
    const groups = ranges.map((range) => range && this.slice(...range));
    return { index: match.index, whole: groups[0] ?? this, groups };
  }

  get #first(): Piece {
    const first = this.#pieces[0];
    if (!first) throw new Error('a text always has a piece');
    return first;
  }

  #sharedReferences(): number {
    const { via } = this.#first;
    if (via.length === 0 || this.#pieces.length === 1) return via.length;
    const allShare = (depth: number): boolean => {
      const reference = via.at(-1 - depth);
      return this.#pieces.every((piece) => {
        const own = piece.via.at(-1 - depth);
        return reference && own && sameSpan(own, reference);
      });
    };
    let depth = 0;
    while (allShare(depth)) depth++;
    return depth;
  }

  #spell(spellHole: (hole: Hole) => string): string {
    return this.#pieces
      .map(({ offset, length, hole }) => (hole ? spellHole(hole) : this.value.slice(offset, offset + length)))
      .join('');
  }
}

function withFlags(pattern: RegExp, flags: 'd' | 'g' | 'dg'): RegExp {
  return new RegExp(pattern.source, pattern.flags.replace(flags === 'dg' ? /[dg]/g : flags, '') + flags);
}

export function escapeRegExp(literal: string): string {
  return literal.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}
