import { withoutCheckout } from '../artifacts/repository-path.js';
import { sameSpan, type Span } from '../text/span.js';
import { Text } from '../text/text.js';
import { compareStrings } from '../values/collections.js';
import type { Edit, Level, Place, Report, RuleMeta } from './rule.js';

export interface Related {
  readonly at: Span;
  readonly message: string;
}

export interface Finding {
  readonly ruleId: string;
  readonly level: Level;
  readonly message: string;
  readonly at: Span;
  readonly related: readonly Related[];
  readonly symptom: string;
  readonly remedy: string;
  readonly fix?: readonly Edit[] | undefined;
}

export const SEVERITY: Readonly<Record<Level, 0 | 1 | 2>> = { info: 0, warning: 1, error: 2 };

function resolve(place: Place | undefined): { at: Span; uses: readonly Span[] } | undefined {
  if (place === undefined) return undefined;
  if (place instanceof Text) return { at: place.at, uses: place.uses };
  if (!('state' in place)) return { at: place, uses: [] };
  return place.state === 'absent' || !place.at ? undefined : { at: place.at, uses: place.text?.uses ?? [] };
}

/** Undefined if nothing that the report points at is written in the user's files. */
export function toFinding(rule: RuleMeta, report: Report, guess: string | undefined): Finding | undefined {
  const primary = [report.at]
    .flat()
    .map(resolve)
    .find((place) => place !== undefined);
  if (!primary) return undefined;
  const related = [
    ...(report.related ?? []).map(({ at, message }) => ({ at: resolve(at)?.at, message })),
    ...primary.uses.slice(-1).map((at) => ({ at, message: 'the value is used here' })),
  ].filter((entry): entry is Related => entry.at !== undefined && !sameSpan(entry.at, primary.at));
  const level = report.level ?? rule.level;
  const isLowered = guess !== undefined && level === 'error';
  return {
    ruleId: rule.id,
    level: isLowered ? 'warning' : level,
    message: withoutCheckout(isLowered ? `${report.message} (not certain: ${guess})` : report.message),
    at: primary.at,
    related,
    symptom: report.symptom ?? rule.symptom,
    remedy: report.remedy ?? rule.remedy,
    fix: guess === undefined ? report.fix : undefined,
  };
}

export function compareFindings(a: Finding, b: Finding): number {
  return (
    compareStrings(a.at.file.path, b.at.file.path) ||
    a.at.start - b.at.start ||
    compareStrings(a.ruleId, b.ruleId) ||
    compareStrings(a.message, b.message)
  );
}

export function spansOf({ at, related }: Finding): Span[] {
  return [at, ...related.map((place) => place.at)];
}
