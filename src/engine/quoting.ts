import { lineBefore, writtenAt, type Span } from '../text/span.js';
import type { Edit } from './rule.js';

/** A quote of the level that its backslashes give, or the start of code within a string. */
const MARK = /(\\*)(["'])|\$[({]|[)}]/g;

interface Layer {
  readonly mark: string;
  readonly backslashes: number;
}

/** The strings that are open at a place, outermost first, as far as its line shows. Undefined within code in a string. */
function layersAt(at: Span): Layer[] | undefined {
  const open: Layer[] = [];
  const before = lineBefore(at);
  for (const { 0: whole, 1: escape = '', 2: quote } of before.matchAll(MARK)) {
    if (quote === undefined) {
      if (whole.length === 2) open.push({ mark: '$', backslashes: 0 });
      else if (open.at(-1)?.mark === '$') open.pop();
      continue;
    }
    const code = open.findLastIndex(({ mark }) => mark === '$');
    const opener = open.findLastIndex(
      ({ mark, backslashes }, index) => index > code && mark === quote && backslashes === escape.length,
    );
    if (opener === -1) open.push({ mark: quote, backslashes: escape.length });
    else open.length = opener;
  }
  const strings = open.filter(({ mark }) => mark !== '$');
  return strings.length > 0 && strings.length < open.length ? undefined : strings;
}

/**
 * A rule writes quotes only where the format that it reads has none open. So any string that is open there in the
 * file belongs to a format around it, and each of those needs the quote escaped. Undefined where that cannot be told.
 */
export function escapedForFile(edits: readonly Edit[]): Edit[] | undefined {
  // Such an edit starts within an escape of a format around it, and would leave half of that behind.
  if (edits.some(({ at }) => at.file.content.charAt(at.start - 1) === '\\')) return undefined;
  const replaced = edits.map(({ at }) => writtenAt(at)).join('');
  const escaped = edits.flatMap((edit) => {
    const added = ['"', "'"].filter((quote) => edit.text.includes(quote) && !replaced.includes(quote));
    if (added.length === 0) return edit;
    const layers = layersAt(edit.at);
    // Each format has its own way to put a single quote between single quotes.
    if (!layers || (added.includes("'") && layers.some(({ mark }) => mark === "'"))) return [];
    const doubles = added.includes('"') ? layers.filter(({ mark }) => mark === '"').length : 0;
    return { at: edit.at, text: edit.text.replaceAll('"', `${'\\'.repeat(2 ** doubles - 1)}"`) };
  });
  return escaped.length === edits.length ? escaped : undefined;
}
