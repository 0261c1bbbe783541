import { expect, test } from 'vitest';
import { analyse } from '../src/engine/analyse.js';
import { Repository } from '../src/source/repository.js';

const CONFIG = 'etc/rancher/k3s/config.yaml';
const RUN = 'k3s server';

const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index, index + 1)}\n`).join('');
const nested = (open, close, depth = 20_000) => `${open.repeat(depth)}1${close.repeat(depth)}`;

const script = (code) => ({ 'install.sh': `${code}\n${RUN} $a\n` });
const play = (tasks) => ({ 'site.yml': `- hosts: all\n  vars: { a: x }\n  tasks:\n${tasks}` });
const template = (code) => ({ 'templates/c.j2': code, ...play(`  - template: { src: c.j2, dest: /${CONFIG} }\n`) });
const variables = (yaml) => ({ 'group_vars/all.yml': yaml, 'hosts.ini': '[kube_node]\nn1\n' });
const terraform = (locals, value) => ({
  'main.tf': `locals {\n${locals}}\nresource "a" "b" {\n  user_data = "#!/bin/sh\\n${RUN} \${${value}}"\n}\n`,
});
const vagrant = (code) => ({
  Vagrantfile: `Vagrant.configure("2") do |c|\n${code}\nc.vm.provision "shell", inline: "${RUN}"\nend\n`,
});
const make = (head) => ({ Makefile: `${head}up:\n\t${RUN} $(a)\n` });

const TOO_DEEP = /nested too deeply/;
const TOO_LONG = /grows too long/;

test.each([
  ['nested YAML', { [CONFIG]: `a: ${nested('[', ']', 5000)}` }, TOO_DEEP],
  ['nested TOML', { 'etc/containerd/config.toml': `a = ${nested('[', ']')}` }, TOO_DEEP],
  ['nested HCL', terraform(`a = ${nested('[', ']')}\n`, 'local.a'), TOO_DEEP],
  ['nested Ruby', vagrant(nested('[', ']')), TOO_DEEP],
  ['nested Jinja', template(nested('{% if a %}', '{% endif %}', 200)), TOO_DEEP],
  ['a long chain in HCL', terraform('', `1${'+1'.repeat(20_000)}`), TOO_DEEP],
  ['a long chain in Ruby', vagrant(`1${'+1'.repeat(20_000)}`), TOO_DEEP],
  ['many tokens of YAML', { [CONFIG]: 'a: b\n'.repeat(110_000) }, /over 200000 tokens/],
  ['many tokens of shell', script('a b\n'.repeat(70_000)), /over 200000 tokens/],
  ['many tokens of a Corefile', { Corefile: `. {\n${'log\n'.repeat(110_000)}}\n` }, /over 200000 tokens/],
  ['many tokens of resolv.conf', { 'etc/resolv.conf': 'a\n'.repeat(110_000) }, /over 200000 tokens/],
  ['many template tags', { [CONFIG]: '{{'.repeat(60_000) }, /over 50000 tags/],
  [
    'aliases of aliases',
    variables(`a0: &a0 [x]\n${lines(40, (i, j) => `a${j}: &a${j} [*a${i}, *a${i}]`)}`),
    /aliases expand/,
  ],
  ['a wide host range', { 'hosts.ini': '[kube_node]\nn[1:999999999]\n' }, /host ranges expand/],
  ['doubling in shell', script(`a=x\n${'a=$a$a\n'.repeat(30)}`), TOO_LONG],
  ['doubling of a file', script(`echo a > f\n${'cat f f > g; cat g g > f\n'.repeat(15)}`), TOO_LONG],
  ['doubling in a template', template(`{% set a = "x" %}${'{% set a = a ~ a %}'.repeat(30)}b: {{ a }}`), TOO_LONG],
  [
    'doubling in variables',
    variables(`a0: x\n${lines(30, (i, j) => `a${j}: "{{ a${i} }}{{ a${i} }}"`)}kube_version: "{{ a30 }}"`),
    TOO_LONG,
  ],
  [
    'doubling in facts',
    play(`${'  - set_fact: { a: "{{ a }}{{ a }}" }\n'.repeat(30)}  - shell: ${RUN} {{ a }}\n`),
    TOO_LONG,
  ],
  ['doubling in make', make(`a := x\n${'a := $(a)$(a)\n'.repeat(30)}`), /steps to expand/],
  [
    'doubling in Terraform',
    terraform(`a0 = "x"\n${lines(25, (i, j) => `a${j} = "\${local.a${i}}\${local.a${i}}"`)}`, 'local.a25'),
    TOO_LONG,
  ],
  [
    'doubling of a Terraform list',
    terraform(`a0 = "x"\n${lines(25, (i, j) => `a${j} = [local.a${i}, local.a${i}]`)}`, 'jsonencode(local.a25)'),
    TOO_LONG,
  ],
  ['doubling in Ruby', vagrant(`a = "x"\n${'a = "#{a}#{a}"\n'.repeat(30)}`), TOO_LONG],
  ['doubling in a Dockerfile', { Dockerfile: `FROM a\nENV a=x\n${'ENV a=$a$a\n'.repeat(30)}RUN ${RUN}\n` }, TOO_LONG],
  [
    'a playbook that imports itself',
    { 'site.yml': `${play(`  - shell: ${RUN}\n`)['site.yml']}- import_playbook: site.yml\n` },
    /imports itself/,
  ],
  ['a cycle of inventory variables', variables('kube_version: "{{ b }}"\nb: "{{ kube_version }}"\n'), /in a cycle/],
  [
    'a cycle of play variables',
    { 'site.yml': `- hosts: all\n  vars: { a: "{{ b }}", b: "{{ a }}" }\n  tasks:\n  - shell: ${RUN} {{ a }}\n` },
    /in a cycle/,
  ],
  ['a cycle of Terraform locals', terraform('a = local.b\nb = local.a\n', 'local.a'), /in a cycle/],
  ['a template that includes itself', template('{% include "c.j2" %}'.repeat(2)), /templates nest more than/],
  [
    'snippets of snippets',
    {
      Corefile: `(a0) {\nlog\n}\n${lines(40, (i, j) => `(a${j}) {\nimport a${i}\nimport a${i}\n}`)}. {\nimport a40\n}\n`,
    },
    /1000 imports/,
  ],
])('%s: the file gets a notice, and the rest is checked', (_, files, notice) => {
  const { model, findings } = analyse(Repository.inMemory({ ...files, 'other/install.sh': `${RUN} --bogus\n` }));
  expect(model.journal.failures).toEqual([]);
  expect(model.journal.notices).toContainEqual(
    expect.objectContaining({ path: Object.keys(files)[0], message: expect.stringMatching(notice) }),
  );
  expect(findings.filter(({ at }) => at.file.path === 'other/install.sh')).toHaveLength(1);
});

test('a long chain of attributes that nothing evaluates makes nothing fail', () => {
  const { model, findings } = analyse(Repository.inMemory(terraform(`a = local${'.a'.repeat(20_000)}\n`, '"--bogus"')));
  expect(model.journal.failures).toEqual([]);
  expect(findings.map(({ ruleId }) => ruleId)).toContain('k3s/unknown-flag');
});

test('many long scripts together end with a notice, and nothing is taken for missing', () => {
  const long = `for a in {1..64}; do for b in {1..64}; do x $a; x $b; x; x; done; done\n${RUN} --bogus\n`;
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`c${index}/install.sh`, long]));
  const { model, findings } = analyse(Repository.inMemory(files));
  expect(model.journal.notices.find(({ path }) => path === '')?.message).toMatch(/more than 100000 steps/);
  expect(findings.filter(({ ruleId }) => ruleId === 'k3s/unknown-flag')).toHaveLength(7);
  expect(model.artifacts.events.filter(({ what }) => what === 'a file past the limit')).toHaveLength(2);
});
