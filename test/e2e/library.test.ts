import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { BROKEN, folderWith, preflint } from '../support/command.js';

const { format, lint, lintFiles, UsageError } = createRequire(import.meta.url)('preflint');

test('lint and format give what the command prints', () => {
  const cwd = folderWith({ 'install.sh': BROKEN });
  expect(format(lint('.', { cwd }), 'stylish', { cwd })).toBe(preflint(cwd).stdout);
});

test('lintFiles works in memory, with a config among the files', () => {
  const report = lintFiles({ 'install.sh': BROKEN, '.preflintrc.yaml': 'rules: {k3s/*: warn}' });
  expect(report).toMatchObject({ errorCount: 0, warningCount: 1, checked: { clusters: 1, nodes: 1, files: 1 } });
  expect(report.results[0]).toMatchObject({
    repositoryPath: 'install.sh',
    messages: [{ ruleId: 'k3s/unknown-flag', line: 2 }],
  });
});

test('a bad option is a UsageError', () => {
  expect(() => lintFiles({}, { rules: { nope: 'off' } })).toThrow(UsageError);
  expect(() => lintFiles({ '../a.sh': '' })).toThrow(UsageError);
});
