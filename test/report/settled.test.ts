import { describe, expect, test } from 'vitest';
import { inspectionAsText } from '../../src/report/inspect/text.js';
import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from '../support/lint.js';

const inspectionOf = (files) => inspect([{ model: modelOf(files), selection: { includes: () => true } }]);
const clustersOf = (files) => inspectionOf(files).clusters.filter(({ isExcerpt }) => !isExcerpt);
const nodesOf = (files) =>
  clustersOf(files).map(({ nodes }) =>
    nodes.map(({ name, role, roleGuess }) => `${name.value ?? '?'} ${role}${roleGuess ? '?' : ''}`).join(', '),
  );
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
const INIT = play('masters', 'command: kubeadm init');

describe('a role is not in doubt', () => {
  test('where both the file and the join that it runs are named for it', () => {
    const joined = (path) => nodesOf({ 'init.yml': INIT, [path]: play('rest', 'command: "{{ cp_join_line }}"') });
    expect(joined('join-masters.yml')).toEqual(['? control-plane, ? control-plane']);
    expect(joined('join.yml')).toEqual(['? control-plane, ? control-plane?']);
  });

  test('where a node joins, and nothing speaks of a control plane', () => {
    const join = play('rest', 'command: kubeadm join 10.0.0.1:6443 {{ flags }}');
    expect(nodesOf({ 'site.yml': INIT + join })).toEqual(['? control-plane, ? worker']);
  });

  test("where a host's group gives it", () => {
    const beside = (group) => nodesOf({ 'site.yml': INIT, 'hosts.ini': `[masters]\nm1\n[${group}]\nworker1\n` });
    expect(beside('workers')).toEqual(['m1 control-plane, worker1 worker']);
    expect(beside('rest')).toEqual(['m1 control-plane, worker1 worker?']);
  });
});

describe('machines', () => {
  const machine = (name, ...lines) => `resource "aws_instance" "${name}" {\n${lines.join('\n')}\n}\n`;
  const K3S = '#!/bin/sh\ncurl -sfL https://get.k3s.io | sh -s - server\n';

  test('of a module that is copied for each system are shown once', () => {
    const copy = (system) => ({
      [`qa_rig/${system}/main.tf`]: machine('master', 'user_data = file("up.sh")'),
      [`qa_rig/${system}/up.sh`]: `${K3S}# ${system}\n`,
    });
    expect(nodesOf({ ...copy('ubuntu'), ...copy('sles') })).toEqual(['master control-plane']);
  });

  test('of one Terraform root are not lent to a script in another', () => {
    const files = { 'a/up.sh': K3S, 'b/main.tf': machine('master') + machine('worker') };
    expect(nodesOf(files)).toEqual(['master control-plane, worker worker?']);
    expect(nodesOf({ ...files, 'a/main.tf': machine('one') + machine('other') })).toEqual(['? control-plane']);
  });

  test("of a guide are not added to an inventory's local master", () => {
    const guide = '```ini\n[masters]\n10.0.0.1\n[workers]\n10.0.0.2\n```\n';
    expect(nodesOf({ 'site.yml': INIT, 'hosts.ini': '[masters]\n127.0.0.1\n', 'README.md': guide })).toEqual([
      '127.0.0.1 control-plane',
    ]);
  });
});

describe('the plugin', () => {
  test('is not that of a role which nothing calls', () => {
    const role = (name) => ({ [`roles/${name}/tasks/main.yml`]: `- command: kubectl apply -f /opt/${name}.yml\n` });
    const [{ networkPlugin }] = clustersOf({
      'up.sh': 'kubeadm init\n',
      'net.yml': '- hosts: all\n  roles:\n    - flannel\n',
      ...role('flannel'),
      ...role('weave'),
    });
    expect(networkPlugin.value).toBe('flannel');
  });
});

describe('the version', () => {
  test("of a cluster built by hand is its server's, not its client's", () => {
    const fetch = (release, program) => `wget https://dl.k8s.io/release/${release}/bin/linux/amd64/${program}\n`;
    const [{ kubernetesVersion }] = clustersOf({
      'kube-apiserver.service': '[Service]\nExecStart=/usr/bin/kube-apiserver --etcd-servers=https://10.0.0.1:2379\n',
      'server.sh': fetch('v1.30.1', 'kube-apiserver'),
      'client.sh': fetch('v1.28.0', 'kubectl'),
    });
    expect(kubernetesVersion.value).toBe('1.30.1');
  });
});

test('the clusters of one playbook are named after their inventories', () => {
  const files = {
    'site.yml': INIT,
    'hosts-east.ini': '[masters]\n10.0.0.1\n',
    'hosts-west.ini': '[masters]\n10.0.1.1\n',
  };
  expect(clustersOf(files).map(({ name }) => name)).toEqual(['hosts-east.ini', 'hosts-west.ini']);
});

test('the only install is a cluster, even where its commands are read alone', () => {
  const titleOf = (path) => inspectionAsText(inspectionOf({ [path]: 'sudo reboot\nsudo kubeadm init\n' }));
  expect(titleOf('first.sh')).toMatch(/^Cluster /);
});
