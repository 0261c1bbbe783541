import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Text } from '../../src/text/text.js';
import { nearest } from '../../src/text/wording.js';
import { textOf, where, written } from '../support/lint.js';

const source = textOf('IP=10.0.0.1\nrun --ip=$IP --name $NAME\n');
const find = (pattern) => source.match(pattern).whole;
const ip = find(/10\.0\.0\.1/).usedAt(find(/\$IP/).at);
const name = Text.hole({ written: '$NAME', symbol: 'NAME', reason: 'unset' }, find(/\$NAME/).at);

test('a value that comes whole from a variable points at its definition, and knows its use', () => {
  const [, value] = Text.concat([find(/--ip=/), ip]).splitOnce('=');
  expect([where(value.at), value.uses.map(where), written(value.verbatim)]).toEqual([
    'file:1:4',
    ['file:2:10'],
    '10.0.0.1',
  ]);
});

test('a word that is put together points at the place that does so, and cannot be fixed in place', () => {
  const word = Text.concat([find(/--ip=/), ip]);
  expect([word.value, written(word.at), word.verbatim]).toEqual(['--ip=10.0.0.1', '--ip=$IP', undefined]);
});

test('holes show as written, and are equal only by their symbol', () => {
  const anonymous = Text.hole({ written: '$(date)', reason: 'run time' }, name.at);
  expect(Text.concat([name, ':6443']).display).toBe('$NAME:6443');
  expect(Text.concat([name, ':6443']).slice(0, 1).identity).toBe(name.identity);
  expect(anonymous.identity).toBeUndefined();
});

test('after any cuts and joins, each character maps to itself in the file', () => {
  const cuts = fc.array(fc.tuple(fc.nat(source.length), fc.nat(source.length)), { minLength: 1 });
  const property = fc.property(cuts, (ranges) => {
    const joined = Text.concat(ranges.map(([start, end]) => source.slice(start, end)));
    const characters = Array.from({ length: joined.length }, (_, index) => written(joined.slice(index, index + 1).at));
    expect(characters.join('')).toBe(joined.value);
  });
  fc.assert(property, { seed: 1 });
});

test('CRLF changes no line or column', () => {
  expect(where(textOf('a\r\nb c\r\n').match(/c/).whole.at)).toBe('file:2:3');
});

test.each([
  ['tls-sna', 'tls-san'],
  ['TLS_SAN', 'tls-san'],
  ['kublet-arg', 'kubelet-arg'],
  ['os-version', undefined],
  ['debugger', undefined],
  ['lag', undefined],
])('the nearest name to %s is %s', (typed, meant) => {
  expect(nearest(typed, ['tls-san', 'kubelet-arg', 'debug', 'log', 'yq-version'])).toBe(meant);
});

test('spanOf is the place of the trimmed slice', () => {
  const [own, other] = [textOf('a: b \n c', 'own'), textOf('x y', 'other')];
  const hole = Text.hole({ written: '$X', reason: 'unset' }, own.slice(3, 4).at);
  const text = Text.concat([
    own.slice(0, 3),
    other.usedAt(own.slice(3, 4).at),
    ' ',
    hole,
    own.slice(4),
    other.usedAt(own.at),
  ]);
  for (let start = 0; start <= text.length; start++) {
    for (let end = start; end <= text.length; end++) {
      expect(text.spanOf(start, end)).toEqual(text.slice(start, end).trim().at);
    }
  }
});
