import { expect, test } from 'vitest';
import { complaints, play } from './support/healthy.js';

// What looks like a fault in one file may be right, given the rest of the repository.

const of = (rule, files) => complaints(files).filter((line) => line.startsWith(`${rule} `));

test('an inventory that shares only the name of the workers is not given to kubespray', () => {
  const files = (command) => ({
    'install.sh': `#!/bin/sh\ngit clone -b v2.25.0 https://github.com/kubernetes-sigs/kubespray.git\n${command}\n`,
    'cluster/hosts.ini':
      '[kube_control_plane]\nm1\n[etcd]\nm1\n[kube_node]\nw1\n[k8s_cluster:children]\nkube_control_plane\nkube_node\n',
    'balancer/hosts.ini': '[haproxy]\nlb\n[servers]\nm1\n[kube-node]\nw1\n',
  });
  const run = (folder) => files(`ansible-playbook -i ${folder}/hosts.ini kubespray/cluster.yml`);
  expect(of('kubespray/missing-group', run('cluster'))).toEqual([]);
  expect(of('kubespray/missing-group', run('balancer'))).not.toEqual([]);
});

test('a program may split an inventory of several documents', () => {
  const document = '---\nall:\n  hosts:\n    m1:\n      ansible_host: 192.168.56.11\n';
  const files = play('- ping:', { 'inventory.yml': document + document });
  delete files['inventory.ini'];
  expect(of('inventory/syntax', files)).toHaveLength(1);
  expect(of('inventory/syntax', { ...files, 'deploy.py': 'yaml.safe_load_all(open("inventory.yml"))\n' })).toEqual([]);
});

test.each([
  ['Pipfile', '[packages]\nansible = "==2.9.20"\n', 0],
  ['Pipfile', '[packages]\nansible = ">=2.9.20"\n', 1],
  ['docs/install.md', 'pip install ansible==2.10.2\n', 0],
  ['setup.sh', 'ANSIBLE_VERSION=2.9.25-1.el7\n', 0],
  ['vars.yml', 'ansible_version: 2.9.7\n', 0],
  ['vars.yml', 'ansible_version: 2.17.1\n', 1],
])('a removed feature beside %s with %j', (path, content, count) => {
  const files = play('- command: ls\n  args: {warn: false}', { [path]: content });
  expect(of('ansible/removed-feature', files)).toHaveLength(count);
});

test.each([
  ['ppc64le', 0],
  ['ppc64le, amd64', 1],
])('a download by architecture, for %s', (processors, count) => {
  const task = `# For ${processors}\n- get_url:\n    url: https://example.com/runc.{{ ansible_architecture }}\n    dest: /usr/bin/runc`;
  expect(of('ansible/wrong-value', play(task))).toHaveLength(count);
});

test('a shell provisioner runs Ansible on a node', () => {
  const task = "- copy: {src: /etc/kubernetes/admin.conf, dest: /root/config}\n  when: inventory_hostname == 'm1'";
  const Vagrantfile =
    'Vagrant.configure("2") do |config|\n  config.vm.provision "shell", inline: "ansible-playbook -i inventory.ini site.yml"\nend\n';
  expect(of('ansible/wrong-machine', play(task))).toHaveLength(1);
  expect(of('ansible/wrong-machine', play(task, { Vagrantfile }))).toEqual([]);
});

test('a variables file that is not committed may carry a fact to other hosts', () => {
  const files = (head) => ({
    'inventory.ini': '[masters]\nm1\n[workers]\nw1\n',
    'site.yml': `- hosts: masters\n  tasks:\n    - command: kubeadm init\n    - set_fact: {address: 10.0.0.1}\n- hosts: workers\n${head}  tasks:\n    - command: ping {{ address }}\n`,
  });
  expect(of('ansible/undefined-variable', files(''))).toHaveLength(1);
  expect(of('ansible/undefined-variable', files('  vars_files: [dumped.yml]\n'))).toEqual([]);
});

test('a path from `playbook_dir` is shown from the root of the repository', () => {
  const { 'site.yml': site, ...rest } = play('- template: {src: "{{ playbook_dir }}/conf/a.j2", dest: /etc/a}');
  expect(of('ansible/missing-file', { ...rest, 'plays/site.yml': site, 'plays/conf/b.j2': '' })).toEqual([
    expect.stringContaining('the template `plays/conf/a.j2` is'),
  ]);
});

test('a `port` under a module is no misplaced keyword', () => {
  expect(of('ansible/invalid-task', play('- iptables: {chain: INPUT, port: 6443, jump: ACCEPT}'))).toEqual([
    'ansible/invalid-task error: `iptables` has no parameter `port`; did you mean `destination_port`?',
  ]);
});

test('the defaults of any role in the run of an install must parse', () => {
  const files = (value) => ({
    ...play('- import_role: {name: tools}'),
    'roles/tools/tasks/main.yml': '- ping:\n',
    'roles/tools/defaults/main.yml': `folder: /opt\nfile: ${value}\n`,
  });
  expect(of('file/unreadable', files('{{ folder }}/a'))).toHaveLength(1);
  expect(of('file/unreadable', files('"{{ folder }}/a"'))).toEqual([]);
});
