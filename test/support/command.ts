import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { onTestFinished } from 'vitest';

export const CHECKOUT = join(import.meta.dirname, '../..');
export const BIN = join(CHECKOUT, 'bin/preflint.cjs');

export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(GITHUB_|GIT_|NO_COLOR|npm_(package|lifecycle))/.test(name)),
  ),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export const installer = (flags, env = '') =>
  `#!/bin/sh\ncurl -sfL https://get.k3s.io | ${env}sh -s - server ${flags}\n`;

export const CLEAN = installer('--tls-san k3s.lab.test');
/** One error, `k3s/unknown-flag` on line 2. */
export const BROKEN = installer('--tls-sna k3s.lab.test');

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A temporary folder that goes when the test ends. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'preflint-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  write(folder, files);
  return folder;
}

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, env: ENV, encoding: 'utf8', stdio: 'pipe' });

export function commitAll(folder) {
  git(folder, 'init', '-q');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'Save');
  return folder;
}

export const repositoryWith = (files) => commitAll(folderWith(files));

export function run(cwd, [program, ...args], { env = {}, input = '' } = {}) {
  const limits = { timeout: 280_000, maxBuffer: 1 << 28 };
  const { error, ...result } = spawnSync(program, args, {
    cwd,
    input,
    env: { ...ENV, ...env },
    encoding: 'utf8',
    ...limits,
  });
  if (error?.code === 'ENOENT') throw new Error(`${program} is not on PATH: install it, for example from conda-forge`);
  return { status: result.status, stdout: result.stdout, stderr: result.stderr };
}

export const preflint = (cwd, args = [], options = {}) => run(cwd, [process.execPath, BIN, ...args], options);

/** The findings of a run, each as `path:line ruleId`. */
export const findingsOf = (cwd, args = [], options = {}) =>
  JSON.parse(preflint(cwd, ['--format', 'json', ...args], options).stdout).flatMap(({ filePath, messages }) =>
    messages.map(({ line, ruleId }) => `${relative(cwd, filePath)}:${line} ${ruleId}`),
  );
