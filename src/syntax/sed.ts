import { escapeRegExp, HOLE, Text } from '../text/text.js';

export type SedCommand = {
  readonly address: RegExp | undefined;
  /** The line that ends a range which `address` starts. */
  readonly until?: RegExp | 'end' | undefined;
} & (
  | { readonly action: 's'; readonly pattern: RegExp; readonly replacement: Text; readonly isGlobal: boolean }
  | { readonly action: 'd' }
  | { readonly action: 'p' }
  | { readonly action: 'a' | 'i' | 'c'; readonly text: Text }
);

/** A pattern with more repeats than this could take too long on a line that it does not match. */
const MAX_REPEATS = 5;
const MAX_WILDCARD_REPEATS = 2;

const CLASSES: Readonly<Record<string, string>> = {
  space: '\\s',
  blank: ' \\t',
  digit: '0-9',
  alpha: 'A-Za-z',
  alnum: 'A-Za-z0-9',
  upper: 'A-Z',
  lower: 'a-z',
};

const COMMENTS = /^(?:[\s;]*#.*)+/;
const ADDRESS = /^[\s;]*(?:\/((?:[^/\\\n]|\\.)+)\/(?:,(?:\/((?:[^/\\\n]|\\.)+)\/|(\$)))?\s*)?/;
const SUBSTITUTE = /^s([^\w\s\\\uE000])((?:(?!\1)[^\\\n]|\\.)+)\1((?:(?!\1)[^\\\n]|\\[^])*)\1([gIi]*)[ \t]*(?=$|[;\n])/;
const ADD = /^([aic])[ \t]*(?:\\\n?)?((?:[^\\\n]|\\[^])+)/;

/** The commands of a sed script that only substitutes, deletes, prints and adds lines, by pattern. Undefined for any other. */
export function parseSed(script: Text, isExtended: boolean): SedCommand[] | undefined {
  const commands: SedCommand[] = [];
  for (let rest = afterComments(script); !/^[\s;]*$/.test(rest.value);) {
    const [prefix = '', first, last, toEnd] = ADDRESS.exec(rest.value) ?? [];
    const [address, until] = [first, last].map((source) =>
      source === undefined ? undefined : toRegExp(source, isExtended, '/', ''),
    );
    if ((first !== undefined && !address) || (last !== undefined && !until)) return undefined;
    const next = parseAction(rest.slice(prefix.length), address, isExtended);
    // `c` replaces a whole range at once.
    if (!next || ((last ?? toEnd) !== undefined && next.command.action === 'c')) return undefined;
    commands.push({ ...next.command, until: toEnd === undefined ? until : 'end' });
    rest = afterComments(rest.slice(prefix.length + next.length));
  }
  return commands;
}

function afterComments(script: Text): Text {
  return script.slice(COMMENTS.exec(script.value)?.[0].length ?? 0);
}

function parseAction(
  text: Text,
  address: RegExp | undefined,
  isExtended: boolean,
): { command: SedCommand; length: number } | undefined {
  if (/^[dp][ \t]*($|[;\n])/.test(text.value))
    return { command: { address, action: text.value.startsWith('d') ? 'd' : 'p' }, length: 1 };
  const [addition, action, added] = text.match(ADD)?.groups ?? [];
  if (addition && action && added) {
    const lines = added.replaceAll(/\\([^])/, ({ groups: [, escaped = added] }) =>
      escaped.value === 'n' ? '\n' : escaped,
    );
    return { command: { address, action: action.value as 'a' | 'i' | 'c', text: lines }, length: addition.length };
  }
  const [whole, delimiter, source, replacement, flags] = text.match(SUBSTITUTE)?.groups ?? [];
  if (!whole || !delimiter || !source || !replacement || !flags || /\\[ULEul]/.test(replacement.value))
    return undefined;
  if (source.hasHoles) {
    // The lines that have the known part of the pattern become unknown, and the others stay.
    const mayMatch = /\w{4}/.test(source.value)
      ? toRegExp(source.value.replaceAll(HOLE, '.*'), isExtended, delimiter.value, 'i')
      : undefined;
    const line = Text.hole({ written: '$(sed ...)', reason: 'edited in a way that cannot be followed' }, whole.at);
    return mayMatch && { command: { address: mayMatch, action: 'c', text: line }, length: whole.length };
  }
  const pattern = toRegExp(source.value, isExtended, delimiter.value, /i/i.test(flags.value) ? 'i' : '');
  return (
    pattern && {
      command: { address, action: 's', pattern, replacement, isGlobal: flags.value.includes('g') },
      length: whole.length,
    }
  );
}

/** A POSIX pattern. Undefined if it is unknown, invalid, or costly to match. */
export function toRegExp(source: string, isExtended: boolean, delimiter: string, flags: string): RegExp | undefined {
  const tokens = source.match(/\\[^]|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[^]/g) ?? [];
  const parts = tokens.map((token, index) => {
    if (token === `\\${delimiter}`) return escapeRegExp(delimiter);
    if (token.length > 2) return translateSet(token);
    if (token === '\\<' || token === '\\>') return '\\b';
    if (isExtended) return token;
    // A basic pattern has the operators of an extended one, escaped the other way round.
    if (/^\\?[(){}|+?]$/.test(token)) return token.length === 1 ? `\\${token}` : token.slice(1);
    const isLetter =
      (token === '^' && index > 0 && !/^\\[(|]$/.test(tokens[index - 1] ?? '')) ||
      (token === '$' && !/^(\\[)|])?$/.test(tokens[index + 1] ?? '')) ||
      (token === '*' && index === 0);
    return isLetter ? `\\${token}` : token;
  });
  const repeated = parts.filter((_, index) => /^[*+{]$/.test(parts[index + 1] ?? ''));
  const wildcards = repeated.filter((part) => part === '.' || part.startsWith('[^'));
  const isCostly = repeated.includes(')') || repeated.length > MAX_REPEATS || wildcards.length > MAX_WILDCARD_REPEATS;
  if (isCostly || source.includes(HOLE)) return undefined;
  try {
    return new RegExp(parts.join(''), flags);
  } catch {
    return undefined;
  }
}

function translateSet(set: string): string {
  const [, negation = '', members = ''] = /^\[(\^?)([^]*)\]$/.exec(set) ?? [];
  return `[${negation}${members.replace(/\[:(\w+):\]|\\(?![nt])|\]/g, (match, name?: string) => CLASSES[name ?? ''] ?? `\\${match}`)}]`;
}
