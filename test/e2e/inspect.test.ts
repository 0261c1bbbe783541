import { expect, test } from 'vitest';
import { folderWith, installer, preflint, repositoryWith } from '../support/command.js';

const LAB = {
  'lab/server.sh': installer('--node-name one --node-ip 10.0.0.1 --cluster-cidr 10.50.0.0/16 --token a'),
  'lab/agent.sh': 'k3s agent --node-name two --server https://10.0.0.1:6443 --token a --node-ip "$(hostname -i)"\n',
  'lab/server.sh.bak': installer(''),
};

const inspect = (files, format) => preflint(folderWith(files), ['inspect', '--format', format]);

test('text shows each value with its origin, and what was skipped', () => {
  const { status, stdout } = inspect(LAB, 'text');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Cluster lab \(k3s, lab\/server\.sh:2\)\n/);
  expect(stdout).toMatch(/pod range +10\.50\.0\.0\/16 +lab\/server\.sh:2\n/);
  expect(stdout).toMatch(/service range +10\.43\.0\.0\/16 .*default/);
  expect(stdout).toMatch(
    /two +worker .*\? \[3\] +https:\/\/10\.0\.0\.1:6443[^]*\[3\] +\$\(hostname -i\): set at run time/,
  );
  expect(stdout).toMatch(/Skipped\n +lab\/server\.sh\.bak +a backup\n/);
});

test('json tells known values from unknown ones, and says which node joins which', () => {
  const { schemaVersion, clusters, files } = JSON.parse(inspect(LAB, 'json').stdout);
  expect({ schemaVersion, files }).toEqual({ schemaVersion: 1, files: ['lab/agent.sh', 'lab/server.sh'] });
  expect(clusters).toMatchObject([
    { podRanges: [{ state: 'known', value: '10.50.0.0/16', origin: 'lab/server.sh:2' }] },
  ]);
  const { nodes } = clusters[0];
  const agent = nodes.find(({ role }) => role === 'worker');
  expect(agent.nodeAddresses).toMatchObject([{ state: 'unknown' }]);
  expect(nodes[agent.joinsNode].name.value).toBe('one');
});

test('mermaid draws an arrow from the agent to its server', () => {
  const { stdout } = inspect(LAB, 'mermaid');
  const idOf = (name) => new RegExp(`(\\w+)\\["${name}<br/>`).exec(stdout)[1];
  expect(stdout).toMatch(/^flowchart BT\n {2}subgraph c0\["lab: k3s.*"]\n/);
  expect(stdout).toContain(`${idOf('two')} -->|joins| ${idOf('one')}\n  end\n`);
});

test('a repository without a cluster is said to have none', () => {
  expect(inspect({ 'notes.txt': '' }, 'text').stdout).toBe('No cluster was recognised.\n');
  expect(inspect({ 'notes.txt': '' }, 'mermaid').stdout).toBe('flowchart BT\n  none["no cluster was recognised"]\n');
});

test('a guide that holds the only install is the cluster', () => {
  const { stdout } = inspect({ 'README.md': '```sh\nkubeadm init\n```\n' }, 'text');
  expect(stdout).toMatch(/^Cluster kubeadm, set up by hand from a guide \(kubeadm, README\.md:2\)\n/);
});

const SAMPLE = {
  'example.hosts.ini': '[servers]\none.local\n',
  'main.yml':
    '- hosts: servers\n  tasks:\n    - shell: curl -sfL https://get.k3s.io | sh -\n  vars_files: [private.yml]\n',
};
const SAMPLE_IN_FULL = /^Excerpt or sample, judged alone \(k3s, main\.yml:3\)\n[^]*one\.local +control-plane/;

test('a playbook with only a sample of an inventory is the cluster where there is no other', () => {
  expect(inspect(SAMPLE, 'text').stdout).toMatch(/^Cluster k3s \(k3s, main\.yml:3\)\n[^]*one\.local +control-plane/);
  expect(inspect(SAMPLE, 'mermaid').stdout).toContain('one.local<br/>control-plane');
});

test('beside a cluster, a sample is only among the files until it is named', () => {
  const folder = repositoryWith({ ...LAB, ...SAMPLE });
  const all = preflint(folder, ['inspect']).stdout;
  expect(all).not.toMatch(/Excerpt|one\.local/);
  expect(all).toMatch(/^ {2}main\.yml$/m);
  const { stdout, stderr } = preflint(folder, ['inspect', 'example.hosts.ini']);
  expect(stdout).toMatch(SAMPLE_IN_FULL);
  expect(stderr).toBe('');
});

test("other tools' files are listed as skipped", () => {
  const files = {
    'etc/rancher/rke2/config.yaml': 'tls-san: [rke2.example.com]\n',
    'web/hosts.ini': '[web]\nw1 ansible_host=10.0.0.1\n',
  };
  expect(JSON.parse(inspect(files, 'json').stdout).skipped).toEqual([
    { path: 'etc/rancher/rke2/config.yaml', reason: 'it is for RKE2' },
    { path: 'web/hosts.ini', reason: 'an inventory that installs no Kubernetes' },
  ]);
});

const BALANCED = {
  'install.sh': `swapoff -a
cp haproxy.cfg /etc/haproxy/haproxy.cfg
kubeadm init --control-plane-endpoint 10.0.0.9:8443 --apiserver-advertise-address 10.0.0.1 --pod-network-cidr 10.244.0.0/16
`,
  'join.sh': 'kubeadm join 10.0.0.9:8443\n',
  'haproxy.cfg': 'listen api\n  bind *:8443\n  server a 10.0.0.1:6443\n  server b 10.0.0.2:6443\n',
};

test("a host's state and the balancer are shown", () => {
  const { stdout } = inspect(BALANCED, 'text');
  expect(stdout).toMatch(/HOST +SWAP.*\n +install\.sh:3 +off, then - /);
  expect(stdout).toMatch(/HAProxy +- +\*:8443 +10\.0\.0\.1:6443, 10\.0\.0\.2:6443 +haproxy\.cfg:2/);
});

test('mermaid draws the way from the endpoint to each backend, and the ranges', () => {
  const { stdout } = inspect(BALANCED, 'mermaid');
  for (const part of [
    'c0e0 ==> c0b0',
    'c0b0 ==>|"6443"| c0n0',
    'c0b0 ==> c0b0s1["10.0.0.2:6443"]',
    'pods 10.244.0.0/16',
  ])
    expect(stdout).toContain(part);
});
