import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOpensslConfig } from '../../src/syntax/openssl.js';
import { textOf } from '../support/lint.js';

test('sorts assignments into sections and drops comments', () => {
  const { tree } = parseOpensslConfig(textOf('a=1\n[ names ]\nIP.1 = 10.0.0.1 # first\n# IP.2 = x\n.include more\n'));
  expect(tree.get('names').map(({ name, value }) => [name.value, value?.value])).toEqual([
    ['IP.1', '10.0.0.1'],
    ['.include more', undefined],
  ]);
});

test('never throws, and its spans lie in the file', () => {
  const content = fc.string({ unit: fc.constantFrom('[', ']', '=', '#', '\n', ' ', 'a', '@') });
  const property = fc.property(content, (written) => {
    const lines = [...parseOpensslConfig(textOf(written)).tree.values()].flat();
    return lines.every(({ name, value = name }) => name.at.start >= 0 && value.at.end <= written.length);
  });
  fc.assert(property, { seed: 1 });
});
