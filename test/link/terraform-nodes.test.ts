import { expect, test } from 'vitest';
import { complaints } from '../support/healthy.js';
import { nodesOf } from '../support/inspect.js';

const K3S = 'curl -sfL https://get.k3s.io | sh -s -';
const SERVES = `user_data = "#!/bin/sh\\n${K3S} server"`;
const JOINS = `user_data = "#!/bin/sh\\n${K3S} agent --server https://a:6443 --token t"`;
const block = (head, ...lines) => [`${head} {`, ...lines, '}', ''].join('\n');
const resource = (type, name, ...lines) => block(`resource "${type}" "${name}"`, ...lines);
const MASTER = resource('aws_instance', 'master', SERVES);

const group = (name, ...lines) =>
  resource('aws_autoscaling_group', name, block('launch_template', 'id = aws_launch_template.lt.id'), ...lines);

test.each([
  [
    'the tag of its group',
    '',
    group('a', 'desired_capacity = 2', block('tag', 'key = "Name"', 'value = "bee"')),
    'bee[0] worker, bee[1] worker',
  ],
  [
    'the tags of its template',
    block('tag_specifications', 'resource_type = "instance"', 'tags = { Name = "bee" }'),
    group('a', 'min_size = 1'),
    'bee[0] worker',
  ],
  ['all its groups', '', group('a', 'min_size = 1') + group('b', 'min_size = 1'), 'lt[0] worker, lt[1] worker'],
  ['a group that may grow from nought', '', group('a', 'min_size = 0', 'max_size = 3'), 'lt[*] worker'],
])('the machines of a template go by %s', (_, inside, groups, workers) => {
  const main = MASTER + resource('aws_launch_template', 'lt', JOINS, inside) + groups;
  expect(nodesOf({ 'main.tf': main })).toEqual([`master control-plane, ${workers}`]);
});

test.each([
  ['a block of tags', block('tags', 'Name = "bee"'), 'bee'],
  ['tags that a function makes', 'tags = "${merge(var.tags, map("Name", "bee"))}"', 'bee'],
  ['a name with an unknown end', 'count = 1\ntags = { Name = "server-${count.index}-${var.user}" }', 'server-0-*'],
  ['its own name before a tag', 'name = "bee"\ntags = { name = "project" }', 'bee'],
])('a machine goes by %s', (_, lines, name) => {
  expect(nodesOf({ 'main.tf': resource('aws_instance', 'a', SERVES, lines) })).toEqual([`${name} control-plane`]);
});

test('a module of Terraform 0.11 is found by its bare name, and is passed its count', () => {
  const bees = resource('aws_instance', 'a', JOINS, 'count = "${var.count}"', 'tags = { Name = "b${count.index}" }');
  const files = {
    'main.tf': MASTER + block('module "b"', 'source = "bees"', 'count = "2"'),
    'bees/main.tf': `variable "count" {}\n${bees}`,
  };
  expect(nodesOf(files)).toEqual(['master control-plane, b0 worker, b1 worker']);
});

test.each([
  block('variable "m"', 'type = "map"', block('default =', block('east', 'zone = "a"'))),
  block('output "wait"', 'value = "curl -w %{http_code} ${aws_instance.master.public_ip}"'),
])('what only Terraform 0.11 took is no error in a file of its time: %s', (code) => {
  const unreadable = (more) =>
    complaints({ 'main.tf': MASTER + code + more }).filter((line) => line.startsWith('file/unreadable'));
  expect(unreadable('')).toEqual([]);
  expect(unreadable(block('locals', 'a = var.m'))).toHaveLength(1);
});

const NAMED = `variable "name" {}\n${resource('hcloud_server', 'a', SERVES, 'name = "${var.name}-master"')}`;

test.each([
  ['a folder within', { 'env-dev/main.tfvars': 'name = "a"', 'env-dev/state.tfvars': 'bucket = "b"' }, ['a']],
  ['each environment', { 'vars/dev.tfvars': 'name = "a"', 'vars/prod.tfvars': 'name = "b"' }, ['a', 'b']],
  ['a sample above', { '../cluster.tfvars.example': 'name = "a"' }, ['a']],
  ['no blank of a sample', { 'terraform.tfvars.example': 'name = ""' }, ['*']],
])('a module takes the variables of %s', (_, given, names) => {
  const files = Object.entries({ 'main.tf': NAMED, ...given }).map(([path, content]) => [
    `tf/${path}`.replace('tf/../', ''),
    content,
  ]);
  expect(nodesOf(Object.fromEntries(files))).toEqual(names.map((name) => `${name}-master control-plane`));
});

test.each([
  ['join("", range(1, 8, 3))', '147'],
  ['join("", regexall("[a-z]", "a1b"))', 'ab'],
  ['can(regex("x", "a")) ? "y" : "n"', 'n'],
  ['can(regex("a", "a")) ? "y" : "n"', 'y'],
  ['trim("--a-b-", "-")', 'a-b'],
  ['3 + -(parseint("010", 10) - 9)', '2'],
  ['join("", setsubtract(["b", "a", "c"], ["c"]))', 'ab'],
  ['join("", setintersection(setunion(["b"], ["a"]), ["b"]))', 'b'],
  ['format("%02v", 3)', '03'],
])('%s is %s', (expression, value) => {
  const main = resource('hcloud_server', 'a', SERVES, `name = "n\${${expression}}"`);
  expect(nodesOf({ 'main.tf': main })).toEqual([`n${value} control-plane`]);
});

test('each workspace that a table lists has a cluster', () => {
  const main = block('variable "n"', 'default = { blue = 0, green = 1 }') + MASTER;
  const bees = resource(
    'hcloud_server',
    'b',
    JOINS,
    'count = var.n[terraform.workspace]',
    'name = terraform.workspace',
  );
  expect(nodesOf({ 'main.tf': main + bees })).toEqual(['master control-plane', 'master control-plane, green worker']);
});

const INIT = 'kubeadm init --pod-network-cidr=10.244.0.0/16';
const JOIN = 'kubeadm join 10.0.0.5:6443 --token t --discovery-token-unsafe-skip-ca-verification';
const SCRIPTS = { 'init.sh': `#!/bin/sh\n${INIT}\n`, 'join.sh': `#!/bin/sh\n${JOIN}\n` };
const vm = (name, ...lines) => resource('proxmox_vm_qemu', name, `name = "${name}"`, ...lines);
const call = (name, ...lines) => block(`module "${name}"`, 'source = "someone/instance/aws"', ...lines);
const host = (name, groups) => resource('ansible_host', name, `name = "${name}"`, `groups = ${groups}`);

test.each([
  ['words in a tag', vm('a', 'tags = "k8s;worker"') + vm('b', 'tags = "k8s;master"'), 'b control-plane, a worker'],
  [
    "the groups of Ansible's provider",
    vm('a') + vm('b') + host('a', '["nodes"]') + host('b', '["nodes", "masters"]'),
    'b control-plane, a worker',
  ],
  [
    'the count that a module is passed',
    call('master') + call('worker', 'instance_count = 2'),
    'master control-plane, worker[0] worker, worker[1] worker',
  ],
  [
    'a group of fixed size',
    vm('master') +
      resource('yandex_compute_instance_group', 'workers', block('scale_policy', block('fixed_scale', 'size = 1'))),
    'master control-plane, workers[0] worker',
  ],
  [
    'a static subnet in a network config',
    vm('master', 'network_config = "address: 10.0.0.5\\n  netmask: 255.255.255.0"') + vm('worker'),
    'master control-plane 10.0.0.5, worker worker',
  ],
])('scripts are for the machines of %s', (_, main, nodes) => {
  expect(nodesOf({ 'main.tf': main, ...SCRIPTS })).toEqual([nodes]);
});

test("a folder named `test` among Terraform's is an environment", () => {
  expect(nodesOf({ 'terraform/test/main.tf': vm('master') + vm('worker'), ...SCRIPTS })).toEqual([
    'master control-plane, worker worker',
  ]);
});

const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
const PLAYS = play('master', `shell: ${INIT}`) + play('worker', `shell: ${JOIN}`);

test.each([
  ['a playbook copies it', { 'copy.yml': play('all', 'copy: { src: tf/, dest: /tmp/tf }', 'shell: kubeadm version') }],
  [
    'the template of an inventory lies about',
    { 'hosts.ini': '[master]\nm ansible_host=${a}\n[worker]\n%{ for a in all ~}\n${a}\n%{ endfor ~}\n' },
  ],
])('a module makes its machines though %s', (_, files) => {
  expect(nodesOf({ 'tf/main.tf': vm('master') + vm('worker'), 'site.yml': PLAYS, ...files })).toEqual([
    'master control-plane, worker worker',
  ]);
});

test('among other services, the machine that is named for the cluster is its node', () => {
  const files = { 'main.tf': vm('edge') + vm('k3s-1') + vm('pg'), 'site.yml': play('k3s', `shell: ${K3S}`) };
  expect(nodesOf(files)).toEqual(['k3s-1 control-plane']);
});

test('a playbook without hosts repeats the cluster that Terraform starts', () => {
  expect(nodesOf({ 'a/tf/main.tf': MASTER, 'b/site.yml': play('all', `shell: ${K3S}`) })).toEqual([
    'master control-plane',
  ]);
});

test('a machine that a script reaches by its address has the name that Terraform gives it', () => {
  const main = vm('master', 'ip = "10.0.0.5"') + vm('worker', 'ip = "10.0.0.6"');
  const files = { 'main.tf': main, 'up.sh': `#!/bin/sh\nssh 10.0.0.5 ${INIT}\nssh 10.0.0.6 ${JOIN}\n` };
  expect(nodesOf(files)).toEqual(['master control-plane 10.0.0.5, worker worker 10.0.0.6']);
});

test('machines of one name are told apart', () => {
  const bees = ['a', 'b'].map((name) => resource('aws_instance', name, JOINS, 'tags = { Name = "bee" }'));
  expect(nodesOf({ 'main.tf': MASTER + bees.join('') })).toEqual([
    'master control-plane, bee[a] worker, bee[b] worker',
  ]);
});

test('a step that connects to an elastic address runs on its machine', () => {
  const steps = [
    block('connection', 'host = aws_eip.e.public_ip'),
    block('provisioner "remote-exec"', `inline = ["${K3S}"]`),
  ];
  const main =
    resource('aws_instance', 'a') +
    resource('aws_instance', 'b') +
    resource('aws_eip', 'e', 'instance = aws_instance.b.id') +
    resource('null_resource', 'n', ...steps);
  expect(nodesOf({ 'main.tf': main })).toEqual(['b control-plane']);
});

test('each rendering of a cloud-config with its own host name is a machine', () => {
  const content = 'content = templatefile("boot.tpl", { name = "w${count.index}" })';
  const files = {
    'main.tf': resource('local_file', 'a', 'count = 2', 'filename = "w${count.index}.cfg"', content),
    'boot.tpl': `#cloud-config\nhostname: \${name}\nruncmd:\n  - ${JOIN}\n`,
    'init.sh': SCRIPTS['init.sh'],
  };
  expect(nodesOf(files)).toEqual(['? control-plane 10.0.0.5, w0 worker, w1 worker']);
});

test('an inventory that is written to where the checkout lies is the committed one', () => {
  const hosts = (name) => `[kube_control_plane]\n${name}\n[etcd]\n${name}\n[kube_node]\n${name}\n`;
  const files = {
    'kubespray/inventory/a/hosts.ini': hosts('one'),
    'tf/main.tf': resource(
      'local_file',
      'a',
      'filename = "/home/me/kubespray/inventory/a/hosts.ini"',
      `content = ${JSON.stringify(hosts('two'))}`,
    ),
  };
  expect(nodesOf(files)).toEqual(['one control-plane']);
});

test('a playbook has a cluster in each cloud', () => {
  const files = { 'a/main.tf': vm('master') + vm('worker'), 'site.yml': PLAYS };
  const other = resource('aws_instance', 'control') + resource('aws_instance', 'agent');
  expect(nodesOf({ ...files, 'b/main.tf': other })).toEqual([
    'master control-plane, worker worker',
    'control control-plane, agent worker',
  ]);
  expect(nodesOf({ ...files, 'b/main.tf': files['a/main.tf'] })).toHaveLength(1);
});

test("a playbook for Vagrant's machines is for Terraform's too, and one for other hosts is not", () => {
  const files = {
    'tf/main.tf': vm('master') + vm('worker'),
    'site.yml': PLAYS,
    'hosts.ini': '[master]\ncp1\n[worker]\nnode1\n',
  };
  const Vagrantfile = 'Vagrant.configure("2") do |c|\n  c.vm.define "cp1"\n  c.vm.define "node1"\nend\n';
  expect(nodesOf(files)).toHaveLength(1);
  expect(nodesOf({ ...files, Vagrantfile }).sort()).toEqual([
    'cp1 control-plane, node1 worker',
    'master control-plane, worker worker',
  ]);
});

test('a machine that is made from a template has its user data', () => {
  const bee = resource('aws_instance', 'bee', block('launch_template', 'id = aws_launch_template.lt.id'));
  expect(nodesOf({ 'main.tf': MASTER + resource('aws_launch_template', 'lt', JOINS) + bee })).toEqual([
    'master control-plane, bee worker',
  ]);
});

test('an inventory in YAML that Terraform writes gives the roles', () => {
  const member = (role, name) =>
    `${role}:\n  hosts:\n    x:\n      ansible_host: \${proxmox_vm_qemu.${name}.ssh_host}\n`;
  const content = `content = <<EOF\n${member('master', 'b')}${member('worker', 'a')}EOF`;
  const main = vm('a') + vm('b') + resource('local_file', 'i', 'filename = "i.yml"', content);
  expect(nodesOf({ 'main.tf': main, ...SCRIPTS })).toEqual(['b control-plane, a worker']);
});

test('a lone server that each file of variables makes is one cluster', () => {
  const main = ['a', 'b'].map((name) =>
    resource('hcloud_server', name, 'user_data = file("up.sh")', `name = "${name}"`),
  );
  const files = {
    'main.tf': main.join(''),
    'up.sh': `#!/bin/sh\n${K3S} server\n`,
    'dev.tfvars': 'n = 1',
    'prod.tfvars': 'n = 2',
  };
  expect(nodesOf(files)).toEqual(['a control-plane', 'b control-plane']);
});

test('a Terragrunt unit has the inputs of the files that it includes', () => {
  const files = {
    'modules/k/main.tf': NAMED,
    'live/root.hcl': `${block('locals', 'env = read_terragrunt_config(find_in_parent_folders("env.hcl"))')}inputs = { name = local.env.locals.name }\n`,
    'live/a/env.hcl': block('locals', 'name = "bee"'),
    'live/a/k/terragrunt.hcl':
      block('include "root"', 'path = find_in_parent_folders("root.hcl")') +
      block('terraform', 'source = "../../../modules/k"'),
  };
  expect(nodesOf(files)).toEqual(['bee-master control-plane']);
});
