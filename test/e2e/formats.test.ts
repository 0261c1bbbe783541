import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, BROKEN, CLEAN, folderWith, installer, preflint, repositoryWith, run } from '../support/command.js';

const FORMATS = ['stylish', 'compact', 'json', 'github', 'sarif'];
const COLUMN = BROKEN.split('\n')[1].indexOf('tls-sna') + 1;

test('stylish shows the place, the line with a marker, the symptom and the remedy', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  const { status, stdout } = preflint(folder);
  expect(status).toBe(1);
  expect(stdout.split('\n').slice(0, 6)).toEqual([
    'install.sh',
    expect.stringMatching(new RegExp(`^2:${COLUMN} error .*--tls-sna.* \\[k3s/unknown-flag]$`)),
    `    2 | ${BROKEN.split('\n')[1]}`,
    `      | ${' '.repeat(COLUMN - 1)}^^^^^^^`,
    expect.stringMatching(/^ {2}symptom: \S/),
    expect.stringMatching(/^ {2}remedy: {2}\S/),
  ]);
  expect(preflint(folder, ['--color']).stdout).toContain('\u001B[31m');
});

test('json has an entry for every recognised file, and can go to a file', () => {
  const folder = folderWith({ 'a/install.sh': BROKEN, 'b/install.sh': CLEAN, 'notes.txt': '' });
  expect(preflint(folder, ['--format', 'json', '--output-file', 'out/report.json'])).toMatchObject({
    status: 1,
    stdout: '',
  });
  const message = {
    ...{
      ruleId: 'k3s/unknown-flag',
      severity: 2,
      level: 'error',
      line: 2,
      column: COLUMN,
      endLine: 2,
      endColumn: COLUMN + 7,
    },
    ...{ message: expect.any(String), symptom: expect.any(String), remedy: expect.any(String), related: [] },
  };
  expect(JSON.parse(readFileSync(join(folder, 'out/report.json'), 'utf8'))).toEqual([
    { filePath: join(folder, 'a/install.sh'), messages: [message], errorCount: 1, warningCount: 0 },
    { filePath: join(folder, 'b/install.sh'), messages: [], errorCount: 0, warningCount: 0 },
  ]);
});

test('github annotates the worst first, from the root, and writes the job summary', () => {
  const config = 'overrides: [{files: lab/a, rules: {k3s/*: info}}]\n';
  const folder = repositoryWith({ 'lab/a/x.sh': BROKEN, 'lab/b/50%,x.sh': BROKEN, '.preflintrc.yaml': config });
  const summary = join(folderWith(), 'summary.md');
  const { stdout } = preflint(join(folder, 'lab'), ['--format', 'github'], { env: { GITHUB_STEP_SUMMARY: summary } });
  const place = `line=2,endLine=2,col=${COLUMN},endColumn=${COLUMN + 7},title=k3s/unknown-flag`;
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split('::')[1]),
  ).toEqual([`error file=lab/b/50%25%2Cx.sh,${place}`, `notice file=lab/a/x.sh,${place}`]);
  expect(readFileSync(summary, 'utf8')).toMatch(/\| error \| lab\/b\/50%,x.sh:2 \|.*\n\| info \| lab\/a\/x.sh:2 \|/);
});

test('sarif has rule help and fingerprints that survive moved lines, and a clean run is a log too', () => {
  const runOf = (content) => JSON.parse(preflint(folderWith({ 'my lab.sh': content }), ['-f', 'sarif']).stdout).runs[0];
  const { tool, results } = runOf(BROKEN);
  expect(tool.driver.rules[results[0].ruleIndex]).toMatchObject({
    id: 'k3s/unknown-flag',
    help: { text: expect.any(String) },
  });
  expect(results[0].locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: 'my%20lab.sh' },
    region: { startLine: 2 },
  });
  expect(runOf(BROKEN.replace('\n', '\n\n\n')).results[0].partialFingerprints).toEqual(results[0].partialFingerprints);
  expect(runOf(CLEAN)).toMatchObject({ results: [], invocations: [{ executionSuccessful: true }] });
});

test.each(FORMATS)('%s and the diff show no secret, terminal escape or log command', (format) => {
  const flags = `'--tls-san a.test' --token opensesame --datastore-endpoint postgres://k3s:hunter2@db.test/k3s # \u001B[2J ##[group]`;
  const folder = folderWith({ '::group::a\u001B[2J\n::group::b.sh': installer(flags, 'API_KEY=swordfish ') });
  const { status, stdout, stderr } = preflint(folder, ['--format', format, '--fix-dry-run']);
  expect(status).toBe(1);
  expect(stdout + stderr).toContain("'--tls-san=a.test' --token ***");
  expect(stdout + stderr).not.toMatch(/opensesame|hunter2|swordfish|##\[|^\s*::group/m);
  expect(stdout + stderr).not.toContain('\u001B');
});

test('a large report arrives whole, and a closed pipe is no failure', () => {
  const folder = folderWith(
    Object.fromEntries(Array.from({ length: 400 }, (_, index) => [`lab${index}/install.sh`, BROKEN])),
  );
  const piped = (reader) => run(folder, ['sh', '-c', `"$0" "$1" --format json | ${reader}`, process.execPath, BIN]);
  expect(JSON.parse(piped('cat').stdout)).toHaveLength(400);
  expect(piped('head -c 1')).toMatchObject({ stdout: '[', stderr: expect.stringMatching(/^Checked.*\n$/) });
});

test('a report that only partly fits into its file is a failure', () => {
  const folder = folderWith({ 'install.sh': BROKEN });
  const line = 'trap "" XFSZ; ulimit -f 1; "$0" "$1" --format sarif > report.sarif';
  expect(run(folder, ['sh', '-c', line, process.execPath, BIN])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('cannot write the output'),
  });
});
