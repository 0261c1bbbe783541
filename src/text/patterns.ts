/** One pattern for several. Their own flags do not count, and none at all match nothing. */
export function anyOf(patterns: readonly (RegExp | undefined)[], flags = ''): RegExp {
  return new RegExp(patterns.flatMap((pattern) => pattern?.source ?? []).join('|') || '(?!)', flags);
}

/** Whether a name is what a glob may stand for, in which a `*` or a hole is any text. */
export function fitsGlob(name: string, glob: string): boolean {
  const [first = '', ...rest] = glob.split(/[*\uE000]/);
  const last = rest.pop();
  if (last === undefined) return name === first;
  let position = first.length;
  for (const part of rest) {
    const found = name.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return name.startsWith(first) && name.endsWith(last) && position <= name.length - last.length;
}
