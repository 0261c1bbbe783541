import { expect, test } from 'vitest';
import { complaints, play } from './support/healthy.js';

// Each of these would be a fault, if Ansible did not work as it does.

const of = (rule, files) => complaints(files).filter((line) => line.startsWith(`${rule} `));

test.each(['managers', 'brains'])('the k3s config of the group %s is not read by agents', (group) => {
  const setUp = (hosts, config, role) =>
    `- hosts: ${hosts}\n  become: true\n  tasks:\n    - copy: {dest: /etc/rancher/k3s/config.yaml, content: "${config}"}\n    - shell: curl -sfL https://get.k3s.io | sh -s - ${role}\n`;
  const files = (more) => ({
    'site.yml':
      setUp(group, 'cluster-cidr: 10.50.0.0/16', 'server') +
      setUp('workers', `server: https://192.168.56.11:6443\\ntoken: abc${more}`, 'agent'),
  });
  expect(of('k3s/server-flag-on-agent', files(''))).toEqual([]);
  expect(of('k3s/server-flag-on-agent', files('\\nsecrets-encryption: true'))).toHaveLength(1);
});

test.each([
  ['group_vars', 0],
  ['charts', 1],
])('an undefined variable beside the submodule %s', (path, count) => {
  const files = play('- command: echo {{ pool_ranges }}', {
    'group_vars/all.yml': 'other: 1\n',
    '.gitmodules': `[submodule "a"]\n\tpath = ${path}\n\turl = https://example.com/a\n`,
  });
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test.each([
  [true, 0],
  [false, 1],
])('a fact of an include for one host, with run_once: %s', (once, count) => {
  const files = play("- include_tasks: first.yml\n  when: inventory_hostname == 'm1'\n- command: echo {{ ticket }}", {
    'first.yml': `- set_fact: {ticket: abc}\n  run_once: ${once}\n`,
  });
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test('a free-form command loses an indent of one space', () => {
  const files = (indent) =>
    play(`- shell: "cat <<EOF | kubectl apply -f -\\n${indent}{{ manifest }}\\n${indent}EOF"`, {
      'group_vars/all.yml': 'manifest: "apiVersion: v1\\nkind: Namespace\\nmetadata:\\n  name: a"\n',
    });
  expect(complaints(files(' '))).toEqual(complaints(files('')));
  expect(complaints(files('   '))).not.toEqual(complaints(files('')));
});

test('blanks may follow the backslash of a free-form command', () => {
  const lines = (indent) => `|\n${indent}kubectl create secret tls a \\  \n${indent}  --cert=a.pem --key=b.pem`;
  expect(of('shell/misspelt-command', play(`- shell: ${lines('    ')}`))).toEqual([]);
  expect(of('shell/misspelt-command', play(`- shell:\n    cmd: ${lines('      ')}`))).toHaveLength(1);
});

test('a fact outranks a variable of a task that is made of itself', () => {
  const task = `- command: echo {{ flavour }}\n  vars: {flavour: "{{ flavour | default('a') }}"}`;
  const setter = { 'roles/detect/tasks/main.yml': '- set_fact: {flavour: b}\n' };
  expect(of('ansible/recursive-variable', play(task))).toHaveLength(1);
  expect(of('ansible/recursive-variable', play(task, setter))).toEqual([]);
});

test.each([
  ['refresh: false', 0],
  ['other: false', 1],
])('the argument of `default`, with %s', (variables, count) => {
  const files = play('- command: echo {{ refresh | default(nay) }}', { 'group_vars/all.yml': `${variables}\n` });
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test.each([
  ['localhost', 0],
  ['w1', 1],
])('a play on the unlisted localhost, with host_vars of %s', (host, count) => {
  const files = {
    'inventory.ini': '[nodes]\nw1\n',
    [`host_vars/${host}.yml`]: 'mirror: example.com\n',
    'site.yml':
      '- hosts: localhost\n  become: true\n  tasks:\n    - command: kubeadm init --image-repository {{ mirror }}\n',
  };
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test.each([
  ['logins.yml', 0],
  ['others.yml', 1],
])('a template of variables, where a play loads %s', (loaded, count) => {
  const files = play('- command: echo {{ DB_LOGIN }}', {
    'group_vars/all.yml': 'db_login: a\n',
    'templates/logins.yml.j2': 'DB_LOGIN: {{ made.stdout }}\n',
    'show.yml': `- hosts: localhost\n  tasks:\n    - include_vars:\n        file: "{{ state }}/${loaded}"\n`,
  });
  expect(of('ansible/undefined-variable', files).filter((line) => line.includes('DB_LOGIN'))).toHaveLength(count);
});

test.each([
  ['/tmp/join', 0],
  ['/tmp/other', 1],
])('`file` without a state, after a copy to %s', (dest, count) => {
  const tasks = `- copy: {content: a, dest: ${dest}}\n- name: Make the file executable\n  file: {path: /tmp/join, mode: +x}`;
  expect(of('ansible/invalid-task', play(tasks))).toHaveLength(count);
});

test('no group is a slip for `all` where the hosts are unknown', () => {
  const files = play("- command: echo {{ groups['alls'] }}", { 'group_vars/all.yml': 'a: 1\n' });
  delete files['inventory.ini'];
  expect(of('ansible/unknown-group', files)).toEqual([]);
});

test('the file of a yum repository may be absolute', () => {
  const files = (file) =>
    play(`- yum_repository: {name: a, description: a, file: ${file}, baseurl: https://example.com}`);
  expect(complaints(files('/etc/yum.repos.d/a'))).toEqual(complaints(files('a')));
});

test('a templated script does not run in the folder of its template', () => {
  const files = play('- template: {src: save.sh.j2, dest: /opt/save/save.sh}', {
    'templates/save.sh.j2':
      '#!/bin/bash\nhere="$(dirname "${BASH_SOURCE[0]}")"\nsource "$here/common.sh"\nkubectl get nodes\n',
  });
  expect(of('shell/missing-file', files)).toEqual([]);
});

test.each([
  ['calico', 0],
  ['weave', 1],
])('an include that a variable decides, for %s', (plugin, count) => {
  const files = play('- include_role: {name: network}', {
    'group_vars/all.yml': `plugin: ${plugin}\n`,
    'roles/network/tasks/main.yml': "- include_tasks: '{{ plugin }}.yml'\n",
    'roles/network/tasks/calico.yml': '- command: kubectl get nodes\n',
    'roles/network/tasks/weave.yml': '- command: kubectl apply -f https://cloud.weave.works/k8s/net\n',
  });
  expect(of('network/retired-manifest', files)).toHaveLength(count);
});

test('a server keeps its config where a drop-in is for the other servers', () => {
  const start = (test, tasks) =>
    `    - when: inventory_hostname ${test} first\n      block:\n${tasks}        - shell: curl -sfL https://get.k3s.io | sh -s - server\n`;
  const write = (name, content) => `- copy: {dest: /etc/rancher/k3s/${name}, content: "${content}"}\n`;
  const site =
    `- hosts: servers\n  become: true\n  tasks:\n    ${write('config.yaml', 'secrets-encryption: true\\ntoken: abc')}` +
    start('==', `        ${write('config.yaml.d/start.yaml', 'cluster-init: true')}`) +
    start('!=', `        ${write('config.yaml.d/join.yaml', 'server: https://192.168.56.11:6443')}`);
  expect(of('k3s/critical-flag-mismatch', { 'site.yml': site })).toEqual([]);
});
