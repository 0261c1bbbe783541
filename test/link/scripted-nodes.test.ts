import { expect, test } from 'vitest';
import { inspectionAsText } from '../../src/report/inspect/text.js';
import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from '../support/lint.js';

const inspected = (files) => inspect([{ model: modelOf(files), selection: { includes: () => true } }]);
const clustersOf = (files) => inspected(files).clusters.filter((one) => !one.isExcerpt);
/** Each cluster's nodes, as `name role address`. */
const nodesOf = (files) =>
  clustersOf(files).map(({ nodes }) =>
    nodes
      .map(({ name, role, nodeAddresses }) =>
        [name.value ?? '?', role, nodeAddresses.find(({ state }) => state === 'known')?.value].join(' ').trim(),
      )
      .join(', '),
  );

const INIT = 'kubeadm init --pod-network-cidr=10.244.0.0/16';
const K3S = 'curl -sfL https://get.k3s.io | sh -s -';
const script = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
const vagrantfile = (...lines) => ['Vagrant.configure("2") do |config|', ...lines, 'end', ''].join('\n');
const machine = (name, options) =>
  `config.vm.define :"${name}" do |node|\nnode.vm.hostname = "${name}"\nnode.vm.provision "shell", ${options}\nend`;

test.each(['~/work/lab/scripts/up.sh', 'https://raw.githubusercontent.com/me/lab/main/scripts/up.sh'])(
  'a provisioner at %s is the script in the repository',
  (path) => {
    const files = { Vagrantfile: vagrantfile(machine('one', `path: "${path}"`)), 'scripts/up.sh': script(K3S) };
    expect(clustersOf(files)).toMatchObject([{ nodes: [{ name: { value: 'one' }, guess: null }] }]);
  },
);

test('a switch that no option turns on stays off, and workers may have folders of their own', () => {
  const setup = script(
    'for option in "$@"; do case $option in',
    '--first) FIRST=true ;;',
    'esac; done',
    `if [ "$FIRST" = true ]; then ${INIT}; fi`,
  );
  const files = {
    'setup.sh': setup,
    Vagrantfile: vagrantfile(machine('master', 'path: "setup.sh", args: "--first"')),
    'node1/Vagrantfile': vagrantfile(machine('node1', 'path: "../setup.sh", args: "--plain"')),
  };
  expect(nodesOf(files)).toEqual(['master control-plane, node1 worker']);
});

test('the command that computes a value is not shown in its place', () => {
  const text = inspectionAsText(
    inspected({ 'up.sh': script(`${INIT} --kubernetes-version $(kubeadm version -o short)`) }),
  );
  expect(text).toMatch(/^ {2}Kubernetes +\? /m);
});
