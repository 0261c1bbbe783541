import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from '../support/lint.js';

const nodesOf = (files) =>
  inspect([{ model: modelOf(files), selection: { includes: () => true } }])
    .clusters.filter(({ isExcerpt }) => !isExcerpt)
    .map(({ nodes }) => nodes.map(({ name, role }) => `${name.value ?? '?'} ${role}`).join(', '));

const K3S = 'curl -sfL https://get.k3s.io | sh -s - server';
const play = (hosts, line) => `- hosts: ${hosts}\n  tasks:\n    - shell: "${line}"\n`;
const spray = (name, address) =>
  `[kube_control_plane]\n${name} ${address ? `ansible_host=${address}` : ''}\n[etcd]\n${name}\n[kube_node]\n${name}\n`;
const ANSIBLE = {
  'ansible/hosts.ini': '[servers]\nalpha ansible_host=10.0.0.5\n',
  'ansible/site.yml': play('servers', K3S),
};

describe('one cluster', () => {
  test('is set up by a playbook and by a script on the same address', () => {
    expect(nodesOf({ ...ANSIBLE, 'manual/up.sh': `${K3S} --node-ip 10.0.0.5` })).toEqual(['alpha control-plane']);
    expect(nodesOf({ ...ANSIBLE, 'manual/up.sh': `${K3S} --node-ip 10.0.0.6` })).toHaveLength(2);
  });

  test('takes in a script at the top that names no machine, unless its range differs', () => {
    expect(nodesOf({ ...ANSIBLE, 'scripts/up.sh': K3S })).toEqual(['alpha control-plane']);
    expect(nodesOf({ ...ANSIBLE, 'scripts/up.sh': `${K3S} --cluster-cidr 10.9.0.0/16` })).toHaveLength(2);
    expect(nodesOf({ ...ANSIBLE, 'laptop/up.sh': K3S })).toHaveLength(2);
  });

  test('is listed in two folders, though environments may share a name', () => {
    const at = (first, second) => nodesOf({ 'inventory/a/hosts.ini': first, 'inventory/b/hosts.ini': second });
    expect(at(spray('m1', '10.0.0.1'), spray('m1', '10.0.0.1'))).toHaveLength(1);
    expect(at(spray('m1', '10.0.0.1'), spray('m1', '10.0.1.1'))).toHaveLength(2);
    expect(at(spray('m1'), spray('m1'))).toHaveLength(2);
  });

  test('is not joined by the script that tests it', () => {
    expect(nodesOf({ ...ANSIBLE, 'tools/test-server.sh': `${K3S} --node-name x` })).toEqual(['alpha control-plane']);
  });

  test("is not joined by kubeadm's printed defaults", () => {
    const defaults =
      'apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint:\n  advertiseAddress: 1.2.3.4\n';
    expect(nodesOf({ 'scripts/up.sh': 'kubeadm init --node-name cp', 'keep/all.yaml': defaults })).toEqual([
      'cp control-plane',
    ]);
  });
});

test('a workflow that makes up hosts for a syntax check lists no nodes', () => {
  const run = "printf '[k3s_cluster]\\n[server]\\ns ansible_host=127.0.0.1\\n' > hosts.ini";
  const workflow = `on: push\njobs:\n  a:\n    steps:\n      - run: |\n          ${run}\n`;
  expect(nodesOf({ 'site.yml': play('server', K3S), '.github/workflows/ci.yml': workflow })).toEqual([
    '? control-plane',
  ]);
});

test("a role's template that no task renders does not take the place of its install", () => {
  const files = {
    'hosts.ini': '[servers]\ns\n[agents]\na1\na2\n',
    'site.yml': `${play('servers', K3S)}- hosts: agents\n  roles: [k3s_agent]\n`,
    'roles/k3s_agent/tasks/main.yml':
      '- shell: curl -sfL https://get.k3s.io | K3S_URL=https://s:6443 K3S_TOKEN=t sh -\n',
    'roles/k3s_agent/templates/config.yaml.j2': 'server: https://s:6443\nflannel-iface: eth0\nnode-ip: {{ ip }}\n',
  };
  expect(nodesOf(files)).toEqual(['s control-plane, a1 worker, a2 worker']);
});

test.each([
  ['its collection', { 'site.yml': '- import_playbook: "{{ \'kubernetes_sigs.kubespray.cluster\' }}"\n' }],
  ['its unpacked release', { 'up.sh': 'DIR=/opt/kubespray-2.27.0\nssh "$HOST" "$DIR/run.sh"\n' }],
])('kubespray stands for a cluster by %s', (_, files) => {
  expect(nodesOf(files)).toEqual(['? control-plane, ? worker']);
});

test('a play for a group without hosts adds no node', () => {
  const join = 'kubeadm join 10.0.0.1:6443 --token $T --discovery-token-unsafe-skip-ca-verification';
  const files = {
    'hosts.ini': '[masters]\nm1\n[workers]\n',
    'site.yml': play('masters', 'kubeadm init') + play('workers', join),
  };
  expect(nodesOf(files)).toEqual(['m1 control-plane']);
});

test("a script is run by the `dest` in its download's result", () => {
  const fetch = '    - get_url: { url: "https://get.k3s.io", dest: /tmp/get.sh }\n      register: got\n';
  const site = `- hosts: servers\n  tasks:\n${fetch}    - shell: "{{ got.dest }} server --node-name one"\n`;
  expect(nodesOf({ 'site.yml': site })).toEqual(['one control-plane']);
});

test('flags that a template may add leave the word before them whole', () => {
  const line = 'kubeadm init{% if a.ok %} --upload-certs{% endif %}{% if b.ok %} --v=5{% endif %} --node-name one';
  expect(nodesOf({ 'site.yml': play('masters', line) })).toEqual(['one control-plane']);
});

describe('two clusters', () => {
  const instance = (name) => `resource "aws_instance" "${name}" {\n  tags = { Name = "${name}" }\n}\n`;
  const site = play('masters', 'kubeadm init') + play('workers', 'kubeadm join $M --token $T');
  const made = (...names) => nodesOf({ 'site.yml': site, 'main.tf': names.map(instance).join('') });

  test('are made by one module, if its machines are named for environments', () => {
    expect(made('dev-master', 'dev-worker', 'prod-master', 'prod-worker')).toEqual([
      'dev-master control-plane, dev-worker worker',
      'prod-master control-plane, prod-worker worker',
    ]);
    expect(made('east-master', 'east-worker', 'west-master', 'west-worker')).toHaveLength(1);
  });
});

test('a playbook that a test runs is read with its own inventory too', () => {
  const files = {
    ...ANSIBLE,
    'tests/hosts.ini': '[servers]\ntrial\n',
    'tests/run.sh': 'ansible-playbook -i hosts.ini ../ansible/site.yml\n',
  };
  expect(nodesOf(files)).toEqual(['alpha control-plane']);
});

test('a config among the docs is not taken for its namesake on a node', () => {
  const config = 'apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nnodeRegistration:\n  name: told\n';
  const files = { 'up.sh': 'kubeadm init --config /etc/kubernetes/first.yaml\n' };
  expect(nodesOf({ ...files, 'conf/first.yaml': config })).toEqual(['told control-plane']);
  expect(nodesOf({ ...files, 'docs/first.yaml': config })).toEqual(['? control-plane']);
});

test('an inventory whose workers a loop adds has a stand-in for them', () => {
  const script = `cat > kubespray/hosts.ini <<EOF\n[kube_control_plane]\nm1\n[etcd]\nm1\n[kube_node]\n$WORKERS\nEOF\n`;
  expect(nodesOf({ 'up.sh': `${script}ansible-playbook -i kubespray/hosts.ini kubespray/cluster.yml\n` })).toEqual([
    'm1 control-plane, ? worker',
  ]);
});
