import { Text } from '../../text/text.js';

const WORD_PART = /[^ \t'"\\#]+|'[^']*'|"(?:[^"\\]|\\.)*"|\\./y;

/** The words of a line as Python's POSIX `shlex` splits it, or the rest from a quote or escape that is left open. */
export function shlexWords(line: Text): { words: Text[]; unclosed?: Text } {
  const words: Text[] = [];
  let parts: Text[] = [];
  for (let at = 0; ;) {
    WORD_PART.lastIndex = at;
    if (WORD_PART.test(line.value)) {
      parts.push(unquote(line.slice(at, (at = WORD_PART.lastIndex))));
      continue;
    }
    const character = line.value.charAt(at);
    if (/['"\\]/.test(character)) return { words, unclosed: line.slice(at) };
    if (parts.length > 0) words.push(Text.concat(parts));
    if (character === '' || character === '#') return { words };
    parts = [];
    at++;
  }
}

function unquote(part: Text): Text {
  const first = part.value.charAt(0);
  if (first === '\\') return part.slice(1);
  if (first !== '"' && first !== "'") return part;
  const content = part.slice(1, part.length - 1);
  return first === "'" ? content : content.replaceAll(/\\["\\]/, ({ whole }) => whole.slice(1));
}
