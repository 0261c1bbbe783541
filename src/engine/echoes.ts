import type { Span } from '../text/span.js';
import { groupBy } from '../values/collections.js';
import { SEVERITY, spansOf, type Finding } from './finding.js';

/** A finding on a whole block says nothing of the characters in it. */
function isOnGarbled({ file, start, end }: Span, garbled: Span): boolean {
  return garbled.start < end && start < garbled.end && !file.content.slice(start, end).includes('\n');
}

/** One fault gets one finding: that of a rule in `garbling`, at the highest level of those which it stands for. */
export function withoutEchoes(findings: readonly Finding[], garbling: ReadonlySet<string>): Finding[] {
  const causes = findings.filter(({ ruleId }) => garbling.has(ruleId));
  const causesByFile = groupBy(causes, ({ at }) => at.file);
  const byCause = groupBy(
    findings.filter(({ ruleId }) => !garbling.has(ruleId)),
    ({ at }) => causesByFile.get(at.file)?.find((cause) => spansOf(cause).some((span) => isOnGarbled(at, span))),
  );
  const raised = causes.map((cause) =>
    (byCause.get(cause) ?? []).reduce(
      (kept, { level }) => (SEVERITY[level] > SEVERITY[kept.level] ? { ...kept, level } : kept),
      cause,
    ),
  );
  return [...raised, ...(byCause.get(undefined) ?? [])];
}
