import { EMPTY_ENVIRONMENT, type Command } from '../../artifacts/command.js';
import type { Placement } from '../../artifacts/placement.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';

export function commandOf(
  words: readonly (Text | string)[],
  at: Span,
  placement: Placement,
  env = EMPTY_ENVIRONMENT,
): Command {
  return { at, placement, env, argv: words.map((word) => (word instanceof Text ? word : Text.derived(word, at))) };
}
