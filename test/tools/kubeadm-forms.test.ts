import { expect, test } from 'vitest';
import { lint, where } from '../support/lint.js';

const script = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
const source = (minor) =>
  `echo "deb https://pkgs.k8s.io/core:/stable:/v${minor}/deb/ /" > /etc/apt/sources.list.d/kubernetes.list`;
const loop = (versions) =>
  script(`for v in ${versions}; do`, 'apt-get install -y kubeadm=$v-1.1', 'kubeadm upgrade apply -y v$v', 'done');
const JOIN = 'kubeadm join 192.0.2.1:6443 --discovery-file cluster.conf';

test.each([
  ['each turn of a loop has its own kubeadm', { 'a.sh': loop('1.29.8 1.30.4 1.31.2') }, []],
  ['a skip in a loop is shown at its version', { 'a.sh': loop('1.29.8 1.31.2') }, ['a.sh:4:26 upgrade/version-skip']],
  [
    'a stated current version starts an upgrade',
    { 'a.sh': script('CURRENT_VERSION=1.29.8', 'kubeadm upgrade apply v1.31.2') },
    ['a.sh:3:1 upgrade/version-skip'],
  ],
  [
    "another program's version does not",
    { 'a.sh': script('CNI_CURRENT_VERSION=1.2.0', 'kubeadm upgrade apply v1.31.2') },
    [],
  ],
  [
    'a wrong pin is shown at the first package that has it',
    { 'a.sh': script(source('1.30'), 'apt-get install -y curl \\', '  kubelet=1.31.2-1.1 kubeadm=1.31.2-1.1') },
    ['a.sh:4:3 packages/repo-mismatch'],
  ],
  [
    'a package holds for the units of its project',
    {
      'scripts/a.sh': script('apt-get install -y kubelet=1.30.2-1.1'),
      'systemd/kubelet.service': '[Service]\nExecStart=/usr/bin/kubelet --network-plugin=cni\n',
    },
    ['systemd/kubelet.service:2:30 control-plane/unknown-flag'],
  ],
  [
    'a join takes its version from its package',
    { 'a.sh': script(source('1.30'), 'apt-get install -y kubeadm', JOIN + ' \\', '--cri-socket /run/dockershim.sock') },
    ['a.sh:5:14 kubeadm/dockershim-removed'],
  ],
  [
    'a flag that is long gone needs no pin',
    { 'a.sh': script('kubeadm init --experimental-upload-certs') },
    ['a.sh:2:16 kubeadm/unknown-flag'],
  ],
  [
    'an old pin keeps that flag',
    { 'a.sh': script('kubeadm init --kubernetes-version v1.14.1 --experimental-upload-certs') },
    [],
  ],
  [
    "a package's revision is no Kubernetes version",
    { 'a.sh': script('kubeadm init --kubernetes-version 1.31.4-1.1') },
    ['a.sh:2:35 kubeadm/invalid-value'],
  ],
  [
    'an unknown command that is given --control-plane is a join',
    { 'a.sh': script('kubeadm init --upload-certs', '$(cat printed) --control-plane --certificate-key "$KEY"') },
    [expect.stringMatching(/^a.sh:3:\d+ kubeadm\/join-without-endpoint/)],
  ],
  [
    'a kubeconfig that is named after the controller manager is its own',
    {
      'a.sh': script(
        'kubectl config set-cluster k --certificate-authority=ca.pem --kubeconfig=controller-manager.conf',
      ),
      'b.service': '[Service]\nExecStart=/bin/kube-controller-manager --kubeconfig=/var/lib/controller-manager.conf\n',
    },
    [expect.stringContaining('control-plane/root-ca-missing')],
  ],
])('%s', (_, files, errors) => {
  const findings = lint(files).filter(({ level }) => level !== 'info');
  expect(findings.map(({ at, ruleId }) => `${where(at)} ${ruleId}`)).toEqual(errors);
  expect(findings.filter(({ level }) => level !== 'error')).toEqual([]);
});

test("the address of a generated kube-vip manifest is not a node's own", () => {
  const lines = [
    'kube-vip manifest pod --arp --address 192.0.2.9',
    'kubeadm init --apiserver-advertise-address 192.0.2.9',
  ];
  expect(lint({ 'a.sh': script(...lines) }).map(({ ruleId }) => ruleId)).toContain(
    'kubeadm/advertise-address-not-local',
  );
});
