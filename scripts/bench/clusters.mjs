// Cluster repositories of any size, each as a map from path to content.

const K3S_VERSION = 'v1.31.4+k3s1';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function under(folder, files) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

const address = (site, host) => `172.${16 + (site % 16)}.${(site >> 4) + Math.floor(host / 200)}.${10 + (host % 200)}`;

const serverConfig = (site, host) => `${host === 0 ? 'cluster-init: true' : `server: https://${address(site, 0)}:6443`}
token-file: /etc/rancher/k3s/token
node-name: server-${site}-${host}
node-ip: ${address(site, host)}
cluster-cidr: 10.42.0.0/15
service-cidr: 10.44.0.0/16
cluster-dns: 10.44.0.10
write-kubeconfig-mode: "0640"
tls-san:
  - api.site-${site}.example.com
disable:
  - traefik
  - servicelb
`;

const agentConfig = (site, host) => `server: https://${address(site, 0)}:6443
token-file: /etc/rancher/k3s/token
node-name: agent-${site}-${host}
node-ip: ${address(site, host)}
node-label:
  - rack=r${host % 12}
kubelet-arg:
  - max-pods=200
`;

const agentScript = (site, host) => `#!/usr/bin/env bash
set -euo pipefail

SERVER=${address(site, 0)}
NODE_IP=${address(site, host)}

if ! command -v curl >/dev/null; then
  sudo apt-get update && sudo apt-get install -y curl
fi
sudo swapoff -a

curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=${K3S_VERSION} K3S_URL="https://$SERVER:6443" \\
  K3S_TOKEN="$(cat /root/token)" sh -s - agent --node-name agent-${site}-${host} --node-ip "$NODE_IP"
`;

/** Three servers, and agents that are set up by a config file or by a script in turn. */
export function k3sWithNodes(count, site = 0) {
  const nodes = times(count, (host) => {
    if (host < 3) return [`k3s/server-${host}/config.yaml`, serverConfig(site, host)];
    if (host % 2 === 0) return [`k3s/agent-${host}/config.yaml`, agentConfig(site, host)];
    return [`k3s/agent-${host}/join.sh`, agentScript(site, host)];
  });
  return Object.fromEntries(nodes);
}

const PREPARE_HOSTS = `- name: Prepare the hosts
  hosts: all
  become: true
  tasks:
    - name: Install packages
      ansible.builtin.apt:
        name: "{{ item }}"
      loop: [curl, open-iscsi, nfs-common]
    - name: Name the host
      ansible.builtin.command: hostnamectl set-hostname {{ inventory_hostname }}
    - name: Set the resolver
      ansible.builtin.copy:
        dest: /etc/resolv.conf
        content: |
          nameserver 192.0.2.53
          search example.com
`;

/** A kubespray inventory, and a playbook that runs on all its hosts. */
export function inventoryWithHosts(count, site = 0) {
  const names = times(count, (host) => `node${host}`);
  const hosts = names.map((name, host) => `${name} ansible_host=${address(site, host)} ip=${address(site, host)}`);
  const groups = {
    all: hosts,
    kube_control_plane: names.slice(0, 3),
    etcd: names.slice(0, 3),
    kube_node: names.slice(3),
  };
  return {
    'inventory/hosts.ini': Object.entries({ ...groups, 'k8s_cluster:children': ['kube_control_plane', 'kube_node'] })
      .map(([group, members]) => `[${group}]\n${members.join('\n')}\n`)
      .join('\n'),
    'inventory/group_vars/all/all.yml': 'upstream_dns_servers:\n  - 192.0.2.53\nntp_enabled: true\n',
    'inventory/group_vars/k8s_cluster/k8s-cluster.yml': `kube_network_plugin: calico
kube_service_addresses: 10.64.0.0/16
kube_pods_subnet: 10.128.0.0/10
kube_network_node_prefix: 24
cluster_name: cluster.local
container_manager: containerd
`,
    'prepare.yml': PREPARE_HOSTS,
  };
}

const kubeadmCluster = (site) => ({
  'kubeadm.yaml': `apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: ${address(site, 0)}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.32.2
controlPlaneEndpoint: ${address(site, 0)}:6443
networking:
  podSubnet: 10.244.0.0/16
  serviceSubnet: 10.96.0.0/12
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
`,
  'init.sh': '#!/bin/sh\nset -e\nkubeadm init --config kubeadm.yaml --upload-certs\n',
  'join.sh': `#!/bin/sh\nkubeadm join ${address(site, 0)}:6443 --token "$1" --discovery-token-ca-cert-hash "$2"\n`,
});

/** Clusters of k3s, kubespray and kubeadm in turn, each in a folder of its own. */
export function manyClusters(count) {
  const kinds = [(site) => k3sWithNodes(5, site), (site) => inventoryWithHosts(6, site), kubeadmCluster];
  return Object.assign({}, ...times(count, (site) => under(`sites/site-${site}`, kinds[site % kinds.length](site))));
}

export function smallCluster() {
  return {
    ...k3sWithNodes(5),
    'README.md': `# The cluster

Copy the node's \`config.yaml\` to \`/etc/rancher/k3s/\`, then install k3s:

\`\`\`sh
curl -sfL https://get.k3s.io | INSTALL_K3S_VERSION=${K3S_VERSION} sh -
kubectl apply -f manifests/
\`\`\`
`,
    'prepare.yml': PREPARE_HOSTS,
    'k3s/registries.yaml': 'mirrors:\n  docker.io:\n    endpoint:\n      - https://mirror.example.com\n',
    'manifests/address-pool.yaml': `apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: default
  namespace: metallb-system
spec:
  addresses:
    - 172.16.0.220-172.16.0.250
`,
    'manifests/coredns-custom.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: coredns-custom
  namespace: kube-system
data:
  office.server: |
    office.example.com:53 {
        errors
        cache 30
        forward . 192.0.2.53
    }
`,
  };
}
