import { describe, expect, test } from 'vitest';
import { locate } from '../../src/link/locate.js';
import { inspect } from '../../src/report/inspect/view.js';
import { LookAlikes } from '../../src/source/look-alikes.js';
import { modelOf } from '../support/lint.js';

const clustersOf = (files) =>
  inspect([{ model: modelOf(files), selection: { includes: () => true } }]).clusters.filter(
    ({ isExcerpt }) => !isExcerpt,
  );
const nodesOf = (files) =>
  clustersOf(files).map(({ nodes }) => nodes.map(({ name, role }) => `${name.value ?? '?'} ${role}`).join(', '));
const factsOf = (files) =>
  clustersOf(files).map((one) =>
    [one.kubernetesVersion, one.networkPlugin, ...one.podRanges, ...one.serviceRanges]
      .map(({ state, value }) => (state === 'known' ? value : state))
      .join(' '),
  );

const INIT = 'kubeadm init --pod-network-cidr=10.244.0.0/16';
const JOIN = 'kubeadm join $MASTER:6443 --token $TOKEN --discovery-token-unsafe-skip-ca-verification';
const K3S = 'curl -sfL https://get.k3s.io | sh -s -';
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
const instance = (name, more = '') => `resource "aws_instance" "${name}" {\n${more}\n}\n`;
const vagrantfile = (machines) =>
  `Vagrant.configure("2") do |config|\n${Object.entries(machines)
    .map(([name, body]) => `config.vm.define "${name}" do |node|\nnode.vm.hostname = "${name}"\n${body}\nend\n`)
    .join('')}end\n`;
const SITE = play('master', `command: ${INIT}`) + play('workers', `shell: ${JOIN}`);

describe('nodes that no command ties to a machine', () => {
  test('are the machines that Terraform makes', () => {
    const main =
      instance('master') + instance('worker', 'count = 2\ntags = { Name = "w-${count.index}" }') + instance('bastion');
    expect(nodesOf({ 'ansible/site.yml': SITE, 'infra/main.tf': main })).toEqual([
      'master control-plane, w-0 worker, w-1 worker',
    ]);
  });

  test('are the machines of a Vagrantfile that runs nothing', () => {
    const Vagrantfile = vagrantfile({ master: '', node1: '', 'nfs-server': '' });
    expect(nodesOf({ Vagrantfile, 'init.sh': INIT, 'join.sh': JOIN })).toEqual(['master control-plane, node1 worker']);
  });

  test('are not those of another cluster, nor of a file that commands pass by', () => {
    const other = { 'spray/hosts.ini': '[kube_control_plane]\nm1\n[etcd]\nm1\n[kube_node]\nw1\n' };
    expect(nodesOf({ ...other, 'lab/up.sh': K3S })).toContain('? control-plane');
    expect(nodesOf({ 'main.tf': instance('master') + instance('worker'), 'up.sh': `ssh 10.0.0.5 '${K3S}'` })).toEqual([
      '10.0.0.5 control-plane',
    ]);
  });

  test('say so if nothing is seen to join them', () => {
    const [{ nodes, unjoinedMachines }] = clustersOf({
      Vagrantfile: vagrantfile({ master: '', worker: '' }),
      'init.sh': INIT,
    });
    expect(nodes[1]).toMatchObject({ role: 'worker', roleGuess: expect.any(String) });
    expect(unjoinedMachines).toMatchObject([{ name: { value: 'worker' } }]);
  });

  test("are the hosts that kubespray's inventory builder makes", () => {
    const script = `git clone -b v2.24.1 https://github.com/kubernetes-sigs/kubespray.git
cd kubespray
python3 contrib/inventory_builder/inventory.py 10.0.0.1 10.0.0.2 10.0.0.3
ansible-playbook -i inventory/lab/hosts.yaml cluster.yml\n`;
    expect(nodesOf({ 'up.sh': script })).toEqual(['node1 control-plane, node2 control-plane, node3 worker']);
    expect(factsOf({ 'up.sh': script })).toEqual(['1.28.6 calico 10.233.64.0/18 10.233.0.0/18']);
  });
});

describe('one cluster', () => {
  test('has the scripts that its Vagrantfile does not use as spares', () => {
    const files = {
      Vagrantfile: vagrantfile({ master: 'node.vm.provision "shell", path: "files/alpine.sh"' }),
      'files/alpine.sh': `${INIT} --kubernetes-version v1.31.2`,
      'files/centos.sh': `${INIT} --kubernetes-version v1.29.2`,
    };
    expect(factsOf(files)).toEqual(['1.31.2 absent 10.244.0.0/16 10.96.0.0/12']);
  });

  test('may be started by either of two scripts, unless they disagree', () => {
    expect(nodesOf({ 'init.sh': INIT, 'init-ha.sh': `${INIT} --upload-certs`, 'join.sh': JOIN })).toEqual([
      '? control-plane, ? worker',
    ]);
    expect(nodesOf({ 'a.sh': `${INIT} --node-name a`, 'b.sh': `${INIT} --node-name b` })).toHaveLength(2);
    expect(nodesOf({ 'a.sh': INIT, 'b.sh': INIT.replace('244', '245') })).toHaveLength(2);
  });

  test('has a control-plane node for each config that one script writes', () => {
    const config = (name) =>
      `cat > ${name}.yaml <<E\napiVersion: kubeadm.k8s.io/v1alpha2\nkind: MasterConfiguration\nkubernetesVersion: v1.11.2\nE\n`;
    const files = { 'up.sh': `${['a', 'b', 'c'].map(config).join('')}kubeadm init --config a.yaml\n` };
    expect(nodesOf(files)).toEqual(['? control-plane, ? control-plane, ? control-plane']);
    expect(factsOf(files)[0]).toContain('10.96.0.0/12');
  });

  test('is not made of servers that join nobody', () => {
    const main = ['a', 'b'].map((name) => instance(name, 'user_data = file("up.sh")')).join('');
    expect(nodesOf({ 'main.tf': main, 'up.sh': `#!/bin/sh\n${K3S}\n` })).toHaveLength(2);
  });

  test("is not doubled by a copy of its API server's manifest", () => {
    const pod =
      'apiVersion: v1\nkind: Pod\nmetadata: { name: kube-apiserver }\nspec:\n  containers:\n    - name: kube-apiserver\n      command: [kube-apiserver, --etcd-servers=https://127.0.0.1:2379]\n';
    expect(clustersOf({ 'audit/kube-apiserver.yaml': pod })).toHaveLength(1);
    expect(clustersOf({ 'init.sh': INIT, 'audit/kube-apiserver.yaml': pod })).toMatchObject([{ installer: 'kubeadm' }]);
  });
});

describe('Ansible', () => {
  const hosts = '[master]\nm1\n[workers]\nw1\n';
  const expected = ['m1 control-plane, w1 worker'];

  test('runs a `run_once` task once for each batch of `serial`', () => {
    const site = (serial) => `- hosts: all\n  serial: ${serial}\n  tasks:
    - set_fact: { kind: "{{ 'server' if inventory_hostname == 'm1' else 'agent --server https://m1:6443' }}" }
      run_once: true
    - shell: ${K3S} {{ kind }} --datastore-endpoint x\n`;
    expect(nodesOf({ hosts, 'site.yml': site('[1, 5]').replace(' --datastore-endpoint x', '') })).toEqual(expected);
    expect(nodesOf({ hosts, 'site.yml': site(2) }).join()).not.toContain('worker');
  });

  test('takes the inventory that an ansible.cfg names outside its folder', () => {
    const config = '[defaults]\ninventory = ../hosts\n';
    const files = {
      hosts,
      'a/ansible.cfg': config,
      'k8s/ansible.cfg': config,
      'k8s/group_vars/all.yml': 'pods: 10.9.0.0/16\n',
    };
    const [cluster] = clustersOf({ ...files, 'k8s/site.yml': SITE.replace('10.244.0.0/16', '{{ pods }}') });
    expect(cluster).toMatchObject({
      nodes: [{ guess: null }, { guess: null }],
      podRanges: [{ origin: 'k8s/group_vars/all.yml:1' }],
    });
  });

  test.each([
    ['a playbook is included as if it were tasks', { 'site.yml': SITE, 'all.yml': play('all', 'include: site.yml') }],
    [
      'a path has two slashes',
      {
        'site.yml': play('master', 'include_tasks: "{{ playbook_dir }}//init.yml"'),
        'init.yml': `- command: ${INIT}\n`,
      },
    ],
  ])('ties a node to its host where %s', (_, files) => {
    expect(clustersOf({ hosts, ...files })[0].nodes[0]).toMatchObject({ name: { value: 'm1' }, guess: null });
  });

  test('roles outrank the layout whose group names they borrow', () => {
    const files = {
      'hosts.ini': '[master]\nm1\n[node]\nm2\n[all:vars]\nk3s_version=v1.31.2+k3s1\nmaster_ip=m1\n',
      'site.yml':
        play('master', `shell: ${K3S} server --cluster-init`) +
        play('node', `shell: ${K3S} server --server https://m1:6443`),
    };
    expect(nodesOf(files)).toEqual(['m1 control-plane, m2 control-plane']);
  });

  test("an inventory of one environment yields to no other environment's install", () => {
    const files = {
      'prod/hosts.ini': '[kube_control_plane]\np1\n[etcd]\np1\n[kube_node]\np2\n',
      'prod/group_vars/k8s_cluster/k8s-cluster.yml':
        'kube_network_plugin: calico\nkube_service_addresses: 10.233.0.0/18\n',
      'staging/k3s/config.yaml': 'cluster-init: true\ntls-san: [a.example.com]\n',
    };
    expect(clustersOf(files).map(({ installer }) => installer)).toEqual(['kubespray', 'k3s']);
  });
});

describe('values', () => {
  test('a pin with a star gives the minor', () => {
    expect(factsOf({ 'up.sh': `apt-get install 'kubeadm=1.30.*'\n${INIT}` })[0]).toMatch(/^1\.30 /);
  });

  test('a variable that a generated inventory hands on is a guess', () => {
    const files = {
      'site.yml': play('master', 'command: kubeadm init --kubernetes-version v{{ k8s_version }}'),
      'infra/variables.tf': 'variable "k8s_version" {\n  default = "1.31.2"\n}\n',
    };
    expect(clustersOf(files)[0].kubernetesVersion).toMatchObject({
      value: '1.31.2',
      origin: expect.stringContaining('a guess'),
    });
    expect(factsOf({ 'up.sh': INIT, 'vars.yml': 'k8s_version: 1.31.2\n' })[0]).toMatch(/^unknown /);
  });

  test('a flag for servers makes one, whatever a sourced file may set', () => {
    expect(clustersOf({ 'up.sh': `. /etc/site.env\n${K3S} --disable traefik` })).toMatchObject([
      { nodes: [{ role: 'control-plane', roleGuess: null }], podRanges: [{ value: '10.42.0.0/16' }] },
    ]);
  });

  test("kubespray's variables outside an inventory show a cluster", () => {
    const config = '# for kubespray\nextra:\n  kube_network_plugin: flannel\n  kube_pods_subnet: 10.9.0.0/18\n';
    expect(factsOf({ 'config.yml': config })).toEqual(['unknown flannel 10.9.0.0/18 10.233.0.0/18']);
  });

  test('a config is found by its name on the machine that it was sent to', () => {
    const config = 'apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.32.1\n';
    const site = play(
      'master',
      'template: { src: a.j2, dest: /tmp/c.yaml }',

      'shell: cd "$WORK" && kubeadm init --config c.yaml',
    );
    const files = { hosts: '[master]\nm1\n', 'site.yml': site, 'a.j2': config };
    expect(clustersOf(files)[0].kubernetesVersion.value).toBe('1.32.1');
    const model = modelOf(files);
    const command = model.artifacts.commands.find(({ argv }) => argv[0].value === 'kubeadm');
    expect(locate(model, 'c.yaml', command).files).toMatchObject([{ destination: '/tmp/c.yaml' }]);
  });
});

test('a dynamic part of user data is read where its collection has members', () => {
  const part = (role, line) =>
    `dynamic "part" {\n for_each = each.key == "${role}" ? [1] : []\n content {\n content = "#!/bin/sh\\n${line}"\n }\n}\n`;
  const main = `data "cloudinit_config" "c" {\n for_each = toset(["a", "b"])\n${part('a', INIT)}${part('b', 'kubeadm join 10.0.0.1:6443')}}
${instance('vm', 'for_each = toset(["a", "b"])\nuser_data = data.cloudinit_config.c[each.key].rendered')}`;
  expect(clustersOf({ 'main.tf': main })[0].nodes.map(({ role }) => role)).toEqual(['control-plane', 'worker']);
});

test("the files of a Ruby project's specs are test data", () => {
  const paths = ['spec/spec_helper.rb', 'spec/expected/a.json', 'other/spec/a.json'];
  const lookAlikes = new LookAlikes(modelOf(Object.fromEntries(paths.map((path) => [path, '']))).repository);
  expect(paths.slice(1).map((path) => lookAlikes.find(path, '')?.reason)).toEqual(['test data', undefined]);
});

test('an install command that nothing reaches shows its cluster, and its token stays hidden', () => {
  const manifest = `exec { 'init':\n  command => "${INIT} --token abcdef.0123456789abcdef --node-name #{name}",\n}\nnotice { "echo kubeadm init --x": }\n`;
  expect(factsOf({ 'init.pp': manifest })).toEqual(['unknown absent 10.244.0.0/16 10.96.0.0/12']);
  expect(JSON.stringify(clustersOf({ 'init.pp': manifest }))).not.toContain('0123456789abcdef');
  expect(nodesOf({ 'init.pp': manifest, 'up.sh': K3S })).toHaveLength(1);
});

test('a folder for each role makes one fleet', () => {
  const files = {
    'master/Vagrantfile': vagrantfile({ master: '' }),
    'worker/Vagrantfile': vagrantfile({ worker: '' }),
  };
  expect(nodesOf({ ...files, 'init.sh': INIT, 'join.sh': JOIN })).toEqual(['master control-plane, worker worker']);
});

test('the same hosts in two formats are one inventory', () => {
  const files = {
    'lab/hosts.ini': '[kube_control_plane]\nm1\n[etcd]\nm1\n[kube_node]\nw1\n',
    'lab/hosts.yaml':
      'all:\n  children:\n    kube_control_plane: { hosts: { m1: {} } }\n    kube_node: { hosts: { w1: {} } }\n',
  };
  expect(nodesOf(files)).toEqual(['m1 control-plane, w1 worker']);
});

describe('Vagrant', () => {
  const shell = (path) => `node.vm.provision "shell", path: "${path}"`;

  test('names a machine by `host_name`, or else as it is defined', () => {
    const Vagrantfile = vagrantfile({ a: shell('init.sh'), b: shell('tmp/join.sh') })
      .replace('node.vm.hostname = "b"', '')
      .replace('hostname = "a"', 'host_name = "first"');
    const [{ nodes, unjoinedMachines }] = clustersOf({ Vagrantfile, 'init.sh': INIT });
    expect(nodes).toMatchObject([
      { name: { value: 'first', state: 'known' } },
      { name: { value: 'b', state: 'unknown' }, role: 'worker' },
    ]);
    expect(unjoinedMachines).toEqual([]);
  });

  test('runs a playbook in each guest, although an inventory of localhost lies beside it', () => {
    const ansible = (playbook) => `node.vm.provision "ansible_local" do |a|\na.playbook = "${playbook}"\nend`;
    const files = {
      'hosts.ini': '[all]\nlocalhost ansible_connection=local\n',
      'a.yml': play('all', `command: ${INIT}`),
      'b.yml': play('all', `shell: ${JOIN}`),
    };
    expect(nodesOf({ ...files, Vagrantfile: vagrantfile({ a: ansible('a.yml'), b: ansible('b.yml') }) })).toEqual([
      'a control-plane, b worker',
    ]);
  });

  test('reads the constants of a required file, and takes the environment for empty', () => {
    const config = 'NAME = ENV["N"] && !ENV["N"].empty? ? ENV["N"] : "lab"\nrequire "./config"\n';
    const Vagrantfile = `require './config.rb'\n${vagrantfile({ '#{NAME}': shell('init.sh') })}`;
    expect(nodesOf({ Vagrantfile, 'config.rb': config, 'init.sh': INIT })).toEqual(['lab control-plane']);
  });
});

test('a machine among both masters and workers leads, whatever its name', () => {
  const guarded = (line) => `{ shell: "${line}", when: not done.stat.exists }`;
  const site =
    play('master', '{ stat: { path: /x }, register: done }', guarded(INIT)) +
    play('worker', '{ stat: { path: /y }, register: done }', guarded(JOIN));
  expect(nodesOf({ hosts: '[master]\nnode1\n[worker]\nnode1\nnode2\n', 'site.yml': site })).toEqual([
    'node1 control-plane, node2 worker',
  ]);
});

test('a command and the unit that takes over from it are one node, without an inventory too', () => {
  const site = play(
    'master',
    'command: k3s server --cluster-init',
    'template: { src: k3s.service.j2, dest: /etc/systemd/system/k3s.service }',
  );
  expect(
    nodesOf({ 'site.yml': site, 'templates/k3s.service.j2': '[Service]\nExecStart=/usr/local/bin/k3s server\n' }),
  ).toEqual(['? control-plane']);
});

test('a playbook for localhost repeats the one that Vagrant runs', () => {
  const tasks = play('all', 'include_tasks: init.yml');
  const Vagrantfile = vagrantfile({ a: 'node.vm.provision "ansible_local" do |a|\na.playbook = "a.yml"\nend' });
  const files = { hosts: '[all]\nlocalhost\n', 'a.yml': tasks, 'site.yml': tasks, 'init.yml': `- command: ${INIT}\n` };
  expect(nodesOf({ ...files, Vagrantfile })).toEqual(['a control-plane']);
});

test("Ruby's concat adds each item of a list", () => {
  const Vagrantfile = `names = ["master"]\nnames.concat(["node1", "node2"])\nVagrant.configure("2") do |c|\nnames.each { |name| c.vm.define name }\nend\n`;
  expect(nodesOf({ Vagrantfile, 'init.sh': INIT, 'join.sh': JOIN })).toEqual([
    'master control-plane, node1 worker, node2 worker',
  ]);
});

test('a guide that runs kubespray shows a cluster, with what its edits set', () => {
  const guide = `\`\`\`sh
git clone https://github.com/kubernetes-sigs/kubespray.git
sed -i 's/kube_network_plugin: calico/kube_network_plugin: cilium/' k8s-cluster.yml
echo "kube_pods_subnet: 10.9.0.0/16" >> k8s-cluster.yml
ansible-playbook -i inventory/lab/hosts.yaml cluster.yml
\`\`\`\n`;
  expect(factsOf({ 'README.md': guide })).toEqual(['unknown cilium 10.9.0.0/16 10.233.0.0/18']);
  expect(factsOf({ 'README.md': guide, 'init.sh': INIT })).toHaveLength(1);
  expect(factsOf({ 'README.md': 'Machines for kubespray.\n' })).toEqual([]);
});

test.each([
  ['git clone https://github.com/k3s-io/k3s-ansible.git', 'k3s'],
  ['- hosts: all\n  roles:\n    - role: ansible-role-linux-kubernetes', 'kubeadm'],
])('`%s` brings in a cluster of %s', (line, installer) => {
  expect(clustersOf({ [line.startsWith('-') ? 'site.yml' : 'up.sh']: `${line}\n` })).toMatchObject([
    { installer, nodes: [{ role: 'control-plane' }, { role: 'worker' }] },
  ]);
});

test('a variable says which of several plugins is likely', () => {
  const script = `CNI=calico\n. /etc/lab.env\n${INIT}\nif [ "$CNI" = calico ]; then kubectl apply -f calico.yml; else kubectl apply -f weave.yml; fi\n`;
  expect(clustersOf({ 'up.sh': script })[0].networkPlugin).toMatchObject({ value: 'Calico' });
});

test('localhost is no node for being in a group called controller', () => {
  const hosts = '[controller]\nlocalhost\n[master]\nm1\n[workers]\nw1\n';
  expect(nodesOf({ hosts, 'site.yml': SITE })).toEqual(['m1 control-plane, w1 worker']);
});

test('a host keeps its place although its address is a blank with spaces', () => {
  const hosts =
    '[master]\nm1 ansible_host=10.0.0.<first host> ansible_user=<your user>\n[workers]\nw1 ansible_host=<an address>\n';
  expect(nodesOf({ 'hosts.ini': hosts, 'site.yml': SITE })).toEqual(['m1 control-plane, w1 worker']);
});

test('NixOS hosts are nodes of the modules that they import', () => {
  const host = (name, module) => `{ imports = [ ../${module}.nix ]; networking.hostName = "${name}"; }`;
  const files = {
    'server.nix': '{ services.k3s = { enable = true; role = "server"; }; }',
    'agent.nix': '{ services.k3s = { enable = true; role = "agent"; serverAddr = "https://10.0.0.1:6443"; }; }',
    'hosts/a.nix': host('a', 'server'),
    'hosts/b.nix': host('b', 'agent'),
    'hosts/c.nix': host('c', 'agent'),
    'hosts/desk.nix': '{ networking.hostName = "desk"; }',
  };
  expect(nodesOf(files)).toEqual(['b worker, c worker, a control-plane']);
});

test('a launch template is as many nodes as its group starts with', () => {
  const main = `${instance('master')}resource "aws_launch_template" "worker" {}
resource "aws_autoscaling_group" "all" {\ndesired_capacity = 2\nlaunch_template {\nid = aws_launch_template.worker.id\n}\n}\n`;
  expect(nodesOf({ 'site.yml': SITE, 'main.tf': main })).toEqual([
    'master control-plane, worker[0] worker, worker[1] worker',
  ]);
});

test('notes show a cluster although their commands are in no code block', () => {
  const model = modelOf({ 'setup.md': `Don't skip this.\n$ sudo ${INIT}\nOn the workers\n${JOIN}\n` });
  expect(inspect([{ model, selection: { includes: () => true } }]).clusters).toMatchObject([
    { podRanges: [{ value: '10.244.0.0/16' }], nodes: [{ role: 'control-plane' }, { role: 'worker' }] },
  ]);
});

test('a kind cluster stands aside for any other', () => {
  const kind = { 'local/kind.yaml': 'kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n' };
  expect(nodesOf(kind)).toEqual(['kind-control-plane-1 control-plane']);
  expect(nodesOf({ ...kind, 'up.sh': K3S })).toEqual(['? control-plane']);
});

test('scripts that only join have the server of the guide', () => {
  const join = 'curl -sfL https://get.k3s.io | K3S_URL=https://10.0.0.1:6443 K3S_TOKEN=$1 sh -';
  expect(nodesOf({ 'join.sh': join, 'README.md': `\`\`\`sh\n${K3S}\n\`\`\`\n` })).toEqual([
    '? worker, ? control-plane',
  ]);
});

test('two set-ups for the same machines are one cluster', () => {
  const main = instance('master') + instance('worker');
  expect(nodesOf({ 'one/site.yml': SITE, 'two/site.yml': SITE, 'main.tf': main })).toEqual([
    'master control-plane, worker worker',
  ]);
});

test('a controller beside a master is no node', () => {
  const Vagrantfile = vagrantfile({ master: '', node1: '', controller: '' });
  expect(nodesOf({ Vagrantfile, 'init.sh': INIT, 'join.sh': JOIN })).toEqual(['master control-plane, node1 worker']);
});

test('a clone of kubespray stands for its cluster', () => {
  const up = 'git clone https://github.com/kubernetes-sigs/kubespray.git\ncd kubespray && vagrant up\n';
  expect(clustersOf({ 'up.sh': up })).toMatchObject([{ installer: 'kubespray' }]);
});

test('sample variables beside an inventory are no second cluster', () => {
  const files = {
    'inventory/lab/hosts.ini': '[kube_control_plane]\nm1\n[etcd]\nm1\n[kube_node]\nw1\n',
    'aws/sample-inventory/group_vars/k8s_cluster/k8s-cluster.yml':
      'kube_network_plugin: calico\nkube_service_addresses: 10.233.0.0/18\nkube_pods_subnet: 10.233.64.0/18\n',
  };
  expect(nodesOf(files)).toEqual(['m1 control-plane, w1 worker']);
});

test('a node keeps its own name where the inventory lists it again for a service', () => {
  const hosts = '[kubernetes]\nk8s-master ansible_host=10.0.0.4\n[redis_master]\nr1 ansible_host=10.0.0.4\n';
  expect(nodesOf({ hosts, 'up.sh': `${INIT} --apiserver-advertise-address=10.0.0.4` })).toEqual([
    'k8s-master control-plane',
  ]);
});

test('the one plugin that the files name is likely where flannel is off', () => {
  const nix =
    '{ pkgs, ... }: { services.k3s = { enable = true; extraFlags = "--flannel-backend=none"; }; environment.systemPackages = [ pkgs.cilium-cli ]; }';
  expect(clustersOf({ 'server.nix': nix })[0].networkPlugin).toMatchObject({ value: 'Cilium' });
});

test("a guide's config is no node besides that of its command", () => {
  const config =
    'apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nnetworking:\n  podSubnet: 10.50.0.0/16';
  const model = modelOf({ 'README.md': `~~~yaml\n${config}\n~~~\n\n~~~sh\nkubeadm init --config c.yaml\n~~~\n` });
  expect(inspect([{ model, selection: { includes: () => true } }]).clusters).toMatchObject([
    { podRanges: [{ value: '10.50.0.0/16' }], nodes: [{ role: 'control-plane' }] },
  ]);
});

test('machines of an unknown number take the arm of a script that they are named for', () => {
  const script = `if [ -f /etc/leader ]; then\n${K3S} server\nelif [ -f /etc/follower ]; then\n${K3S} agent --server https://10.0.0.1:6443\nfi\n`;
  const body = 'count = var.n\nprovisioner "remote-exec" {\nscript = "up.sh"\n}';
  const [{ nodes }] = clustersOf({ 'up.sh': script, 'main.tf': instance('master', body) + instance('agent', body) });
  expect(nodes.map(({ name, role }) => `${name.value} ${role}`).sort()).toEqual([
    'agent[*] worker',
    'master[*] control-plane',
  ]);
});

describe('machines that are only written down', () => {
  const scripts = { 'init.sh': INIT, 'join.sh': JOIN };
  test.each([
    [
      'prepare.sh',
      'cat >> /etc/hosts <<EOF\n10.0.0.1 cp1.lab cp1\n10.0.0.2 node1\n10.0.0.9 master-vip\nEOF',
      'cp1 control-plane, node1 worker',
    ],
    [
      'prepare.sh',
      'echo "10.0.0.1 k8s-m1" >> /etc/hosts\necho "10.0.0.2 k8s-w1" >> /etc/hosts',
      'k8s-m1 control-plane, k8s-w1 worker',
    ],
    [
      'README.md',
      '| Role | Host | IP |\n|-|-|-|\n| master | pi-1 | 10.0.0.1 |\n| worker | `pi-2` | 10.0.0.2 |',
      'pi-1 control-plane, pi-2 worker',
    ],
    ['vms.sh', 'VMS=(\n  "101 k8scp1 2 10.0.0.1"\n  "102 k8swk1 4 10.0.0.2"\n)', 'k8scp1 control-plane, k8swk1 worker'],
    ['README.md', '| web-1 | 10.0.0.1 |\n| web-2 | 10.0.0.2 |', '? control-plane, ? worker'],
  ])('in %s: %s', (path, content, nodes) => {
    expect(nodesOf({ ...scripts, [path]: content })).toEqual([nodes]);
  });
});

describe('settings that the user copies from a sample', () => {
  test('give the number of machines', () => {
    const main = `variable "workers" {}\n${instance('master')}${instance('worker', 'count = var.workers')}`;
    expect(nodesOf({ 'init.sh': INIT, 'main.tf': main, 'terraform.tfvars.example': 'workers = 2' })).toEqual([
      'master control-plane, worker[0] worker, worker[1] worker',
    ]);
  });

  test('reach a Vagrantfile through its environment', () => {
    const Vagrantfile = `Vagrant.configure("2") do |config|
config.env.enable
version = "v1.30.1"
version = ENV["VERSION"] unless ENV["VERSION"].nil?
config.vm.provision "shell", inline: "kubeadm init --pod-network-cidr=#{ENV['PODS']} --kubernetes-version #{version}"
end`;
    expect(factsOf({ Vagrantfile, '.env.example': 'PODS=10.8.0.0/16' })).toEqual([
      '1.30.1 absent 10.8.0.0/16 10.96.0.0/12',
    ]);
  });

  test.each(['', ' # pods'])('leave a variable that the Vagrantfile has set (%#)', (comment) => {
    const Vagrantfile = `ENV['PODS'] = '10.7.0.0/16'
Vagrant.configure("2") do |config|
Dotenv.load
config.vm.provision "shell", inline: "kubeadm init --pod-network-cidr=#{ENV['PODS']} --kubernetes-version v1.30.1"
end`;
    expect(factsOf({ Vagrantfile, '.env.example': `PODS=10.8.0.0/16${comment}` })).toEqual([
      '1.30.1 absent 10.7.0.0/16 10.96.0.0/12',
    ]);
  });
});

describe('several clusters from the same files', () => {
  test('are the calls of a module that each start and join one', () => {
    const node = (name, command) => instance(name, `user_data = "#!/bin/sh\\n${command}"`);
    const files = {
      'main.tf': 'module "lab" {\nfor_each = { a = 1, b = 2 }\nsource = "./lab"\n}\n',
      'lab/main.tf': node('master', INIT) + node('worker', JOIN),
    };
    expect(nodesOf(files)).toEqual(Array(2).fill('master control-plane, worker worker'));
  });

  test.each([
    ['', ['a control-plane', 'b control-plane']],
    ['serverAddr = first;', ['a control-plane, b control-plane']],
  ])('are the NixOS servers that join nobody: %s', (more, nodes) => {
    const files = {
      'flake.nix': `{ outputs = { nixpkgs, ... }: { nixosConfigurations = nixpkgs.lib.genAttrs [ "a" "b" ]
        (name: nixpkgs.lib.nixosSystem { modules = [ ./k3s.nix ]; }); }; }`,
      'k3s.nix': `{ first, ... }: { services.k3s = { enable = true; role = "server"; ${more} }; }`,
    };
    expect(nodesOf(files)).toEqual(nodes);
  });
});

describe('machines that only settings list', () => {
  const scripts = { 'init.sh': INIT, 'join.sh': JOIN };
  test.each([
    [
      'vars.env',
      'MASTER_IP=10.0.0.1\nMASTER_NAME=one\nMASTER_VIP=10.0.0.9\nWORKER_IPS=("10.0.0.2"\n"10.0.0.3")',
      'one control-plane, 10.0.0.2 worker, 10.0.0.3 worker',
    ],
    [
      'nodes.yaml',
      'nodes:\n- { name: a, ip: 10.0.0.1, role: master }\n- { name: b, ip: 10.0.0.2 }\ndns_servers: [10.0.0.8]',
      'a control-plane, b worker',
    ],
    [
      'cluster.yaml',
      'masters:\n  pi-1: 10.0.0.1\nworkers:\n  pi-2: { ip: 10.0.0.2 }',
      'pi-1 control-plane, pi-2 worker',
    ],
    ['README.md', '- **k8s-master**: 10.0.0.1\n- Worker node 1: 10.0.0.2', 'k8s-master control-plane, 10.0.0.2 worker'],
    ['vars.env', 'MASTER_IP=10.0.0.1\nNFS_SERVER=10.0.0.2\nNODE_SUBNET=10.0.0.0', '? control-plane, ? worker'],
  ])('in %s: %s', (path, content, nodes) => {
    expect(nodesOf({ ...scripts, [path]: content })).toEqual([nodes]);
  });

  test('or that differ only in a number are led by the first', () => {
    expect(nodesOf({ ...scripts, Vagrantfile: vagrantfile({ kube1: '', kube2: '', nfs: '' }) })).toEqual([
      'kube1 control-plane, kube2 worker',
    ]);
  });
});

test('a script that prepares a worker shows one, though its user pastes the join', () => {
  expect(nodesOf({ 'master.sh': INIT, 'worker.sh': 'apt-get install -y kubeadm' })).toEqual([
    '? control-plane, ? worker',
  ]);
  expect(nodesOf({ 'master.sh': INIT, 'ssh-agent.sh': 'ssh-add' })).toEqual(['? control-plane']);
});

test('a script that a Vagrantfile does not run adds no node to those that it joins', () => {
  const run = (line) => `node.vm.provision "shell", inline: '${line}'`;
  const Vagrantfile = vagrantfile({ a: run(INIT), b: run(JOIN) });
  expect(nodesOf({ Vagrantfile, 'spare.sh': `${JOIN} --node-name c` })).toEqual(['a control-plane, b worker']);
});

describe('Terraform', () => {
  const boot = (line) => `user_data = "#!/bin/sh\\n${line}"`;
  const addressesOf = (files) => clustersOf(files)[0].nodes.map(({ nodeAddresses }) => nodeAddresses[0].value);

  test('makes no node of a count of nought', () => {
    const main = instance('master', boot(INIT)) + instance('worker', `count = 0\n${boot(JOIN)}`);
    expect(nodesOf({ 'main.tf': main })).toEqual(['master control-plane']);
  });

  test.each([
    ['length(aws_instance.master)', 2],
    ['length(slice(aws_instance.master[*].id, 1, 2))', 1],
    ['length(aws_instance.master.*.id)', 2],
    ['aws_instance.master[1].tags.extra', 1],
    ['var.pool.size', 3],
    ['try(local.pools.c.size, 1)', 1],
    ['length(merge([for k, v in local.pools : { for i in range(v) : "${k}${i}" => i }]...))', 3],
  ])('counts %s', (count, workers) => {
    const main = `variable "pool" {\ntype = object({ size = optional(number, 3) })\ndefault = {}\n}\nlocals {\npools = { a = 1, b = 2 }\n}\n${
      instance('master', 'count = 2\ntags = { extra = count.index }') + instance('worker', `count = ${count}`)
    }`;
    expect(nodesOf({ 'init.sh': INIT, 'main.tf': main })[0].match(/worker\[\d]/g)).toHaveLength(workers);
  });

  test('gives a node the address of its interface, or of the row that it is made from', () => {
    const main = `${instance('master', boot(INIT))}${instance('worker', `for_each = { a = { ip = "10.1.2.9" } }\n${boot(JOIN)}`)}
resource "aws_network_interface" "first" {
  private_ips = [cidrhost(cidrsubnet("10.1.0.0/16", 8, 2), 5)]
  attachment { instance = aws_instance.master.id }
}`;
    expect(addressesOf({ 'main.tf': main })).toEqual(['10.1.2.5', '10.1.2.9']);
  });
});

test.each([
  ['%w{a b}.each do |n|', 'a b'],
  [
    'class Vm\nattr_reader :id\ndef initialize(id)\n@id = id\nend\nend\n[Vm.new("a"), Vm.new("b")].map { |vm| vm.id }.each do |n|',
    'a b',
  ],
  ['def names(a, b = "y", c:, d: "w")\n[a, b, c, d]\nend\nnames("x", "v", c: "z").each do |n|', 'x v z w'],
  ['Array.new(3) { |i| i * 2 }[1..-1]\n  .each do |n|', '2 4'],
  ['Node = Struct.new(:id, :ip)\n[Node.new("a", 1)].map { |one| one.id }.each do |n|', 'a'],
  ['$count ||= 2\n1.upto([$count, 3].min) do |n|', '1 2'],
  ['%w[a b].each.with_index(5) do |_, n|', '5 6'],
  ['def names(all)\nreturn ["x"] unless all\nreturn ["y"]\nend\nnames(false).each do |n|', 'x'],
  ['{ a: { b: [1] } }.merge({ c: 2 }).dig(:a, :b).each do |n|', '1'],
])('a Vagrantfile loops over %s', (head, names) => {
  const Vagrantfile = `Vagrant.configure("2") do |config|\nconfig.vm.define "master"\n${head}\nconfig.vm.define "worker-#{n}"\nend\nend\n`;
  expect(
    nodesOf({ Vagrantfile, 'init.sh': INIT })[0]
      .match(/(?<=worker-)\w/g)
      .join(' '),
  ).toBe(names);
});

test('a NixOS module is a node on the hosts that switch on its option', () => {
  const host = (name, more) => `{ imports = [ ../k3s.nix ]; networking.hostName = "${name}"; ${more} }`;
  const files = {
    'k3s.nix':
      '{ config, lib, ... }: let cfg = config.lab.k3s; in { config = lib.mkIf cfg.enable { services.k3s = { enable = true; role = cfg.role; }; }; }',
    'hosts/a.nix': host('a', 'lab.k3s = { enable = true; role = "server"; };'),
    'hosts/b.nix': host('b', 'lab.k3s = { enable = true; role = "agent"; };'),
    'hosts/laptop.nix': host('laptop', ''),
  };
  expect(nodesOf(files)).toEqual(['a control-plane, b worker']);
});

test("a cluster that a guide starts has the runtime of the repository's scripts", () => {
  const files = { 'README.md': `Then:\n\n1. ${INIT}\n`, 'prepare.sh': 'apt-get install -y containerd kubeadm' };
  const [{ runtime, podRanges }] = inspect([{ model: modelOf(files), selection: { includes: () => true } }]).clusters;
  expect([runtime.value, podRanges[0].value]).toEqual(['containerd', '10.244.0.0/16']);
});

test('a script that only installs kubeadm stands for a cluster', () => {
  expect(nodesOf({ 'prepare.sh': 'apt-get install -y kubeadm' })).toEqual(['? control-plane']);
});

describe('machines that a step speaks of', () => {
  const scripts = { 'init.sh': INIT, 'join.sh': JOIN };
  test.each([
    [
      { 'vms.sh': 'multipass launch --name=master\nfor i in 1 2; do qm clone 9 1$i --name worker$i; done' },
      'master control-plane, worker1 worker, worker2 worker',
    ],
    [{ 'vms.sh': 'declare -A ALL=([master]=10.0.0.1 [worker]=10.0.0.2)' }, 'master control-plane, worker worker'],
    [{ 'init.sh': `hostnamectl set-hostname one\n${INIT}` }, 'one control-plane, ? worker'],
    [
      { 'main.tf': instance('vm', 'for_each = { a = { role = "worker" }, b = { role = "master" } }\nname = each.key') },
      'b control-plane, a worker',
    ],
    [
      {
        'main.tf': `variable "n" {}\n${instance('master')}${instance('worker', 'count = var.n')}`,
        'vars/prod.tfvars': 'n = 1',
      },
      'master control-plane, worker[0] worker',
    ],
    [
      {
        'main.tf': `${instance('a')}${instance('b')}${instance('master')}resource "local_file" "hosts" {
filename = "hosts.ini"
content = "[masters]\\n\${aws_instance.b.public_ip}\\n[workers]\\n\${aws_instance.a.public_ip}\\n"
}`,
      },
      'b control-plane, a worker',
    ],
  ])('%j', (files, nodes) => {
    expect(nodesOf({ ...scripts, ...files })).toEqual([nodes]);
  });
});

test('the same script for another system is the same cluster', () => {
  expect(nodesOf({ 'ubuntu-22.04/up.sh': INIT, 'centos7/up.sh': `yum update\n${INIT}` })).toHaveLength(1);
  expect(nodesOf({ 'home/up.sh': INIT, 'office/up.sh': `yum update\n${INIT}` })).toHaveLength(2);
});

describe('a step reaches the machine that Terraform makes', () => {
  const AGENT = 'curl -sfL https://get.k3s.io | K3S_URL=https://a:6443 K3S_TOKEN=t sh -';
  test('through an attribute of it', () => {
    const run = (name, line) =>
      `resource "null_resource" "${name}" {\nprovisioner "local-exec" { command = "${line}" }\n}\n`;
    const main =
      instance('one') +
      instance('two') +
      run('a', 'k3sup install --ip ${aws_instance.two.public_ip}') +
      run('b', 'k3sup join --ip ${aws_instance.one.public_ip} --server-ip ${aws_instance.two.public_ip}');
    expect(nodesOf({ 'main.tf': main })).toEqual(['two control-plane, one worker']);
  });

  test('through the disk that it boots from', () => {
    const disk = (name, line) =>
      `resource "libvirt_cloudinit_disk" "${name}" {\nuser_data = "#!/bin/sh\\n${line}"\n}\n`;
    const domains = `resource "libvirt_domain" "vm" {
for_each = { x = libvirt_cloudinit_disk.b.id, y = libvirt_cloudinit_disk.a.id, z = libvirt_cloudinit_disk.b.id }
name = each.key
cloudinit = each.value
}`;
    expect(nodesOf({ 'main.tf': disk('a', K3S) + disk('b', AGENT) + domains })).toEqual([
      'y control-plane, x worker, z worker',
    ]);
  });
});

test('one playbook makes a cluster of the machines of each environment', () => {
  const main = (count) => instance('master') + instance('worker', `count = ${count}`);
  const clusters = clustersOf({ 'site.yml': SITE, 'envs/dev/main.tf': main(1), 'envs/prod/main.tf': main(2) });
  expect(clusters.map(({ name, nodes }) => `${name} ${nodes.length}`)).toEqual(['envs/dev 2', 'envs/prod 3']);
});

test('a script for each network plugin is one cluster', () => {
  expect(nodesOf({ 'init-flannel.sh': INIT, 'init-calico.sh': INIT.replace('10.244', '192.168') })).toHaveLength(1);
});

describe('machines whose names say little', () => {
  const scripts = { 'init.sh': INIT, 'join.sh': JOIN };
  test.each([
    [{ Vagrantfile: vagrantfile({ box1: '', box2: '', head: '' }) }, 'head control-plane, box1 worker, box2 worker'],
    [{ Vagrantfile: vagrantfile({ master: '', 'kube-a': '', printer: '' }) }, 'master control-plane, kube-a worker'],
    [
      { 'vars.sh': 'MASTER_IP=10.0.0.1\nNODE_IPS=(10.0.0.1 10.0.0.2)\nNODE_NAMES=(a b)' },
      '10.0.0.1 control-plane, b worker',
    ],
    [
      { 'hosts.sh': 'A=10.0.0\necho "$A.1 master" >> /etc/hosts\necho "$A.2 node1" >> /etc/hosts' },
      'master control-plane, node1 worker',
    ],
    [{ 'vars.env': 'MASTER_NODE=pi1\nWORKERS="pi2 pi3"' }, 'pi1 control-plane, pi2 worker, pi3 worker'],
    [{ 'vms.sh': 'VMS=(\n  "101 lab-cp-1 2"\n  "102 lab-wk-1 4"\n)' }, 'lab-cp-1 control-plane, lab-wk-1 worker'],
    [
      { 'vars.sh': 'MASTER_IP=10.0.0.1/24\nNODE_IP=10.0.0.2/24\nWORKER_NET=10.0.1.0/24' },
      '10.0.0.1 control-plane, 10.0.0.2 worker',
    ],
    [{ 'vars.sh': 'MAIL_SERVER=10.0.0.1\nFILE_SERVER=10.0.0.2' }, '? control-plane, ? worker'],
    [
      {
        'main.tf': `variable "p" {}\n${instance('vm', 'count = 2\nname = count.index == 1 ? "${var.p}-master" : "${var.p}-worker-${count.index}"')}`,
      },
      '*-master control-plane, *-worker-0 worker',
    ],
  ])('%j', (files, nodes) => {
    expect(nodesOf({ ...scripts, ...files })).toEqual([nodes]);
  });
});

test("the name of a module's file says nothing of its machines", () => {
  const main = `variable "n" {}\n${instance('master', 'count = var.n')}${instance('haproxy-server')}`;
  expect(nodesOf({ 'init.sh': INIT, 'dns.tf': main })).toEqual(['master[*] control-plane']);
});

test('scripts that each join a worker are one node, unless they are numbered', () => {
  const shown = (a, b) => nodesOf({ 'init.sh': INIT, [a]: JOIN, [b]: `swapoff -a\n${JOIN}` });
  expect(shown('join.sh', 'worker.sh')).toEqual(['? control-plane, ? worker']);
  expect(shown('worker1.sh', 'worker2.sh')).toEqual(['? control-plane, ? worker, ? worker']);
});

test("a machine's tag picks its arm of a script that we cannot decide", () => {
  const script = `#!/bin/sh\\nif [ -f /a ]; then ${K3S} server --cluster-init; elif [ -f /b ]; then ${K3S} server --server https://a:6443; else ${K3S} agent --server https://a:6443; fi`;
  const main = instance(
    'vm',
    `count = 2\ntags = { Role = count.index == 0 ? "master" : "worker" }\nuser_data = "${script}"`,
  );
  expect(nodesOf({ 'main.tf': main })).toEqual(['vm[0] control-plane, vm[1] worker']);
});

test('a lone machine that builds an image is no node of several', () => {
  const files = { 'site.yml': SITE, 'box/Vagrantfile': 'Vagrant.configure("2") do |config|\nend\n' };
  expect(nodesOf(files)).toEqual(['? control-plane, ? worker']);
});
