import { expect, test } from 'vitest';
import { lint, modelOf, reported } from '../support/lint.js';

const commandsOf = (files) =>
  modelOf(files).artifacts.commands.map(({ argv }) => argv.map(({ display }) => display).join(' '));
const INSTALL = 'curl -sfL https://get.k3s.io | sh -';

test('a Taskfile runs dependencies, calls and commands with their variables', () => {
  const taskfile = `version: '3'
vars: { NAME: a, LATE: { sh: date } }
tasks:
  up:
    deps: [first]
    cmds:
      - { task: greet, vars: { NAME: b } }
      - cmd: two {{.NAME}} {{.LATE}}
  first: one
  greet: [ 'hello {{.NAME}}', { task: greet } ]
`;
  expect(commandsOf({ 'Taskfile.yml': taskfile })).toEqual(['one', 'hello b', 'two a LATE']);
});

test('a justfile runs lines apart, and a shell recipe as one script', () => {
  const justfile = `name := "a"

# Brings it up.
up host="b:c": first (python "x")
    @two {{ name }} \\
      {{host}}

    -three

first:
    #!/usr/bin/env bash
    word=b
    one $word

python name:
    #!/usr/bin/env python3
    pass
`;
  expect(commandsOf({ justfile })).toEqual(['one b', 'two a host', 'three']);
});

test.each([
  ['Taskfile.yml', `tasks:\n  agent:\n    cmds:\n      - K3S_URL=https://a:6443 ${INSTALL}\n`, '4:9'],
  ['justfile', `agent:\n  K3S_URL=https://a:6443 ${INSTALL}\n`, '2:3'],
])('a finding lies in the %s', (path, content, place) => {
  expect(reported('k3s/installer-env-lost', { [path]: content })).toEqual([`${path}:${place} error`]);
});

test.each([
  [
    'Taskfile.yml',
    `env: { K3S_TOKEN: a }\ntasks:\n  agent: ${INSTALL}s - agent --server https://a:6443 {{.CLI_ARGS}}\n`,
  ],
  ['Taskfile.yml', `dotenv: [.env]\ntasks:\n  agent: ${INSTALL}s - agent --server https://a:6443\n`],
  ['justfile', `export K3S_TOKEN := "a"\nagent:\n  ${INSTALL}s - agent --server https://a:6443\n`],
  ['justfile', `agent $K3S_TOKEN:\n  ${INSTALL}s - agent --server https://a:6443\n`],
])('the token reaches the installer in a %s (%#)', (path, content) => {
  expect(lint({ [path]: content }).filter(({ level }) => level !== 'info')).toEqual([]);
});
