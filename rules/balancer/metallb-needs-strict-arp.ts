import { defineRule } from '../../src/engine/rule.js';
import { fieldOf, flagValue, isNamedAnywhere, kubeadmRunOf, listSetting, metallbs } from '../../src/subjects.js';
import { asString } from '../../src/values/data.js';
import { isKnown, spell, type Value } from '../../src/values/value.js';

const isProxy = (phase: Value<string>): boolean => /^addon(\/kube-proxy)?$/.test(spell(phase));

export default defineRule({
  id: 'balancer/metallb-needs-strict-arp',
  level: 'warning',
  summary: 'kube-proxy is in IPVS mode without the strict ARP that MetalLB needs',
  details:
    'In IPVS mode every node has the addresses of Services on an interface and answers ARP for them. The rule is quiet for BGP, where kubeadm leaves kube-proxy out, and if any file names `strictARP`, as a later patch does.',
  symptom: 'Traffic for a LoadBalancer address reaches the wrong node, or none.',
  remedy: 'Set `ipvs.strictARP: true` in the KubeProxyConfiguration, or give kube-proxy `ipvs-strict-arp=true`.',
  evidence: ['https://metallb.io/installation/'],

  on: metallbs,
  check(metallb, { report }) {
    const { cluster, objects } = metallb;
    const advertisement = objects.find(({ kind }) => kind === 'L2Advertisement');
    const runs = cluster.nodes.flatMap((node) => kubeadmRunOf(node) ?? []);
    if (runs.some((run) => listSetting(run, 'skippedPhases').some(isProxy))) return;
    const byConfig = runs.map((run) => asString(fieldOf(run, 'KubeProxy', 'mode')));
    const byFlag = cluster.components
      .filter(({ name }) => name === 'kube-proxy')
      .map((component) => flagValue(component, 'proxy-mode'));
    const mode = [...byConfig, ...byFlag].find((value) => isKnown(value) && value.value === 'ipvs');
    if (
      !advertisement ||
      !mode ||
      cluster.installer.listsAllNodes ||
      isNamedAnywhere(metallb, /strict[-_]?arp\W+(true|\{)|strict-arp(?!=false)|s\W.*strictARP|arp_ignore/i)
    )
      return;
    report({
      at: mode,
      message: 'kube-proxy is in IPVS mode without `strictARP`, and MetalLB announces in layer 2',
      related: [{ at: advertisement.name, message: 'the advertisement' }],
    });
  },
});
