import type { Log, Notification, PhysicalLocation, Region, ReportingDescriptor, Result } from 'sarif';
import type { Level, LintReport, Notice } from '../../api.js';
import { ruleNamed } from '../../engine/catalogue.js';
import type { RuleMeta } from '../../engine/rule.js';
import { VERSION } from '../../version.js';
import { printableJson } from '../escape.js';
import { displayPath, messagesOf, type LocatedMessage } from '../results.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const satisfies Record<Level, Result.level>;

export function sarif(report: LintReport, { cwd }: { readonly cwd: string }): string {
  const findings = messagesOf(report);
  const rules = [...new Set(findings.map(({ ruleId }) => ruleId))].sort().flatMap((id) => ruleNamed(id) ?? []);
  const occurrences = new Map<string, number>();
  const results = findings.map((finding): Result => {
    const occurrence = (occurrences.get(finding.fingerprint) ?? 0) + 1;
    occurrences.set(finding.fingerprint, occurrence);
    const ruleIndex = rules.findIndex(({ id }) => id === finding.ruleId);
    return {
      ...toResult(finding),
      ruleIndex,
      partialFingerprints: { 'preflint/v1': `${finding.fingerprint}:${occurrence}` },
    };
  });
  const notification = (level: Notification.level, { filePath, message }: Notice): Notification => {
    return {
      level,
      message: { text: plain(filePath === undefined ? message : `${displayPath(filePath, cwd)}: ${message}`) },
    };
  };
  const toolExecutionNotifications = [
    ...report.notices.map((notice) => notification('note', notice)),
    ...report.failures.map((failure) => notification('error', failure)),
  ];
  return printableJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'preflint', version: VERSION, rules: rules.map(toDescriptor) } },
        invocations: [{ executionSuccessful: report.failures.length === 0, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  } satisfies Log);
}

function toDescriptor({ id, level, summary, details, symptom, remedy }: RuleMeta): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: details },
    help: {
      text: `${details}\n\nSymptom: ${symptom}\n\nRemedy: ${remedy}`,
      markdown: `${details}\n\n**Symptom:** ${symptom}\n\n**Remedy:** ${remedy}`,
    },
    defaultConfiguration: { level: LEVELS[level] },
  };
}

function toResult(finding: LocatedMessage): Result {
  const { ruleId, level, message, repositoryPath, line, column, endLine, endColumn, related, symptom, remedy } =
    finding;
  return {
    ruleId,
    level: LEVELS[level],
    message: { text: plain(message) },
    locations: [
      { physicalLocation: locate(repositoryPath, { startLine: line, startColumn: column, endLine, endColumn }) },
    ],
    relatedLocations: related.map((place, index) => ({
      id: index + 1,
      message: { text: plain(place.message) },
      physicalLocation: locate(place.repositoryPath, { startLine: place.line, startColumn: place.column }),
    })),
    properties: { symptom, remedy },
  };
}

function locate(path: string, region: Region): PhysicalLocation {
  return {
    artifactLocation: { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region,
  };
}

/** In a SARIF message, `[text](target)` is a link. */
function plain(text: string): string {
  return text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text;
}
