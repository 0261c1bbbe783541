import { join, resolve } from 'node:path';
import { checkOut, readTable } from '../corpus/repositories.mjs';
import { measure, otherJob } from './measure.mjs';

const SLOWEST = 10;

const lintWith = (checkout, tree) => otherJob([process.execPath, resolve(checkout, join('bin', 'preflint.cjs'))], tree);
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** Lints each listed repository once, with `node -e 0` in between, and the slowest in turn with another build. */
export function timeRepositories({ clones, list, work, against }) {
  const jobs = readTable(list).map((row) => {
    const tree = checkOut(row, { clones, work });
    if (!tree) throw new Error(`${clones} has no clone of ${row.repository} with the commit ${row.commit}`);
    return { name: row.repository, ours: lintWith('.', tree), startUp: otherJob([process.execPath, '-e', '0'], tree) };
  });
  measure(
    jobs.flatMap(({ ours, startUp }) => [startUp, ours]),
    1,
    { isWarm: true },
  );
  const startUp = quantile(
    jobs.map((job) => job.startUp.seconds),
    0.5,
  );
  const seconds = jobs.map(({ ours }) => ours.seconds);
  const slowest = jobs.toSorted((a, b) => b.ours.seconds - a.ours.seconds).slice(0, SLOWEST);
  const result = {
    count: jobs.length,
    startUp,
    median: quantile(seconds, 0.5),
    ninetieth: quantile(seconds, 0.9),
    slowest,
  };
  if (!against) return result;
  for (const job of slowest) job.theirs = lintWith(against, job.ours.cwd);
  measure(
    slowest.flatMap(({ ours, theirs }) => [theirs, ours]),
    1,
    { isWarm: true },
  );
  const logs = slowest.map(({ ours, theirs }) => Math.log(theirs.seconds / ours.seconds));
  return { ...result, speedUp: Math.exp(logs.reduce((a, b) => a + b) / logs.length) };
}
