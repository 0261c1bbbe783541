import { guardedBy, type Placement } from '../artifacts/placement.js';
import { variantsOf, type Fragment } from '../syntax/template-variants.js';
import { spanKey, type Span } from '../text/span.js';
import type { Text } from '../text/text.js';

const PICKS_INSTANCE = /\b(count\.index|each\.key)\b/;

/** The texts that a template may give. They are renderings of one text, so no two of them happen together. */
export function renderingsOf(
  fragments: readonly Fragment[],
  at: Span,
  placement: Placement,
): { text: Text; placement: Placement }[] {
  return variantsOf(fragments, at).map(({ text, guards: written }, arm) => {
    if (written.length === 0) return { text, placement };
    const guards = written.map((guard) => ({
      ...guard,
      selectsHost: guard.selectsHost || PICKS_INSTANCE.test(guard.condition),
    }));
    const condition = `rendering of ${spanKey(at)} for ${placement.machine?.id ?? ''}`;
    const selectsHost = guards.every((guard) => guard.selectsHost);
    return { text, placement: guardedBy(placement, ...guards, { condition, arm, selectsHost }) };
  });
}
