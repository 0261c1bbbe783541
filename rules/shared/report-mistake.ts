import type { RuleContext } from '../../src/engine/rule.js';
import type { Mistake } from '../../src/subjects.js';
import type { Span } from '../../src/text/span.js';
import type { Text } from '../../src/text/text.js';

/** The check of a rule whose reader has already put the fault into words. */
export function reportMistake(
  { at, message, related, orderedAt, guess, isMinor }: Mistake<Span | Text>,
  { restsOn, report }: RuleContext,
): void {
  restsOn(guess);
  report({
    at,
    message,
    ...(isMinor && { level: 'info' }),
    related: [
      ...(related ? [related] : []),
      ...(orderedAt ? [{ at: orderedAt, message: 'this file runs the two in that order' }] : []),
    ],
  });
}
