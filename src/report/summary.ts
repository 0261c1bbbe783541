import type { LintReport, Notice } from '../api.js';
import { counted, listed } from '../text/wording.js';
import { printable } from './escape.js';
import { displayPath, messagesOf } from './results.js';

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
    ...notices.map((notice) => line('notice', notice)),
    ...failures.map((failure) => line('internal error', failure)),
  ];
}
