import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { codeOf } from './usage-error.js';

const TIMEOUT_SECONDS = 30;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

export const SUBMODULE_MODE = '160000';

// A repository's own config can name programs for git to run.
const INERT = ['-c', 'core.fsmonitor=', '-c', `core.hooksPath=${devNull}`, '--no-pager', '--no-optional-locks'];

// A hook's environment describes the repository being committed to, which need not be the one being read.
const SET_BY_HOOKS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

/** Runs a git command that only reads. It cannot fetch, not even for a partial clone. Throws with git's reason. */
export function git(folder: string, args: readonly string[], input = ''): Buffer {
  const inherited = Object.entries(process.env).filter(([name]) => !SET_BY_HOOKS.test(name));
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', folder, ...INERT, ...args], {
    input,
    env: { ...Object.fromEntries(inherited), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none', LC_ALL: 'C' },
    timeout: TIMEOUT_SECONDS * 1000,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (status === 0) return stdout;
  if (codeOf(error) === 'ENOENT') throw new Error('git is not installed');
  if (codeOf(error) === 'ETIMEDOUT') throw new Error(`git did not answer in ${TIMEOUT_SECONDS} seconds`);
  throw new Error(error?.message ?? stderr.toString().replace(/^fatal: |\n[^]*/g, ''));
}

export interface GitRecord {
  readonly fields: readonly string[];
  readonly path: string;
}

/** Parses the `-z` output of `ls-files --stage` and `ls-tree`. An untracked path has no fields. */
export function gitRecords(output: Buffer): GitRecord[] {
  const records = output.toString().split('\0').slice(0, -1);
  return records.map((record) => {
    const head = /^\d{6} [^\t]+\t/.exec(record)?.[0] ?? '';
    return { fields: head.match(/\S+/g) ?? [], path: record.slice(head.length) };
  });
}
