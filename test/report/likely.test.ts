import { describe, expect, test } from 'vitest';
import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from '../support/lint.js';

const clustersOf = (files) =>
  inspect([{ model: modelOf(files), selection: { includes: () => true } }]).clusters.filter(
    ({ isExcerpt }) => !isExcerpt,
  );
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;

const INIT = play('master', 'command: kubeadm init --kubernetes-version {{ kube_version }}');
const K3S = play('master', 'shell: curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION={{ k3s_version }} sh -');

describe('a version that is not followed to the install', () => {
  test.each([
    [
      '1.30.2',
      INIT,
      {
        'k8s.env': 'KUBE_SHORT_VERSION=1.30\nKUBE_VERSION=1.30.2-1.1\n',
        'a.sh': 'echo $KUBE_SHORT_VERSION $KUBE_VERSION',
      },
    ],
    ['1.31', INIT, { Vagrantfile: `vars = {\n  "kube_version" => ENV['V'] || "1.31",\n}\n` }],
    ['1.31', INIT, { 'ask.sh': 'DEFAULT_K8S_VERSION="1.31"\necho "$DEFAULT_K8S_VERSION"\n' }],
    ['1.32', INIT, { 'roles/a/defaults/main.yml': 'kube_version: "1.29"\n', 'prod.yml': 'kube_version: "1.32"\n' }],
    ['1.32', INIT, { 'settings.yml': 'kubernetes:\n  name: lab\n  version: "1.32"\n' }],
    [null, INIT, { 'a.yml': 'kube_version: "1.29"\n', 'b.yml': 'kube_version: "1.32"\n' }],
    [null, INIT, { 'roles/k3s/vars/main.yml': 'kube_version: "1.29"\n' }],
    ['1.29.4', K3S, { 'vars.tf': 'locals {\n  k3s_version = "v1.29.4%2Bk3s1"\n}\n' }],
    ['1.29.4', K3S, { 'all.yml.example': 'release: v1.29.4+k3s1\n' }],
    [null, K3S, { 'notes.yml': '# release: v1.29.4+k3s1\n' }],
    ['1.29.4', K3S, { 'gen_hosts.py': `out.write('k3s_version: v1.29.4+k3s1')\n` }],
    ['1.30', INIT, { 'vars.yml': `kube_version: "{{ lookup('env', 'V') | default('1.30', true) }}"\n` }],
  ])('is %s (%#)', (version, site, files) => {
    const [{ kubernetesVersion }] = clustersOf({ 'site.yml': site, ...files });
    expect(kubernetesVersion.state === 'known' ? kubernetesVersion.value : null).toBe(version);
  });

  test('is called unpinned only where the packages are seen to be', () => {
    const legacy = 'echo "deb https://apt.kubernetes.io/ kubernetes-xenial main" > /etc/apt/sources.list.d/k.list\n';
    const originOf = (script) => clustersOf({ 'up.sh': `${script}\nkubeadm init\n` })[0].kubernetesVersion.origin;
    expect(originOf(`${legacy}apt-get install kubeadm`)).toBe('no version is pinned');
    expect(originOf('apt-get install kubeadm=$1')).not.toContain('pinned');
    expect(originOf('dpkg -i debs/*')).not.toContain('pinned');
  });
});

describe('Ansible', () => {
  const hosts = '[master]\nm1\n[etcd]\ne1\n';

  test.each([
    ['a list in a string', `apt: { name: "['kubelet={{ v }}', 'kubeadm={{ v }}']" }`],
    [
      'a download for any system',
      'get_url: { url: "https://dl.k8s.io/v{{ v }}/bin/{{ ansible_system }}/arm64/kubeadm", dest: /bin }',
    ],
    ['a task that is tagged both `never` and `all`', '{ apt: { name: "kubeadm={{ v }}" }, tags: [never, all] }'],
  ])('pins kubeadm by %s', (_, task) => {
    const files = {
      hosts,
      'group_vars/all.yml': 'v: 1.30.1\n',
      'site.yml': play('master', task, 'command: kubeadm init'),
    };
    expect(clustersOf(files)[0].installerVersion).toMatchObject({
      value: '1.30.1',
      origin: expect.not.stringContaining('guess'),
    });
  });

  const PRINT = 'kubeadm token create --print-join-command';
  test.each([
    [
      'control-plane',
      'others',
      [`{ command: ${PRINT}, register: out }`, `shell: "{{ out.stdout + '--control-plane' }}"`],
    ],
    [
      'control-plane',
      'others',
      [
        `{ shell: "echo $(${PRINT}) --control-plane --certificate-key $(cat k | tail -1)", register: out }`,
        'shell: "{{ out.stdout }}"',
      ],
    ],
    ['control-plane', 'secondary_masters', ['command: sh /tmp/join.sh']],
    ['worker', 'others', ['shell: cat /tmp/join.txt | bash']],
    ['worker', 'others', ['shell: cat join_token | tail -2 > out.sh; sh out.sh']],
  ])('a printed join makes a %s (%#)', (role, group, tasks) => {
    const files = {
      hosts: `[first]\nm1\n[${group}]\nn2\n`,
      'site.yml': play('first', 'command: kubeadm init') + play(group, ...tasks),
    };
    const joiners = clustersOf(files).map(({ nodes }) => nodes.find(({ name }) => name.value === 'n2'));
    expect(joiners).toMatchObject([{ role, joins: { value: '(endpoint)' } }]);
  });

  test('the config of an external etcd starts no cluster', () => {
    const site =
      play(
        'etcd',
        'template: { src: etcd.yml.j2, dest: /etc/e.yml }',
        'command: kubeadm init phase etcd local --config /etc/e.yml',
      ) + play('master', 'command: kubeadm init');
    const config = 'apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\n';
    expect(clustersOf({ hosts, 'site.yml': site, 'etcd.yml.j2': config })).toMatchObject([
      { nodes: [{ name: { value: 'm1' } }, { name: { value: 'e1' }, role: 'etcd' }] },
    ]);
  });
});

describe('the runtime', () => {
  const init = (version) => play('master', `command: kubeadm init --kubernetes-version ${version}`);
  const install = (name, more = '') => play('all', `{ apt: { name: ${name} }${more} }`);

  test.each([
    [
      'Docker',
      {
        'site.yml': install('docker.io') + init('1.20.1'),
        'README.md': '```sh\nkubeadm reset\ncontainerd config default\n```\n',
      },
    ],
    ['containerd', { 'site.yml': install('docker-ce') + init('"{{ kube_version }}"'), 'a.env': 'kube_version=1.30.1' }],
    ['containerd', { 'site.yml': `- hosts: all\n  roles: [someone.containerd]\n${init('1.30.1')}` }],
    [
      'CRI-O',
      {
        'site.yml': play('all', 'include_role: { name: "other.{{ cri }}" }') + init('1.30.1'),
        'vars.yml': 'cri: crio\n',
      },
    ],
    [
      'containerd',
      {
        'up.sh':
          'git clone https://github.com/kubernetes-sigs/kubespray\nansible-playbook -i "$1" kubespray/cluster.yml\n',
      },
    ],
    [null, { 'site.yml': init('1.30.1') }],
  ])('is %s (%#)', (runtime, files) => {
    expect(clustersOf(files)[0].runtime.value).toBe(runtime);
  });
});

describe('the nodes of a playbook', () => {
  const nodesOf = (files) =>
    clustersOf(files).map(({ nodes }) => nodes.map(({ name, role }) => `${name.value ?? '?'} ${role}`).join(', '));

  test('a start that is switched off is on the first host that joins', () => {
    const site = play(
      'all',
      '{ command: kubeadm init, when: start | default(false) }',
      'command: kubeadm join a:6443 --control-plane',
    );
    expect(nodesOf({ hosts: '[all]\na\nb\n', 'site.yml': site })).toEqual(['a control-plane, b control-plane']);
  });

  test('tasks that are switched off run what was downloaded before them', () => {
    const site = play(
      'all',
      'get_url: { url: "https://get.k3s.io", dest: /tmp/i.sh }',
      `{ shell: sh /tmp/i.sh --cluster-init, when: "kind | default('') == 'first'" }`,
    );
    expect(nodesOf({ 'site.yml': site })).toEqual(['? control-plane']);
  });

  test('a test that is written as a filter picks the plugin', () => {
    const apply = (name) =>
      `{ command: "kubectl apply -f https://example.org/${name}.yml", when: "overlay | search('${name}')" }`;
    const site = play(
      'master',
      'set_fact: { overlay: flannel }',
      'command: kubeadm init',
      apply('weave'),
      apply('flannel'),
    );
    expect(clustersOf({ 'site.yml': site })[0].networkPlugin.value).toBe('flannel');
  });
});

describe('what is counted', () => {
  const shown = (files) =>
    clustersOf(files).map(
      ({ installer, nodes }) =>
        `${installer}: ${nodes.map(({ name, role }) => `${name.value ?? '?'} ${role}`).join(', ')}`,
    );
  const KUBEADM = {
    'site.yml': '- hosts: master\n  roles: [first]\n',
    'roles/first/tasks/main.yml': '- command: kubeadm init\n',
  };
  const GET_K3S = '- shell: curl -sfL https://get.k3s.io | sh -\n';
  const JOIN = play('workers', 'command: kubeadm join a:6443');

  test('a role that no playbook names is no cluster', () => {
    expect(shown({ ...KUBEADM, 'roles/light/tasks/main.yml': GET_K3S })).toEqual(['kubeadm: ? control-plane']);
  });

  test('the roles of a collection are a cluster each', () => {
    expect(
      shown({ 'roles/a/tasks/main.yml': '- command: kubeadm init\n', 'roles/b/tasks/main.yml': GET_K3S }),
    ).toHaveLength(2);
  });

  test('a set-up with only a sample of its inventory counts beside one in another folder', () => {
    const site = play('master', GET_K3S.slice(2, -1));
    const files = {
      'a/site.yml': site,
      'a/hosts.ini': '[master]\na1\n',
      'b/site.yml': site,
      'b/hosts.example.ini': '[master]\nb1\n',
    };
    expect(shown(files)).toEqual(['k3s: a1 control-plane', 'k3s: b1 control-plane']);
  });

  test('the machines of one installer are not lent to another', () => {
    const files = {
      hosts: '[master]\nm1\n[edge]\nedge-node\n',
      'a.yml': play('master', 'command: kubeadm init'),
      'b.yml': play('edge', GET_K3S.slice(2, -1)),
    };
    expect(shown(files).sort()).toEqual(['k3s: edge-node control-plane', 'kubeadm: m1 control-plane']);
  });

  test('a service of a compose file is no node', () => {
    const compose = 'services:\n  code-server:\n    image: x\n    command: echo k3s\n';
    expect(shown({ 'site.yml': play('localhost', GET_K3S.slice(2, -1)), 'compose.yml': compose }).join()).not.toContain(
      'code',
    );
  });

  test.each(['master_count: 1\nworker_count: 2\n', 'vms:\n  worker:\n    prefix: w\n    count: 2\n'])(
    'a setting gives the number of nodes (%#)',
    (vars) => {
      const files = { 'site.yml': play('master', 'command: kubeadm init') + JOIN, 'vars.yml': vars };
      expect(shown(files)).toEqual(['kubeadm: ? control-plane, ? worker, ? worker']);
    },
  );

  test('the host that others join is the one that starts the cluster', () => {
    const site = play(
      'all',
      `{ shell: "curl -sfL https://get.k3s.io | sh -", when: "'boss' in ansible_hostname" }`,
      `{ shell: "curl -sfL https://get.k3s.io | K3S_URL=https://10.0.0.1:6443 K3S_TOKEN=x sh -", when: "'hand' in ansible_hostname" }`,
    );
    expect(shown({ hosts: '[all]\n10.0.0.1\n10.0.0.2\n', 'site.yml': site })).toEqual([
      'k3s: 10.0.0.1 control-plane, 10.0.0.2 worker',
    ]);
  });

  test('a host joins under a condition, whatever it is called', () => {
    const site =
      play('master', 'command: kubeadm init') +
      play('rest', '{ command: kubeadm join a:6443 --control-plane, when: not done.stat.exists }');
    expect(shown({ hosts: '[master]\nm1\n[rest]\nrex\n', 'site.yml': site })).toEqual([
      'kubeadm: m1 control-plane, rex control-plane',
    ]);
  });
});

describe('the hosts of a playbook', () => {
  const shown = (files) =>
    clustersOf(files).map(({ nodes }) =>
      nodes
        .map(({ name, role }) => `${name.value ?? '?'} ${role}`)
        .sort()
        .join(', '),
    );
  const SITE = play('masters', 'command: kubeadm init') + play('workers', 'command: sh /tmp/join.sh');
  const HOSTS = '[masters]\na1 ansible_host=10.0.0.1\n[workers]\nb1\n';

  test.each([
    ['a template', { 'hosts.tpl': HOSTS }],
    ['a here-document', { 'run.sh': `cat > list <<EOF\n${HOSTS}EOF\nansible-playbook -i list site.yml\n` }],
    [
      'a list of machines',
      { 'group_vars/all.yml': 'vms:\n  - { name: a1, role: master }\n  - { name: b1, role: worker }\n' },
    ],
  ])('are those of %s', (_, files) => {
    expect(shown({ 'site.yml': SITE, ...files })).toEqual(['a1 control-plane, b1 worker']);
  });

  test.each([
    ['a template with a loop', { 'hosts.tpl': '[masters]\na1\n[workers]\n%{ for ip in ips }\n${ip}\n%{ endfor }\n' }],
    ['a list of firewalls', { 'group_vars/all.yml': 'nodes:\n  - name: master-sg\n  - name: worker-sg\n' }],
  ])('are not those of %s', (_, files) => {
    expect(shown({ 'site.yml': SITE, ...files })).toEqual(['? control-plane, ? worker']);
  });

  test('one host starts the cluster, where tags or facts pick it', () => {
    const tagged = play('all', '{ command: kubeadm init, tags: first }');
    expect(shown({ hosts: HOSTS, 'site.yml': tagged })).toEqual(['a1 control-plane, b1 worker']);
    const picked = play(
      'all',
      `{ command: kubeadm init, when: "ansible_hostname == 'y'" }`,
      `{ command: sh /tmp/join.sh, when: "ansible_hostname != 'y'" }`,
    );
    expect(shown({ hosts: '[lab]\nx\ny\n', 'site.yml': picked })).toEqual(['x worker, y control-plane']);
  });

  test("a role that installs kubeadm is not kubespray's, whatever the groups are called", () => {
    const files = {
      hosts: '[kube-master]\na1\n[kube-node]\nb1\n',
      'site.yml': '- hosts: all\n  roles: [base]\n',
      'roles/base/tasks/main.yml': '- apt:\n    name:\n      - kubeadm\n',
    };
    expect(clustersOf(files).map(({ installer }) => installer)).toEqual(['kubeadm']);
  });
});

describe('kubespray', () => {
  const hosts = (name) =>
    `[kube_control_plane]\n${name} ansible_host=10.0.0.1\n[etcd]\n${name}\n[kube_node]\n${name}\n`;
  const FLANNEL = 'kube_network_plugin: flannel';

  test.each([
    [
      'flannel',
      {
        'up.sh': `sed -i 's/kube_network_plugin: calico/${FLANNEL}/' ks/inventory/a/group_vars/k8s_cluster/k8s-cluster.yml\n`,
      },
    ],
    ['flannel', { 'copy-these/k8s-cluster.yml': `${FLANNEL}\n` }],
    ['calico', { 'zone/hosts.ini': hosts('b'), 'zone/group_vars/all.yml': `${FLANNEL}\n` }],
  ])('has %s where the setting is outside its inventory (%#)', (plugin, files) => {
    const cluster = clustersOf({ 'lab/hosts.ini': hosts('a'), ...files }).find(({ name }) => name === 'lab');
    expect(cluster.networkPlugin.value).toBe(plugin);
  });

  test.each(['hosts_old.ini', 'inventory.ini'])('%s with the same machines is no further cluster', (name) => {
    expect(clustersOf({ 'lab/hosts.ini': hosts('a'), [`lab/${name}`]: hosts('b') })).toHaveLength(1);
  });
});

test('an install that is not pinned names the upgrade that is', () => {
  const plan =
    'apiVersion: upgrade.cattle.io/v1\nkind: Plan\nmetadata: { name: a }\nspec:\n  version: v1.31.2+k3s1\n  upgrade: { image: rancher/k3s-upgrade }\n';
  const [{ kubernetesVersion }] = clustersOf({ 'up.sh': 'curl -sfL https://get.k3s.io | sh -\n', 'plan.yaml': plan });
  expect(kubernetesVersion.origin).toContain('plan.yaml:5 upgrades it to 1.31.2');
});

test.each([
  ['Canal', 'https://example.org/calico/v3/canal.yaml'],
  ['Calico', 'tigera-operator.yaml'],
])('the plugin is %s by the name of its manifest', (plugin, name) => {
  expect(clustersOf({ 'up.sh': `kubeadm init\nkubectl apply -f ${name}\n` })[0].networkPlugin.value).toBe(plugin);
});

describe('what a playbook leaves alone', () => {
  const k3s = play('k3s_server', 'shell: curl -sfL https://get.k3s.io | sh -');

  test('groups of other servers and agents are no nodes', () => {
    const hosts = '[k3s_server]\na\n[k3s_agent]\nb\n[media_servers]\nc\n[backup_agents]\nd\n[servers]\ne\n';
    expect(clustersOf({ hosts, 'site.yml': k3s })[0].nodes.map(({ name }) => name.value)).toEqual(['a', 'b']);
  });

  test('roles that it does not run give neither the runtime nor the plugin', () => {
    const [cluster] = clustersOf({
      hosts: '[master]\na\n',
      'site.yml': '- hosts: master\n  roles: [base, calico]\n',
      'roles/base/tasks/main.yml': '- apt: { name: containerd }\n- command: kubeadm init\n',
      'roles/calico/tasks/main.yml': '- command: kubectl apply -f {{ url }}\n',
      'roles/crio/tasks/main.yml': '- apt: { name: cri-o }\n',
      'roles/flannel/tasks/main.yml':
        '- command: kubectl apply -f https://github.com/flannel-io/flannel/releases/latest/download/kube-flannel.yml\n',
    });
    expect([cluster.runtime.value, cluster.networkPlugin.value]).toEqual(['containerd', 'Calico']);
  });
});

describe('names and addresses beside an inventory', () => {
  const SITE = play('masters', 'command: kubeadm init') + play('workers', 'command: sh /tmp/join.sh');
  const namesOf = (files) => clustersOf(files)[0].nodes.map(({ name }) => name.value);

  test.each([
    ['master,worker,worker', 'ec2: { count: 2, instance_tags: { Name: worker } }'],
    ['master,worker-1,worker-2', '{ hcloud_server: { name: "worker-{{ item }}" }, with_sequence: count=2 }'],
  ])('tasks make %s', (names, task) => {
    expect(namesOf({ 'site.yml': play('localhost', 'hcloud_server: { name: master }', task) + SITE }).join()).toBe(
      names,
    );
  });

  test('the variables of a host give its name or its address', () => {
    const files = {
      'site.yml': SITE,
      hosts: '[masters]\n10.0.0.1 hostname=a\n[workers]\nb\n',
      'host_vars/b.yml': 'ip_address: 10.0.0.2\n',
    };
    expect(namesOf(files)).toEqual(['a', 'b']);
    expect(clustersOf(files)[0].nodes[1].nodeAddresses).toMatchObject([{ value: '10.0.0.2' }]);
  });
});

test('a plugin that has a role of its own outranks a manifest among the docs', () => {
  const [{ networkPlugin }] = clustersOf({
    'site.yml': play('master', 'command: kubeadm init'),
    'roles/cilium/tasks/main.yml': '- command: "{{ helm }} upgrade net {{ chart }}"\n',
    'docs/net.yaml': 'apiVersion: operator.tigera.io/v1\nkind: Installation\nmetadata:\n  name: default\n',
  });
  expect(networkPlugin.value).toBe('Cilium');
});

test('a config among the docs is not taken for the one that a command is given', () => {
  const [{ kubernetesVersion }] = clustersOf({
    'site.yml': play(
      'master',
      'command: kubeadm init --config {{ path }}',
      'apt: { name: "kubectl={{ kube_version }}" }',
    ),
    'settings.yml': 'kube_version: 1.32.1\n',
    'docs/init.yaml': 'apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: v1.28.0\n',
  });
  expect(kubernetesVersion.value).toBe('1.32.1');
});

test("an address that is not valid is not replaced by its machine's", () => {
  const [{ nodes }] = clustersOf({ 'up.sh': "ssh 10.0.0.2 'k3s server --node-ip 10.0.0.300'\n" });
  expect(nodes[0].nodeAddresses).toMatchObject([{ state: 'unknown', value: '10.0.0.300' }]);
});

test('the socket that a node is given outranks a runtime that could be installed', () => {
  const script =
    'if [ -n "$1" ]; then apt-get install -y cri-o; fi\nkubeadm init --cri-socket unix:///run/containerd/containerd.sock\n';
  expect(clustersOf({ 'up.sh': script })[0].runtime.value).toBe('containerd');
});
