/** The longest text that a pattern is tried on, since finding the part that matches is quadratic. */
export const MAX_MATCHED_LENGTH = 500;

const TOKEN = /\\[^]|\[[!^]?\]?[^\]]*\]|[^]/g;

/** Whether a shell pattern with `*`, `?` and `[...]` matches a whole string. It never backtracks exponentially. */
export function matchesPattern(pattern: string, subject: string): boolean {
  const tokens = pattern.match(TOKEN) ?? [];
  let [next, position, star, resume] = [0, 0, -1, 0];
  while (position < subject.length) {
    const token = tokens[next];
    if (token === '*') [star, resume] = [next++, position];
    else if (token !== undefined && matchesCharacter(token, subject.charAt(position)))
      [next, position] = [next + 1, position + 1];
    else if (star === -1) return false;
    else [next, position] = [star + 1, ++resume];
  }
  return tokens.slice(next).every((token) => token === '*');
}

function matchesCharacter(token: string, character: string): boolean {
  if (token === '?') return true;
  if (token.length === 1 || token.startsWith('\\')) return token.at(-1) === character;
  const isNegated = /^\[[!^]/.test(token);
  const ranges = token.slice(isNegated ? 2 : 1, -1).match(/[^]-[^]|[^]/g) ?? [];
  return isNegated !== ranges.some((range) => range.charAt(0) <= character && character <= range.slice(-1));
}

export function escapePattern(literal: string): string {
  return literal.replace(/[*?[\\]/g, '\\$&');
}

export function hasWildcard(pattern: string): boolean {
  return /(?<!\\)[*?[]/.test(pattern);
}
