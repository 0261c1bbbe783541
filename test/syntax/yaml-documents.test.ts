import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAllDocuments, visit } from 'yaml';
import { documentsOf } from '../../src/syntax/yaml/documents.js';

const LINES = [
  ...['# a', '#', '# "', "# it's", '# b\\', '', '  # c', '---', '--- |', '...'],
  ...['a: 1', 'b:', '  c: 2', '- d', '  e', 'f', 'g: |', 'h: |+', 'i: >', 'j: "k', '"', "l: 'm", '[', ' n,', ']'],
];

function outline(documents) {
  return documents.map((document) => {
    const nodes = [];
    visit(document, { Scalar: (_, { value, range }) => void nodes.push([value, range[0], range[1]]) });
    return { nodes, errors: document.errors.map(({ code, pos }) => [code, pos]) };
  });
}

test('runs of comments change no value, place or error', () => {
  const lines = fc.array(fc.oneof(fc.constantFrom(...LINES), fc.constant('# z')), { maxLength: 10 });
  fc.assert(
    fc.property(lines, (chosen) => {
      const source = chosen.join('\n');
      const whole = parseAllDocuments(source, { schema: 'failsafe', uniqueKeys: false, strict: false });
      expect(outline(documentsOf(source))).toEqual(outline(whole));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('lines that start with # stay lines of a string', () => {
  expect(documentsOf('--- |\n# a\n\n# b\n')[0].contents.value).toBe('# a\n\n# b\n');
  expect(documentsOf('["a\n# b\n\n# c"]')[0].contents.items[0].value).toBe('a # b\n# c');
});
