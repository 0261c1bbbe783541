import { expect, test } from 'vitest';
import { modelOf, reported } from '../support/lint.js';

const module = (...options) => ({
  'node.nix': `{\n  services.k3s = {\n${options.map((line) => `    ${line}\n`).join('')}  };\n}\n`,
});

test.each([
  [['enable = true;'], ['k3s server']],
  [['enable = false;'], []],
  [
    ['enable = true;', 'role = "agent";', 'serverAddr = "https://${ip}:6443";', 'tokenFile = secret.path;'],
    ['k3s agent --server=https://${ip}:6443 --token-file=secret.path'],
  ],
  [
    ['enable = true;', 'clusterInit = true;', 'extraFlags = toString [', '"--disable traefik"', '# "--debug"', '];'],
    ['k3s server --cluster-init=true --disable traefik'],
  ],
  [['enable = true;', 'extraFlags = lib.optional edge "--debug";'], ['k3s server a Nix expression']],
])('%j runs %j', (options, commands) => {
  const { artifacts } = modelOf(module(...options));
  expect(artifacts.commands.map(({ argv }) => argv.map((word) => word.display).join(' '))).toEqual(commands);
});

test('a finding points into the string', () => {
  expect(reported('k3s/unknown-flag', module('enable = true;', 'extraFlags = [ "--tls-sans a" ];'))).toEqual([
    'node.nix:4:23 error',
  ]);
});

test('a module that only adds manifests gets no notice', () => {
  const content = '{\n  services.k3s.manifests.hello.source = ./hello.yaml;\n}\n';
  expect(modelOf({ 'hello.nix': content }).journal.notices).toEqual([]);
});
