import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCorefile } from '../../src/syntax/corefile/index.js';
import { parseWords } from '../../src/syntax/corefile/words.js';
import { inspectRe2 } from '../../src/syntax/re2.js';
import { parseResolvConf } from '../../src/syntax/resolv-conf.js';
import { lint, textOf, written } from '../support/lint.js';

test.each([
  ['a#b c', ['a', 'c']],
  ['a # b\nc', ['a', 'c']],
  ['"a b\\" \\d" \'c d\'', ['a b" \\d', "'c", "d'"]],
  ['hosts{ {}', ['hosts{', '{}']],
])('the words of %j', (content, words) => {
  expect(parseWords(textOf(content)).tree.map(({ value }) => value)).toEqual(words);
});

test('keys continue after a comma, and a snippet keeps its own place', () => {
  const [block] = parseCorefile(textOf('(s) {\n cache 5\n}\na,\nb\n{\n import s\n}')).blocks;
  expect(block.keys.map(({ at }) => written(at))).toEqual(['a', 'b']);
  expect(block.directives[0].name.at.start).toBe(7);
});

test('a snippet that imports itself ends at the limit', () => {
  const { refusal } = parseCorefile(textOf('(s) {\n import s\n}\n. {\n import s\n}'));
  expect(refusal).toMatchObject({ certain: false, message: expect.stringContaining('1000 imports') });
});

test.each(['*.a', 'a(?=b)', '(a)\\1', '(a', 'a)', '[a', 'a**', 'a{1001}'])('Go refuses the pattern %s', (source) => {
  expect(inspectRe2(source).fault).toBeDefined();
});

test('only capturing groups are counted', () => {
  expect(inspectRe2('(?i)^(?P<a>[]()[:alpha:]]+?)(?:\\(x)(b{2})$')).toEqual({ groups: 2 });
});

const PIECES = '{ } \n \n " # , .:53 (s) import s forward . hosts rewrite name {{ }} {$A} 10.0.0.1 nameserver search';
const soup = fc.array(fc.oneof(fc.constantFrom(...PIECES.split(' ')), fc.string()), { maxLength: 40 });

test('no text makes a parser or a rule throw, and all spans lie in the file', () => {
  const property = fc.property(soup, (pieces) => {
    const content = pieces.join(' ');
    const spans = [
      ...parseWords(textOf(content)).tree.map(({ at }) => at),
      ...parseResolvConf(textOf(content)).tree.flatMap(({ keyword, values }) =>
        [keyword, ...values].map(({ at }) => at),
      ),
      ...lint({ Corefile: content, 'resolv.conf': content }).map(({ at }) => at),
    ];
    expect(spans.filter(({ start, end }) => start < 0 || start > end || end > content.length)).toEqual([]);
  });
  fc.assert(property, { seed: 53, numRuns: 300 });
});
