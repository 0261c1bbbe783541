// File names and values come from the repository being checked, and must not act on whatever shows them.

// Control characters, line separators, and the marks that reorder or hide text.
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;
// GitHub's and Azure's runners obey these anywhere in a line.
const LOG_COMMAND = /##(?=(vso)?\[)/g;

function unicodeEscape(characters: string): string {
  const units = Array.from({ length: characters.length }, (_, index) => characters.charCodeAt(index));
  return units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
}

/** One line that is safe for a terminal and for a CI log. Tabs stay. */
export function printable(text: string): string {
  return text
    .replace(UNPRINTABLE, (character) =>
      character === '\t' ? '\t' : character === '\n' ? '\\n' : unicodeEscape(character),
    )
    .replace(LOG_COMMAND, '##\\')
    .replace(/^(\s*):(?=:)/, '$1\\:');
}

/** JSON with the same values, that is safe to print. */
export function printableJson(value: unknown): string {
  const json = JSON.stringify(value, undefined, 2)
    .replace(UNPRINTABLE, (character) => (character === '\n' ? '\n' : unicodeEscape(character)))
    .replace(LOG_COMMAND, `#${unicodeEscape('#')}`);
  return `${json}\n`;
}

/** Plain text for Markdown, table cells included. Addresses and mentions do not turn into links. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&!#~$@]|:(?=\/\/)|(?<=www)\./g, '\\$&');
}
