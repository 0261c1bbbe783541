const INSTALL = 'curl -sfL https://get.k3s.io |';
const JOIN = 'apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n';
const HOSTS = '[kube_control_plane]\nn1\n[etcd]\nn1\n[kube_node]\nn1\n';

/** Every secret holds this, and is otherwise too plain to be told by its looks. */
export const SECRET = /sesame|c0ffee/;

/** Each file has a finding on the very line of its secret. */
export const LEAKY_FILES = {
  'flag/install.sh': `${INSTALL} sh -s - server '--tls-san a.test' --token sesameaa --agent-token=sesameab\n`,
  'short/install.sh': `k3s agent --server http://10.0.0.1:6443 -t sesameac\n`,
  'variable/install.sh': `JOIN=sesamead; ${INSTALL} K3S_TOKEN=$JOIN sh -s - server --tls-sna a\n`,
  'lost/install.sh': `K3S_TOKEN=sesameae ${INSTALL} sh -s - server\n`,
  'exec/install.sh': `${INSTALL} INSTALL_K3S_EXEC="server --tls-sna a --token sesameaf" sh -\n`,
  'misspelt/install.sh': `k3s server --tokn sesameag\n`,
  'pasted/install.sh': `k3s server --token\u00A0sesameah \u2013agent-token sesameai\n`,
  'pair/server.sh': `k3s server --node-ip 10.0.1.1 --token sesameaj\n`,
  'pair/agent.sh': `k3s agent --server https://10.0.1.1:6443 --token sesameak\n`,
  'store/install.sh': `k3s server --datastore-endpoint 'mysql://k3s:sesameal@db.test:3306/k3s' --etcd-s3-secret-key sesameam --tls-sna a\n`,
  'unit/k3s.service': `[Service]\nExecStart=/usr/local/bin/k3s server --tls-sna a --token sesamean\n`,
  'config/etc/rancher/k3s/config.yaml': `{ tls-sna: a, token: sesameao, datastore-endpoint: "postgress://k3s:sesameap@db.test/k3s" }\n`,
  'twice/etc/rancher/k3s/config.yaml': `token: sesameaq\ntoken: sesamear\n`,
  'typo/etc/rancher/k3s/config.yaml': `tokn: sesameas\n`,
  'broken/etc/rancher/k3s/config.yaml': `node-name: a\ntoken:\u00A0sesameat\n`,
  'alias/etc/rancher/k3s/config.yaml': `token: *sesamebh\n`,
  'header/etc/rancher/k3s/config.yaml': `token: |sesamebi\n`,
  'unclosed/etc/rancher/k3s/config.yaml': `token: "sesameau" x\n`,
  'registry/etc/rancher/k3s/registries.yaml': `configs:\n  r.test:\n    auth:\n      username: a\n      pasword: sesameav\n`,
  'ansible/hosts.ini': `[servers]\ns1 join_word=sesameaw ansible_password=sesameax ansible_host=10.0.2.1\ns2 join_word=sesameaw ansible_become_pass=sesameay ansible_host=10.0.2.1\n`,
  'ansible/site.yml': `- hosts: servers\n  tasks:\n    - shell: ${INSTALL} K3S_TOKEN={{ join_word }} sh -s - server\n`,
  'kubespray/hosts.ini': HOSTS,
  'kubespray/group_vars/all.yml': `kubeadm_certificate_key: sesameaz\nkubeadm_certificate_key: sesameba\nregistry_password: sesamebb: x\n`,
  'kubeadm/init.sh': `kubeadm init --pod-cidr 10.244.0.0/16 --token sesame.bc --certificate-key ${'c0ffee'.repeat(10)}abcd\n`,
  'join/join.sh': `kubeadm join 10.0.3.1:6443 --discovery-token sesamebd --tls-bootstrap-token=sesamebe --bogus\n`,
  'join-config/kubeadm.yaml': `${JOIN}discovery:\n  bootstrapToken:\n    token: sesamebf\ncontrolPlane: { certificateKey: sesamebg, bogus: 1 }\n`,
};
