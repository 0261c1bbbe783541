import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allExamples } from './support/fixtures.js';
import { lint } from './support/lint.js';
import { mutationsOf } from './support/mutations.js';

test('no damaged example makes a carrier, reader or rule fail, or gives a place outside its file', () => {
  const property = fc.property(mutationsOf(allExamples().map(({ files }) => files)), (files) => {
    const spans = lint(files).flatMap(({ at, related, fix = [] }) => [
      at,
      ...[...related, ...fix].map((part) => part.at),
    ]);
    const strays = spans.filter(({ file, start, end }) => !(start >= 0 && start <= end && end <= file.content.length));
    expect(strays).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
