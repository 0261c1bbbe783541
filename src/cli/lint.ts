import { resolve } from 'node:path';
import type { LintReport } from '../api.js';
import { formatBaseline, readBaseline, subtractBaseline, type Baseline } from '../report/baseline.js';
import { formatDiff } from '../report/diff.js';
import { jobSummary } from '../report/formats/github.js';
import { formatterNamed } from '../report/formats/index.js';
import { filterMessages, messagesOf, toReport } from '../report/results.js';
import { describeNotices, describeOutcome } from '../report/summary.js';
import { examine, type Examination } from '../run/examine.js';
import { repair, saveRepair } from '../run/fix.js';
import { openProjects, openWithUnsavedFile } from '../run/project.js';
import { writeOutputFile } from '../source/files.js';
import { MAX_FILE_BYTES } from '../source/limits.js';
import { UsageError } from '../source/usage-error.js';
import { counted } from '../text/wording.js';
import { projectOptions, type FlagName, type Flags, type Invocation } from './arguments.js';
import { withProgress } from './progress.js';
import { EXIT, print, readStandardInput, tell, usesColor, type ExitStatus } from './terminal.js';

const EXCLUSIVE: readonly (readonly [FlagName, FlagName])[] = [
  ['fix', 'fix-dry-run'],
  ['fix', 'stdin'],
  ['baseline', 'write-baseline'],
];

const NEEDS_A_NAME = 'Some files, such as a Corefile, are known by their name: give it with --stdin-filename.';

/** A report, with the sentences that go before its summary. */
interface Outcome {
  readonly report: LintReport;
  readonly remarks: readonly string[];
}

export async function lintCommand({ flags, operands }: Invocation): Promise<ExitStatus> {
  checkCombination({ flags, operands });
  const options = projectOptions(flags);
  const { cwd } = options;
  const formatter = formatterNamed(flags.format ?? 'stylish');
  const maxWarnings = maxWarningsOf(flags);
  const baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline);
  const input = flags.stdin ? await readStandardInput(MAX_FILE_BYTES) : undefined;

  const { examinations, diff, ...fixing } = withProgress(() => {
    const projects = input
      ? openWithUnsavedFile(flags['stdin-filename'] ?? 'stdin', input, options)
      : openProjects(operands, options);
    return fix(
      projects.map((project) => examine(project)),
      flags,
      cwd,
    );
  });
  const elsewhere = examinations.reduce((sum, { all, findings }) => sum + all.length - findings.length, 0);
  const { report, remarks } = applyBaseline(toReport(examinations, cwd), baseline, flags, elsewhere === 0);
  const shown = flags.quiet ? filterMessages(report, ({ level }) => level === 'error') : report;

  // A diff must not spoil output that a program reads.
  const isForProgram = flags['output-file'] === undefined && (flags.format === 'json' || flags.format === 'sarif');
  if (isForProgram) process.stderr.write(diff);
  else print(diff);
  print(formatter(shown, { cwd, color: usesColor(flags) }), flags);
  const outcome = describeOutcome(report, baseline !== undefined || flags['write-baseline'] !== undefined);
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  if (flags.format === 'github' && summaryFile) {
    writeOutputFile(summaryFile, jobSummary(shown, cwd, [outcome, ...remarks]), 'a');
  }

  const hasTooManyWarnings = report.warningCount > maxWarnings;
  tell([
    ...describeNotices(report, cwd),
    ...fixing.remarks,
    ...remarks,
    ...(flags.fix || flags['fix-dry-run'] ? [] : describeFixable(shown)),
    ...(elsewhere > 0 ? [`Not shown: ${counted(elsewhere, 'finding')} outside the paths given.`] : []),
    ...(hasTooManyWarnings
      ? [`Too many warnings: ${report.warningCount}, where --max-warnings allows ${maxWarnings}.`]
      : []),
    ...(flags.stdin && flags['stdin-filename'] === undefined && report.checked.files === 0 ? [NEEDS_A_NAME] : []),
    outcome,
  ]);
  if (report.failures.length > 0 || (flags['fail-if-empty'] && report.checked.files === 0)) return EXIT.failure;
  return report.errorCount > 0 || hasTooManyWarnings ? EXIT.findings : EXIT.clean;
}

function checkCombination({ flags, operands }: Invocation): void {
  const clash = EXCLUSIVE.find((names) => names.every((name) => flags[name] !== undefined));
  if (clash) throw new UsageError(`--${clash[0]} and --${clash[1]} cannot be used together`);
  if (flags.stdin && operands.length > 0)
    throw new UsageError('--stdin takes no paths; name the text with --stdin-filename');
  if (!flags.stdin && flags['stdin-filename'] !== undefined) throw new UsageError('--stdin-filename needs --stdin');
}

function maxWarningsOf({ 'max-warnings': written = '-1' }: Flags): number {
  if (!/^(\d+|-1)$/.test(written)) throw new UsageError(`--max-warnings needs a whole number, not \`${written}\``);
  return written === '-1' ? Infinity : Number(written);
}

/** The examinations that it gives describe the files as they are on the disk afterwards. */
function fix(
  examinations: readonly Examination[],
  flags: Flags,
  cwd: string,
): { examinations: readonly Examination[]; diff: string; remarks: string[] } {
  if (!flags.fix && !flags['fix-dry-run']) return { examinations, diff: '', remarks: [] };
  const repairs = examinations.map((examination) =>
    repair(examination, ({ level }) => !flags.quiet || level === 'error'),
  );
  const findings = counted(
    repairs.reduce((sum, { fixCount }) => sum + fixCount, 0),
    'finding',
  );
  const files = counted(
    repairs.reduce((sum, { contents }) => sum + contents.size, 0),
    'file',
  );
  if (!flags.fix) {
    const diff = repairs.map((each) => formatDiff(each, cwd)).join('');
    return { examinations, diff, remarks: [`--fix would mend ${findings} in ${files}.`] };
  }
  repairs.forEach(saveRepair);
  return { examinations: repairs.map(({ after }) => after), diff: '', remarks: [`Fixed ${findings} in ${files}.`] };
}

function applyBaseline(full: LintReport, baseline: Baseline | undefined, flags: Flags, seesAll: boolean): Outcome {
  const destination = flags['write-baseline'];
  if (destination !== undefined && full.failures.length === 0) {
    writeOutputFile(resolve(destination), formatBaseline(full));
    const remark = `Wrote ${counted(messagesOf(full).length, 'finding')} to the baseline.`;
    return { report: filterMessages(full, () => false), remarks: [remark] };
  }
  if (!baseline) return { report: full, remarks: [] };
  const { report, acceptedCount, staleCount } = subtractBaseline(full, baseline);
  const remarks = [`Not shown: ${counted(acceptedCount, 'finding')} in the baseline.`];
  if (staleCount > 0 && seesAll) {
    remarks.push(`The baseline holds ${counted(staleCount, 'finding')} no longer found; --write-baseline prunes it.`);
  }
  return { report, remarks };
}

function describeFixable(report: LintReport): string[] {
  const { length } = messagesOf(report).filter(({ isFixable }) => isFixable);
  return length > 0 ? [`--fix has a repair for ${counted(length, 'finding')}.`] : [];
}
