import { expect, test } from 'vitest';
import { clustersOf, nodesOf } from '../support/inspect.js';

const INIT = 'kubeadm init --pod-network-cidr=10.244.0.0/16';
const JOIN = 'kubeadm join $MASTER:6443 --token $TOKEN --discovery-token-unsafe-skip-ca-verification';
const K3S = 'curl -sfL https://get.k3s.io | sh -s -';
const script = (...lines) => ['#!/bin/bash', ...lines, ''].join('\n');
const machine = (name, path) =>
  `config.vm.define "${name}" do |node|\nnode.vm.hostname = "${name}"\nnode.vm.provision "shell", path: "${path}"\nend`;
const vagrantfile = (...lines) => ['Vagrant.configure("2") do |config|', ...lines, 'end', ''].join('\n');
const server = (name, flags, more = '') =>
  `resource "hcloud_server" "${name}" {\n user_data = "#!/bin/sh\\n${K3S} ${flags}"\n${more}\n}\n`;

test('a loop of no rounds leaves no worker', () => {
  const Vagrantfile = vagrantfile(machine('master', 'a.sh'), '(1..0).each do |i|', machine('w#{i}', 'b.sh'), 'end');
  expect(nodesOf({ Vagrantfile, 'a.sh': script(INIT), 'b.sh': script(JOIN) })).toEqual(['master control-plane']);
});

test('a machine that is named for the control plane joins it by a generated script', () => {
  const Vagrantfile = vagrantfile(machine('cp1', 'a.sh'), machine('cp2', 'join-2.sh'), machine('n1', 'join.sh'));
  expect(nodesOf({ Vagrantfile, 'a.sh': script(INIT) })).toEqual(['cp1 control-plane, cp2 control-plane, n1 worker']);
});

test('the config of an etcd member starts no cluster', () => {
  const etcd = script(
    'cat > /tmp/etcd.yaml <<EOF\napiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nEOF',
    'kubeadm init phase etcd local --config "/tmp/$(hostname).yaml"',
  );
  const Vagrantfile = vagrantfile(machine('master', 'a.sh'), machine('etcd1', 'etcd.sh'));
  expect(nodesOf({ Vagrantfile, 'a.sh': script(INIT), 'etcd.sh': etcd })).toEqual(['master control-plane, etcd1 etcd']);
});

test('what a script computes is no name', () => {
  const joins = script(`ssh "$1" "${INIT}"`, `ssh "node-$(next_id)" "${JOIN}"`);
  expect(nodesOf({ 'up.sh': joins })).toEqual(['? control-plane, node-* worker']);
});

test('a machine that joins is a node, whatever it is called', () => {
  const agent = 'agent --server https://10.0.0.1:6443 --token t';
  const main = server('master', 'server') + server('worker', agent) + server('edge', agent);
  expect(nodesOf({ 'main.tf': main })).toEqual(['master control-plane, worker worker, edge worker']);
});

const CALL = 'module "k" {\n  source = "../k"\n}\n';
const SIZED = `variable "names" {}\nvariable "token" {}\n${server('a', 'server', 'for_each = toset(var.names)\nname = each.key')}`;

test.each([
  [
    'the inputs of a Terragrunt unit',
    {
      'modules/k3s/main.tf': SIZED,
      'live/terragrunt.hcl':
        'locals {\n n = "one"\n}\nterraform {\n source = "${get_repo_root()}/modules//k3s"\n}\ninputs = {\n names = [local.n]\n}\n',
    },
  ],
  [
    'files of variables that complete each other',
    { 'main.tf': SIZED, 'a.tfvars': 'names = ["one"]', 'b.tfvars': 'token = "t"' },
  ],
])('Terraform follows %s', (_, files) => {
  expect(nodesOf(files)).toEqual(['one control-plane']);
});

test('Terraform follows a splat of templates', () => {
  const main = `data "template_file" "boot" {
  count    = 2
  template = file("boot.sh")
  vars     = { role = count.index == 0 ? "server" : "agent --server https://a:6443" }
}
resource "hcloud_server" "vm" {
  count     = 2
  name      = "vm\${count.index}"
  user_data = element(data.template_file.boot.*.rendered, count.index)
}`;
  const [{ nodes }] = clustersOf({ 'main.tf': main, 'boot.sh': script(`${K3S} \${role}`) });
  expect(nodes.map(({ name, role, guess }) => [name.value, role, guess])).toEqual([
    ['vm0', 'control-plane', null],
    ['vm1', 'worker', null],
  ]);
});

test.each([
  [
    'the network config of its disk',
    'cloudinit = libvirt_cloudinit_disk.a.id',
    'resource "libvirt_cloudinit_disk" "a" {\n network_config = "ethernets:\\n  e:\\n    addresses:\\n      - 10.0.0.5/24"\n}',
  ],
  [
    'an interface that a local names',
    'network_interface {\n network_interface_id = local.nic\n}',
    'locals {\n nic = aws_network_interface.a.id\n}\nresource "aws_network_interface" "a" {\n private_ips = ["10.0.0.5"]\n}',
  ],
  ['a dynamic block', 'dynamic "network" {\n for_each = ["10.0.0.5"]\n content {\n ip = network.value\n }\n}', ''],
])('a machine has the address in %s', (_, inside, beside) => {
  expect(nodesOf({ 'main.tf': server('master', 'server', inside) + beside })).toEqual([
    'master control-plane 10.0.0.5',
  ]);
});

test('Terraform groups values, and finds patterns', () => {
  const main = `locals {
  rows   = [{ role = "a", net = "10.0.0.5/24" }, { role = "a", net = "10.0.0.6/24" }]
  groups = { for row in local.rows : row.role => regex("^[^/]+", row.net)... }
}
${server('a', 'server', 'name = replace("k3s_1 x", "/[_ ]/", "-")\nip = local.groups["a"][1]')}`;
  expect(nodesOf({ 'main.tf': main })).toEqual(['k3s-1-x control-plane 10.0.0.6']);
});

test('a host that Terraform only connects to has the name of its row', () => {
  const main = `resource "null_resource" "a" {
  for_each = { pi = { ip = "10.0.0.5" } }
  connection {
    host = each.value.ip
  }
  provisioner "remote-exec" {
    inline = ["${K3S} server"]
  }
}`;
  expect(nodesOf({ 'main.tf': main })).toEqual(['pi control-plane 10.0.0.5']);
});

test('a group that starts empty has no workers', () => {
  const agents = `resource "aws_launch_template" "agent" {
  user_data = "#!/bin/sh\\n${K3S} agent --server https://a:6443 --token t"
}
resource "aws_autoscaling_group" "agent" {
  desired_capacity = 0
  launch_template {
    id = aws_launch_template.agent.id
  }
}`;
  expect(nodesOf({ 'main.tf': server('master', 'server') + agents })).toEqual(['master control-plane']);
});

test('a module from elsewhere that is named for k3s stands for a cluster', () => {
  expect(clustersOf({ 'main.tf': 'module "a" {\n  source = "someone/k3s/cloud"\n}\n' })).toMatchObject([
    { installer: 'k3s' },
  ]);
});

test.each([
  ['a plain table', { 'nodes.txt': 'a-1 10.0.0.5 master\nb-1 10.0.0.6 worker\n' }, 'a-1', 'b-1'],
  [
    'an earlier step',
    {
      '1-machines/make.sh': script(
        'qm create 1 --name master --ipconfig0 ip=10.0.0.5/24',
        'qm create 2 --name worker --ipconfig0 ip=10.0.0.6/24',
      ),
    },
    'master',
    'worker',
  ],
])('the machines of a script are those of %s', (_, files, first, second) => {
  const scripts = { '2-install/init.sh': script(INIT), '2-install/join.sh': script(JOIN) };
  expect(nodesOf({ ...files, ...scripts })).toEqual([`${first} control-plane 10.0.0.5, ${second} worker 10.0.0.6`]);
});

test('servers of another Vagrantfile are another cluster', () => {
  const files = (folder, flags) => ({
    [`${folder}/Vagrantfile`]: vagrantfile(machine('server', 'a.sh')),
    [`${folder}/a.sh`]: script(`${K3S} server ${flags}`),
  });
  expect(
    clustersOf({ ...files('a', '--cluster-init'), ...files('b', '--server https://lb:6443 --token t') }),
  ).toHaveLength(2);
});

test('the row that a machine is counted from gives its role and address', () => {
  const main = `locals {
  rows = [{ name = "odin", ip = "10.0.0.5", master = true }, { name = "thor", ip = "10.0.0.6", master = false }]
}
resource "libvirt_domain" "vm" {
  count = alltrue([sum([1, 1]) == 2, anytrue([false, true])]) ? 0 : 1
}
resource "libvirt_domain" "row" {
  count = length(local.rows)
  name  = title(local.rows[count.index].name)
}`;
  expect(nodesOf({ 'main.tf': main, 'init.sh': script(INIT), 'join.sh': script(JOIN) })).toEqual([
    'Odin control-plane 10.0.0.5, Thor worker 10.0.0.6',
  ]);
});

test('beside a `cp`, a row of machines are the workers', () => {
  const main = ['cp', 'pi1', 'pi2'].map((name) => `resource "libvirt_domain" "${name}" {\n}\n`).join('');
  expect(nodesOf({ 'main.tf': main, 'init.sh': script(INIT), 'join.sh': script(JOIN) })).toEqual([
    'cp control-plane, pi1 worker, pi2 worker',
  ]);
});

test("a cluster built by hand does not take the plugin of another installer's run", () => {
  const files = {
    'a/init.sh': script(INIT, 'kubectl apply -f "https://example.com/weave-$(arch).yaml"'),
    'b/up.sh': script('kube-apiserver --etcd-servers=https://10.0.0.5:2379 --service-cluster-ip-range=10.32.0.0/24'),
  };
  expect(clustersOf(files).map(({ networkPlugin }) => networkPlugin.value)).toEqual(['Weave', null]);
});

test('a server of something else is no node of a fleet that sets itself up', () => {
  const others = ['app_server', 'build_agent'].map((name) => `resource "aws_instance" "${name}" {\n}\n`).join('');
  expect(nodesOf({ 'main.tf': server('k3s', 'server') + others })).toEqual(['k3s control-plane']);
});

test.each([
  ['folders', { 'k/main.tf': server('a', 'server'), 'dev/main.tf': CALL, 'prod/main.tf': CALL }],
  ['files of variables', { 'main.tf': server('a', 'server'), 'dev.tfvars': 'n = 1', 'prod.tfvars': 'n = 2' }],
])('Terraform makes a cluster for each of the %s of environments', (_, files) => {
  expect(nodesOf(files)).toEqual(['a control-plane', 'a control-plane']);
  expect(clustersOf(files).map(({ name }) => name)).toEqual(['dev', 'prod']);
});

test('a table in CSV makes machines', () => {
  const rows = 'for_each = { for row in csvdecode(file("rows.csv")) : row.name => row }\nname = each.key';
  const address = 'ipconfig0 = "gw=10.0.0.1,ip=${cidrhost(each.value.net, -2)}/24"';
  const files = { 'main.tf': server('a', 'server', `${rows}\n${address}`), 'rows.csv': 'name,net\none,10.0.0.0/24\n' };
  expect(nodesOf(files)).toEqual(['one control-plane 10.0.0.254']);
});

test('a machine has the name that its user data gives it', () => {
  const main = `resource "aws_instance" "a" {\n  user_data = "#!/bin/sh\\nhostnamectl set-hostname one\\n${INIT}"\n}\n`;
  expect(nodesOf({ 'main.tf': main })).toEqual(['one control-plane']);
});
