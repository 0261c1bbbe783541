import { expect, test } from 'vitest';
import { CHECKOUT, run } from '../support/command.js';
import { RUBY_PROGRAMS } from '../support/ruby.js';

test.each(RUBY_PROGRAMS)('Ruby computes what is expected of %j', (program, expected) => {
  expect(run(CHECKOUT, ['ruby'], { input: `${program}\nprint [x].join(" ")` }).stdout).toBe(expected);
});
