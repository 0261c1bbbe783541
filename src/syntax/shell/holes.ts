import { HOLE, type Hole, type Text } from '../../text/text.js';

const NAMES_MANY = /args?(?![a-z])|opt(ion)?s?(?![a-z])|flags?|params?|extra|switches|[@*]/i;
const NAMES_ONE =
  /(ip(v?[46])?|addr(ess)?|token|secret|host|name|url|port|cidr|subnet|iface|interface|version|domain|fqdn|endpoint|file|path|dir|hash|key)\d*(?![a-z])|^\$\{?\d|^\$\(|^`/i;

/** The text between quotes: its holes cannot be split, unless they stand for a list, as `"$@"` does. */
export function inQuotes(text: Text): Text {
  return text.mapHoles((hole) => (hole.single === true ? hole : { ...hole, single: true, quoted: true }));
}

/** A text that is one word whatever its holes hold, such as an item of a list of arguments. */
export function asOneWord(text: Text): Text {
  return text.mapHoles((hole) => ({ ...hole, single: true }));
}

/** The text as it is when the quotes that once held it are gone. */
export function outOfQuotes(text: Text): Text {
  return text.mapHoles((hole) => (hole.quoted ? { ...hole, single: undefined, quoted: false } : hole));
}

/** Marks the unquoted holes that plainly stand for one value, as in `--node-ip=$IP` and `--token $TOKEN`. */
export function markSingleValues(words: readonly Text[]): Text[] {
  return words.map((word, index) => {
    if (!word.hasHoles) return word;
    const flag = /^--?([a-z][\w-]*)$/i.exec(words[index - 1]?.value ?? '')?.[1];
    const isPartOfValue = /[=:/.]/.test(word.value) && (flag !== undefined || !word.value.startsWith(HOLE));
    const isOneValue = ({ written }: Hole): boolean =>
      !NAMES_MANY.test(written) && (isPartOfValue || (flag !== undefined && isValueOf(flag, written)));
    return word.mapHoles((hole) => (hole.single === undefined && isOneValue(hole) ? { ...hole, single: true } : hole));
  });
}

/** The flag may be a switch, and the variable a further flag, unless the variable's name says otherwise. */
function isValueOf(flag: string, written: string): boolean {
  const name = written.toLowerCase();
  return NAMES_ONE.test(name) || flag.split('-').some((part) => part.length > 2 && name.includes(part));
}
