import { expect, test } from 'vitest';
import { parseRuby } from '../../src/syntax/ruby/index.js';
import { Text } from '../../src/text/text.js';
import { textOf } from '../support/lint.js';

const partsOf = (code) =>
  parseRuby(textOf(code)).tree[0].value.parts.map((part) => (part instanceof Text ? part.value : `<${part.name}>`));

test.each([
  ['x = "a\\tb#{c}d"', ['a\tb', '<c>', 'd']],
  ["x = 'a\\tb\\'#{c}'", ["a\\tb'#{c}"]],
  ['x = "a" \\\n  \'\\n\' "#$b"', ['a\\n', '<$b>']],
  ['x = %Q(a (b) #{c})', ['a (b) ', '<c>']],
  ['x = <<-END\n  a\n  END\n', ['  a\n']],
  ['x = <<~END\n    a\n  #{b}  c\n  d\nEND\n', ['  a\n', '<b>', '  c\nd\n']],
  ["x = <<~'END'\n  a\\n #{b}\nEND\n", ['a\\n #{b}\n']],
])('reads the string of %j', (code, parts) => {
  expect(partsOf(code)).toEqual(parts);
});

test('keeps places after characters that are not ASCII', () => {
  const code = '# 主节点 🚀\nx = "größe"\n';
  const [part] = parseRuby(textOf(code)).tree[0].value.parts;
  expect([part.value, part.at.start]).toEqual(['größe', code.indexOf('größe')]);
});

test.each(['é1 = 3', 'class Über\nend', 'def ip(名字, 地址)\nend'])('takes the names in %j', (code) => {
  expect(parseRuby(textOf(code)).problems).toEqual([]);
});

test.each([
  ['a lost comma', 'net "private",\n  ip: "10.0.0.1" name: "a"\n', 2],
  ['a lost `end`', 'x = 1\nif x\n  y\n', 2],
  ['an `end` too many', 'x = 1\nend\n', 2],
  ['a here-document that never ends', 'x = <<-END\nkubeadm init\n', 1],
])('is certain of %s', (_, code, line) => {
  const [{ at, certain }] = parseRuby(textOf(code)).problems;
  expect([at.file.position(at.start).line, certain]).toEqual([line, true]);
});

test('parses again after code that is nested too deeply', () => {
  const { problems } = parseRuby(textOf(`${'['.repeat(2000)}${']'.repeat(2000)}`));
  expect(problems).toMatchObject([{ message: 'the Ruby is nested too deeply to read', certain: false }]);
  expect(partsOf('x = "a"')).toEqual(['a']);
});
