import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEnvFile } from '../../src/syntax/env-file.js';
import { parseSed } from '../../src/syntax/sed.js';
import { splitWords } from '../../src/syntax/shell/words.js';
import { parseUnit, splitUnitWords } from '../../src/syntax/systemd-unit.js';
import { textOf } from '../support/lint.js';

test('words are split by quotes and backslashes alone', () => {
  const words = splitWords(textOf(`a'b c' "d\\"e" '' f\\ g \\\n $h|#`));
  expect(words.map(({ value }) => value)).toEqual(['ab c', 'd"e', '', 'f g', '$h|#']);
});

test('an environment file has quotes only where a value starts', () => {
  const { variables } = parseEnvFile(textOf('# A=0\nexport A="x\ny" # z\nB= a "b" \\\nc \nC=\n')).tree;
  expect(variables.map(({ name, value }) => [name.value, value.value])).toEqual([
    ['A', 'x\ny'],
    ['B', 'a "b" c'],
    ['C', ''],
  ]);
});

test('a sed pattern that could take very long is not followed', () => {
  expect(parseSed(textOf('s/(a+)+b/c/'), true)).toBeUndefined();
});

test.each([
  ['words', splitWords],
  ['environment files', (text) => parseEnvFile(text).tree.variables.map(({ value }) => value)],
  ['units', (text) => parseUnit(text).tree.settings.flatMap(({ value }) => splitUnitWords(value))],
  ['sed scripts', (text) => (parseSed(text, false) ?? []).flatMap((command) => command.replacement ?? [])],
])('%s never throw, and their parts lie in the file', (_, parse) => {
  const source = fc.string({ unit: fc.constantFrom(...'\n \\\'"#;=[]/(*ad', 'A=', 's/'), maxLength: 30, size: 'max' });
  const liesInFile = (content) =>
    parse(textOf(content)).every(({ at }) => at.start <= at.end && at.end <= content.length);
  fc.assert(fc.property(source, liesInFile), { seed: 1, numRuns: 500 });
});
