import { isatty } from 'node:tty';
import { toReport } from '../report/results.js';
import { describeNotices } from '../report/summary.js';
import { causesOf, formatCauses } from '../report/why.js';
import { examine } from '../run/examine.js';
import { openProjects } from '../run/project.js';
import { MAX_FILE_BYTES } from '../source/limits.js';
import { UsageError } from '../source/usage-error.js';
import { projectOptions, type Invocation } from './arguments.js';
import { withProgress } from './progress.js';
import { EXIT, print, readStandardInput, tell, usesColor, type ExitStatus } from './terminal.js';

const NO_MATCH =
  'No known cause matches this text. Give the error line as it was logged, or run `preflint` for all findings.\n';

export async function whyCommand({ flags, operands: [text, ...paths] }: Invocation): Promise<ExitStatus> {
  const isPiped = text === '-' || (text === undefined && !isatty(0));
  const log = isPiped ? (await readStandardInput(MAX_FILE_BYTES)).toString() : text;
  if (!log?.trim()) throw new UsageError('`preflint why` needs the error in quotes, or a log on standard input');
  const options = projectOptions(flags);
  const projects = openProjects(paths, options);

  const causes = causesOf(log);
  if (causes.rules.length + causes.onHost.length === 0) {
    print(NO_MATCH, flags);
    return EXIT.clean;
  }
  // A finding that somebody silenced can still be the cause.
  const examinations = withProgress(() => projects.map((project) => examine(project)));
  const unsilenced = examinations.map((each) => ({ ...each, findings: [...each.findings, ...each.silenced] }));
  const report = toReport(unsilenced, options.cwd);
  print(formatCauses(causes, report, { cwd: options.cwd, color: usesColor(flags) }), flags);
  tell(describeNotices(report, options.cwd));
  return report.failures.length > 0 ? EXIT.failure : EXIT.clean;
}
