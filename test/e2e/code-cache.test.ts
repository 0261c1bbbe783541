import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { CHECKOUT } from '../support/command.js';

test('the bundle is ASCII, as the command reads it', () => {
  expect(readFileSync(join(CHECKOUT, 'dist/cli.cjs')).every((byte) => byte < 0x80)).toBe(true);
});

test('the command says the same with its code cache, with one that V8 refuses, and with none', () => {
  const copy = mkdtempSync(join(tmpdir(), 'preflint-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const part of ['bin', 'dist']) cpSync(join(CHECKOUT, part), join(copy, part), { recursive: true });
  cpSync(join(CHECKOUT, 'fixtures/k3s/bind-advertise-mismatch/broken'), join(copy, 'cluster'), { recursive: true });
  const run = () =>
    spawnSync(process.execPath, ['bin/preflint.cjs', 'cluster'], { cwd: copy, encoding: 'utf8' }).stdout;
  const caches = join(copy, 'dist/code-cache');

  const withCache = run();
  expect(withCache).toContain('k3s/bind-advertise-mismatch');
  expect(readdirSync(caches)).toHaveLength(1);
  writeFileSync(join(caches, readdirSync(caches)[0]), 'no bytecode '.repeat(20));
  expect(run()).toBe(withCache);
  rmSync(caches, { recursive: true });
  expect(run()).toBe(withCache);
});
