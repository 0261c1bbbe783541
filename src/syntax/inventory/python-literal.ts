import type { Text } from '../../text/text.js';
import { scalar, type Data, type Entry } from '../../values/data.js';
import { typeScalar } from '../../values/scalar-type.js';

const MAX_DEPTH = 100;
const NUMBER =
  /[-+]?(?:0x[\da-f_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:e[-+]?\d+)?|\d[\d_]*e[-+]?\d+|[1-9][\d_]*|0+)(?![\w.])/iy;
const STRING = /[ru]?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/iy;
const CONSTANT = /(?:True|False|None)\b/y;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'" };

/** An INI value as Ansible types it: what Python's `literal_eval` makes of it, or else the string itself. */
export function pythonLiteral(text: Text): Data {
  return new LiteralReader(text).whole() ?? scalar(text);
}

class LiteralReader {
  #at = 0;

  constructor(readonly text: Text) {}

  whole(): Data | undefined {
    const sequence = this.#sequence(/#.*|$/y, 0);
    return sequence && this.#tuple(sequence, 0);
  }

  #take(pattern: RegExp): Text | undefined {
    while (/[ \t]/.test(this.text.value.charAt(this.#at))) this.#at++;
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.text.value)) return undefined;
    return this.text.slice(this.#at, (this.#at = pattern.lastIndex));
  }

  #value(depth: number): Data | undefined {
    if (depth > MAX_DEPTH) return undefined;
    const start = this.#at;
    const opening = this.#take(/[[({]/y)?.value;
    if (opening === '{') return this.#mapping(start, depth + 1);
    if (opening === undefined) return this.#scalar();
    const sequence = this.#sequence(opening === '[' ? /\]/y : /\)/y, depth + 1);
    if (!sequence) return undefined;
    if (opening === '(' && sequence.items.length > 0) return this.#tuple(sequence, start);
    return { type: 'list', at: this.text.slice(start, this.#at).at, items: sequence.items };
  }

  #scalar(): Data | undefined {
    const constant = this.#take(CONSTANT);
    if (constant) return scalar(constant.value === 'None' ? constant.rewritten('null') : constant, true);
    const number = this.#take(NUMBER);
    if (number) return numberScalar(number);
    const quoted = this.#take(STRING);
    if (!quoted) return undefined;
    const content = quoted.slice(quoted.value.search(/["']/) + 1, quoted.length - 1);
    const isRaw = /^r/i.test(quoted.value);
    const text = isRaw ? content : content.replaceAll(/\\./, ({ whole }) => ESCAPES[whole.value.charAt(1)] ?? whole);
    return { ...scalar(text), at: quoted.at };
  }

  #sequence(closing: RegExp, depth: number): { items: Data[]; hasComma: boolean } | undefined {
    const items: Data[] = [];
    let hasComma = false;
    while (!this.#take(closing)) {
      const item = this.#value(depth);
      if (!item) return undefined;
      items.push(item);
      if (!this.#take(/,/y)) return this.#take(closing) && { items, hasComma };
      hasComma = true;
    }
    return { items, hasComma };
  }

  /** Only a comma makes a tuple: `(1)` is 1. */
  #tuple({ items, hasComma }: { items: Data[]; hasComma: boolean }, start: number): Data | undefined {
    return hasComma ? { type: 'list', at: this.text.slice(start, this.#at).at, items } : items[0];
  }

  #mapping(start: number, depth: number): Data | undefined {
    const entries: Entry[] = [];
    for (let isClosed = this.#take(/\}/y); !isClosed;) {
      const key = this.#scalar();
      const value = this.#take(/:/y) && this.#value(depth);
      if (key?.type !== 'scalar' || !value) return undefined;
      entries.push({ key: key.text, value });
      const hasComma = this.#take(/,/y);
      isClosed = this.#take(/\}/y);
      if (!hasComma && !isClosed) return undefined;
    }
    return { type: 'mapping', at: this.text.slice(start, this.#at).at, entries };
  }
}

/** Keeps the spelling where YAML gives it the same value, so that `1.30` can be quoted back to its author. */
function numberScalar(written: Text): Data | undefined {
  const magnitude = Number(written.value.replace(/^[-+]|_/g, ''));
  const value = written.value.startsWith('-') ? -magnitude : magnitude;
  if (Number.isNaN(value)) return undefined;
  const asWritten = scalar(written, true);
  return typeScalar(asWritten, 'ansible') === value ? asWritten : scalar(written.rewritten(String(value)), true);
}
