import fc from 'fast-check';

/** The marks of every format that is read, and the names that every JavaScript object already has. */
const SPLINTERS = [
  ...'\n\t "\'`\\#:-=,.$*&!|<>()[]{}%/@;?0',
  ...[
    '\n  ',
    '\n- ',
    ': ',
    '\\\n',
    '\r',
    '---\n',
    '{{ ',
    ' }}',
    '{% if a %}',
    '{% endif %}',
    '${',
    '$(',
    '<<E\n',
    '\nE\n',
  ],
  ...['*a', '&a ', '<<: ', '[]', '{}', '~', '""', '-1', '99999999999999999999', '::', '/0', '/129', '[1:3]', 'import '],
  ...['\u00A0', '\u2013', '\u201C', '\u{1F600}', '\uE000', '\u2028', '__proto__', 'constructor', 'toString'],
];

const edit = fc.record({
  file: fc.nat(),
  kind: fc.constantFrom('insert', 'word', 'value', 'delete', 'line', 'cut'),
  at: fc.noBias(fc.nat()),
  from: fc.noBias(fc.nat()),
  splinter: fc.noBias(fc.constantFrom(...SPLINTERS)),
});

function edited(text, { kind, at, from, splinter }) {
  const offset = at % (text.length + 1);
  const [head, tail] = [text.slice(0, offset), text.slice(offset)];
  if (kind === 'insert') return head + splinter + tail;
  if (kind === 'word') return head.replace(/[\w-]*$/, '') + splinter + tail.replace(/^[\w-]*/, '');
  if (kind === 'value') return head + tail.replace(/(?<=: |=).*/, () => splinter);
  if (kind === 'delete') return head + tail.slice(1 + (from % 20));
  if (kind === 'cut') return head;
  const lines = text.split('\n');
  return lines.toSpliced(at % lines.length, from % 2, lines[from % lines.length]).join('\n');
}

/** One of the repositories, after a few slips of the hand. */
export const mutationsOf = (repositories) =>
  fc
    .tuple(fc.noBias(fc.constantFrom(...repositories)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([files, edits]) => {
      const entries = Object.entries(files).map(([path, content]) => [path, content.toString()]);
      for (const change of edits) {
        const entry = entries[change.file % entries.length];
        entry[1] = edited(entry[1], change);
      }
      return Object.fromEntries(entries);
    });
