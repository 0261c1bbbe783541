import { expect, test } from 'vitest';
import { inspectionAsText } from '../../src/report/inspect/text.js';
import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from '../support/lint.js';

const inspectionOf = (files) => inspect([{ model: modelOf(files), selection: { includes: () => true } }]);
const clustersOf = (files) => inspectionOf(files).clusters.filter(({ isExcerpt }) => !isExcerpt);
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;

const API_SERVER = 'kube-apiserver --etcd-servers=http://127.0.0.1:2379 --service-cluster-ip-range=10.32.0.0/24\n';

test('k3s keeps its containerd beside an install of CRI-O', () => {
  const [{ runtime }] = clustersOf({ 'up.sh': 'apt-get install -y cri-o\nk3s server\n' });
  expect(runtime).toMatchObject({ value: 'containerd', origin: 'k3s default' });
});

test.each([
  ['v0.9.1', '0.9.1', '1.15'],
  ['v1.0.0', '1.0.0', '1.16'],
  ['v1.17.2+k3s1', '1.17.2', '1.17.2'],
])('k3s %s is release %s with Kubernetes %s', (tag, own, kubernetes) => {
  const [cluster] = clustersOf({ 'up.sh': `curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=${tag} sh -\n` });
  expect([cluster.installerVersion.value, cluster.kubernetesVersion.value]).toEqual([own, kubernetes]);
});

test.each([
  ['1.31.2', {}],
  ['1.29.1', { 'README.md': 'Copy terraform.tfvars.example first.\n' }],
])("Terraform's default yields only to a sample that is told of: %s", (version, guide) => {
  const [{ kubernetesVersion }] = clustersOf({
    'main.tf': `variable "api_token" {}
variable "release" {
  default = "v1.31.2"
}
resource "hcloud_server" "master" {
  user_data = "#!/bin/sh\\nkubeadm init --kubernetes-version \${var.release}"
}
`,
    'terraform.tfvars.example': 'api_token = "yours"\nrelease = "v1.29.1"\n',
    ...guide,
  });
  expect(kubernetesVersion.value).toBe(version);
});

test("an image's release is only a guess for the hosts", () => {
  const [{ kubernetesVersion }] = clustersOf({
    'up.sh': API_SERVER,
    Dockerfile: 'FROM debian\nRUN wget https://dl.k8s.io/v1.30.1/kubernetes-server-linux-amd64.tar.gz\n',
  });
  expect(kubernetesVersion.origin).toContain('a guess: only the Dockerfile');
});

test("a cluster takes neither version nor plugin from another's folder", () => {
  const [blue, green] = clustersOf({
    'blue/site.yml': play(
      'blue',
      'apt: { name: "kubeadm={{ wanted }}" }',
      'command: kubeadm init --pod-network-cidr=10.1.0.0/16 --kubernetes-version {{ wanted }}',
    ),
    'green/site.yml': play(
      'green',
      'command: kubeadm init --pod-network-cidr=10.2.0.0/16 --kubernetes-version v1.30.1',
      'command: kubectl apply -f /opt/antrea.yml',
    ),
  });
  expect([green.kubernetesVersion.value, green.networkPlugin.value]).toEqual(['1.30.1', 'Antrea']);
  expect([blue.kubernetesVersion.state, blue.networkPlugin.state]).not.toContain('known');
});

test('the guide beside a cluster names its plugin', () => {
  const guide = (plugin) => `\`\`\`sh\nkubectl apply -f ${plugin}.yml\n\`\`\`\n`;
  const [{ networkPlugin }] = clustersOf({
    'one/up.sh': 'kubeadm init\n',
    'one/steps.md': guide('antrea'),
    'two/steps.md': guide('weave'),
  });
  expect(networkPlugin.value).toBe('Antrea');
});

test.each([
  ['2-cni.sh', 'bridge'],
  ['_2-cni.sh', null],
])('the script %s gives the plugin %s', (name, plugin) => {
  const config = 'cat > /etc/cni/net.d/10.conf <<EOF\n{\n  "type": "bridge"\n}\nEOF\n';
  expect(clustersOf({ '1-api.sh': API_SERVER, [name]: config })[0].networkPlugin.value).toBe(plugin);
});

test.each([' ', '='])('an early kubeadm is asked for a release by its old flag (%#)', (separator) => {
  const script = `apt-get install -y kubeadm\nkubeadm init --use-kubernetes-version${separator}v1.5.2\n`;
  expect(clustersOf({ 'up.sh': script })).toMatchObject([
    { kubernetesVersion: { value: '1.5.2' }, corednsVersion: { value: null } },
  ]);
});

test('an early k3s is found by the name of its variable', () => {
  const [{ kubernetesVersion }] = clustersOf({
    'site.yml': play('all', 'shell: curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION={{ k3s_version }} sh -'),
    'settings.yml': 'k3s_version: v0.10.2\n',
  });
  expect(kubernetesVersion.value).toBe('1.16');
});

test('the address of the signing key, which all minors share, gives no version', () => {
  const key = 'get_url: { url: "https://pkgs.k8s.io/core:/stable:/v1.30/deb/Release.key", dest: /etc/k.asc }';
  const site = play('all', key, 'command: kubeadm init --kubernetes-version {{ wanted }}');
  expect(clustersOf({ 'site.yml': site })[0].kubernetesVersion.state).toBe('unknown');
});

test.each([
  [2, {}],
  [1, { 'join.sh': 'echo "K3S_URL=$1" > "$2"\n' }],
])('servers whose unit reads optional variables are %i clusters', (count, more) => {
  const clusters = clustersOf({
    'hosts.ini': '[stores]\nattic\ncellar\n',
    'site.yml': play('stores', 'copy: { src: k3s.service, dest: /etc/systemd/system/k3s.service }'),
    'files/k3s.service': '[Service]\nEnvironmentFile=-/etc/default/%N\nExecStart=/usr/local/bin/k3s server\n',
    ...more,
  });
  expect(clusters).toHaveLength(count);
});

test('a cluster that the files only prepare for is called presumed, and gets no plugin by a mere name', () => {
  const prepare = 'apt-get install -y kubeadm\necho "ports for cilium are open"\n';
  const inspection = inspectionOf({ 'prepare.sh': prepare });
  expect(inspection.clusters).toMatchObject([{ isPresumed: true, networkPlugin: { value: null } }]);
  expect(inspectionAsText(inspection)).toContain('No step is seen to start this cluster');
  expect(clustersOf({ 'up.sh': `${prepare}kubeadm init\n` })[0].isPresumed).toBe(false);
});

test('a host among the servers keeps its own address beside a controller', () => {
  const [{ nodes }] = clustersOf({
    'hosts.ini': `[controllers]
desk ansible_host=10.0.0.9
[haproxy_servers]
ash
elm
[k3s_servers]
ash ansible_host=10.0.0.1
elm ansible_host=10.0.0.2
[k3s_agents]
oak ansible_host=10.0.0.3
`,
    'site.yml': play('k3s_servers', '{ command: k3s server --cluster-init, when: inventory_hostname == leader }'),
  });
  const servers = nodes.filter(({ role }) => role === 'control-plane');
  expect(servers.map(({ name, nodeAddresses }) => `${name.value} ${nodeAddresses[0].value}`)).toEqual([
    'ash 10.0.0.1',
    'elm 10.0.0.2',
  ]);
});
