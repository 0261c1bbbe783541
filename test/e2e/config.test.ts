import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  BROKEN,
  CLEAN,
  findingsOf,
  folderWith,
  installer,
  preflint,
  repositoryWith,
  write,
} from '../support/command.js';

const levels = (folder, args = []) =>
  preflint(folder, ['-f', 'compact', ...args]).stdout.replace(/:\d+:\d+: (\w+).*/g, ' $1');

test('--rule outranks overrides, which outrank rules; an id outranks its area', () => {
  const folder = folderWith({
    ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}/x.sh`, BROKEN])),
    '.preflintrc.yaml':
      "rules:\n  k3s/unknown-flag: warn\n  k3s/*: off\nignore: ['{c,d}/**']\noverrides:\n  - files: [b]\n    rules: {k3s/*: info}\n",
    'other.json': '{"rules": {"k3s/*": "off"}}',
  });
  expect(levels(folder)).toBe('a/x.sh warning\nb/x.sh info\n');
  expect(levels(folder, ['--rule', 'k3s/*=error'])).toBe('a/x.sh error\nb/x.sh error\n');
  expect(levels(folder, ['c'])).toBe('c/x.sh warning\n');
  expect(levels(folder, ['--config', 'other.json'])).toBe('');
});

test.each([
  ['rules: {}\nignroe: [a]\n', '2:1: unknown key `ignroe`; did you mean `ignore`?'],
  ['rules:\n  k3s/unknwon-flag: off\n', '2:3: unknown rule `k3s/unknwon-flag`; did you mean `k3s/unknown-flag`?'],
  ['rules:\n  k3s/*: eror\n', '2:3: `eror` is no level for `k3s/*`; did you mean `error`?'],
  ['overrides:\n  - rules: {}\n', '2:5: an item of `overrides` needs `files`'],
  ['- a\n', '1:1: the config must be a mapping'],
])('the config %j exits 2', (content, message) => {
  const stderr = `preflint: .preflintrc.yml:${message}\n`;
  expect(preflint(folderWith({ '.preflintrc.yml': content }))).toEqual({ status: 2, stdout: '', stderr });
});

test('an assumed version outranks the files, and the message says where it came from', () => {
  const folder = folderWith({ 'x.sh': installer('--no-deploy traefik', 'INSTALL_K3S_VERSION=v1.21.4+k3s1 ') });
  expect(preflint(folder).status).toBe(0);
  write(folder, { '.preflintrc.yaml': 'assume:\n  k3s: 1.30\n' });
  expect(preflint(folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1.30 (`assume` in .preflintrc.yaml)'),
  });
  expect(preflint(folder, ['--assume', 'k3s=1.21']).status).toBe(0);
});

test('`clusters` joins files that would stay apart', () => {
  const folder = folderWith({ 'a/x.sh': CLEAN, 'b/x.sh': installer('--tls-san k3s.other.test') });
  expect(preflint(folder).stderr).toContain('Checked 2 clusters');
  write(folder, { '.preflintrc.yaml': 'clusters:\n  - {name: lab, files: [a, b]}\n' });
  expect(preflint(folder).stderr).toContain('Checked 1 cluster with 2 nodes');
});

test('a comment above a continued command silences it, and is reported once it is unused', () => {
  const commented = (flag) =>
    installer(`\\\n  ${flag} a.test`).replace('\n', '\n# preflint-disable-next-line k3s/unknown-flag -- a fork\n');
  expect(findingsOf(folderWith({ 'x.sh': commented('--tls-sna') }))).toEqual([]);
  expect(findingsOf(folderWith({ 'x.sh': commented('--tls-san') }))).toEqual(['x.sh:2 file/unused-suppression']);
});

test('with a baseline only new findings fail, wherever the old ones move', () => {
  const folder = folderWith({ 'a/x.sh': BROKEN });
  const args = ['--baseline', 'baseline.json'];
  expect(preflint(folder, ['--write-baseline', 'baseline.json']).status).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, 'baseline.json'), 'utf8'))).toMatchObject({
    version: 1,
    findings: [{ file: 'a/x.sh' }],
  });
  write(folder, { 'a/x.sh': BROKEN.replace('\n', '\n\n\n'), 'b/x.sh': BROKEN });
  expect(findingsOf(folder, args)).toEqual(['b/x.sh:2 k3s/unknown-flag']);
  write(folder, { 'a/x.sh': CLEAN, 'b/x.sh': CLEAN });
  expect(preflint(folder, args)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 finding no longer found'),
  });
  write(folder, { 'baseline.json': '{"version": 2}' });
  expect(preflint(folder, args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('its format is version 2'),
  });
});

test('--base and --from give the version that an upgrade starts from', () => {
  const pinned = (version) => ({ 'x.sh': installer('', `INSTALL_K3S_VERSION=${version}+k3s1 `) });
  const folder = repositoryWith(pinned('v1.28.4'));
  write(folder, pinned('v1.31.4'));
  expect(findingsOf(folder)).toEqual([]);
  expect(findingsOf(folder, ['--base', 'HEAD'])).toEqual(['x.sh:2 upgrade/version-skip']);
  expect(findingsOf(folder, ['--from', 'k3s=1.28'])).toEqual(['x.sh:2 upgrade/version-skip']);
  expect(findingsOf(folder, ['--from', 'k3s=1.30'])).toEqual([]);
});
