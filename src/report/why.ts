import type { LintReport } from '../api.js';
import { CATALOGUE } from '../engine/catalogue.js';
import type { RuleMeta } from '../engine/rule.js';
import { stylish, type Display } from './formats/stylish.js';
import { HOST_CAUSES, type HostCause } from './host-causes.js';
import { filterMessages, messagesOf } from './results.js';

const MAX_LINE_LENGTH = 2000;
const MAX_LINES = 20_000;
// eslint-disable-next-line no-control-regex -- logs are often captured with their colours
const COLOR_CODE = /\u001B\[[\d;]*m/g;

export interface Causes {
  readonly rules: readonly RuleMeta[];
  readonly onHost: readonly HostCause[];
}

/** The known causes of an error, or of any error in the last part of a log. */
export function causesOf(log: string): Causes {
  // Structured logs escape the quotes in a message, and a pasted message may have been wrapped.
  const plain = log.replace(COLOR_CODE, '').replace(/\\+"/g, '"');
  const lines = [...new Set(plain.split(/\r?\n/))].slice(-MAX_LINES);
  const texts = [...lines, plain.replace(/\s+/g, ' ')].map((text) => text.slice(0, MAX_LINE_LENGTH));
  const occurs = (pattern: RegExp): boolean => texts.some((text) => text.search(pattern) !== -1);
  return {
    rules: CATALOGUE.filter(({ errors = [] }) => errors.some(occurs)),
    onHost: HOST_CAUSES.filter(({ errors }) => errors.some(occurs)),
  };
}

/** The repository's findings that explain the error first, then every other known cause. */
export function formatCauses({ rules, onHost }: Causes, report: LintReport, display: Display): string {
  const explaining = filterMessages(report, ({ ruleId }) => rules.some(({ id }) => id === ruleId));
  const found = new Set(messagesOf(explaining).map(({ ruleId }) => ruleId));
  const others = rules.filter(({ id }) => !found.has(id));
  const nothingFound =
    report.checked.files === 0
      ? 'No cluster set-up was recognised here, so no file was checked for this error.\n'
      : 'No finding in this repository explains this error.\n';
  return [
    found.size > 0
      ? `Findings in this repository that can cause this error:\n\n${stylish(explaining, display)}`
      : nothingFound,
    section(
      'Other known causes in install files, not found here (`preflint explain RULE` says more):',
      others.map(({ id, summary }) => `  - ${id}: ${summary}`),
    ),
    section(
      'Causes that the files cannot show, and what to check on the node:',
      onHost.map(({ cause, check }) => `  - ${cause}\n    check: ${check}`),
    ),
  ].join('');
}

function section(heading: string, items: readonly string[]): string {
  return items.length === 0 ? '' : `\n${heading}\n${items.join('\n')}\n`;
}
