import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';

export const FIXTURES = join(import.meta.dirname, '../../fixtures');

export function readTree(folder) {
  const paths = glob.sync('**', { cwd: folder, dot: true });
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path))]));
}

/** The names of a rule's example repositories: `broken*`, `repaired*` and `quiet-*`. */
export const examplesOf = (ruleId) =>
  readdirSync(join(FIXTURES, ruleId), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort();

/** The lines of a rule's `expected.txt`, each `example/path:line:column level`. */
export const expectedOf = (ruleId) =>
  readFileSync(join(FIXTURES, ruleId, 'expected.txt'), 'utf8')
    .split('\n')
    .filter(Boolean);
