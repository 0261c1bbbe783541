import { expandGroups, isSearchable, pythonRegExp } from '../../syntax/jinja/python-regex.js';
import { escapeRegExp, HOLE, Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { get, isHole, itemsOrSelf, scalar, type Data } from '../../values/data.js';
import { literal, primitive } from '../evaluated.js';
import { boundsOf, MAX_RANGE, methodsBy, nil, numberOf, rubyText, unknownValue, type Method } from './value.js';

const PATTERN = 'Regexp';
/** Such a pattern takes only blanks from the starts of lines, whatever the holes of a script stand for. */
const STRIPS_INDENT = /^\/\^(?: |\\s|\\t|\[[ \\t]+\])(?:[*+]|\{\d+\})?\/$/;

export function patternLiteral(source: Text): Data | undefined {
  return /^\/.+\/i?$/.test(source.value) && !source.value.includes('#{')
    ? { ...scalar(source), tag: PATTERN }
    : undefined;
}

export function isPattern(value: Data | undefined): boolean {
  return value?.type === 'scalar' && value.tag === PATTERN;
}

/** Patterns without Ruby's own classes mean the same as in Python. A string stands for itself. */
function regExpOf(value: Data | undefined): RegExp | undefined {
  const written = literal(value);
  if (!written) return undefined;
  if (!isPattern(value)) return new RegExp(escapeRegExp(written));
  const [, body = '', flags = ''] = /^\/(.+)\/(i?)$/.exec(written) ?? [];
  return /\[:|\\[hHpPRKG]/.test(body) ? undefined : pythonRegExp(body.replaceAll('\\z', '\\Z'), `m${flags}`);
}

function strings(parts: readonly Text[], source: Text): Data {
  return listOf(
    parts.map((part) => scalar(part)),
    source.at,
  );
}

/** `"%s-%02d" % [name, i]` */
const format: Method<Text> = (template, [given], source) => {
  if (template.value === HOLE || /%(?![s%]|(0\d)?[dix]|\{\w+\})/.test(template.value.replaceAll('%%', '')))
    return undefined;
  const values = [...itemsOrSelf(given)];
  const filled = template.replaceAll(/%(?:[s%]|(0\d)?[dix]|\{(\w+)\})/, ({ whole, groups: [, width, name] }) => {
    if (whole.value === '%%') return '%';
    const text = rubyText((name ? get(given, name.value) : values.shift()) ?? unknownValue(source));
    if (text.hasHoles) return text;
    const digits = whole.value.endsWith('x') ? Number(text.value).toString(16) : text.value;
    return digits === text.value && !width ? text : digits.padStart(Number(width?.value ?? 0), '0');
  });
  return scalar(filled);
};

/** The groups of the first match, as a list. */
const match: Method<Text> = (text, [sought], source) => {
  const pattern = isPattern(sought) && isSearchable(text) ? regExpOf(sought) : undefined;
  const groups = pattern && text.match(pattern)?.groups;
  if (!groups) return pattern && nil(source);
  return listOf(
    groups.map((group) => (group ? scalar(group) : nil(source))),
    text.at,
  );
};

const replacing =
  (limit: number): Method<Text> =>
  (text, [sought, given]) => {
    const pattern = regExpOf(sought);
    const isSure = isSearchable(text) || STRIPS_INDENT.test(literal(sought) ?? '');
    if (!pattern || !isSure || given?.type !== 'scalar' || isHole(scalar(text))) return undefined;
    let count = 0;
    return scalar(
      text.replaceAll(pattern, ({ whole, groups }) => (count++ < limit ? expandGroups(given.text, groups) : whole)),
    );
  };

const split: Method<Text> = (text, [separator, limit], source) => {
  if (!separator || literal(separator) === ' ') return limit ? undefined : strings(text.words(), source);
  const pattern = isSearchable(text) || !isPattern(separator) ? regExpOf(separator) : undefined;
  // Ruby puts the groups of a pattern among the parts.
  if (!pattern || pattern.test('') || /(?<!\\)\(/.test(pattern.source)) return undefined;
  if (limit && numberOf(limit) !== 2) return undefined;
  const parts = text.split(pattern);
  if (!limit) return strings(parts.slice(0, parts.findLastIndex(({ length }) => length > 0) + 1), source);
  const cut = pattern.exec(text.value);
  return strings(
    cut ? [text.slice(0, cut.index), text.slice(cut.index + cut[0].length)] : text.length > 0 ? [text] : [],
    source,
  );
};

const lines: Method<Text> = (text, [options], source) => {
  const all = text.matchAll(/.*\n|.+/).map(({ whole }) => whole);
  const isChomped = literal(get(options, 'chomp')) === 'true';
  return strings(isChomped ? all.map((line) => line.slice(0, line.value.replace('\n', '').length)) : all, source);
};

const partition =
  (find: 'indexOf' | 'lastIndexOf'): Method<Text> =>
  (text, [separator], source) => {
    const by = isPattern(separator) ? undefined : literal(separator);
    const at = by ? text.value[find](by) : -1;
    const end = at + (by?.length ?? 0);
    return at === -1 ? undefined : strings([text.slice(0, at), text.slice(at, end), text.slice(end)], source);
  };

const part: Method<Text> = (text, args, source) => {
  if (isPattern(args[0])) {
    const groups = match(text, args, source);
    return groups?.type === 'list' ? groups.items[args[1] ? (numberOf(args[1]) ?? -1) : 0] : groups;
  }
  const [from, to] = boundsOf([args[0], args[1] ?? primitive(1, source)], text.length, source) ?? [-1];
  return from < 0 || from >= text.length ? undefined : scalar(text.slice(from, to));
};

/** A method whose arguments are plain strings. One that only cuts the text keeps its place in the file. */
const plainly =
  (compute: (text: string, ...args: string[]) => string | number | boolean | undefined): Method<Text> =>
  (text, args, source) => {
    const given = args.map((one) => (isPattern(one) ? undefined : literal(one)));
    const result = given.every((one) => one !== undefined) ? compute(text.value, ...given) : undefined;
    if (typeof result !== 'string') return result === undefined ? undefined : primitive(result, source);
    const start = text.value.indexOf(result);
    return scalar(start === -1 ? text.rewritten(result) : text.slice(start, start + result.length));
  };

/** These need not know what the holes of a text stand for. */
const ON_ANY_TEXT = methodsBy<Text>({
  '%': format,
  // An unknown plus a number is arithmetic.
  '+': (text, [other]) =>
    other && numberOf(other) === undefined ? scalar(Text.concat([text, rubyText(other)])) : undefined,
  'strip chomp': (text, [end]) =>
    end ? (text.hasHoles ? undefined : ON_KNOWN_TEXT.get('delete_suffix')?.(text, [end], text)) : scalar(text.trim()),
  gsub: replacing(Infinity),
  sub: replacing(1),
});

const ON_KNOWN_TEXT = methodsBy<Text>({
  '[] slice': part,
  'match =~': match,
  'match?': (text, args, source) => {
    const groups = match(text, args, source);
    return groups && primitive(groups.type === 'list', source);
  },
  split,
  'lines each_line readlines': lines,
  // An open file and a template without tags are kept as their text.
  'read result': plainly((text) => text),
  shellescape: plainly((text) => (/^[\w.,:+/@-]+$/.test(text) ? text : undefined)),
  'casecmp?': plainly((text, other = '') => text.toLowerCase() === other.toLowerCase()),
  lstrip: plainly((text) => text.trimStart()),
  rstrip: plainly((text) => text.trimEnd()),
  scan: (text, [sought], source) => {
    const pattern = isSearchable(text) ? regExpOf(sought) : undefined;
    const found = pattern && text.matchAll(pattern);
    return found?.every(({ groups }) => groups.length === 1)
      ? strings(
          found.map(({ whole }) => whole),
          source,
        )
      : undefined;
  },
  partition: partition('indexOf'),
  rpartition: partition('lastIndexOf'),
  to_i: (text, [base], source) => {
    const digits = text.match(/^\s*(?:0*(?=\d))(\d+)|^(-\d+)/)?.groups.findLast(Boolean);
    return base ? undefined : digits ? scalar(digits, true) : primitive(0, source);
  },
  'length size': plainly(({ length }) => length),
  'empty?': plainly(({ length }) => length === 0),
  'start_with?': plainly((text, ...starts) => starts.some((start) => text.startsWith(start))),
  'end_with?': plainly((text, ...ends) => ends.some((end) => text.endsWith(end))),
  'include?': plainly((text, sought = '') => text.includes(sought)),
  downcase: plainly((text) => text.toLowerCase()),
  upcase: plainly((text) => text.toUpperCase()),
  capitalize: plainly((text) => text.charAt(0).toUpperCase() + text.slice(1).toLowerCase()),
  chop: plainly((text) => text.slice(0, -1)),
  delete_prefix: plainly((text, start = '') => (text.startsWith(start) ? text.slice(start.length) : text)),
  delete_suffix: plainly((text, end = '') => (text.endsWith(end) ? text.slice(0, text.length - end.length) : text)),
  tr: plainly((text, from = '', to = '') =>
    from.length === 1 && to.length < 2 ? text.replaceAll(from, () => to) : undefined,
  ),
  rjust: plainly((text, width, pad = ' ') =>
    Number(width) < MAX_RANGE ? text.padStart(Number(width), pad) : undefined,
  ),
  'succ next': plainly((text) => {
    const [, stem, digits = ''] = /^(.*?)(\d{1,9})$/.exec(text) ?? [];
    const next = String(Number(digits) + 1).padStart(digits.length, '0');
    // Ruby carries into what stands before the digits.
    return stem !== undefined && next.length === digits.length ? stem + next : undefined;
  }),
});

export function onString(text: Text, name: string, args: readonly Data[], source: Text): Data | undefined {
  return (ON_ANY_TEXT.get(name) ?? (text.hasHoles ? undefined : ON_KNOWN_TEXT.get(name)))?.(text, args, source);
}
