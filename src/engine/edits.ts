import type { SourceFile } from '../text/source-file.js';
import type { Edit } from './rule.js';

/** A replacement in a file's text as it was saved, with its own line ends. */
export interface Replacement {
  readonly range: readonly [number, number];
  readonly text: string;
}

/** Edits of one file that do not overlap, as one replacement that repeats the text between them. */
export function mergeEdits(file: SourceFile, edits: readonly Edit[]): Replacement {
  const sorted = edits.toSorted((a, b) => a.at.start - b.at.start);
  const savedOffset = savedOffsetsOf(file);
  const first = savedOffset(sorted[0]?.at.start ?? 0);
  let position = first;
  let merged = '';
  for (const { at, text } of sorted) {
    merged += file.saved.slice(position, savedOffset(at.start));
    position = savedOffset(at.end);
    merged += endsInCrlf(file, position) ? text.replaceAll('\n', '\r\n') : text;
  }
  return { range: [first, position], text: merged };
}

export function applyEdits(file: SourceFile, edits: readonly Edit[]): string {
  const { range, text } = mergeEdits(file, edits);
  return file.saved.slice(0, range[0]) + text + file.saved.slice(range[1]);
}

/** Turns ascending offsets of `content` into those of `saved`. */
function savedOffsetsOf({ saved, hasCrlf }: SourceFile): (offset: number) => number {
  let skipped = 0;
  let next = hasCrlf ? saved.indexOf('\r\n') : -1;
  return (offset) => {
    for (; next !== -1 && next - skipped < offset; next = saved.indexOf('\r\n', next + 2)) skipped++;
    return offset + skipped;
  };
}

/** New lines end as the line that they are put in does, since a file may mix both kinds. */
function endsInCrlf({ saved, hasCrlf }: SourceFile, offset: number): boolean {
  if (!hasCrlf) return false;
  const end = saved.indexOf('\n', offset);
  return end === -1 || saved[end - 1] === '\r';
}
