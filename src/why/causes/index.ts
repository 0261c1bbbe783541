import { ANSIBLE_CAUSES } from './ansible.js';
import { BALANCER_CAUSES } from './balancer.js';
import { CLOUD_CAUSES } from './cloud.js';
import { CNI_CAUSES } from './cni.js';
import { CONTROL_PLANE_CAUSES } from './control-plane.js';
import { CREDENTIALS_CAUSES } from './credentials.js';
import { DNS_CAUSES } from './dns.js';
import { ETCD_CAUSES } from './etcd.js';
import { HOST_CAUSES } from './host.js';
import { K3S_CAUSES } from './k3s.js';
import { KERNEL_CAUSES } from './kernel.js';
import { KUBEADM_CAUSES } from './kubeadm.js';
import { NETWORK_CAUSES } from './network.js';
import { PACKAGES_CAUSES } from './packages.js';
import { PERMISSIONS_CAUSES } from './permissions.js';
import { REGISTRY_CAUSES } from './registry.js';
import { RUNTIME_CAUSES } from './runtime.js';
import { SCRIPTS_CAUSES } from './scripts.js';
import { STORAGE_CAUSES } from './storage.js';
import { WORKLOADS_CAUSES } from './workloads.js';

export const CAUSES = {
  ...ANSIBLE_CAUSES,
  ...BALANCER_CAUSES,
  ...CLOUD_CAUSES,
  ...CNI_CAUSES,
  ...CONTROL_PLANE_CAUSES,
  ...CREDENTIALS_CAUSES,
  ...DNS_CAUSES,
  ...ETCD_CAUSES,
  ...HOST_CAUSES,
  ...STORAGE_CAUSES,
  ...PERMISSIONS_CAUSES,
  ...SCRIPTS_CAUSES,
  ...K3S_CAUSES,
  ...KERNEL_CAUSES,
  ...KUBEADM_CAUSES,
  ...NETWORK_CAUSES,
  ...PACKAGES_CAUSES,
  ...REGISTRY_CAUSES,
  ...RUNTIME_CAUSES,
  ...WORKLOADS_CAUSES,
};

export type CauseId = keyof typeof CAUSES;

export function isCauseId(id: string): id is CauseId {
  return id in CAUSES;
}
