import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseYaml, parseYamlTemplate } from '../../src/syntax/yaml/index.js';
import { get, getText, getTexts, lookup, lookupString } from '../../src/values/data.js';
import { typeScalar } from '../../src/values/scalar-type.js';
import { textOf, where, written } from '../support/lint.js';

const documentOf = (source, parse = parseYaml) => parse(textOf(source)).tree[0];

test.each([
  ['plain', 'a: one\n  two target\n', 'file:2:7'],
  ['single-quoted', "a: 'it''s\n  target'\n", 'file:2:3'],
  ['double-quoted', 'a: "x\\n\\u00e9\\\n  \\"target"\n', 'file:2:5'],
  ['literal', 'a: |\n  one\n    target\n', 'file:3:5'],
  ['folded', 'a: >- # target\n  one\n\n  two\n  target\n', 'file:5:3'],
])('maps a word of a %s scalar to its place', (_, source, place) => {
  const { whole } = getText(documentOf(source), 'a').match(/target/);
  expect([where(whole.at), written(whole.at)]).toEqual([place, 'target']);
});

test('gives the value of any string, in every style', () => {
  const styles = fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED');
  const strings = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\t', '"', "'", '\\', '#', 'é', '😀') });
  const property = fc.property(strings, styles, (value, defaultStringType) => {
    fc.pre(value.trim() !== '');
    const source = stringify({ a: value }, { defaultStringType, defaultKeyType: 'PLAIN' });
    expect(get(documentOf(source), 'a').text.value).toBe(value);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['a flow list', 'top:\n  a: [x,\n  y]\n  b: z\n', ['x', 'y']],
  ['a quoted string', 'top:\n  a: "x\ny"\n  b: z\n', ['x y']],
])('reads %s whose later lines are not indented, as the real tools do', (_, source, value) => {
  const document = documentOf(source);
  expect(getTexts(document, 'top', 'a').map((text) => text.value)).toEqual(value);
  expect(where(getText(document, 'top', 'b').at)).toBe('file:4:6');
});

test('a broken document gives one certain problem and spares the others', () => {
  const { tree, problems } = parseYaml(textOf('a: b: c\n---\nd: e\n'));
  expect(problems.map(({ at, certain }) => [where(at), certain])).toEqual([['file:1:4', true]]);
  expect(tree.map((document) => getText(document, 'd').value)).toEqual(['e']);
});

test('own keys beat merged ones, and the first merged mapping beats the second', () => {
  const document = documentOf('x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {a: 3, <<: [*x, *y]}\n');
  expect(['a', 'b', 'c'].map((key) => getText(document, 'z', key).value)).toEqual(['3', '1', '2']);
});

test('an alias bomb ends at the limit with an uncertain problem', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]`);
  const { problems } = parseYaml(textOf(['l0: &l0 x', ...levels].join('\n')));
  expect(problems.map(({ message, certain }) => [message, certain])).toEqual([
    ['aliases expand to more than 200000 values', false],
  ]);
});

test('a template line takes away the proof of absence, and the rest stays readable', () => {
  const source = 'a: {{ x }}\nb:\n{% for s in all %}\n- {{ s }}\n{% endfor %}\nc: |\n  one\n${more}\n  two\nd: e\n';
  const document = documentOf(source, parseYamlTemplate);
  expect(['a', 'b', 'd', 'z'].map((key) => lookupString(document, key).state)).toEqual([
    'unknown',
    'unknown',
    'known',
    'unknown',
  ]);
  expect(getText(document, 'c').display).toBe('one\n${more}\ntwo\n');
  expect(lookup(documentOf('a: b\n'), 'z').state).toBe('absent');
});

test('vault values are unknown', () => {
  expect(lookupString(documentOf('a: !vault |\n  $ANSIBLE_VAULT;1.1\n  3030\n'), 'a').state).toBe('unknown');
});

test.each([
  ['yes', true, true],
  ['y', 'y', true],
  ['.', '.', '.'],
  ['0644', 420, 420],
  ['1e3', '1e3', 1000],
  ['1:30', 90, '1:30'],
  ['1.30', 1.3, 1.3],
  ['"no"', 'no', 'no'],
  ['~', null, null],
])('types %s as Ansible and as Go do', (source, ansible, go) => {
  const scalar = get(documentOf(`a: ${source}`), 'a');
  expect([typeScalar(scalar, 'ansible'), typeScalar(scalar, 'go')]).toEqual([ansible, go]);
});
