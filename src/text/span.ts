import type { SourceFile } from './source-file.js';

/** A half-open range of a real file's `content`. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export function sameSpan(a: Span, b: Span): boolean {
  return a.file === b.file && a.start === b.start && a.end === b.end;
}

/** From the start of `first` to the end of `last`, or just `first` where the two do not line up. */
export function joinSpans(first: Span, last: Span): Span {
  return first.file === last.file && last.end >= first.end ? { ...first, end: last.end } : first;
}

export function spanKey({ file, start, end }: Span): string {
  return `${file.path}:${start}-${end}`;
}

/** What a span covers in its file. */
export function writtenAt({ file, start, end }: Span): string {
  return file.content.slice(start, end);
}

/** From 1. */
export function lineNumberOf({ file, start }: Span): number {
  return file.position(start).line;
}

/** The whole line on which a span starts. */
export function lineAt(at: Span): string {
  return at.file.lineText(lineNumberOf(at));
}

/** `path:line`, for messages. */
export function describeSpan({ file, start }: Span): string {
  return `${file.path}:${file.position(start).line}`;
}

export function firstLineOf(file: SourceFile): Span {
  return { file, start: 0, end: file.lineText(1).length };
}

/** What stands before a span on its line. */
export function lineBefore({ file, start }: Span): string {
  return file.content.slice(file.content.lastIndexOf('\n', start - 1) + 1, start);
}

export function overlap(a: Span, b: Span): boolean {
  return a.file === b.file && a.start < b.end && b.start < a.end;
}
