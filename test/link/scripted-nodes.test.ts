import { expect, test } from 'vitest';
import { inspectionAsText } from '../../src/report/inspect/text.js';
import { modelOf } from '../support/lint.js';
import { clustersOf, inspected, nodesOf } from '../support/inspect.js';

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

test('a script at a path that is not followed is the one of that name', () => {
  const files = {
    'up.sh': script('. "$TOP/lib/names"', 'ssh "$LEADER" bash "$REMOTE/first.sh" 10.0.0.5'),
    'lib/names': 'LEADER=one\n',
    'nodes/first.sh': script(`${K3S} --node-ip "$1"`),
  };
  expect(nodesOf(files)).toEqual(['one control-plane 10.0.0.5']);
});

test('a prompt takes its default', () => {
  const setup = script('read -p "Range: " RANGE', 'kubeadm init --pod-network-cidr "${RANGE:-10.9.0.0/16}"');
  expect(clustersOf({ 'up.sh': setup })).toMatchObject([{ podRanges: [{ value: '10.9.0.0/16' }] }]);
});

test('a lone server is where its agents join it', () => {
  const files = { 'server.sh': script(K3S), 'agent.sh': script(`${K3S} agent --server https://10.0.0.5:6443 -t x`) };
  expect(nodesOf(files)).toEqual(['? worker, ? control-plane 10.0.0.5']);
});

test('a file of settings for each role makes one fleet', () => {
  const files = {
    'up.sh': script(INIT),
    'masters.conf': 'node_ip="10.0.0.1 10.0.0.2"\nnode_name="master-1 master-2"\n',
    'nodes.conf': 'node_ip="10.0.0.3 10.0.0.4"\nnode_name="node-1 node-2"\n',
  };
  expect(nodesOf(files)[0]).toMatch(/master-2 control-plane 10.0.0.2, node-1 worker 10.0.0.3/);
});

test('a join that the master writes anew outranks the one that was committed', () => {
  const files = {
    Vagrantfile: vagrantfile(
      machine('master', `inline: "${INIT}; kubeadm token create --print-join-command > /vagrant/join.sh"`),
      machine('worker', 'inline: "bash /vagrant/join.sh"'),
    ),
    'join.sh': 'kubeadm join 10.9.9.9:6443 --token $T --discovery-token-unsafe-skip-ca-verification\n',
  };
  expect(clustersOf(files)[0].nodes.map(({ joins }) => joins.state)).toEqual(['absent', 'unknown']);
});

test("a trigger's Ruby code runs commands, once", () => {
  const Vagrantfile = vagrantfile(
    ...['master', 'node1'].map((name) => machine(name, 'inline: "true"')),
    'config.trigger.after :up do |after|\nafter.only_on = "node1"\nafter.ruby do',
    `system("vagrant ssh master -c 'sudo ${INIT}'")\nend\nend`,
  );
  expect(modelOf({ Vagrantfile }).artifacts.commands.filter(({ argv }) => argv[0].value === 'kubeadm')).toHaveLength(1);
});

test('a cluster that is built by hand has the bridge and the domain that its nodes are given', () => {
  const files = {
    'kube-apiserver.service':
      '[Service]\nExecStart=/usr/local/bin/kube-apiserver --etcd-servers=https://10.0.0.1:2379\n',
    'bridge.conf': '{\n  "type": "bridge"\n}\n',
    'node.conf': 'clusterDomain: "lab.local"\n',
  };
  expect(clustersOf(files)).toMatchObject([{ networkPlugin: { value: 'bridge' }, dnsDomain: { value: 'lab.local' } }]);
});

test('a prompt that is left empty gets the value that the script then sets', () => {
  const setup = script('read -p "Range: " X', '[ -z "$X" ] && X=10.9.0.0/16', 'kubeadm init --pod-network-cidr $X');
  expect(clustersOf({ 'up.sh': setup })).toMatchObject([{ podRanges: [{ value: '10.9.0.0/16' }] }]);
});

test('a loop reads its hosts from a list', () => {
  const loop = 'while read -r ip; do k3sup join --ip "$ip" --server-ip 10.0.0.1; done < others';
  expect(nodesOf({ 'up.sh': script('k3sup install --ip 10.0.0.1', loop), others: '10.0.0.2\n10.0.0.3\n' })).toEqual([
    '10.0.0.1 control-plane 10.0.0.1, 10.0.0.2 worker 10.0.0.2, 10.0.0.3 worker 10.0.0.3',
  ]);
});

test('a node that is reached at an address has the name that goes with it', () => {
  const setup = script('declare -A AT=([cp1]=10.0.0.1 [w1]=10.0.0.2)', `ssh \${AT[cp1]} ${INIT}`);
  expect(nodesOf({ 'up.sh': setup })).toEqual(['cp1 control-plane 10.0.0.1, w1 worker 10.0.0.2']);
});

test('scripts and branches that prepare workers stand for them', () => {
  const worker = (name) => script(`hostnamectl set-hostname ${name}`, 'apt-get install -y kubeadm');
  expect(nodesOf({ 'master.sh': script(INIT), 'worker1.sh': worker('a'), 'worker2.sh': worker('b') })).toEqual([
    '? control-plane, a worker, b worker',
  ]);
  const setup = script('case $1 in', `master) ${INIT} ;;`, 'worker) echo "Now paste the join command" ;;', 'esac');
  expect(nodesOf({ 'setup.sh': setup })).toEqual(['? control-plane, ? worker']);
});

test('a Vagrant machine that gets kubeadm is a worker, whatever its name', () => {
  const prepare = 'inline: "apt-get install -y kubeadm"';
  const Vagrantfile = vagrantfile(
    machine('ada', `inline: "${INIT}"`),
    machine('bob', prepare),
    machine('nfs', prepare),
  );
  expect(nodesOf({ Vagrantfile })).toEqual(['ada control-plane, bob worker']);
});

test('a Vagrantfile gets what its makefile exports, and nothing else', () => {
  const Vagrantfile = vagrantfile(
    machine('master', `inline: "${INIT}"`),
    `if ENV["HA"] == "yes"\n${machine('master2', 'inline: "true"')}\nend`,
    `(1..ENV["WORKERS"].to_i).each do |i|\n${machine('worker#{i}', 'inline: "true"')}\nend`,
  );
  expect(nodesOf({ Vagrantfile, Makefile: 'export WORKERS ?= 2\n' })).toEqual([
    'master control-plane, worker1 worker, worker2 worker',
  ]);
});

test('a clone on Proxmox has the address that is set afterwards', () => {
  const made = (id, name) => `qm clone 9000 ${id} --name ${name}\nqm set ${id} --ipconfig0 ip=10.0.0.${id}/24`;
  expect(nodesOf({ 'vms.sh': script(made(1, 'master'), made(2, 'worker')), 'init.sh': script(INIT) })).toEqual([
    'master control-plane 10.0.0.1, worker worker 10.0.0.2',
  ]);
});

test('a choice of the plugin is left at its default', () => {
  const arm = (range) => `kubeadm init --pod-network-cidr ${range}`;
  const setup = script(
    'CNI=${CNI:-calico}',
    `if [ $CNI = flannel ]; then ${arm('10.1.0.0/16')}; else ${arm('10.2.0.0/16')}; fi`,
  );
  expect(clustersOf({ 'up.sh': setup })).toMatchObject([{ podRanges: [{ value: '10.2.0.0/16' }] }]);
});

test('Vagrantfiles of different sizes are a cluster each, whatever they share', () => {
  const lead = machine('master', 'path: "../init.sh"');
  const joiner = machine('node1', 'inline: "kubeadm join master:6443 --token $T"');
  const files = {
    'init.sh': script(INIT),
    'a/Vagrantfile': vagrantfile(lead),
    'b/Vagrantfile': vagrantfile(lead, joiner),
  };
  expect(nodesOf(files).sort()).toEqual(['master control-plane', 'master control-plane, node1 worker']);
  const idle = (...names) => vagrantfile(...names.map((name) => machine(name, 'inline: "true"')));
  expect(
    nodesOf({
      ...files,
      'a/Vagrantfile': idle('master', 'n1', 'node2'),
      'b/Vagrantfile': idle('master', 'node1', 'node2', 'node3'),
    }),
  ).toHaveLength(2);
});

test('one Vagrantfile may start two clusters', () => {
  const pair = [machine('#{site}-master', `inline: "${INIT}"`), machine('#{site}-worker', 'inline: "true"')];
  expect(nodesOf({ Vagrantfile: vagrantfile('%w[east west].each do |site|', ...pair, 'end') })).toEqual([
    'east-master control-plane, east-worker worker',
    'west-master control-plane, west-worker worker',
  ]);
});

test("a provider's overrides count, and a name that a machine's block sets on the whole is its own", () => {
  const define = (name, more) => `config.vm.define "${name}" do |node|\nconfig.vm.hostname = "${name}"\n${more}\nend`;
  const override = `node.vm.provider :libvirt do |_, over|\nover.vm.provision "shell", inline: "${INIT}"\nend`;
  expect(nodesOf({ Vagrantfile: vagrantfile(define('master', override), define('node1', '')) })).toEqual([
    'master control-plane, node1 worker',
  ]);
});

test('each item of a list is a machine, though its address is not known', () => {
  const loop = 'for ip in "$(find-ip a)" "$(find-ip b)"; do k3sup join --ip "$ip" --server-ip 10.0.0.1; done';
  expect(clustersOf({ 'up.sh': script('k3sup install --ip 10.0.0.1', loop) })[0].nodes).toHaveLength(3);
  const listed = [
    'a=$(find-ip a); b=$(find-ip b); all=($a $b)',
    'for ip in "${all[@]}"; do k3sup join --ip "$ip"; done',
  ];
  expect(clustersOf({ 'up.sh': script('k3sup install --ip 10.0.0.1', ...listed) })[0].nodes).toHaveLength(3);
});

test("a script for a node, beside the master's own, stands for a worker", () => {
  const install = 'apt-get install -y kubeadm';
  expect(nodesOf({ 'master.sh': script(install, INIT), 'node.sh': script(install) })).toEqual([
    '? control-plane, ? worker',
  ]);
  expect(nodesOf({ 'master.sh': script(INIT), 'node.sh': script(install) })).toEqual(['? control-plane']);
});

test('another chapter of a guide may install the plugin', () => {
  const block = (line) => `\`\`\`bash\n${line}\n\`\`\`\n`;
  const files = { 'docs/1.md': block(INIT), 'docs/2.md': block('kubectl apply -f https://example.org/calico.yaml') };
  expect(inspected(files).clusters).toMatchObject([{ networkPlugin: { value: 'Calico' } }]);
});

test('a Vagrantfile that a script edits is read as it is committed', () => {
  const workers = `N = 1\n(1..N).each do |i|\n${machine('worker#{i}', 'inline: "true"')}\nend`;
  const Vagrantfile = vagrantfile(machine('master', `inline: "${INIT}"`), workers);
  const up = script('sed -i "s/N = 1/N = $1/" Vagrantfile', 'vagrant up');
  expect(nodesOf({ Vagrantfile, 'up.sh': up })).toEqual(['master control-plane, worker1 worker']);
});

test('the command that computes a value is not shown in its place', () => {
  const text = inspectionAsText(
    inspected({ 'up.sh': script(`${INIT} --kubernetes-version $(kubeadm version -o short)`) }),
  );
  expect(text).toMatch(/^ {2}Kubernetes +\? /m);
});
