import { expect, test } from 'vitest';
import { runRules } from '../../src/engine/run-rules.js';
import { ABSENT, known, unknown } from '../../src/values/value.js';
import { modelOf, textOf } from '../support/lint.js';

const words = textOf('one two three').words();
const rule = (id, subjects, check) => ({ id, level: 'error', on: () => subjects, check });
const levels = (model, ...rules) => runRules(model, rules).map(({ ruleId, level }) => `${ruleId} ${level}`);

test('an unknown or absent value ends the check in silence, and a guess lowers only its own finding', () => {
  const values = [unknown('?'), ABSENT, known(1, { at: words[0].at, guess: 'a hunch' }), known(1, { at: words[1].at })];
  const needing = rule('a', values, (value, { need, report }) => report({ at: value, message: `${need(value)}` }));
  expect(levels(modelOf({}), needing)).toEqual(['a warning', 'a error']);
});

test('one place gives one finding, at its worst level', () => {
  const repeating = rule('a', ['info', 'error', 'warning'], (level, { report }) =>
    report({ at: words[0], level, message: '' }),
  );
  expect(levels(modelOf({}), repeating)).toEqual(['a error']);
});

test('a rule that throws is noted, and spares the others', () => {
  const model = modelOf({});
  const throwing = rule('a', [1], () => {
    throw new Error('boom');
  });
  const working = rule('b', [words[0]], (at, { report }) => report({ at, message: '' }));
  expect(levels(model, throwing, working)).toEqual(['b error']);
  expect(model.journal.failures).toEqual([{ path: '', message: 'rule a failed: boom' }]);
});
