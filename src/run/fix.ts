import { join } from 'node:path';
import { applyEdits } from '../engine/edits.js';
import type { Finding } from '../engine/finding.js';
import type { Edit } from '../engine/rule.js';
import { decode, encode } from '../source/decode.js';
import { replaceFile } from '../source/files.js';
import { describeError, UsageError } from '../source/usage-error.js';
import type { SourceFile } from '../text/source-file.js';
import { groupBy } from '../values/collections.js';
import { examine, type Examination } from './examine.js';

/** Each trial checks the whole project again. */
const MAX_TRIALS = 200;

export interface Repair {
  readonly before: Examination;
  readonly after: Examination;
  /** The new bytes of each changed file, by its real path. */
  readonly contents: ReadonlyMap<string, Buffer>;
  readonly fixCount: number;
}

/** Works out, in memory, the fixes that take their finding away and add no other. */
export function repair(before: Examination, isWanted: (finding: Finding) => boolean): Repair {
  let state: Repair = { before, after: before, contents: new Map(), fixCount: 0 };
  const budget = { trials: MAX_TRIALS };
  // Fixes that overlap wait for a later pass.
  for (let next = pass(state, isWanted, budget); next !== state; next = pass(state, isWanted, budget)) state = next;
  if (budget.trials < 0) {
    before.project.journal.notice('', `fixing stopped after ${MAX_TRIALS} trials; run it again for the rest`);
    for (const { model } of [before, state.after]) model.journal.absorb(before.project.journal);
  }
  return state;
}

export function saveRepair({ before, contents }: Repair): void {
  for (const [path, bytes] of contents) {
    const original = originalOf(before, path);
    try {
      if (original) replaceFile(join(before.project.root.folder, path), encode(original.saved, original.form), bytes);
    } catch (error) {
      throw new UsageError(`cannot fix ${path}: ${describeError(error)}`);
    }
  }
}

/** The file behind a real path, which may be listed only under a link's name. */
export function originalOf({ model: { repository } }: Examination, real: string): SourceFile | undefined {
  return repository.read(
    repository.has(real) ? real : (repository.paths.find((path) => repository.realPath(path) === real) ?? real),
  );
}

/** Tries all fixes at once, and halves a group that fails until the harmful ones stand alone. */
function pass(start: Repair, isWanted: (finding: Finding) => boolean, budget: { trials: number }): Repair {
  let accepted: readonly Finding[] = [];
  let result = start;
  const attempt = (group: readonly Finding[]): void => {
    const chosen = withoutOverlaps([...accepted, ...group], start.after);
    if (chosen.length === accepted.length || budget.trials-- <= 0) return;
    const trial = applied(start, chosen);
    if (trial) [accepted, result] = [chosen, trial];
    else if (group.length > 1) {
      attempt(group.slice(0, group.length >> 1));
      attempt(group.slice(group.length >> 1));
    }
  };
  attempt(start.after.findings.filter((finding) => isFixableHere(finding, start.after) && isWanted(finding)));
  return result;
}

/** A fix never reaches into a file that the user did not ask about. */
function isFixableHere({ fix = [] }: Finding, { selection, model }: Examination): boolean {
  const isOurs = (file: SourceFile): boolean =>
    selection.includes(file.path) && !selection.isIgnored(file.path) && model.repository.read(file.path) === file;
  return fix.length > 0 && fix.every(({ at }) => isOurs(at.file));
}

/** Edits that only touch count as overlapping too, since their order would be a guess. */
function withoutOverlaps(findings: readonly Finding[], { model }: Examination): Finding[] {
  const taken = new Set<string>();
  return findings.filter(({ fix = [] }) => {
    const offsets = fix.flatMap(({ at: { file, start, end } }) => {
      const path = model.repository.realPath(file.path);
      return Array.from({ length: end - start + 1 }, (_, index) => `${start + index} ${path}`);
    });
    if (offsets.some((offset) => taken.has(offset))) return false;
    for (const offset of offsets) taken.add(offset);
    return true;
  });
}

function applied(start: Repair, findings: readonly Finding[]): Repair | undefined {
  const { project, model } = start.after;
  const contents = new Map(start.contents);
  const edits = findings.flatMap(({ fix = [] }) => fix);
  for (const [path, group] of groupBy(edits, ({ at }) => model.repository.realPath(at.file.path))) {
    const bytes = editedBytes(group);
    if (!bytes) return undefined;
    contents.set(path, bytes);
  }
  const after = examine(project, contents);
  if (!isImprovement(start.after, after, findings)) return undefined;
  return { before: start.before, after, contents, fixCount: start.fixCount + findings.length };
}

/** Undefined if the file's encoding cannot hold the new text. */
function editedBytes(edits: readonly Edit[]): Buffer | undefined {
  const file = edits[0]?.at.file;
  if (!file) return undefined;
  const saved = applyEdits(file, edits);
  const bytes = encode(saved, file.form);
  return decode(file.path, bytes)?.saved === saved ? bytes : undefined;
}

function isImprovement(before: Examination, after: Examination, fixed: readonly Finding[]): boolean {
  if (after.model.journal.failures.length > before.model.journal.failures.length) return false;
  const tally = (findings: readonly Finding[]): Map<string, Finding[]> =>
    groupBy(
      findings,
      ({ ruleId, level, at }) => `${ruleId} ${level} ${before.model.repository.realPath(at.file.path)}`,
    );
  const [earlier, removed] = [tally(before.all), tally(fixed)];
  return [...tally(after.all)].every(
    ([key, { length }]) => length <= (earlier.get(key)?.length ?? 0) - (removed.get(key)?.length ?? 0),
  );
}
