import { expect, test } from 'vitest';
import { clusters } from '../../src/installers/index.js';
import { kubeadmClusters } from '../../src/installers/kubeadm/clusters.js';
import { lint, modelOf, where } from '../support/lint.js';

const script = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
const source = (minor) =>
  `echo "deb https://pkgs.k8s.io/core:/stable:/v${minor}/deb/ /" > /etc/apt/sources.list.d/kubernetes.list && apt-get update`;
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
    'a flag that is long gone is only advice without a pin',
    { 'a.sh': script('kubeadm init --experimental-upload-certs') },
    [],
  ],
  [
    'a flag that is long gone is refused by the pinned version',
    { 'a.sh': script('kubeadm init --experimental-upload-certs --kubernetes-version v1.30.1') },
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

test('an included task file runs to its end for each item of its loop', () => {
  const files = {
    'upgrade.yml': '- hosts: all\n  tasks:\n    - include_tasks: step.yml\n      loop: [1.29.8, 1.30.4, 1.31.2]\n',
    'step.yml': '- apt:\n    name: kubeadm={{ item }}-1.1\n- command: kubeadm upgrade apply -y v{{ item }}\n',
  };
  expect(lint(files)).toEqual([]);
});

const DEFAULTS = 'containerd config default > /etc/containerd/config.toml';
const DISABLED = `echo 'disabled_plugins = ["cri"]' > /etc/containerd/config.toml`;
const PACKAGES = 'apt-get install -y kubeadm=1.30.2-1.1';
const INIT = 'kubeadm init --apiserver-advertise-address 192.0.2.9';
const haproxy = (server) =>
  `frontend api\n  bind 192.0.2.9:6443\n  default_backend api\nbackend api\n  server a ${server}:6443\n`;

test.each([
  ['a prepared node', { 'a.sh': script(DEFAULTS, PACKAGES) }, ['runtime/cgroup-driver-mismatch warning']],
  ['a node that joins', { 'a.sh': script(DEFAULTS, PACKAGES, JOIN) }, ['runtime/cgroup-driver-mismatch warning']],
  ['a prepared node without CRI', { 'a.sh': script(DISABLED, PACKAGES) }, ['runtime/cri-disabled error']],
  ['a machine without kubeadm', { 'a.sh': script(DISABLED) }, []],
  [
    "HAProxy's address",
    { 'a.sh': script(INIT), 'haproxy.cfg': haproxy('192.0.2.1') },
    ['kubeadm/advertise-address-not-local warning'],
  ],
  ['HAProxy on the node', { 'a.sh': script(INIT), 'haproxy.cfg': haproxy('192.0.2.9') }, []],
  [
    "a balancer's address in an inventory",
    {
      'hosts.ini': '[lb]\nfront ansible_host=192.0.2.9\n[masters]\nm1 ansible_host=192.0.2.1\n',
      'site.yml': `- hosts: masters\n  tasks:\n    - command: ${INIT}\n`,
    },
    ['kubeadm/advertise-address-not-local warning'],
  ],
  [
    'a hand-built cluster',
    {
      'api.service':
        '[Service]\nExecStart=/bin/kube-apiserver --etcd-servers=http://127.0.0.1:2379 --service-cluster-ip-range=10.32.0.0/24\n',
      'kubelet.service': '[Service]\nExecStart=/bin/kubelet --cluster-dns=10.96.0.10\n',
    },
    [expect.stringContaining('network/cluster-dns-outside-service-cidr')],
  ],
])('%s is judged', (_, files, expected) => {
  expect(lint(files).map(({ ruleId, level }) => `${ruleId} ${level}`)).toEqual(expected);
});

test.each([
  ['kubeadm config print init-defaults > /tmp/init.yaml', []],
  ['./render-config >> /tmp/init.yaml', []],
  [': > /tmp/init.yaml', ['network/cni-needs-pod-cidr']],
])('what `%s` writes before a known document decides whether a setting is missing', (first, expected) => {
  const text = script(
    first,
    'cat >> /tmp/init.yaml <<EOF\n---\napiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nEOF',
    'kubeadm init --config /tmp/init.yaml',
    'kubectl apply -f https://github.com/flannel-io/flannel/releases/latest/download/kube-flannel.yml',
  );
  const found = lint({ 'a.sh': text }).map(({ ruleId }) => ruleId);
  expect(found.filter((id) => id.startsWith('network/'))).toEqual(expected);
});

test.each([
  ['is overwritten by each run', 'tail -2 init.log > join.sh', []],
  ['is all that the workers have', 'true', ['kubeadm/endpoint-not-in-sans', 'kubeadm/join-token-mismatch']],
])('a saved join command that %s', (_, after, expected) => {
  const files = {
    'init.sh': script('kubeadm init --apiserver-advertise-address 192.0.2.1 --token aaaaaa.0123456789abcdef', after),
    'join.sh': script(
      `kubeadm join 192.0.2.9:6443 --token bbbbbb.0123456789abcdef --discovery-token-ca-cert-hash sha256:${'a'.repeat(64)}`,
    ),
  };
  expect(lint(files).map(({ ruleId }) => ruleId)).toEqual(expected);
});

const FLANNEL = 'github.com/flannel-io/flannel/Documentation/kustomization/kube-flannel';
const RELEASED = 'https://github.com/flannel-io/flannel/releases/download/v0.26.1/kube-flannel.yml';
const INIT_WITH_RANGE = 'kubeadm init --pod-network-cidr 10.50.0.0/16';
const CONFIG = 'apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n';

test.each([
  [
    'flannel from a kustomize URL',
    { 'a.sh': script(INIT_WITH_RANGE, `kubectl apply -k ${FLANNEL}?ref=v0.26.1`) },
    ['network/cni-cidr-mismatch'],
  ],
  [
    'flannel in a kustomization',
    { 'a.sh': script(INIT_WITH_RANGE), 'kustomization.yaml': `resources:\n  - ${RELEASED}\n` },
    ['network/cni-cidr-mismatch'],
  ],
  [
    'flannel that a kustomization patches',
    {
      'a.sh': script(INIT_WITH_RANGE),
      'kustomization.yaml': `resources:\n  - ${RELEASED}\npatches:\n  - path: net.yaml\n`,
    },
    [],
  ],
  [
    'one stale version',
    {
      'a.sh': script(source('1.33'), 'apt-get install -y kubeadm kubelet', 'kubeadm init --kubernetes-version v1.29.0'),
    },
    ['upgrade/version-skew'],
  ],
  [
    'a choice in capitals',
    {
      'a.yaml': `${CONFIG}---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: IPVS\n`,
    },
    ['control-plane/invalid-proxy-config'],
  ],
  [
    'a marker in capitals',
    {
      'a.yaml': `${CONFIG}---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nmode: MODE\n`,
    },
    [],
  ],
  [
    'a script with lone carriage returns',
    { 'a.sh': script(INIT_WITH_RANGE).replaceAll('\n', '\r') },
    ['shell/crlf-line-ends'],
  ],
  [
    'a numbered unit',
    { 'kube-scheduler.service-0': '[Service]\nExecStart=/bin/kube-scheduler --bind-address=localhost\n' },
    ['control-plane/invalid-flag-value'],
  ],
])('%s', (_, files, expected) => {
  expect(lint(files).map(({ ruleId }) => ruleId)).toEqual(expected);
});

test.each([
  ['nothing names', { 'kubeadm.yaml': CONFIG }, 1],
  ['the README names', { 'kubeadm.yaml': CONFIG, 'README.md': 'Or use kubeadm.yaml.' }, 2],
  ['lies in another folder', { 'edge/kubeadm.yaml': CONFIG }, 2],
  [
    'only lists images',
    { 'b.sh': script(`cat > c.yaml <<E\n${CONFIG}E`, 'kubeadm config images list --config c.yaml') },
    1,
  ],
])('beside an init, a config that %s', (_, files, count) => {
  const found = modelOf({ 'scripts/a.sh': script(INIT_WITH_RANGE), ...files }).of(kubeadmClusters);
  expect(found.filter(({ isUnused }) => !isUnused)).toHaveLength(count);
});

test("another installer's join command adds no node", () => {
  const files = {
    'a.sh': script(INIT_WITH_RANGE),
    'b.sh': script('join_command=$(microk8s add-node)', '$join_command'),
  };
  expect(
    modelOf(files)
      .of(kubeadmClusters)
      .flatMap(({ nodes }) => nodes),
  ).toHaveLength(1);
});

test.each([
  [
    'a join that is only saved adds no node',
    { 'a.sh': script('kubeadm init', 'kubeadm token create --print-join-command > /tmp/j.sh') },
    1,
  ],
  [
    'a sourced join script adds one',
    { 'a.sh': script('kubeadm init'), 'b.sh': script('source /share/join-worker') },
    2,
  ],
  ['sourced variables add none', { 'a.sh': script('kubeadm init'), 'b.sh': script('source /share/join.env') }, 1],
])('%s', (_, files, count) => {
  expect(
    modelOf(files)
      .of(kubeadmClusters)
      .flatMap(({ nodes }) => nodes),
  ).toHaveLength(count);
});

test('a Vagrant guest reads the config that its host wrote', () => {
  const text = script(
    `cat > out/c.yaml <<E\n${CONFIG}kubernetesVersion: v1.33.1\nE`,
    'vagrant ssh cp -c "kubeadm init --config /vagrant/out/c.yaml"',
  );
  const [{ founders }] = modelOf({ 'a.sh': text }).of(kubeadmClusters);
  expect(founders.map(({ config }) => [config.state, config.guess])).toEqual([['known', undefined]]);
});

test.each([
  ['DOMAIN=""; kubeadm init --control-plane-endpoint "api.$DOMAIN:6443" --apiserver-cert-extra-sans "api.$DOMAIN"', []],
  ['kubeadm init --control-plane-endpoint api.example.org.:6443', ['kubeadm/invalid-value']],
])('a name is refused for its final dot, unless a part was left blank: %s', (line, expected) => {
  expect(lint({ 'a.sh': script(line) }).map(({ ruleId }) => ruleId)).toEqual(expected);
});

test.each([
  ['yum install -y kubeadm-1.7.2-0', '', 0],
  ['true', '--skip-preflight-checks', 0],
  ['yum install -y kubeadm-1.9.0-0', '', 1],
  ['true', '', 1],
])('a join needs a CA hash from 1.9: `%s`, `%s`', (install, flag, count) => {
  const text = script(install, `kubeadm join --token aaaaaa.0123456789abcdef 192.0.2.1:6443 ${flag}`);
  expect(lint({ 'a.sh': text }).filter(({ ruleId }) => ruleId === 'kubeadm/invalid-value')).toHaveLength(count);
});

const rolesIn = (files) =>
  modelOf(files)
    .of(clusters)
    .map(({ nodes }) => nodes.map(({ role }) => role));

test.each([
  [
    'parallel-ssh joins each host',
    script('kubeadm init', `parallel-ssh -H a -H "b c" -t 0 -i "sudo ${JOIN}"`),
    ['control-plane', 'worker', 'worker', 'worker'],
  ],
  [
    'a join script that is given --control-plane may add either kind of node',
    script('kubeadm init', 'ssh a /tmp/join.sh --control-plane'),
    ['control-plane', 'unknown'],
  ],
  [
    'a unit that is copied to a machine is one node',
    script(
      'cat > kube-apiserver.service <<EOF\n[Service]\nExecStart=/bin/kube-apiserver --v=2\nEOF',
      'scp kube-apiserver.service a:/etc/systemd/system/',
    ),
    ['control-plane'],
  ],
])('%s', (_, text, roles) => {
  expect(rolesIn({ 'a.sh': text })).toEqual([roles]);
});

test('a long wait gives no notice', () => {
  const text = script('kubeadm init', 'for i in $(seq 1 90); do echo "try $i"; sleep 2; done');
  expect(modelOf({ 'a.sh': text }).journal.notices).toEqual([]);
});

const PINNED = 'apt-get install -y kubeadm=1.30.2-1.1 kubelet=1.30.2-1.1';
const OLD_WAY = [
  'echo KUBELET_EXTRA_ARGS=--network-plugin=cni > /etc/default/kubelet',
  'kubeadm init --experimental-patches /p --cri-socket /var/run/dockershim.sock',
];

test.each([
  ['if [ "$MINOR" -lt 24 ]; then', 'fi', 0],
  ['if kubeadm version -o short | grep -q "^v1.2[0-2]"; then', 'fi', 0],
  ['if is_older "$K8S_VERSION" 1.23; then', 'fi', 0],
  ['case "$(kubelet --version)" in *v1.22*)', ';; esac', 0],
  ['if [ -n "$K8S_VERSION" ]; then', 'fi', 3],
  ['if [ "$VERSION_ID" = 22.04 ]; then', 'fi', 3],
  ['if [ "$OS_MINOR" -lt 10 ]; then', 'fi', 3],
])('the pinned version judges the steps under `%s` unless it tests the version', (start, end, count) => {
  expect(lint({ 'k8s-version-1.30.sh': script(PINNED, start, ...OLD_WAY, end) })).toHaveLength(count);
});

test('a task for the version that a node reports is not judged by the pinned one', () => {
  const playbook = `- hosts: all
  tasks:
    - command: ${PINNED}
    - command: kubeadm version -o short
      register: kubeadm_version
    - command: ${OLD_WAY[1]}
      when: kubeadm_version.stdout is version('v1.23.0', '<')
`;
  expect(lint({ 'site.yml': playbook })).toEqual([]);
});
