import type { LintReport } from '../../api.js';
import { printable } from '../escape.js';
import { displayPath, messagesOf } from '../results.js';

/** One line for each finding, in the form that editors and `grep` users know from compilers. */
export function compact(report: LintReport, { cwd }: { readonly cwd: string }): string {
  return messagesOf(report)
    .map(({ filePath, line, column, level, message, ruleId }) => {
      return `${printable(`${displayPath(filePath, cwd)}:${line}:${column}: ${level}: ${message} [${ruleId}]`)}\n`;
    })
    .join('');
}
