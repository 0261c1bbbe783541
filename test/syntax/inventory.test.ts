import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseIniInventory } from '../../src/syntax/inventory/ini.js';
import { parseYamlInventory } from '../../src/syntax/inventory/yaml.js';
import { toPlain } from '../../src/values/plain.js';
import { textOf, written } from '../support/lint.js';

const hostsIn = (content) => parseIniInventory(textOf(content)).tree.filter(({ kind }) => kind === 'host');

test.each([
  ['w[1:3]', ['w1', 'w2', 'w3']],
  ['w[08:12:2].lan', ['w08.lan', 'w10.lan', 'w12.lan']],
  ['[a:b]-[1:2]x', ['a-1x', 'a-2x', 'b-1x', 'b-2x']],
  ['w[3:1]', []],
  ['[fd00::1]:22', ['fd00::1']],
])('the pattern %s gives its hosts', (pattern, names) => {
  expect(hostsIn(pattern).map(({ name }) => name.value)).toEqual(names);
});

test.each([
  ['true', 'true'],
  ['True', true],
  ['"1.30"', 1.3],
  ['010', '010'],
  ['1,2', [1, 2]],
  ['a#b', 'a'],
  [`"{'k': None}"`, { k: null }],
])('%s on a host line is typed as Python does', (value, typed) => {
  expect(toPlain(hostsIn(`n v=${value}`)[0].variables[0].value, 'ansible')).toEqual(typed);
});

test.each([
  ['[ g ]', '[ g ]'],
  ['[g:child]', 'child'],
  ['n ; comment', ';'],
  ['n a="b', '"b'],
  ['w[1-3]', 'w[1-3]'],
  ['[g:vars]\nkey: value', 'key: value'],
])('%j is refused at %j', (content, place) => {
  expect(parseIniInventory(textOf(content)).problems.map(({ at }) => written(at))).toEqual([place]);
});

test('a range past the limit is not expanded, and is no fault of the user', () => {
  const { tree, problems } = parseIniInventory(textOf('w[1:9999]-[1:9999]'));
  expect([tree, problems.map(({ certain }) => certain)]).toEqual([[], [false]]);
});

test.each([
  ['INI', parseIniInventory],
  ['YAML', parseYamlInventory],
])('the %s parser never throws, and its spans lie in the file', (_, parse) => {
  const pieces = [...'[]:="\'\\#,(){}-\n\n  ', 'all', 'hosts:', 'children', ':vars', '1', 'True', '{{ x }}', '[1:3]'];
  const content = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
  const property = fc.property(content, (text) => {
    const { tree, problems } = parse(textOf(text));
    const spans = [...problems, ...tree.flatMap(({ name }) => name ?? [])].map(({ at }) => at);
    return spans.every(({ start, end }) => start >= 0 && start <= end && end <= text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
