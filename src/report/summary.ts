import type { LintReport, Notice } from '../api.js';
import { counted, listed } from '../text/wording.js';
import { groupBy } from '../values/collections.js';
import { printable } from './escape.js';
import { displayPath, messagesOf } from './results.js';

/** A flood of one notice would bury the others. */
const MAX_ALIKE = 5;

/** What was checked and what came of it, or that nothing was. */
export function describeOutcome(report: LintReport, hasBaseline = false): string {
  const { checked, errorCount, warningCount, failures } = report;
  if (checked.files === 0) return 'Nothing was checked: no k3s, kubeadm, kubespray or CoreDNS set-up was recognised.';
  const clusters = `${counted(checked.clusters, 'cluster')} with ${counted(checked.nodes, 'node')} in `;
  const infoCount = messagesOf(report).length - errorCount - warningCount;
  const counts = [counted(errorCount, 'error'), counted(warningCount, 'warning'), counted(infoCount, 'info', 'info')];
  const found = listed(counts.filter((count) => !count.startsWith('0 '))) || `no ${hasBaseline ? 'new ' : ''}findings`;
  const caveat = failures.length > 0 ? ', but the check is incomplete' : '';
  return `Checked ${checked.clusters > 0 ? clusters : ''}${counted(checked.files, 'file')}: ${found}${caveat}.`;
}

export function describeNotices({ notices, failures }: LintReport, cwd: string): string[] {
  const line = (label: string, { filePath, message }: Notice): string =>
    printable(`${label}: ${filePath === undefined ? '' : `${displayPath(filePath, cwd)}: `}${message}`);
  return [
    ...[...groupBy(notices, ({ message }) => message).values()].flatMap((alike) => {
      const lines = alike.map((notice) => line('notice', notice));
      if (lines.length <= MAX_ALIKE + 1) return lines;
      return [...lines.slice(0, MAX_ALIKE), `notice: the same holds for ${lines.length - MAX_ALIKE} more files`];
    }),
    ...failures.map((failure) => line('internal error', failure)),
  ];
}
