import { expect, test } from 'vitest';
import validate from './sample.schema.json?validator';

test('an imported schema is a validator that gives all errors', () => {
  expect(validate({ name: 'ab', tags: ['a'] })).toBe(true);
  expect(validate({ name: 'a', tags: ['c'], other: 1 })).toBe(false);
  expect(validate.errors?.map(({ keyword }) => keyword)).toEqual(['additionalProperties', 'minLength', 'enum']);
});
