import type { LintReport, Message } from '../../api.js';
import { printableJson } from '../escape.js';

/** ESLint's shape, with `level`, `symptom`, `remedy` and `related` added. */
export function json({ results }: LintReport): string {
  return printableJson(
    results.map(({ filePath, messages, errorCount, warningCount }) => {
      return { filePath, messages: messages.map(toJson), errorCount, warningCount };
    }),
  );
}

function toJson(full: Message): object {
  const { ruleId, severity, level, message, line, column, endLine, endColumn, symptom, remedy, fix } = full;
  const related = full.related.map((place) => {
    return { filePath: place.filePath, line: place.line, column: place.column, message: place.message };
  });
  return { ruleId, severity, level, message, line, column, endLine, endColumn, symptom, remedy, related, fix };
}
