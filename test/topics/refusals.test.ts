import { describe, expect, test } from 'vitest';
import { complaints, play, script, strictScript } from '../support/healthy.js';

/** In each source, `«wrong¦right»` marks the slip. The rule has one finding with it, and none without. */
function check(ruleId, filesWith, sources) {
  const count = (source) => complaints(filesWith(source)).filter((line) => line.startsWith(`${ruleId} `)).length;
  test.each(sources)(`${ruleId}: %s`, (source) => {
    expect(['$1', '$2'].map((side) => count(source.replace(/«([^¦]*)¦([^»]*)»/g, side)))).toEqual([1, 0]);
  });
}

/** Scripts that make a repository too large for every flow to count. */
const chores = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k3s-${index}.sh`, '#!/bin/sh\nk3s --version\n']));

describe('Terraform', () => {
  const SERVER = `variable "ami" {}
output "ip" { value = aws_instance.a.public_ip }
resource "aws_instance" "a" {
  ami       = var.ami
  user_data = "#!/bin/sh\\nkubeadm init"
}
`;
  const beside = (code) => ({ 'main.tf': SERVER, 'more.tf': `${code}\n`, 'net/main.tf': 'locals {}\n' });
  check('terraform/invalid-config', beside, [
    'provider "aws" {}\nprovider "aws" {«¦ alias = "west" »}',
    'terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws" }\n  }\n}\nterraform {\n  «required_providers {}¦backend "local" {}»\n}',
    'terraform {\n  required_providers {\n    aws = «{ source = "hashicorp/aws" }¦"~> 2.0"»\n  }\n}\nterraform {\n  required_providers {}\n}',
    'resource "aws_eip" "a" { depends_on = [aws_instance.a«.tags¦»] }',
    'resource "aws_eip" "a" { depends_on = [aws_eip.b[«*¦0»]] }\nresource "aws_eip" "b" { count = 1 }',
    'resource "aws_route" "a" {\n  route_table_id = "a"\n  «target¦gateway_id» = "b"\n}',
    'resource "aws_subnet" "a" { «cidr_block¦vpc_id» = "a" }',
    'resource "aws_instance" "b" {\n  root_block_device «= ¦»{\n    volume_size = 20\n  }\n}',
    'resource "aws_vpc" "a" {\n  tags «¦= »{\n    Name = "a"\n  }\n}',
    'resource "aws_security_group" "a" {\n  ingress {\n    «source¦description» = "a"\n  }\n}',
    'output "a" { value = aws_instance.a.«state¦instance_state» }',
    'module "net" {\n  source = "./net"\n  «version = "1.0"¦»\n}',
  ]);
  check('terraform/missing-file', (path) => ({ ...beside(`locals { a = file("${path}") }`), 'boot.sh': 'true\n' }), [
    '«../¦»boot.sh',
  ]);
  check('terraform/undefined-reference', beside, [
    'variable "pools" { type = list(object({ size = number })) }\nlocals { a = [for p in var.pools : [for i in range(2) : p.«disk¦size»]] }',
    'variable "m" { default = { a = 1 } }\nlocals { a = «var.m.b¦try(var.m.b, var.m.a)» }',
  ]);
  check(
    'terraform/undefined-reference',
    (values) => ({
      ...beside('variable "m" { default = { a = 1 } }\nlocals { a = var.m.b }'),
      'prod.tfvars.example': values,
    }),
    ['«¦m = {\n  b = 2\n}»'],
  );
  check(
    'terraform/undefined-reference',
    (use) => ({
      ...beside(`module "net" {\n  source = "./net"\n  count = 2\n}\nlocals { a = ${use} }`),
      'net/main.tf': 'output "id" { value = "a" }\n',
    }),
    ['module.net[0].«name¦id»', 'module.net[*].«name¦id»', 'module.net.*.«name¦id»'],
  );
  check(
    'terraform/undefined-reference',
    (rest) => ({
      ...beside(`module "net" {\n  source = "./net"\n${rest}`),
      'net/main.tf': 'output "ids" { value = { first = "a" } }\n',
    }),
    [
      '}\nlocals { a = module.net«¦["ids"]».first }',
      '  for_each = toset(["east"])\n}\nlocals { a = module.net[«"east"¦*»].east }',
    ],
  );
  check(
    'file/unreadable',
    (test) => ({
      'main.tf': 'resource "aws_instance" "a" {\n  user_data = templatefile("boot.tpl", { size = "big" })\n}\n',
      'boot.tpl': `#!/bin/sh\n%{ if ${test} }\nswapoff -a\n%{ endif }\nkubeadm init\n`,
    }),
    ['size «=¦==» "big"'],
  );
  check('terraform/undefined-reference', (line) => script(line, { 'main.tf': SERVER }), [
    'IP=$(terraform output -raw «address¦ip»)',
    'LOGIN=$(terraform output -raw login«¦ || echo ubuntu»)',
  ]);
});

describe('Vagrantfiles', () => {
  const machine = (lines, more = {}) => ({
    Vagrantfile: `Vagrant.configure("2") do |config|\n  config.vm.provision "shell", inline: "kubeadm init"\n${lines}\nend\n`,
    ...more,
  });
  check('file/unreadable', machine, [
    'config.vm.provider "virtualbox" «¦do »|vb|\n  vb.cpus = 2\nend',
    'config.vm.provision "shell", env: { "A" => "b" }«¦,» inline: "true"',
    'config.vm.provision "shell", :inline «=¦=>» "true"',
    'config.vm.network "forwarded_port", guest: 80, host«¦:» 8080',
    'config.vm.network "forwarded_port",«,¦» guest: 80',
    'class A\nend\nsize = ENV.fetch("SIZE", "2"«¦)».to_i',
    'config.vm.network "private_network", ip: "10.0.0.2"«,¦»',
    'a = «[1, 2¦"x".start_with?(?/) ? [1] :b»',
  ]);
  check(
    'host/invalid-vagrantfile',
    (name) => machine(`if false\n  config.vm.provision "shell", path: "${name}.sh"\nend`, { 'runtime.sh': 'true\n' }),
    ['«runtmie¦runtime»'],
  );
  check('shell/mistyped-line', (line) => machine('config.vm.provision "shell", path: "ip.sh"', { 'ip.sh': line }), [
    'echo "KUBELET_EXTRA_ARGS=--node-ip=10.0.0.«#{i}¦${#}»" > /etc/default/kubelet',
  ]);
  check(
    'shell/missing-file',
    (name) => ({
      Vagrantfile: `Vagrant.configure("2") do |config|\n  config.vm.provision "shell", path: "${name}"\nend\n`,
      'kube/base.sh': 'true\n',
    }),
    ['kube«-¦/»base.sh'],
  );
  check(
    'shell/unset-variable',
    (env) =>
      machine(`if false\n  config.vm.provision "shell", path: "other.sh", env: ${env}\nend`, {
        'other.sh': '#!/bin/sh\napt-get install -y kubeadm=$RELEASE\n',
      }),
    ['{ "«PIN¦RELEASE»" => "1" }', '«{}¦settings»'],
  );
});

describe('scripts', () => {
  check('file/unreadable', script, ['ip="$(hostname -I | «| ¦»cut -f1)"']);
  check('shell/invalid-arguments', strictScript, [
    'mkdir -«f¦p» /etc/containerd',
    'cp -«o¦t»backup a b',
    'git clone --«brnach¦branch» v1 https://example.com/a',
  ]);
  check('shell/invalid-arguments', strictScript, ['apt-get install -y containerd.io=1.6.21«¦-1»']);
  check(
    'shell/missing-file',
    (name) => ({
      'deploy.sh': `#!/bin/bash\ncd "$(dirname "$0")/plays"\nansible-playbook -i hosts ${name}\n`,
      'plays/main.yaml': '- hosts: all\n  become: true\n  tasks:\n    - command: kubeadm init\n',
      'plays/hosts': 'first\n',
    }),
    ['«prepare¦main».yaml'],
  );
  check('shell/misspelt-command', strictScript, [
    '«pyhton3¦python3» -m pip install ansible',
    'release«: ¦=»1.30\necho $release',
    '«kbectl¦kubectl» --kubeconfig /root/conf apply -f https://example.com/a.yaml',
  ]);
  check('shell/unset-variable', script, [
    'cat > /etc/yum.repos.d/a.repo <<«EOF¦"EOF"»\n[a]\nbaseurl=https://example.com/el7-$basearch\nEOF',
    'SSH_HOST=a\nscp "$«SSH_HSOT¦SSH_HOST»:/tmp/a" .',
  ]);
  check('shell/invalid-arguments', script, ['kubeadm token create --«pritn¦print»-join-command']);
  check(
    'shell/missing-file',
    (line) =>
      script(`git clone https://example.com/a.git\ncd plays\n${line}`, {
        'plays/k8s-cluster.yml': '- hosts: all\n  tasks: []\n',
      }),
    ['ansible-playbook -K k8s-cluster.«yaml¦yml»'],
  );
  check(
    'shell/missing-file',
    (line) =>
      script(line, { 'net/cni.yml': 'a: b\n', 'README.md': '# kubeadm\n\n```\n├── net/\n```\n\nSee `net/`.\n' }),
    ['kubectl apply -f net/cni.«yaml¦yml»', 'cp /vagrant/net/cni.«yaml¦yml» /tmp/'],
  );
  check('kubeadm/unknown-flag', script, ['kubeadm join --node-name«:¦=»$1 --discovery-file a']);
  check(
    'shell/misspelt-command',
    (name) => ({
      ...chores(20),
      'pi/01.sh': 'kubeadm init\n',
      [`pi/${name}`]: 'kubektl taint nodes a b-\nsed -i d a\n',
    }),
    ['«20-cluster¦20-blog».sh'],
  );
});

describe('playbooks', () => {
  check('ansible/invalid-task', play, ['- «blcok¦block»:\n    - command: "true"']);
  check('ansible/template-syntax', play, [
    '- command: "echo {% for h «¦in »groups.all %}a{% endfor %}"',
    '- command: "echo {% if true %}a{% endif« %¦» %}"',
  ]);
  check(
    'ansible/template-syntax',
    (name) =>
      play(`- command: echo {{ 1 | ${name} }}`, {
        'filter_plugins/own.py': `class Base:\n  def filters(self):\n    ${'# a '.repeat(60)}\n    pass\nclass FilterModule:\n  def filters(self):\n    return {'halve': halve}\n`,
      }),
    ['«iternary¦halve»'],
  );
  check(
    'ansible/undefined-variable',
    (template) => play('- template: {src: a.j2, dest: /etc/a}', { 'templates/a.j2': template }),
    [
      '{% for peer in groups.all %}{{ peer }}{% endfor %}\n{% for h in groups.all %}{% if h %}{{ «peer¦h» }}{% endif %}{% endfor %}\n',
    ],
  );
  check('ansible/undefined-variable', play, [
    '- include_role: {name: other.role}\n- command: hostname\n  register: «found¦answer»\n- command: echo {{ answer.stdout }}',
  ]);
  check(
    'ansible/undefined-variable',
    (name) => ({
      ...play(''),
      'site.yml': ['a', 'b', 'init']
        .map((step) => `- hosts: all\n  roles: [{role: kubeadm, step: ${step}}]\n`)
        .join(''),
      'roles/kubeadm/tasks/main.yml': `- command: kubeadm init --node-name {{ ${name} }}\n  when: step == 'init'\n`,
    }),
    ['inventory_«hostnme¦hostname»'],
  );
  check(
    'ansible/missing-file',
    (name) => ({
      'ansible.cfg': '[defaults]\nroles_path = roles\n',
      'playbooks/site.yml': `- hosts: all\n  roles: [kubeadm, ${name}]\n`,
      'roles/kubeadm/tasks/main.yml': '- command: kubeadm init\n',
      'roles/network/tasks/main.yml': '- command: "true"\n',
    }),
    ['«netwrk¦network»'],
  );
  check('ansible/missing-file', (task) => play(task, { 'files/net.yaml': 'a: b\n' }), [
    '- copy: {src: files/net.«yml¦yaml», dest: /tmp/net.yml}',
  ]);
  check(
    'ansible/missing-file',
    (folder) => ({ 'site.yml': `- import_playbook: ${folder}/init.yml\n`, 'plays/init.yml': play('')['site.yml'] }),
    ['«Plays¦plays»'],
  );
  check('ansible/undefined-variable', play, [
    '- command: hostname\n  register: own_name\n- command: "true"\n  when: «own_nmae¦own_name».stdout is defined',
  ]);
  check('shell/misspelt-path', play, [
    '- wait_for:\n    path: /var/lib/rancher/k3s/server«-¦/»node-token\n- slurp:\n    src: /var/lib/rancher/k3s/server«-¦/»node-token',
  ]);
});

describe('folders and settings', () => {
  const guest = (lines) => ({
    Vagrantfile:
      'Vagrant.configure("2") do |config|\n  config.vm.box = "ubuntu/jammy64"\n  config.vm.provision "shell", path: "node.sh"\nend\n',
    'node.sh': `apt-get install -y kubeadm kubectl kubelet\nkubeadm init\n${lines}\n`,
  });
  check('shell/missing-folder', guest, [
    '«¦mkdir -p /root/.kube»\ncp /etc/kubernetes/admin.conf /root/.kube/config',
    '«¦mkdir -p /vagrant/out»\nkubeadm token create > /vagrant/out/token\nls /vagrant/out/name',
    '«¦mkdir -p "$(cat /etc/share)"»\nkubeadm token create > /vagrant/out/token\nls /vagrant/out',
  ]);
  check('host/misspelt-setting', script, [
    'sysctl -w net.ipv4.ip_«foward¦forward»=1',
    "sed -i 's/SystemdCgroup = false/«SystemCgroup¦SystemdCgroup» = true/' /etc/containerd/config.toml",
    "sed -i '$a\\«SystemCgroup¦systemd_cgroup» = true' /etc/containerd/config.toml",
  ]);
  check(
    'host/invalid-vagrantfile',
    (lines) => ({
      Vagrantfile: `Vagrant.configure("2") do |config|\n${lines}\nconfig.vm.provision "shell", inline: "kubeadm init"\nend\n`,
    }),
    [
      'output = IO.popen("date")\ntext = «r¦output».read',
      'seed = «random_seed¦rand»',
      '«¦require "pp"»\nPP.pp(1)',
      'module Secrets\n  NET = "10.0.0."\nend\nnet = «Secret¦Secrets»::NET',
      'role = "agent"\nif role «=¦==» "server"\n  puts role\nend',
    ],
  );
});

describe('a flow with no sign of the cluster', () => {
  const files = {
    'README.md': '# A k3s lab\n',
    'head.sh': '#!/bin/sh\ncurl -sfL https://get.k3s.io | sh -\n',
    Vagrantfile: 'Vagrant.configure("2") do |config|\n  config.vm.provision "shell", path: "provision.sh"\nend\n',
  };
  test.each([
    ['counts in a small project', 0, 1],
    ['does not among many others', 20, 0],
  ])('%s', (_, others, count) => {
    expect(complaints({ ...files, ...chores(others) }).filter((line) => line.includes('provision.sh'))).toHaveLength(
      count,
    );
  });
});

test.each([
  ['kube-flannel-cfg', 1],
  ['vault', 0],
])('JSON in the ConfigMap %s', (name, count) => {
  const manifest = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  a.json: |\n    storage "a" {}\n`;
  const found = complaints(script(`kubectl apply -f - <<EOF\n${manifest}EOF`));
  expect(found.filter((line) => line.startsWith('file/invalid-content'))).toHaveLength(count);
});

test.each([
  ['1.28.9', '', 0],
  ['1.28.9', ' --upload-certs', 1],
  ['1.29.4', '', 1],
])('a wrong certificate key for kubeadm %s%s', (version, flag, count) => {
  const found = complaints({
    'init.sh': `#!/bin/sh\napt-get install -y kubeadm=${version}-1.1\nkubeadm init --certificate-key=ca.pem${flag}\n`,
  });
  expect(found.filter((line) => line.startsWith('kubeadm/invalid-value'))).toHaveLength(count);
});
