import { KUBEADM } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { mayRunDocker, selfPreparedHosts, stateOf, stepsSetting } from '../../src/subjects.js';
import { isKnown } from '../../src/values/value.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'host/missing-module',
  level: 'warning',
  summary: 'a step needs a kernel module that is not there',
  details:
    'The `net.bridge` sysctls exist only while `br_netfilter` is loaded. `nf_conntrack_ipv4` left the kernel in 4.19, the oldest that kubeadm 1.32 accepts. The rule is quiet where Docker or an unseen step may load the first, and where a failure to load the second may be ignored.',
  symptom:
    'The run stops with "cannot stat /proc/sys/net/bridge/bridge-nf-call-iptables" or "Module nf_conntrack_ipv4 not found".',
  remedy: 'Load `br_netfilter` first, and list it in /etc/modules-load.d.',
  errors: [/cannot stat \/proc\/sys\/net\/bridge/, /Module nf_conntrack_ipv[46] not found/],
  evidence: [
    'https://github.com/kubernetes-sigs/kubespray/issues/6934',
    'https://kubernetes.io/docs/setup/production-environment/container-runtimes/',
  ],

  on: selfPreparedHosts,
  check(subject, { each, optional, report }) {
    const { host, cluster } = subject;
    each(stepsSetting(host, 'sysctl:net.bridge.bridge-nf-call-iptables').slice(0, 1), ({ event, setting }) => {
      if (host.mayTouch(/br.netfilter/)) return;
      const { now, afterReboot } = stateOf(host, 'module:br_netfilter');
      if (optional(now) !== undefined || optional(afterReboot) !== undefined || mayRunDocker(subject)) return;
      report({
        at: setting.at ?? event.at,
        message:
          '`net.bridge.bridge-nf-call-iptables` exists only while `br_netfilter` is loaded, and no step loads it',
      });
    });

    if (holds(KUBEADM.needsKernelWithOneConntrack, rangeOf(cluster.versions.kubernetes)) !== 'always') return;
    for (const step of stepsSetting(host, 'module:nf_conntrack_ipv4')) {
      if (step.setting.when !== 'now' || step.event.onFailure !== 'stops' || !isKnown(host.hasHappened(step))) continue;
      report({
        at: step.event.at,
        message: '`nf_conntrack_ipv4` left the kernel in 4.19, so loading it fails and stops the run',
        remedy: 'Load `nf_conntrack`.',
      });
    }
  },
});
