import { describe, expect, test } from 'vitest';
import { complaints, play, script, strictScript } from '../support/healthy.js';

const count = (ruleId, files) => complaints(files).filter((line) => line.startsWith(`${ruleId} `)).length;

/** Each row has a faulty part and a sound one, which `filesWith` puts into a repository. */
function check(ruleId, filesWith, rows) {
  test.each(rows)(`${ruleId}: %s`, (faulty, sound) => {
    expect([count(ruleId, filesWith(faulty)), count(ruleId, filesWith(sound))]).toEqual([1, 0]);
  });
}

const writing = (path) => (text) => script(`cat > ${path} <<'EOF'\n${text}\nEOF`);
const K3S = 'curl -sfL https://get.k3s.io |';

describe('URLs', () => {
  const RELEASES = 'https://github.com/containerd/containerd/releases/download';
  const CALICO = 'https://raw.githubusercontent.com/projectcalico/calico';
  check('packages/wrong-url', (url) => script(`wget ${url}`), [
    [`${RELEASES}/1.7.20/containerd-1.7.20-linux-amd64.tar.gz`, 'https://github.com/a/b/releases/download/1.7.20/b'],
    [`${RELEASES}/v1.7.20/containerd-1.7.2-linux-amd64.tar.gz`, `${RELEASES}/v$1/containerd-1.7.2-linux-amd64.tar.gz`],
    [
      `${RELEASES}/v1.7.20/containerd-v1.7.20-linux-amd64.tar.gz`,
      `${RELEASES}/v1.7.20/containerd-1.7.20-linux-amd64.tar.gz`,
    ],
    [
      'https://dl.k8s.io/v1.30.2/bin/linux/$(uname -m)/kubectl',
      'https://dl.k8s.io/v1.30.2/bin/linux/$(uname -m | sed s/x86_64/amd64/)/kubectl',
    ],
    [`${CALICO}/v3.28/manifests/calico.yaml`, 'https://raw.githubusercontent.com/metallb/metallb/v0.14/README.md'],
    [`${CALICO}/v3.28.0/manifests/calico.yml`, `${CALICO}/v3.28.0/manifests/calico-vxlan.yaml`],
    ['https://pkg.k8s.io/core:/stable:/v1.30/deb/Release.key', 'https://kkgithub.com/a/b'],
    ['htps://example.com/a', 'http://example.com/a'],
  ]);
  check(
    'packages/wrong-url',
    (system) => play(`- apt_key:\n    url: https://download.docker.com/linux/${system}/gpg`),
    [['ubunut', 'ubuntu']],
  );
});

describe('commands', () => {
  check('shell/invalid-arguments', strictScript, [
    ['sysctl restart containerd', 'systemctl restart containerd'],
    ['iptables -A INPUT --dport 6443 -j ACCEPT', 'iptables -A INPUT $PROTO --dport 6443 -j ACCEPT'],
    ['apt-get install -y docker.io containerd.io', 'apt-get remove -y docker.io containerd.io'],
    ['kubectl taint nodes --all node-role.kubernetes.io/control-plane', 'kubectl taint nodes --all a=b:NoSchedule'],
    ['kubectl wait --for=condition=Ready nodes --all --timeout=60', 'kubectl delete ns a --timeout=0'],
    ['wget https://example.com/a.sh | sh -', 'wget -qO- https://example.com/a.sh | sh -'],
    [
      'curl -fsSLo key https://example.com/key | gpg --dearmor',
      'curl -fsSLo - https://example.com/key | gpg --dearmor',
    ],
    [`curl -sfL https://get.k3s.io sh -`, `${K3S} sh -`],
  ]);
  check('shell/misspelt-command', strictScript, [
    ['kubeadm config image pull', 'kubeadm config images pull'],
    ['apt-get -y add jq', 'apt-get -y -o Debug::A=1 install jq'],
    ['systemctl daemon reload', 'systemctl daemon-reload'],
  ]);
  check('packages/not-found', (name) => strictScript(`apt-get install -y ${name}`), [['crictl', 'cri-tools']]);
  check(
    'shell/not-installed',
    (unit) => ({ 'join.sh': `#!/bin/sh\n${K3S} K3S_URL=$1 K3S_TOKEN=$2 sh -s - agent\n${unit}\n` }),
    [
      ['systemctl restart k3s', 'systemctl restart k3s-agent'],
      ['systemctl restart k3s-node', 'systemctl restart k3s || systemctl restart k3s-agent'],
    ],
  );
  check('firewall/blocked-port', (rule) => script('', { 'ports.sh': `#!/bin/sh\nufw allow 6443/udp\n${rule}\n` }), [
    ['ufw allow 22/tcp', 'ufw allow 6443/tcp'],
    ['ufw allow ssh', 'ufw allow from 10.0.0.0/24'],
  ]);
});

describe('yum', () => {
  const SOURCE =
    'cat > /etc/yum.repos.d/kubernetes.repo <<EOF\n[kubernetes]\nbaseurl=https://pkgs.k8s.io/core:/stable:/v1.30/rpm/\nexclude=kubelet kubeadm\nEOF';
  check('packages/not-found', (flags) => strictScript(`${SOURCE}\nyum install -y kubelet kubeadm ${flags}`), [
    ['-q', '--disableexcludes=kubernetes'],
    ['--disableexcludes=k8s', '--disableexcludes=all'],
    ['--nobest', '--setopt=disable_excludes=kubernetes'],
    ['-y', '$FLAGS'],
  ]);
  check(
    'host/misspelt-setting',
    (pattern) =>
      play(
        `- shell: containerd config default > /etc/containerd/config.toml\n- replace: {path: /etc/containerd/config.toml, regexp: '${pattern}', replace: 'SystemdCgroup = true'}`,
      ),
    [['^SystemdCgroup = false', 'SystemdCgroup = false']],
  );
});

describe('joins', () => {
  const joining = (variables) => ({
    'server.sh': `#!/bin/sh\n${K3S} sh -\n`,
    'worker.sh': `#!/bin/sh\n${K3S} K3S_TOKEN=$1 ${variables} sh -\n`,
  });
  check('k3s/invalid-server-url', joining, [['K3S_URL=$MASTER_IP:6443', 'K3S_URL=$MASTER:6443']]);
  check('k3s/join-target-mismatch', joining, [['K3S_URL=https://$MASTER_IP', 'K3S_URL=https://$MASTER_LB_IP']]);
  check('control-plane/several-first-servers', joining, [['', 'K3S_URL=$2']]);

  const guest = (name, last) =>
    `  config.vm.define "${name}" do |m|\n    m.vm.network "private_network", ip: "192.168.56.${last}"\n  end\n`;
  check(
    'network/vagrant-nat-address',
    (start) =>
      play('', {
        Vagrantfile: `Vagrant.configure("2") do |config|\n${guest('a', start)}${guest('b', start + 1)}end\n`,
      }),
    [[11, 21]],
  );
});

describe('sources of apt', () => {
  const DOCKER = 'https://download.docker.com/linux/ubuntu';
  const adding = (keyring, rest) =>
    script(
      `curl -fsSL ${DOCKER}/gpg | gpg --dearmor -o /etc/apt/keyrings/docker.gpg\ngpg --list-keys $OWNER\necho "deb [signed-by=/etc/apt/keyrings/${keyring}] ${DOCKER} noble stable" > /etc/apt/sources.list.d/docker.list\n${rest}\napt-get install -y containerd.io`,
    );
  check('packages/source-not-read', (rest) => adding('docker.gpg', rest), [['sync', 'apt-get update']]);
  check('packages/key-not-found', (keyring) => adding(keyring, 'apt-get update'), [['docker.asc', 'docker.gpg']]);
});

describe('settings', () => {
  check('host/misspelt-setting', script, [
    [
      'crictl --runtime-endpoint unix://run/containerd/containerd.sock ps',
      'crictl --runtime-endpoint unix:///run/k3s/containerd/containerd.sock ps',
    ],
    [
      'kubectl taint nodes --all node-role.kubernetes.io/controlplane-',
      'kubectl taint nodes --all node-role.kubernetes.io/master:NoSchedule-',
    ],
    [
      `sed -i 's/disabled_plugins = ["cri"]//' /etc/containerd/config.toml`,
      `sed -i 's/disabled_plugins = \\["cri"\\]//' /etc/containerd/config.toml`,
    ],
    [
      "sed -i 's/$/ cgroup_enable=memroy/' /boot/cmdline.txt",
      "sed -i 's/$/ cgroup_enable=memory cgroup_memory=1/' /boot/cmdline.txt",
    ],
  ]);
  check('host/misspelt-setting', writing('/etc/docker/daemon.json'), [
    ['{\n"exec-opt": []\n}', '{\n"exec-opts": []\n}'],
  ]);
  check('host/misspelt-setting', writing('/etc/modules-load.d/k8s.conf'), [['br_netfiter', 'br-netfilter']]);
  check('host/misspelt-setting', writing('/etc/hosts'), [['10.0.0.1first', '10.0.0.1 first']]);
  const DOCKER = 'https://download.docker.com/linux';
  check('packages/invalid-source', writing('/etc/apt/sources.list.d/docker.list'), [
    [`deb [arch=x86_64] ${DOCKER}/ubuntu jammy stable`, `deb [arch=amd64,arm64] ${DOCKER}/ubuntu jammy stable`],
    [`deb ${DOCKER}/debian jammy stable`, `deb ${DOCKER}/debian bookworm stable`],
    [`deb ${DOCKER}/ubuntu jammy main`, `deb ${DOCKER}/ubuntu jammy test`],
  ]);
  check('balancer/invalid-config', (line) => writing('/etc/haproxy/haproxy.cfg')(`listen api\n  ${line}`), [
    ['bind 6443', 'bind :6443'],
    ['balance round-robin', 'balance static-rr'],
    ['option tcpcheck', 'option tcp-check'],
    ['later', 'disabled'],
  ]);
  check(
    'balancer/invalid-config',
    (key) => writing('/etc/keepalived/keepalived.conf')(`vrrp_instance A {\n  ${key} {\n  }\n}`),
    [['virtual_ip_address', 'virtual_ipaddress_excluded']],
  );
});

describe('runtimes', () => {
  const INSTALL = '#!/bin/sh\napt-get install -y kubeadm=1.28.2-1.1\n';
  const GENERATE = '#!/bin/sh\ncontainerd config default > /etc/containerd/config.toml\n';
  check('runtime/cgroup-driver-mismatch', (more) => ({ 'kube.sh': INSTALL, 'runtime.sh': GENERATE + more }), [
    ['', "sed -i 's/SystemdCgroup = false/SystemdCgroup = true/' /etc/containerd/config.toml\n"],
  ]);
  check('runtime/cri-disabled', (name) => script(`apt-get install -y docker-ce containerd.io ${name}`), [
    ['kubeadm', 'kubeadm=1.23.6-00'],
    ['kubelet kubeadm', "kubeadm\necho 'Pin: version 1.23.*' >> /etc/apt/preferences.d/kubeadm"],
  ]);
});

describe('the languages around a node', () => {
  const server = (name, line) => ({
    'main.tf': `variable "key" { default = "~/.ssh/id_rsa" }\nresource "aws_instance" "${name}" {\n  ami = var.key\n  provisioner "remote-exec" {\n    inline = ["kubeadm init"]\n  }\n  connection {\n    host = self.public_ip\n    ${line}\n  }\n}\n`,
  });
  check('terraform/invalid-config', (name) => server(name, ''), [['2nd', 'node-2']]);
  check('terraform/invalid-config', (line) => ({ ...server('a', ''), 'more.tf': `${line}\n` }), [
    ['resource "aws_security_gruop" "a" {}', 'resource "aws_security_group" "a" {}'],
    ['resource "aws_subnet" "a" { cidr_blocks = [] }', 'resource "aws_subnet" "a" { vpc_id = "" }'],
    ['variable "a" { type = list(boolean) }', 'variable "a" { type = object({ b = optional(string, "c") }) }'],
    ['output "a" { value = path.modules }', 'output "a" { value = path.root }'],
    [
      'resource "aws_eip" "a" { depends_on = [aws_instance.a.id] }',
      'resource "aws_eip" "a" { depends_on = [aws_instance.a] }',
    ],
    [
      'resource "aws_nat_gateway" "a" { subnet_id = aws_instance.a.id }',
      'resource "aws_eip" "a" { instance = aws_instance.a.id }',
    ],
    ['output "a" { value = aws_instance.a.ipv4_address }', 'output "a" { value = aws_instance.a.public_ip }'],
  ]);
  check(
    'terraform/undefined-template-variable',
    (name) => ({
      ...server('a', ''),
      'hosts.tftpl': '${first}\n',
      'more.tf': `output "a" { value = templatefile("hosts.tftpl", { ${name} = 1 }) }\n`,
    }),
    [['second', 'first']],
  );
  check(
    'terraform/wrong-type',
    (value) => ({
      ...server('a', ''),
      'hosts.tftpl': '${first}\n',
      'more.tf': `output "a" { value = templatefile("hosts.tftpl", { first = ${value} }) }\n`,
    }),
    [['aws_instance.a[*].public_ip', 'aws_instance.a.public_ip']],
  );
  check(
    'host/invalid-user-data',
    (words) => ({ 'user-data': `#cloud-config\nruncmd:\n  - [${words}]\n  - kubeadm init\n` }),
    [['echo, a, ">", /etc/a', 'sh, -c, "echo a > /etc/a"']],
  );
  check('terraform/wrong-type', (value) => server('a', `private_key = ${value}`), [
    ['"~/.ssh/id_rsa"', 'file(var.key)'],
  ]);
  check(
    'terraform/undefined-reference',
    (rest) => ({ ...server('a', 'user = var.keys'), 'more.tf': `${rest} {\n  a = = 1\n}\n` }),
    [['locals', 'variable "keys"']],
  );
  check(
    'host/invalid-vagrantfile',
    (line) => ({
      'names.rb': 'FIRST_NAME = "a"\n',
      Vagrantfile: `require './names.rb'\nVagrant.configure("2") do |config|\n  ${line}\n  config.vm.provision "shell", inline: "kubeadm init"\nend\n`,
    }),
    [
      ['config.vm.hostname = FIRST_NAM', 'config.vm.hostname = FIRST_NAME'],
      ['config.hostname = "a"', 'config.vm.hostname = "a"'],
      ['config.vm.box "a"', 'puts config.vm.box'],
      ['config.vm.network "private_network", ip: "10.0.0..1"', 'config.vm.network "private_network", ip: "10.0.0.2"'],
      ['export A=1', 'source = "a"'],
    ],
  );
  check(
    'file/unreadable',
    (head) => ({ 'k3s.nix': `${head} {\n  services.k3s.enable = true;\n  services.k3s.package = pkgs.k3s;\n}\n` }),
    [
      ['{ ... }:', '{ pkgs, ... }:'],
      ['{ lib, ... }:', 'args: with args;'],
    ],
  );
});
