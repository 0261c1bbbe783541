import { describe, expect, test } from 'vitest';
import { play, remarks, script, verdicts } from '../support/healthy.js';

// Real faults in files and branches that the install never takes.

const RETIRED = 'echo "deb https://apt.kubernetes.io/ kubernetes-xenial main" > /etc/apt/sources.list.d/k.list';
const FAULTY = `#!/bin/sh\n${RETIRED}\napt-get install -y kubeadm\n`;
const FAULTY_TASKS = '- apt_repository: {repo: "deb https://apt.kubernetes.io/ kubernetes-xenial main"}\n';
const isReported = (files) => verdicts(files).includes('packages/retired-repo error');

describe('roles for another engine', () => {
  const tree = (value) => ({
    'core/playbooks/create.yaml': '- hosts: [all]\n  roles: [first, second]\n',
    'core/roles/first/tasks/main.yaml': `- command: kubeadm init --node-name ${value} | tee log\n`,
    'core/roles/second/tasks/main.yaml': `- command: echo ${value}\n`,
  });

  test('are one gap', () => {
    expect(remarks(tree('{{ .node.name }}'))).toEqual([
      "file/not-checked info: not checked: these tasks have Go's templates, so they are not for Ansible",
    ]);
  });

  test.each(['{{ inventory_hostname }}', '{% raw %}{{ .Name }}{% endraw %}'])('are not those with %s', (value) => {
    expect(verdicts(tree(value))).toContain('ansible/needs-shell error');
  });
});

test.each([
  ['setup/install.sh', {}, true],
  ['_site/install.sh', {}, false],
  ['Copy-of-setup/install.sh', {}, false],
  ['{{cookiecutter.name}}/install.sh', {}, false],
  ['integration-tests/install.sh', {}, false],
  ['mesh-1.4.2/install.sh', {}, true],
  ['mesh-1.4.2/install.sh', { 'mesh-1.4.2/LICENSE': '' }, false],
  ['mesh/install.sh', { 'mesh/LICENSE': '', 'mesh/OWNERS': '' }, false],
])('%s with %j', (path, more, expected) => {
  expect(isReported(script('', { [path]: `${FAULTY}kubeadm init\n`, ...more }))).toBe(expected);
});

describe('a misspelt variable in a role', () => {
  const SLIP = '- command: echo {{ gatewya }}\n';
  const roles = (count, tasks) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`roles/r${index}/tasks/main.yml`, tasks]));
  const found = (names, more) =>
    verdicts(play('', more, `vars: {gateway: a}\nroles: [${names.join()}]\n`)).filter((line) => /^ansible/.test(line));

  test.each([
    ['wiki', {}, 1],
    ['wiki', { 'roles/wiki/LICENSE': '' }, 0],
    ['wiki', roles(20, '- ping:\n'), 0],
    ['common', roles(20, '- ping:\n'), 1],
  ])('%s, case %#', (name, more, count) => {
    expect(found([name], { [`roles/${name}/tasks/main.yml`]: SLIP, ...more })).toHaveLength(count);
  });

  test.each([
    [3, SLIP, 3],
    [10, SLIP, 0],
    [10, '- command: echo {{ gateway | }}\n', 10],
  ])('and in %i of them: %j', (count, tasks, expected) => {
    const files = roles(count, tasks);
    const names = Object.keys(files).map((path) => path.split('/')[1]);
    expect(found(names, files)).toHaveLength(expected);
  });
});

test('a role is judged as the install calls it', () => {
  const files = {
    'roles/edge/tasks/main.yml': '- template: {src: edge.j2, dest: /etc/haproxy/haproxy.cfg}\n',
    'templates/edge.j2': 'global\n',
    'side/edge.yml': '- hosts: masters\n  become: true\n  roles: [../roles/edge]\n',
  };
  expect(verdicts(play('', files, 'roles: [edge]\n'))).toEqual([]);
});

test('a role that another beside the playbook hides', () => {
  const files = {
    'plays/site.yml': '- hosts: all\n  become: true\n  roles: [node]\n',
    'plays/roles/node/tasks/main.yml': '- command: kubeadm init\n',
    'roles/node/tasks/main.yml': FAULTY_TASKS,
  };
  expect(isReported(files)).toBe(false);
});

test.each(['temp.sh', 'install-wip.sh', 'hack/install.sh'])('%s is put aside', (path) => {
  expect(isReported(script('', { [path]: `${FAULTY}kubeadm init\n` }))).toBe(false);
});

test('a copy of a project counts if it is the only install', () => {
  expect(isReported({ 'tool-main/LICENSE': '', 'tool-main/install.sh': `${FAULTY}kubeadm init\n` })).toBe(true);
});

test.each([
  ['images/prepare.sh', 0, true],
  ['images/prepare.sh', 200, false],
  ['scripts/prepare.sh', 200, true],
])('%s among %i other files', (path, count, expected) => {
  const others = Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/${index}.c`, '']));
  expect(isReported(script('', { [path]: FAULTY, ...others }))).toBe(expected);
});

test.each([
  ['a.sh, b.sh and c.sh', false],
  ['a.sh', true],
])('a fourth script that starts a node, where the guide names %s', (names, expected) => {
  const node = '#!/bin/sh\nkubeadm init\n';
  const files = { 'a.sh': node, 'b.sh': node, 'c.sh': node, 'd.sh': `${FAULTY}kubeadm init\n` };
  expect(isReported({ ...files, 'README.md': `Run ${names}.\n` })).toBe(expected);
});

test.each([
  ['1.30', []],
  ['1.12', ['kubeadm/api-version-unsupported error']],
])('the template that %s picks', (release, expected) => {
  const config = (api) =>
    `apiVersion: kubeadm.k8s.io/${api}\nkind: ClusterConfiguration\nkubernetesVersion: v{{ kube_version }}\n`;
  const files = {
    'hosts.ini': '[masters]\nm1\n',
    'group_vars/all.yml': `kube_version: 1.30.2\nflavour: "${release}"\n`,
    'site.yml': '- hosts: masters\n  become: true\n  roles: [first]\n',
    'roles/first/tasks/main.yml':
      '- template: {src: "kubeadm.{{ flavour }}.j2", dest: /etc/kubeadm.yaml}\n- command: kubeadm init --config /etc/kubeadm.yaml\n',
    'roles/first/templates/kubeadm.1.12.j2': config('v1alpha3'),
    'roles/first/templates/kubeadm.1.30.j2': config('v1beta3'),
  };
  expect(verdicts(files)).toEqual(expected);
});

test.each([
  ['Debian', 'centos/7', '', false],
  ['Debian', 'centos/7', 'Ubuntu works too.\n', true],
  ['Debian', 'ubuntu/jammy64', '', true],
])('a task for %s on the box %s, with the guide %j', (family, box, guide, expected) => {
  const files = play(`${FAULTY_TASKS}  when: ansible_os_family == '${family}'`, {
    Vagrantfile: `Vagrant.configure("2") do |config|\n  config.vm.box = "${box}"\nend\n`,
    'README.md': guide,
  });
  expect(isReported(files)).toBe(expected);
});

test.each([
  ['kubeadm token create --print-join-command > /vagrant/join.sh', false],
  ['echo "# done" >> /vagrant/join.sh', true],
])('a committed join command, after `%s`', (step, expected) => {
  const machine = (name, address, line) =>
    `  config.vm.define "${name}" do |m|\n    m.vm.network "private_network", ip: "${address}"\n    m.vm.provision "shell", inline: '${line}'\n  end\n`;
  const first = machine('master', '192.168.56.10', `kubeadm init --apiserver-advertise-address 192.168.56.10; ${step}`);
  const files = {
    Vagrantfile: `Vagrant.configure("2") do |config|\n${first}${machine('worker', '192.168.56.11', 'sh /vagrant/join.sh')}end\n`,
    'join.sh': `${RETIRED}\nkubeadm join 192.168.56.10:6443 --token abcdef.0123456789abcdef\n`,
  };
  expect(isReported(files)).toBe(expected);
});

test.each([
  ['template: {src: gone.j2, dest: /etc/a}', []],
  ['include_tasks: gone.yml', []],
  ['ping:\n  sudo: true', ['ansible/removed-feature warning']],
  ['shell: |\n    export INSTALL_K3S_EXEC="--no-deploy traefik"\n    curl -sfL https://get.k3s.io | sh -', []],
  ['import_tasks: gone.yml', ['ansible/missing-file warning']],
])('`%s` where it is switched off', (task, expected) => {
  expect(verdicts(play(`- ${task}\n  when: with_extras`, {}, 'vars: {with_extras: false}\n'))).toEqual(expected);
});
