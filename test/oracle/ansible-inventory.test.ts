import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { toPlain } from '../../src/values/plain.js';
import { FIXTURES, readTree } from '../support/fixtures.js';
import { generatedInventory } from '../support/inventories.js';
import { modelOf } from '../support/lint.js';

const EXAMPLES = [
  'inventory/syntax/broken',
  'inventory/syntax/broken-spaces',
  'inventory/syntax/broken-list',
  'inventory/syntax/quiet-ini-named-yaml',
  'inventory/undefined-group/broken',
  'inventory/undefined-group/quiet-declared-below',
  'inventory/ignored-key/broken',
  'inventory/ignored-key/broken-yaml',
  'inventory/shadowed-vars-file/broken',
  'kubespray/string-boolean/broken',
];

const scratch = mkdtempSync(join(tmpdir(), 'preflint-inventory-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Undefined if Ansible refuses the hosts file. */
async function askAnsible(files, source) {
  const cwd = mkdtempSync(join(scratch, 'case-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  const options = { cwd, timeout: 60_000, env: { ...process.env, ANSIBLE_HOME: cwd, LC_ALL: 'C.UTF-8' } };
  const { stdout, stderr } = await promisify(execFile)('ansible-inventory', ['-i', source, '--list'], options).catch(
    (error) => {
      throw error.code === 'ENOENT' ? new Error('ansible-inventory is not on PATH: install ansible-core') : error;
    },
  );
  if (stderr.includes('Unable to parse')) return undefined;

  const { _meta: meta, ...groups } = JSON.parse(stdout);
  const hostsOf = (name) => [...(groups[name]?.hosts ?? []), ...(groups[name]?.children ?? []).flatMap(hostsOf)];
  const members = Object.keys(groups).map((name) => [name, [...new Set(hostsOf(name))].sort()]);
  return {
    groups: Object.fromEntries(members.filter(([, hosts]) => hosts.length > 0)),
    variables: Object.fromEntries(hostsOf('all').map((name) => [name, meta.hostvars[name] ?? {}])),
  };
}

function askPreflint({ hostsAreKnown, groups, hosts }) {
  if (!hostsAreKnown) return undefined;
  const filled = [...groups.values()].filter((group) => group.hosts.length > 0);
  const variablesOf = (host) =>
    [...host.definitions()]
      .filter(({ name }) => name.value !== 'ansible_group_priority')
      .map(({ name, value }) => [name.value, toPlain(value, 'ansible')]);
  return {
    groups: Object.fromEntries(filled.map((group) => [group.name, group.hosts.map(({ name }) => name).sort()])),
    variables: Object.fromEntries(hosts.map((host) => [host.name, Object.fromEntries(variablesOf(host))])),
  };
}

test.concurrent.for([
  ...EXAMPLES.map((name) => [name, readTree(join(FIXTURES, name))]),
  ...fc.sample(generatedInventory, { seed: 1, numRuns: 16 }).map((files, index) => [`generated ${index}`, files]),
])('%s has the hosts, groups and variables that ansible-inventory gives', async ([, files]) => {
  const [inventory] = modelOf(files).artifacts.inventories;
  expect(askPreflint(inventory)).toEqual(await askAnsible(files, inventory.path));
});
