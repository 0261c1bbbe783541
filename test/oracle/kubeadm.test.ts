import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import glob from 'fast-glob';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { FIXTURES } from '../support/fixtures.js';
import { lint } from '../support/lint.js';

const SCHEMA_RULES = /^kubeadm\/(unknown-field|field-type|invalid-yaml|invalid-value|api-version-unsupported)$/;
const MUTATIONS = 80;

let folder, version, defaults;

/** In a network namespace of its own, kubeadm can neither look up a release nor learn this machine's address. */
function kubeadm(...args) {
  return spawnSync('unshare', ['--map-root-user', '--net', 'kubeadm', ...args], { encoding: 'utf8', timeout: 30_000 });
}

function expectAgreement(config) {
  const path = join(folder, 'kubeadm.yaml');
  writeFileSync(path, config);
  const { status, stderr } = kubeadm('config', 'validate', '--config', path);
  // `validate` refuses every unknown field. An install only drops it, which is advice where nothing is lost.
  const findings = lint({ 'kubeadm.yaml': config }).filter(
    ({ level, ruleId }) => level !== 'info' || ruleId === 'kubeadm/unknown-field',
  );
  if (status === 0)
    expect(
      findings.filter(({ ruleId }) => SCHEMA_RULES.test(ruleId)).map(({ message }) => message),
      config,
    ).toEqual([]);
  else expect(findings.length, `${stderr}\n${config}`).toBeGreaterThan(0);
}

beforeAll(() => {
  const { status, stdout } = kubeadm('version', '-o', 'short');
  if (status !== 0) throw new Error('needs unshare and kubeadm 1.34 on PATH: install kubernetes-node from conda-forge');
  folder = mkdtempSync(join(tmpdir(), 'preflint-kubeadm-'));
  version = stdout.trim();
  const printed = kubeadm(
    'config',
    'print',
    'init-defaults',
    '--component-configs',
    'KubeletConfiguration,KubeProxyConfiguration',
  );
  defaults = printed.stdout.replace('1.2.3.4', '192.0.2.10');
});

afterAll(() => folder && rmSync(folder, { recursive: true }));

test("kubeadm's printed defaults are clean once the sample address is replaced", () => {
  expect(defaults).toContain('KubeProxyConfiguration');
  expect(lint({ 'kubeadm.yaml': defaults }).map(({ message }) => message)).toEqual([]);
});

test("agrees on the fixtures for the binary's minor", () => {
  const minor = version.replace(/\.\d+$/, '.');
  const configs = glob
    .sync('{kubeadm,kubelet,control-plane}/*/{broken,repaired}*/kubeadm.yaml', { cwd: FIXTURES, absolute: true })
    .map((path) => readFileSync(path, 'utf8'))
    .filter((config) => config.includes(`kubernetesVersion: ${minor}`) && !config.includes('v1beta3'));
  expect(configs.length).toBeGreaterThan(20);
  for (const config of new Set(configs)) expectAgreement(config);
});

const CHANGES = {
  misspell: (parent, key) => (parent[`${key}x`] = parent[key]),
  capitalise: (parent, key) => (parent[key[0].toUpperCase() + key.slice(1)] = parent[key]),
  number: (parent, key) => (parent[key] = 7),
  word: (parent, key) => (parent[key] = 'some word'),
  boolean: (parent, key) => (parent[key] = true),
  list: (parent, key) => (parent[key] = [[1]]),
  map: (parent, key) => (parent[key] = { stray: [1] }),
};

function fieldsIn(node) {
  if (node === null || typeof node !== 'object') return [];
  const keys = Array.isArray(node) ? [] : Object.keys(node).filter((key) => key !== 'kind' && key !== 'apiVersion');
  return [...keys.map((key) => [node, key]), ...Object.values(node).flatMap(fieldsIn)];
}

test('agrees on seeded mutations of the defaults', () => {
  const mutations = fc.sample(fc.tuple(fc.nat(), fc.constantFrom(...Object.values(CHANGES))), {
    seed: 1,
    numRuns: MUTATIONS,
    unbiased: true,
  });
  for (const [choice, change] of mutations) {
    const documents = parseAllDocuments(defaults).map((document) => document.toJS());
    const fields = fieldsIn(documents);
    change(...fields[choice % fields.length]);
    expectAgreement(documents.map((document) => stringify(document, { aliasDuplicateObjects: false })).join('---\n'));
  }
});
