import type { Span } from '../text/span.js';
import { getOrCreate } from './collections.js';
import type { Data } from './data.js';

/** For one value of Terraform or Ruby. A variable that doubles would otherwise fill the memory. */
const MAX_WEIGHT = 500_000;
const MEMBER_WEIGHT = 20;

export const TOO_LONG = 'a value grows too long to follow; it counts as unknown';

const weights = new WeakMap<Data, number>();

/** A member that is shared counts each time, as it does when the value is printed. */
function weightOf(data: Data): number {
  if (data.type === 'scalar') return data.text.weight;
  return getOrCreate(weights, data, () => {
    const members = data.type === 'list' ? data.items : data.entries.map(({ value }) => value);
    return members.reduce((sum, member) => sum + MEMBER_WEIGHT + weightOf(member), 0);
  });
}

/** Whether a value must count as unknown. If so, the file that computes it gets a notice. */
export function isTooHeavy(data: Data, at: Span): boolean {
  if (weightOf(data) <= MAX_WEIGHT) return false;
  at.file.limitsMet.add(TOO_LONG);
  return true;
}
