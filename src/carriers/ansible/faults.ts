import type { PlayFault, PlayFaultKind } from '../../artifacts/review.js';
import type { Span } from '../../text/span.js';
import type { Retirement } from './grammar.js';

/** One fault, in the list that every check gives. */
export function faultAt(kind: PlayFaultKind, at: Span, message: string, more?: Partial<PlayFault>): PlayFault[] {
  return [{ kind, at, message, ...more }];
}

export function invalid(at: Span, message: string, isDoubtful = false): PlayFault {
  return { kind: 'invalid-task', at, message, isDoubtful };
}

export function removedFeature(at: Span, what: string, { removed, instead }: Retirement): PlayFault {
  const advice = instead === undefined ? '' : `; use \`${instead}\``;
  return { kind: 'removed-feature', at, since: removed, message: `ansible-core ${removed} removed ${what}${advice}` };
}
