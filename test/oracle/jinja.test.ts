import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RENDERINGS, VARIABLES } from '../support/jinja.js';

const SEPARATOR = '\n=====\n';

test('Ansible renders the table of templates as the unit tests expect', () => {
  const folder = mkdtempSync(join(tmpdir(), 'preflint-jinja-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  RENDERINGS.forEach(([template], index) => writeFileSync(join(folder, `${index}.j2`), template));
  const lookups = RENDERINGS.map((_, index) => `{{ lookup('template', '${index}.j2') }}`);
  writeFileSync(join(folder, 'all.j2'), `start${SEPARATOR}${lookups.join(SEPARATOR)}${SEPARATOR}`);
  writeFileSync(join(folder, 'vars.yml'), VARIABLES);
  const task = { template: { src: 'all.j2', dest: join(folder, 'out') } };
  const play = { hosts: 'localhost', gather_facts: false, vars_files: ['vars.yml'], tasks: [task] };
  writeFileSync(join(folder, 'play.yml'), JSON.stringify([play]));

  const env = { ...process.env, ANSIBLE_HOME: folder, ANSIBLE_REMOTE_TMP: folder, LC_ALL: 'C.UTF-8' };
  const run = spawnSync('ansible-playbook', ['play.yml'], { cwd: folder, env, encoding: 'utf8', timeout: 100_000 });
  expect(run.error, 'ansible-playbook must be on PATH: install ansible-core').toBeUndefined();
  expect(run.status, run.stdout + run.stderr).toBe(0);
  const rendered = readFileSync(join(folder, 'out'), 'utf8').split(SEPARATOR).slice(1, -1);
  expect(rendered).toEqual(RENDERINGS.map(([, expected]) => expected));
});
