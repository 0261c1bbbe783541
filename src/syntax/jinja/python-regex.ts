import type { Text } from '../../text/text.js';

/** Users' patterns run on texts up to this long. With the limit on repeats, that bounds their backtracking. */
const MAX_SUBJECT_LENGTH = 300;
const MAX_REPEATS = 6;

const REPEATED_GROUP = /\)[*+]|\)\{\d*,/;

/** A Python pattern as a RegExp, unless it does not translate or may take too long. */
export function pythonRegExp(pattern: string, flags = ''): RegExp | undefined {
  const [prefix = '', inlineFlags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const bare = pattern.replace(/\\[^]/g, '_');
  const repeats = bare.match(/[*+]|,\}/g)?.length ?? 0;
  const wildRepeats = bare.match(/\.[*+]/g)?.length ?? 0;
  if (REPEATED_GROUP.test(bare) || repeats > MAX_REPEATS || wildRepeats > 3 || pattern.length > 300) return undefined;
  const source = pattern
    .slice(prefix.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\\[^]/g, (escape) => (escape === '\\A' ? '^' : escape === '\\Z' ? '$' : escape));
  try {
    return new RegExp(source, [...new Set(flags + inlineFlags)].join(''));
  } catch {
    return undefined;
  }
}

/** Fills the `\1` and `\g<1>` of a replacement. */
export function expandGroups(replacement: Text, groups: readonly (Text | undefined)[]): Text {
  return replacement.replaceAll(/\\(?:(\d)|g<(\d+)>|([n\\]))/, ({ groups: [, digit, number, letter] }) => {
    if (letter) return letter.value === 'n' ? '\n' : '\\';
    return groups[Number((digit ?? number)?.value)] ?? '';
  });
}

/** Whether a pattern gives a sure result on the text, and soon. */
export function isSearchable(text: Text): boolean {
  return !text.hasHoles && text.length <= MAX_SUBJECT_LENGTH;
}
