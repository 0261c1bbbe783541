/** One pattern for several. Their own flags do not count, and none at all match nothing. */
export function anyOf(patterns: readonly (RegExp | undefined)[], flags = ''): RegExp {
  return new RegExp(patterns.flatMap((pattern) => pattern?.source ?? []).join('|') || '(?!)', flags);
}
