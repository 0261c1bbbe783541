import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, installer, preflint, run } from '../support/command.js';

const BROKEN = installer("'--tls-san a.test'");
const CLEAN = installer("'--tls-san=a.test'");

const read = (folder, path) => readFileSync(join(folder, path), 'utf8');

test('--fix mends the file, keeps its mode and its links, and then has nothing to do', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  chmodSync(join(folder, 'install.sh'), 0o750);
  symlinkSync('install.sh', join(folder, 'latest.sh'));
  expect(preflint(folder, ['--fix'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Fixed 1 finding in 1 file.'),
  });
  expect(read(folder, 'install.sh')).toBe(CLEAN);
  expect(statSync(join(folder, 'install.sh')).mode & 0o777).toBe(0o750);
  expect(lstatSync(join(folder, 'latest.sh')).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder)).toEqual(['install.sh', 'latest.sh']);
  expect(preflint(folder, ['--fix']).stderr).toContain('Fixed 0 findings');
});

test.each([
  ['CRLF and a BOM', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['mixed line ends', (text) => Buffer.from(text.replace('\n', '\r\n'))],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('only the span changes in a file with %s', (_, save) => {
  const path = 'etc/rancher/k3s/config.yaml';
  const config = (key) => save(`# café\nnode-name: 'a'\n${key}:   [a.test] # kept`);
  const folder = folderWith({ [path]: config('tls_san') });
  preflint(folder, ['--fix']);
  expect(readFileSync(join(folder, path))).toEqual(config('tls-san'));
});

test("a fix in JSON counts the file's own line ends", () => {
  const saved = 'node-name: a\r\ntls_san: [a.test]\r\n';
  const [{ messages }] = JSON.parse(
    preflint(folderWith({ 'etc/rancher/k3s/config.yaml': saved }), ['-f', 'json']).stdout,
  );
  expect(messages[0].fix).toEqual({ range: [14, 21], text: 'tls-san' });
});

test('--fix-dry-run writes nothing, and prints a diff that git applies', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  const { status, stdout } = preflint(folder, ['--fix-dry-run']);
  expect([status, read(folder, 'install.sh')]).toEqual([1, BROKEN]);
  expect(run(folder, ['git', 'apply'], { input: stdout }).status).toBe(0);
  expect(read(folder, 'install.sh')).toBe(CLEAN);
});

test('a fix that would add a finding is left out, and the others are applied', () => {
  const folder = folderWith({ 'install.sh': installer("'--cluster-cidr 10.42.0.0/99' '--tls-san a.test'") });
  expect(preflint(folder, ['--fix']).status).toBe(1);
  expect(read(folder, 'install.sh')).toBe(installer("'--cluster-cidr 10.42.0.0/99' '--tls-san=a.test'"));
});
