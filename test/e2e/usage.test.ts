import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BROKEN, CHECKOUT, CLEAN, findingsOf, folderWith, preflint, repositoryWith } from '../support/command.js';

test('--help and --version', () => {
  const { version } = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8'));
  expect(preflint(CHECKOUT, ['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
  expect(preflint(CHECKOUT, ['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--fix-dry-run') });
});

test.each([
  [['missing.sh'], 'no such file or folder: missing.sh'],
  [['inspcet'], 'no such file, folder or command: inspcet; did you mean `inspect`?'],
  [['*.missing'], 'no file matches *.missing'],
  [['--fromat', 'json'], 'unknown option --fromat; did you mean `--format`?'],
  [['--format'], '--format needs a value'],
  [['--format', 'jsno'], 'unknown format `jsno`; did you mean `json`?'],
  [['--max-warnings', 'few'], '--max-warnings needs a whole number, not `few`'],
  [['--rule', 'k3s/unknown-flg=off'], 'unknown rule `k3s/unknown-flg`; did you mean `k3s/unknown-flag`?'],
  [['--assume', 'k3s=new'], '`new` is no version of `k3s`; write it as 1.30 or 1.30.4'],
  [['--fix', '--stdin'], '--fix and --stdin cannot be used together'],
  [['explain', '--fix'], '`preflint explain` has no option --fix'],
])('%j exits 2 with one line', (args, message) => {
  expect(preflint(folderWith(), args)).toEqual({ status: 2, stdout: '', stderr: `preflint: ${message}\n` });
});

test('a clean run says what was checked', () => {
  expect(preflint(folderWith({ 'install.sh': CLEAN }))).toEqual({
    status: 0,
    stdout: '',
    stderr: 'Checked 1 cluster with 1 node in 1 file: no findings.\n',
  });
});

test('recognising nothing is said, and fails only on request', () => {
  const folder = folderWith({ 'notes.txt': 'hello\n' });
  expect(preflint(folder)).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Nothing was checked/) });
  expect(preflint(folder, ['--fail-if-empty']).status).toBe(2);
  expect(preflint(folder, ['notes.txt']).stderr).toContain('notes.txt: holds nothing that preflint recognises');
});

test('warnings fail only past --max-warnings, even where --quiet hides them', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  const asWarning = ['--rule', 'k3s/unknown-flag=warn'];
  expect(preflint(folder, [...asWarning, '--max-warnings', '1']).status).toBe(0);
  expect(preflint(folder, [...asWarning, '--max-warnings', '0', '--quiet'])).toMatchObject({ status: 1, stdout: '' });
});

test('--stdin stands in for the file that it names', () => {
  const args = ['--stdin', '--stdin-filename', 'a/install.sh'];
  const folder = repositoryWith({ 'a/install.sh': CLEAN, 'b/install.sh': BROKEN });
  expect(findingsOf(folder, args, { input: BROKEN })).toEqual(['a/install.sh:2 k3s/unknown-flag']);
  expect(findingsOf(folderWith(), args, { input: BROKEN })).toEqual(['a/install.sh:2 k3s/unknown-flag']);
});

test('input that nothing recognises without a name asks for one', () => {
  const { stderr } = preflint(folderWith(), ['--stdin'], { input: '.:53 {\n  errors\n}\n' });
  expect(stderr).toContain('give it with --stdin-filename');
});

test('findings in the baseline are not summed up as none', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  for (const flag of ['--write-baseline', '--baseline'])
    expect(preflint(folder, [flag, 'baseline.json']).stderr).toMatch(/: no new findings\.\n$/);
});

test('the job summary says what the baseline hides', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  const env = { GITHUB_STEP_SUMMARY: join(folderWith(), 'summary.md') };
  preflint(folder, ['--write-baseline', 'baseline.json']);
  preflint(folder, ['--baseline', 'baseline.json', '--format', 'github'], { env });
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(
    /no new findings\. Not shown: 1 finding in the baseline/,
  );
});
