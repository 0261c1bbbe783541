import { defineRule, type Level } from '../../src/engine/rule.js';
import { describeRange, isCiliumDefault, networks, type ClusterNetwork } from '../../src/subjects.js';
import { containsRange, overlaps, type Cidr } from '../../src/values/ip.js';
import { isKnown } from '../../src/values/value.js';

function levelOf({ cluster, usesNodeBlocks }: ClusterNetwork, pods: Cidr, services: Cidr): Level {
  const podsAreInside = containsRange(services, pods);
  // kubespray's own check refuses a pod range inside the service range, and lets the converse through.
  if (cluster.installer.checksRanges === 'capacity') return podsAreInside ? 'error' : 'warning';
  // Nodes that are set up by hand are given their blocks by hand, and the range only encloses those.
  if (cluster.installer.isByHand && !podsAreInside) return 'info';
  if (cluster.installer.embedsKubernetes || !isKnown(usesNodeBlocks) || !usesNodeBlocks.value) return 'warning';
  // The controller manager leaves the service range out when it hands out node blocks.
  return podsAreInside ? 'error' : 'info';
}

export default defineRule({
  id: 'network/cidr-overlap',
  level: 'error',
  summary: "the pod range overlaps the service range, or either overlaps Docker's bridge",
  details:
    "Defaults count. It is an error where no node can get a block of pod addresses (kubeadm with a plugin that uses node blocks) or where kubespray's own check refuses the pair, and a warning otherwise. A pod range around the service range works with flannel under kubeadm and in a cluster that is built by hand, and is advice. Cilium's default 10.0.0.0/8 is not reported, since it is filled from the bottom. Docker's 172.17.0.0/16 counts where the repository installs Docker and does not move it. For the service range that is advice, since kube-proxy rewrites its addresses before they are routed.",
  symptom:
    'Nodes get "CIDRNotAvailable" and no pod starts, or pods and Services get the same addresses and some Services cannot be reached.',
  remedy: 'Choose ranges that do not overlap. Host bits are masked off, so 10.100.0.0/12 is 10.96.0.0/12.',
  errors: [
    /CIDRNotAvailable/,
    /cannot be the same network segment/,
    /no remaining CIDRs left to allocate/,
    /probe failed.*(context deadline exceeded|Client\.Timeout)/i,
  ],
  evidence: [
    'https://github.com/coredns/coredns/issues/3704',
    'https://github.com/kubernetes-sigs/kubespray/issues/3504',
  ],
  on: networks,
  check(network, { each, need, report }) {
    const { cluster, podRanges, dockerBridge, usesNodeBlocks } = network;
    const pods = podRanges.filter(isKnown).filter((range) => !isCiliumDefault(network, range));
    const services = cluster.network.services.filter(isKnown);
    const pairs = pods.flatMap((pod) => services.map((service) => ({ pod, service })));
    each(pairs, ({ pod, service }) => {
      if (!overlaps(need(pod), need(service))) return;
      const level = levelOf(network, pod.value, service.value);
      if (level === 'error' && cluster.installer.checksRanges !== 'capacity') need(usesNodeBlocks);
      report({
        at: [pod, service],
        level,
        message: `the pod range ${describeRange(pod)} overlaps the service range ${describeRange(service)}`,
        related: [{ at: service, message: 'the service range' }],
      });
    });

    if (!isKnown(dockerBridge)) return;
    for (const range of [...pods, ...services].filter(({ value }) => overlaps(value, dockerBridge.value))) {
      report({
        at: [range, dockerBridge],
        aspect: 'docker',
        level: pods.includes(range) ? 'warning' : 'info',
        message: `the ${pods.includes(range) ? 'pod' : 'service'} range ${describeRange(range)} overlaps docker0's ${describeRange(dockerBridge)}`,
        symptom: "Traffic from the node goes to Docker's bridge, so HTTP probes time out and healthy pods restart.",
        remedy: "Choose another range, or move the bridge with `bip` in Docker's daemon.json.",
      });
    }
  },
});
