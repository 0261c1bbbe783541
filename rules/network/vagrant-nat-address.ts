import { defineRule } from '../../src/engine/rule.js';
import { clustersBehindNat, DEFAULT_ROUTE_ADDRESS } from '../../src/subjects.js';
import { isKnown } from '../../src/values/value.js';

export default defineRule({
  id: 'network/vagrant-nat-address',
  level: 'warning',
  summary: 'nodes in VirtualBox take the NAT address that all of them share',
  details:
    "Every VirtualBox machine has its default route on a NAT interface with the address 10.0.2.15, and the API server, the kubelet and flannel each choose that interface unless they are told otherwise. The rule needs at least two such machines with a private or public network, which an inventory may list by their addresses. An address that is read from `eth0`, `enp0s3`, the default route or the start of `hostname -I` is that address too. It is quiet where a value is any other variable, and where a script changes the default route; the kubelet's part is also quiet where `/etc/hosts` is edited.",
  symptom:
    'Joining is refused at 10.0.2.15:6443; `kubectl exec` says "pod does not exist"; pods on different nodes cannot reach each other.',
  remedy:
    "Name the private network's address or interface: `--apiserver-advertise-address`, the kubelet's `--node-ip` and flannel's `--iface`, or k3s's `--flannel-iface`.",
  errors: [/10\.0\.2\.15:\d+: (connect: )?connection refused/, /unable to upgrade connection: pod does not exist/],
  evidence: [
    'https://github.com/kubernetes/kubernetes/issues/63702',
    'https://github.com/kubernetes/kubeadm/issues/1359',
  ],
  on: clustersBehindNat,
  check({ cluster, guests, kubeletInstall, natAddress, setsNodeAddress, unsteeredFlannel, lookups }, { report }) {
    const shared = `${natAddress}, the NAT address that every machine has`;
    const unreachable = guests.filter(
      ({ advertiseAddress: address }) =>
        address === DEFAULT_ROUTE_ADDRESS ||
        (isKnown(address) && (address.value === natAddress || address.value === '0.0.0.0')),
    );
    for (const { at, advertiseAddress } of unreachable) {
      report({ at: [advertiseAddress, at], message: `the API server advertises ${shared}` });
    }
    for (const { address, use } of lookups) report({ at: address, message: `${use} what this looks up: ${shared}` });
    if (cluster.installer.sharesKubeletConfig && unreachable.length + lookups.length === 0 && !setsNodeAddress) {
      report({
        at: cluster.at,
        message: `no kubelet is given a \`node-ip\`, so each registers ${shared}`,
        related: [{ at: kubeletInstall, message: 'the kubelet is installed here' }],
      });
    }
    if (unsteeredFlannel) {
      report({ at: unsteeredFlannel.at, message: `flannel has no \`--iface\`, so it tunnels to ${shared}` });
    }
  },
});
