import { expect, test } from 'vitest';
import { complaints, play } from './support/healthy.js';

// Programs, vaults and modules supply what the text of a playbook seems to lack.

const of = (rule, files) => complaints(files).filter((line) => line.startsWith(`${rule} `));

test.each([
  ['10-cloud', '#!/usr/bin/env ruby\nputs hosts if ARGV[0] == "--list"\n', 0],
  ['10-cloud.js', '#!/usr/bin/env node\nprint({ _meta: {}, servers })\n', 0],
  ['10-notes', 'Run it with --list\n', 1],
])('groups beside %s', (name, content, count) => {
  const files = {
    'inventory/20-groups': '[kube_control_plane:children]\nservers\n[kube_node]\nw1\n',
    [`inventory/${name}`]: content,
  };
  expect(of('inventory/undefined-group', files)).toHaveLength(count);
});

test.each([
  ['Dockerfile', 'FROM python\nENV TOOL=2.7.1\nRUN pip install ansible=="$TOOL"\n', 0],
  ['Dockerfile.ci', 'FROM python\nENV CORE 2.12.1\nRUN pip install ansible-core==${CORE}\n', 0],
  ['Dockerfile', 'FROM python\nARG CORE=2.18.1\nRUN pip install ansible-core==${CORE}\n', 1],
  ['Dockerfile', 'FROM python\n# ARG CORE=2.12.1\nRUN pip install ansible-core==${CORE}\n', 1],
  ['Makefile', 'BUNDLE ?= 4.10.0\ntools:\n\tpip install ansible==$(BUNDLE)\n', 0],
  ['tools.sh', 'pip install "ansible==${BUNDLE:-4.10.0}"\n', 0],
  ['README.md', 'pip install ansible=="2.9.10"\n', 0],
  ['README.md', 'Written for Ansible 2.9.\n', 0],
  ['README.md', 'Needs Ansible 2.9 or later.\n', 1],
  ['README.md', '- Ansible 2.9+\n', 1],
  ['Dockerfile', 'FROM tools/ansible:2.9.14-alpine\n', 0],
  ['Dockerfile', 'FROM centos:7\nRUN yum install -y git \\\n  ansible\n', 0],
  ['Dockerfile', 'FROM ubuntu:24.04\nRUN apt-get install -y ansible\n', 1],
])('a pin in %s: %j', (path, content, count) => {
  const files = play('- command: ls\n  args: {warn: false}', { [path]: content });
  expect(of('ansible/removed-feature', files)).toHaveLength(count);
});

test.each([
  ['host_vars/w1/vault.yml', '$ANSIBLE_VAULT;1.1;AES256\n6162\n', 0],
  ['pkg/ansible/catalog.go', 'type Catalog struct {\n  Gateway string `yaml:"gateway_address"`\n}\n', 0],
  ['host_vars/w1/plain.yml', 'colour: red\n', 1],
])('a name that %s may give', (path, content, count) => {
  const files = play('- command: ping {{ gateway_address }}', { [path]: content });
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test('a fact that a template tests before it reads it', () => {
  const task = "- command: echo {{ ansible_facts.packages is defined and 'git' in ansible_facts.packages }}";
  expect(complaints(play(task))).toEqual([]);
});

test('a query of the version answers despite a pipe', () => {
  expect(complaints(play('- command: k3s -v | head -1\n  register: found'))).toEqual([]);
});

test.each([
  ['vars', '$ANSIBLE_VAULT;1.1;AES256\n6162\n', 0],
  ['defaults', '$ANSIBLE_VAULT;1.1;AES256\n6162\n', 0],
  ['vars', 'colour: red\n', 1],
])('a role whose %s are %j', (folder, content, count) => {
  const files = play('- import_role: {name: edge}', {
    'roles/edge/tasks/main.yml': '- command: ping {{ gateway_address }}\n',
    [`roles/edge/${folder}/main.yml`]: content,
  });
  expect(of('ansible/undefined-variable', files)).toHaveLength(count);
});

test.each([
  ['old_format is defined', 0],
  ['old_format is not defined', 1],
  ['node_release is defined', 1],
])('after an unseen file of variables, under `%s`', (condition, count) => {
  const tasks = `- include_vars: /tmp/saved\n- command: echo {{ node_releas }}\n  when: ${condition}`;
  expect(of('ansible/undefined-variable', play(tasks, {}, 'vars: {node_release: 1}\n'))).toHaveLength(count);
});

test.each([
  ['lineinfile: {path: ./access, line: a, create: true}', 0],
  ['blockinfile: {path: ./access, block: a, create: true}', 0],
  ['lineinfile: {path: ./access, line: a}', 1],
])('an edit of a new file: %s', (task, count) => {
  const files = play(`- ${task}\n  delegate_to: localhost`, { 'access.yaml': 'a: 1\n' });
  expect(of('shell/missing-file', files)).toHaveLength(count);
});

test.each([
  ['', '', 0],
  [', marker: "# {mark} a"', ', marker: "# {mark} a"', 0],
  [', marker: "# {mark} a"', ', marker: "# {mark} b"', 1],
  [', marker: ""', ', marker: ""', 1],
])('two blocks, with %j and %j', (first, second, count) => {
  const block = (pods) =>
    String.raw`"apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: ${pods}\n"`;
  const task = (marker, pods) =>
    `- blockinfile: {path: /etc/kubelet.yml, create: true, block: ${block(pods)}${marker}}`;
  const found = of('kubeadm/unknown-field', play(`${task(first, 50)}\n${task(second, 60)}`));
  expect(Math.min(found.length, 1)).toBe(count);
});

test.each([
  ['lsmod | grep br_netfilter', 0],
  ['lsmod | grep br_netfilter\n  register: loaded', 0],
  ['lsmod | grep br_netfilter\n  register: loaded\n  ignore_errors: true\n- command: date\n  when: loaded.rc == 0', 1],
  ['containerd config default | grep -v root > /etc/containerd/config.toml', 1],
])('a command that may fail: %s', (line, count) => {
  expect(of('ansible/needs-shell', play(`- command: ${line}\n  failed_when: false`))).toHaveLength(count);
});
