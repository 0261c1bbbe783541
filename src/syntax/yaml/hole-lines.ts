import { HOLE, Text } from '../../text/text.js';

/** Makes a line a YAML comment, and is taken out again where the line turns out to be in a block scalar. */
export const HOLE_LINE_MARK = '#\uE001';

const ONLY_HOLES = new RegExp(`^[ \\t]*${HOLE}[ \\t${HOLE}]*$`, 'm');

/** A line of nothing but holes may become any number of keys or items. As a comment it leaves the rest readable. */
export function commentOutHoleLines(text: Text): Text {
  if (!text.hasHoles || !ONLY_HOLES.test(text.value)) return text;
  const lines = text.lines();
  const indentOf = (line: string): number => line.length - line.trimStart().length;
  const isContent = (line: Text): boolean => line.value.trim() !== '' && !ONLY_HOLES.test(line.value);
  const nextContent = (index: number): string => {
    for (let at = index + 1, line; (line = lines[at]); at++) if (isContent(line)) return line.value;
    return '';
  };
  let indent = 0;
  const rewritten = lines.map((line, index) => {
    if (ONLY_HOLES.test(line.value)) return Text.concat([' '.repeat(indent) + HOLE_LINE_MARK, line.trim()]);
    if (!isContent(line)) return line;
    indent = indentOf(line.value);
    if (/(^|\s)[|>][-+\d]*\s*$/.test(line.value)) {
      // The first line of a block scalar sets its indentation, so follow the first real one.
      const next = indentOf(nextContent(index));
      indent = next > indent ? next : indent + 4;
    }
    return line;
  });
  return Text.join(rewritten, '\n');
}

export function restoreHoleLines(text: Text): Text {
  return text.hasHoles ? text.replaceAll(new RegExp(HOLE_LINE_MARK), () => '') : text;
}
