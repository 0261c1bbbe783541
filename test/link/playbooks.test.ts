import { describe, expect, test } from 'vitest';
import { buildModel } from '../../src/engine/analyse.js';
import { inspect } from '../../src/report/inspect/view.js';
import { isNamedAsSample } from '../../src/source/look-alikes.js';
import { modelOf } from '../support/lint.js';

const clustersOf = (files) => {
  const { repository } = modelOf(files);
  const entries = repository.paths.map((path) => ({ path, isolated: isNamedAsSample(path) }));
  const model = buildModel(repository, { entries });
  return inspect([{ model, selection: { includes: () => true } }]).clusters.filter(({ isExcerpt }) => !isExcerpt);
};
const describeNode = ({ name, role, nodeAddresses }) =>
  [name.value ?? '?', role, ...nodeAddresses.filter(({ state }) => state === 'known').map(({ value }) => value)].join(
    ' ',
  );
const nodesOf = (files) => clustersOf(files).map(({ nodes }) => nodes.map(describeNode).join(', '));
const podsOf = (files) => clustersOf(files).map(({ podRanges: [{ state, value }] }) => state === 'known' && value);

const JOIN = 'kubeadm join lead:6443 --token {{ token }} --discovery-token-unsafe-skip-ca-verification';
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
const SITE = play('masters', 'command: kubeadm init') + play('workers', `command: ${JOIN}`);

describe('a playbook is read as a new user runs it', () => {
  const INIT = play('masters', 'command: kubeadm init --pod-network-cidr={{ net }}');

  test.each([
    `"{{ lookup('env', 'NET') | default('10.7.0.0/16', true) }}"`,
    `"{{ lookup('env', 'NET') or '10.7.0.0/16' }}"`,
  ])('with the default of %s', (value) => {
    expect(podsOf({ 'site.yml': INIT, 'group_vars/all.yml': `net: ${value}\n` })).toEqual(['10.7.0.0/16']);
  });

  test('with the default of a prompt', () => {
    const prompt = '  vars_prompt:\n    - name: net\n      default: 10.7.0.0/16\n';
    expect(podsOf({ 'site.yml': INIT + prompt })).toEqual(['10.7.0.0/16']);
  });

  test('with the variables that a guide passes', () => {
    const guide = 'Run:\n\n    ansible-playbook site.yml -e @lab.yml\n';
    expect(podsOf({ 'site.yml': INIT, 'lab.yml': 'net: 10.7.0.0/16\n', 'README.md': guide })).toEqual(['10.7.0.0/16']);
  });

  test('with a sample of its variables, unless the file itself is there', () => {
    const files = { 'site.yml': INIT, 'group_vars/all.yml.example': 'net: 10.7.0.0/16\n' };
    expect(podsOf(files)).toEqual(['10.7.0.0/16']);
    expect(podsOf({ ...files, 'group_vars/all.yaml': 'net: 10.8.0.0/16\n' })).toEqual(['10.8.0.0/16']);
  });

  test('with a sample of its inventory, whose groups decide conditions', () => {
    const site = play(
      'all',
      "command: kubeadm init\n      when: inventory_hostname == groups['heads'][0]",
      `command: ${JOIN} --control-plane\n      when: inventory_hostname in groups['heads'][1:]`,
      `command: ${JOIN}\n      when: inventory_hostname in groups['edge']`,
    );
    const files = {
      'site.yml': site,
      'ansible.cfg': '[defaults]\ninventory = hosts.ini\n',
      'hosts.ini.sample': '[heads]\nash\nelm\n[edge]\noak\n',
    };
    expect(nodesOf(files)).toEqual(['ash control-plane, elm control-plane, oak worker']);
  });
});

describe('an inventory', () => {
  const CONFIG = { 'ansible.cfg': '[defaults]\ninventory = hosts.ini\n', 'site.yml': SITE };

  test('has a host for each blank', () => {
    expect(nodesOf({ ...CONFIG, 'hosts.ini': '[masters]\n<first>\n[workers]\n<second>\n<third>\n' })).toEqual([
      '<first> control-plane, <second> worker, <third> worker',
    ]);
  });

  test('may be indented as a whole', () => {
    const hosts = '# all:\n  masters:\n    hosts:\n      ash:\n  workers:\n    hosts:\n      elm:\n';
    expect(nodesOf({ 'site.yml': SITE, 'hosts.yml': hosts })).toEqual(['ash control-plane, elm worker']);
  });

  test('that `ansible.cfg` names outranks another version of it, and no other environment', () => {
    const hosts = (address) => `[masters]\nash ansible_host=${address}\n`;
    const files = { ...CONFIG, 'hosts.ini': hosts('10.0.0.5') };
    expect(nodesOf({ ...files, inventory: hosts('10.0.1.5') })).toEqual(['ash control-plane 10.0.0.5']);
    expect(nodesOf({ ...files, 'hosts-prod.ini': hosts('10.0.1.5') })).toHaveLength(2);
  });

  test('may hold a cluster for each environment', () => {
    const hosts = '[masters]\nash\noak\n[workers]\nelm\nyew\n[dev]\nash\nelm\n[prod]\noak\nyew\n';
    expect(nodesOf({ ...CONFIG, 'hosts.ini': hosts })).toEqual([
      'ash control-plane, elm worker',
      'oak control-plane, yew worker',
    ]);
  });

  test("with the groups of k3s-ansible gives no version to the repository's own roles, which read none", () => {
    const [{ kubernetesVersion }] = clustersOf({
      'hosts.ini': '[master]\nash\n[all:vars]\nk3s_version=v1.29.3+k3s1\nmaster_ip=10.0.0.5\n',
      'site.yml': play('master', 'shell: curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=v1.31.2+k3s1 sh -'),
    });
    expect(kubernetesVersion.value).toBe('1.31.2');
  });
});

test('a playbook that nothing names gives way to the one that the guide runs', () => {
  const files = {
    'hosts.ini': '[masters]\nash\n[workers]\nelm\n',
    'build.yml': SITE,
    'draft.yml': play('all', 'command: kubeadm init --pod-network-cidr=10.9.0.0/16'),
    'README.md': 'Run `ansible-playbook build.yml`.\n',
  };
  expect(nodesOf(files)).toEqual(['ash control-plane, elm worker']);
});

describe('one playbook builds a cluster', () => {
  const HOSTS = '[masters]\nash\n[workers]\nelm\n';

  test('for each folder of inventories, though the hosts have the same names', () => {
    const files = { 'site.yml': SITE, 'inventories/cloud/hosts': HOSTS, 'inventories/home/hosts': HOSTS };
    expect(nodesOf(files)).toEqual(['ash control-plane, elm worker', 'ash control-plane, elm worker']);
  });

  test('once for an inventory without addresses and the machines of its names that Terraform makes', () => {
    const instance = (name, address) =>
      `resource "aws_instance" "${name}" {\n  private_ip = "${address}"\n  tags = { Name = "${name}" }\n}\n`;
    const files = {
      'site.yml': SITE,
      'inventories/cloud/hosts': '[masters]\nmaster\n[workers]\nworker\n',
      'inventories/home/hosts': '[masters]\nmaster ansible_host=10.1.0.5\n[workers]\nworker ansible_host=10.1.0.6\n',
      'infra/main.tf': instance('master', '10.0.0.5') + instance('worker', '10.0.0.6'),
    };
    expect(nodesOf(files)).toHaveLength(2);
  });

  test('for a Vagrantfile with groups of its own, beside that of the inventory', () => {
    const Vagrantfile = `Vagrant.configure("2") do |config|
  config.vm.define "box"
  config.vm.hostname = "box"
  config.vm.provision :ansible do |ansible|
    ansible.playbook = "site.yml"
    ansible.groups = { "masters" => ["box"] }
  end
end\n`;
    expect(nodesOf({ 'site.yml': SITE, hosts: HOSTS, Vagrantfile }).sort()).toEqual([
      'ash control-plane, elm worker',
      'box control-plane',
    ]);
  });
});

describe('beside a playbook, no further cluster is', () => {
  const files = {
    'ansible/hosts': '[lab]\nash\n',
    'ansible/site.yml': play('lab', 'shell: curl -sfL https://get.k3s.io | sh -'),
  };

  test.each([
    ['k3s/install.sh', 'curl -sfL https://get.k3s.io | sh -s - --disable traefik\n'],
    ['.github/workflows/ci.yml', 'on: push\njobs:\n  try:\n    steps:\n      - run: k3d cluster create trial\n'],
  ])('%s', (path, content) => {
    expect(nodesOf({ ...files, [path]: content })).toEqual(['ash control-plane']);
  });
});

test('of two plugins, the one that no variable switches off is shown', () => {
  const [{ networkPlugin }] = clustersOf({
    'site.yml': SITE,
    'first.yml': play('masters', 'command: kubectl apply -f /srv/flannel.yml'),
    'second.yml': play('masters', 'command: kubectl apply -f /srv/kuberouter.yml'),
    'group_vars/all.yml': 'use_flannel: false\n',
  });
  expect(networkPlugin.value).toBe('kube-router');
});

test('the inventory in a README gives the hosts of a playbook, and not those of a role', () => {
  const guide = { 'README.md': 'Write this:\n\n```\n[masters]\nash\n[workers]\nelm\n```\n' };
  expect(nodesOf({ ...guide, 'site.yml': SITE })).toEqual(['ash control-plane, elm worker']);
  expect(nodesOf({ ...guide, 'tasks/main.yml': '- command: kubeadm init\n' })).toEqual(['? control-plane']);
});

test("a host's group leaves no doubt of its role, where its join may hide flags", () => {
  const [{ nodes }] = clustersOf({
    hosts: '[masters]\nash\noak\n',
    'site.yml':
      play('masters[0]', 'command: kubeadm init') + play('masters[1:]', `command: ${JOIN} {{ printed.stdout }}`),
  });
  expect(nodes[1]).toMatchObject({ name: { value: 'oak' }, role: 'control-plane', roleGuess: null });
});

test('a play that starts an API server by hand does so on each master that a guide lists', () => {
  const [{ nodes }] = clustersOf({
    'README.md': '```\n[masters]\nash\noak\n[workers]\nelm\n```\n',
    'site.yml': play('masters', 'command: kube-apiserver --etcd-servers=http://127.0.0.1:2379'),
  });
  expect(nodes[1]).toMatchObject({ name: { value: 'oak' }, role: 'control-plane', roleGuess: null });
});

test('the release of a kubespray cluster is likely the one that `kube_version` names', () => {
  const [{ kubernetesVersion }] = clustersOf({
    'inventory/hosts.ini': '[kube_control_plane]\nash\n[etcd]\nash\n[kube_node]\nelm\n',
    'inventory/group_vars/k8s_cluster/net.yml': 'kube_network_plugin: cilium\n',
    'inventory/group_vars/k8s_cluster.yml': 'kube_version: 1.32.4\n',
  });
  expect(kubernetesVersion).toMatchObject({ value: '1.32.4', origin: expect.stringContaining('a guess') });
});

describe('the machines that a playbook makes', () => {
  test('are not those that it only regroups, or makes up to hold variables', () => {
    const make = play('localhost', 'add_host: { name: master-facts }', 'add_host: { name: yew, groups: app_workers }');
    const files = { 'site.yml': make + SITE, hosts: '[apps]\nyew\n' };
    expect(nodesOf(files)).toEqual(['? control-plane, ? worker']);
  });

  test('are its nodes, under the names that its variables give', () => {
    const make = play(
      'localhost',
      'os_server:\n        name: "{{ site }}-master"',
      'os_server:\n        name: "{{ site }}-{{ item }}"\n      with_sequence: count={{ size }} format=node%02d',
    );
    expect(nodesOf({ 'site.yml': make + SITE, 'group_vars/all.yml': 'site: lab\nsize: 2\n' })).toEqual([
      'lab-master control-plane, lab-node01 worker, lab-node02 worker',
    ]);
  });

  test('have the groups and addresses that `add_host` gives', () => {
    const add = (name, group, address) =>
      `add_host:\n        name: ${name}\n        groups: ${group}\n        ansible_host: ${address}`;
    const make = play('localhost', add('ash', 'masters', '10.0.0.5'), add('elm', 'workers', '10.0.0.6'));
    expect(nodesOf({ 'site.yml': make + SITE })).toEqual(['ash control-plane 10.0.0.5, elm worker 10.0.0.6']);
  });
});
