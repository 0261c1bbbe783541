import { dedent } from '../../text/dedent.js';
import type { Text } from '../../text/text.js';
import { Scanner } from '../scanner.js';
import type { Node } from './tree.js';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', s: ' ', '\n': '' };

/** Reads the code inside `#{ }`, up to its closing brace. */
type ReadCode = (scanner: Scanner) => Node;

/** The parts of an interpolating string, up to a double quote if it is `quoted`. */
export function readParts(scanner: Scanner, quoted: boolean, readCode: ReadCode): (Text | Node)[] {
  const parts: (Text | Node)[] = [];
  for (;;) {
    const text = scanner.takeText(quoted ? /(?:[^"\\#]|\\[^]|#(?!\{))+/y : /(?:[^\\#]|\\[^]|#(?!\{))+/y);
    if (text) parts.push(text.replaceAll(/\\[^]/, ({ whole }) => ESCAPES[whole.value.charAt(1)] ?? whole.slice(1)));
    if (!scanner.take(/#\{/y)) return parts;
    parts.push(readCode(scanner));
    scanner.take(/[^}\n]*\}?/y);
  }
}

/** The bodies of here-documents start on the next line, in the middle of whatever else is being read. */
export class Heredocs {
  /** For a line end that bodies follow, where the last of them ends. */
  readonly #ends = new Map<number, number>();

  read(scanner: Scanner, readCode: ReadCode): (Text | Node)[] | undefined {
    const [opening, style, quote, name] = scanner.peek(/<<([-~]?)(["']?)([A-Za-z_]\w*)\2/y) ?? [];
    if (opening === undefined || name === undefined) return undefined;
    scanner.offset += opening.length;
    const { value } = scanner.text;
    const lineEnd = value.indexOf('\n', scanner.offset);
    if (lineEnd === -1) return [];
    const closing = new RegExp(`^[ \\t]*${name}[ \\t]*$`, 'gm');
    const start = (closing.lastIndex = (this.#ends.get(lineEnd) ?? lineEnd) + 1);
    const end = closing.exec(value)?.index;
    this.#ends.set(lineEnd, end === undefined ? value.length : closing.lastIndex);
    const written = scanner.text.slice(start, end);
    const body = style === '~' ? dedent(written) : written;
    return quote === "'" ? [body] : readParts(new Scanner(body), false, readCode);
  }

  /** Moves past blanks, comments, line ends and the bodies that follow them. */
  skipLines(scanner: Scanner): void {
    do {
      scanner.take(/[ \t;]*(?:#.*)?/y);
      scanner.offset = this.#ends.get(scanner.offset) ?? scanner.offset;
    } while (scanner.take(/\n=begin[^]*?(?:\n=end|$)|\n/y));
  }
}
