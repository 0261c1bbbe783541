import { expect, test } from 'vitest';
import { script, verdicts } from './support/healthy.js';

// Each case pairs what only seems a fault with the real one, so that silence is not blindness.

const rules = (files) => verdicts(files).join();
const written = (path, content) => `cat > ${path} <<'EOF'\n${content}\nEOF`;
const sh = (lines) => ({ 'install.sh': `#!/bin/bash\n${lines}\n` });
const K3S = 'curl -sfL https://get.k3s.io | sh -';
const CLUSTER = 'apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration';
const configured = (config) => sh(`${written('/root/kubeadm.yaml', config)}\nkubeadm init --config /root/kubeadm.yaml`);
const unit = (lines) => ({ 'etc/systemd/system/k3s.service': `[Service]\n${lines}\n` });

test('ciphertext is not the content of a file', () => {
  const copied = (data) =>
    script('cp registry.toml /etc/registry.toml', { 'registry.toml': `{\n"data": "${data}"\n}\n` });
  expect(rules(copied('ENC[AES256_GCM,data:abcd,type:str]'))).not.toMatch('file/');
  expect(rules(copied('plain'))).toMatch('file/invalid-content');
});

test('a marker for sed need not parse', () => {
  expect(rules(configured(`${CLUSTER}\nkubernetesVersion: %k8s%`))).not.toMatch('kubeadm/');
  expect(rules(configured(`${CLUSTER}\nkubernetesVersion: %k8s`))).toMatch('kubeadm/invalid-yaml');
});

test('a placeholder stays one when a command line splits it', () => {
  const site = (address) => ({
    'site.yml': `- hosts: all\n  vars: {address: "${address}"}\n  tasks:\n    - command: kubeadm init --apiserver-advertise-address={{ address }}\n`,
  });
  expect(rules(site('< filled_in >'))).not.toMatch('kubeadm/invalid-value');
  expect(rules(site('first'))).toMatch('kubeadm/invalid-value');
});

test('the template of an inventory is no part of the install', () => {
  const site = (folder) => ({
    [`inventories/${folder}/hosts`]: '[kube_control_plane]\nname and address\n[kube_node]\nw1\n',
    'site.yml': '- hosts: kube_control_plane\n  tasks:\n    - command: kubeadm init\n',
  });
  expect(rules(site('inventory-template'))).not.toMatch('inventory/syntax');
  expect(rules(site('office'))).toMatch('inventory/syntax');
});

test('Cluster API picks the API version of kubeadm', () => {
  const template = `apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata: {name: workers}
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration: {name: worker}
      preKubeadmCommands:
        - apt-get install -y kubeadm=1.28.2-1.1
`;
  expect(rules({ 'workers.yaml': template })).not.toMatch('kubeadm/api-version-unsupported');
  const byHand = configured(CLUSTER.replace('v1beta3', 'v1beta4'))['install.sh'];
  expect(rules(sh(`apt-get install -y kubeadm=1.28.2-1.1\n${byHand}`))).toMatch('kubeadm/api-version-unsupported');
});

test('a copy of kubespray without its roles may be later than its version', () => {
  const copy = (version) => ({
    'galaxy.yml': 'name: kubespray\nversion: 2.22.1\n',
    'inventory/home/hosts.ini': '[kube_control_plane]\na\n[etcd]\na\n[kube_node]\na\n[k8s_cluster]\na\n',
    'inventory/home/group_vars/k8s_cluster.yml': `kube_version: ${version}\n`,
  });
  expect(rules(copy('v1.26.7'))).not.toMatch('kubespray/unsupported-kube-version');
  expect(rules(copy('v1.29.1'))).toMatch('kubespray/unsupported-kube-version');
});

test('a stray `true` stops only a release that is known to refuse it', () => {
  const scheduler = (folder, value) => ({
    'kube-scheduler.service': `[Service]\nExecStart=/opt/${folder}/kube-scheduler --leader-elect ${value}\n`,
  });
  expect(rules(scheduler('bin', 'true'))).not.toMatch('invalid-flag-value');
  expect(rules(scheduler('bin', 'false'))).toMatch('invalid-flag-value warning');
  expect(rules(scheduler('v1.34.1', 'true'))).toMatch('invalid-flag-value error');
});

test("a Deployment that is applied over the installer's keeps its DNS policy", () => {
  const manifest = `apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    .:53 {
        kubernetes cluster.local
        forward . /etc/resolv.conf
    }
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: coredns
          image: coredns/coredns:1.11.3
          args: [-conf, /etc/coredns/Corefile]
          volumeMounts: [{name: config, mountPath: /etc/coredns}]
      volumes: [{name: config, configMap: {name: coredns}}]
`;
  const install = (flags) => ({ ...sh(`${K3S}s - ${flags}\nkubectl apply -f dns.yaml`), 'dns.yaml': manifest });
  expect(rules(install('server'))).not.toMatch('coredns/forward-loop');
  expect(rules(install('server --disable coredns'))).toMatch('coredns/forward-loop');
});

test('a unit starts without its log level, and after a modprobe with stray words', () => {
  const cut = (flag) => unit(`ExecStart=/usr/local/bin/k3s server\n  ${flag}`);
  expect(rules(cut('--v=2'))).not.toMatch('systemd/ignored-line');
  expect(rules(cut('--cluster-init'))).toMatch('systemd/ignored-line error');
  const before = (command) => unit(`ExecStartPre=${command} && /bin/true\nExecStart=/usr/local/bin/k3s server`);
  expect(rules(before('/sbin/modprobe overlay'))).toMatch('systemd/shell-syntax warning');
  expect(rules(before('/sbin/swapoff -a'))).toMatch('systemd/shell-syntax error');
});

test('yum does not read a section that is switched off', () => {
  const source = (enabled, flag = '') =>
    script(
      `${written('/etc/yum.repos.d/docker.repo', `[engine]\nbaseurl=https://yum.dockerproject.org/repo/main/\nenabled=${enabled}`)}\nyum install -y ${flag} docker`,
    );
  expect(rules(source(0))).not.toMatch('packages/invalid-source');
  expect(rules(source(0, '--enablerepo=engine'))).toMatch('packages/invalid-source');
  expect(rules(source(1))).toMatch('packages/invalid-source');
});

test("a container has its host's cgroups", () => {
  const guest = (type) => ({
    'main.tf': `resource "${type}" "node" {\n  image = "ubuntu:18.04"\n  provisioner "remote-exec" {\n    inline = ["${K3S}"]\n  }\n}\n`,
  });
  expect(rules(guest('lxd_container'))).not.toMatch('runtime/cgroup-v1');
  expect(rules(guest('hcloud_server'))).toMatch('runtime/cgroup-v1');
});

test('plays for different groups do not share a port', () => {
  const site = (group) => ({
    'site.yml': `- hosts: ${group}
  tasks:
    - apt: name=haproxy
    - copy: {src: haproxy.cfg, dest: /etc/haproxy/haproxy.cfg}
- hosts: masters[0]
  tasks:
    - command: kubeadm init --control-plane-endpoint 10.0.0.5:6443
`,
    'haproxy.cfg': 'listen kubernetes\n  bind 0.0.0.0:6443\n  mode tcp\n  server a 10.0.0.11:6443\n',
  });
  expect(rules(site('balancers'))).not.toMatch('balancer/api-not-reached');
  expect(rules(site('masters'))).toMatch('balancer/api-not-reached');
});

test('an append stays on the line whose newline was taken off', () => {
  const edit = (first) => sh(`${first}\necho "cgroup_enable=memory" >> /boot/cmdline.txt\n${K3S}`);
  expect(rules(edit('tr -d "\\n" < /boot/saved.txt > /boot/cmdline.txt'))).not.toMatch('host/memory-cgroup-off');
  expect(rules(edit(''))).toMatch('host/memory-cgroup-off');
});

test('a broken test that only decides on a message breaks nothing', () => {
  const gated = (command) => script(`code=$(cat /run/code)\n[ $code=0 ] && ${command}`);
  expect(rules(gated('echo "all is well"'))).not.toMatch('shell/broken-test');
  expect(rules(gated('swapoff -a'))).toMatch('shell/broken-test');
});

test('kube-proxy listens on every address without being told', () => {
  const proxy = (address) =>
    configured(
      `${CLUSTER}\n---\napiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\naddress: ${address}`,
    );
  expect(rules(proxy('0.0.0.0'))).not.toMatch('kubeadm/unknown-field');
  expect(rules(proxy('10.0.0.4'))).toMatch('kubeadm/unknown-field');
});

test('a script that is a template does not run in the repository', () => {
  const site = (name) => ({
    'site.yml': `- hosts: all
  tasks:
    - copy: {dest: /opt/node/common.sh, content: "true"}
    - template: {src: ${name}, dest: /opt/node/init.sh, mode: "0755"}
    - command: /opt/node/init.sh
`,
    'templates/init.sh.j2': `#!/bin/bash\nset -e\nsource "$(dirname "\${BASH_SOURCE[0]}")/common.sh"\nkubeadm init --pod-network-cidr=first\n`,
  });
  expect(verdicts(site('init.sh.j2'))).toEqual(['kubeadm/invalid-value error']);
});

test('a variable for an old release leaves the cgroup driver open', () => {
  const pinned = (version) =>
    script(`K8S_VERSION=${version}\ncontainerd config default > /etc/containerd/config.toml\ndpkg -i /tmp/*.deb`);
  expect(rules(pinned('1.20.4'))).not.toMatch('runtime/cgroup-driver-mismatch');
  expect(rules(pinned('1.28.4'))).toMatch('runtime/cgroup-driver-mismatch');
});

test("a script may give the kubelets CoreDNS's domain", () => {
  const served = (more) => ({
    ...configured(CLUSTER),
    'coredns.yaml': `apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    .:53 {
        kubernetes lab
    }
`,
    ...more,
  });
  const boot = { 'boot.rc': 'cat >> $CONFIG <<EOF\nclusterDomain: $DOMAIN\nEOF\n' };
  expect(rules(served(boot))).not.toMatch('network/cluster-domain-mismatch');
  expect(rules(served({}))).toMatch('network/cluster-domain-mismatch');
});

test('no swap comes back where every box is a cloud image', () => {
  const site = (box) => ({
    Vagrantfile: `Vagrant.configure("2") do |config|\n  config.vm.box = "${box}"\nend\n`,
    'site.yml': '- hosts: all\n  tasks:\n    - command: swapoff -a\n    - command: kubeadm init\n',
  });
  expect(rules(site('ubuntu/jammy64'))).not.toMatch('host/not-persistent');
  expect(rules(site('bento/ubuntu-22.04'))).toMatch('host/not-persistent');
});
