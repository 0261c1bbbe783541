import { defineRule } from '../../src/engine/rule.js';
import { installsNear, mayRunDocker, nodeHosts, stateOf } from '../../src/subjects.js';

/** Each service with its package. */
const PACKAGES = { kubelet: 'kubelet', containerd: 'containerd', crio: 'cri-o', k3s: 'k3s', 'k3s-agent': 'k3s' };

export default defineRule({
  id: 'host/service-not-enabled',
  level: 'warning',
  summary: 'the kubelet or its runtime does not start after a reboot',
  details:
    "RPM packages leave their services disabled, and kubeadm starts the kubelet without enabling it. The same goes for a unit that is put in place by hand. Debian's packages enable theirs, so the rule is quiet there.",
  symptom: 'The node is NotReady after its first reboot.',
  remedy: 'Enable the service with `systemctl enable`.',
  errors: [/(kubelet|containerd|crio) service is not enabled/],
  evidence: ['https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/install-kubeadm/'],

  on: nodeHosts,
  check(subject, { each, optional, report }) {
    const { host, cluster, model } = subject;
    if (cluster.installer.bringsRuntime && !host.observed) return;
    each(Object.entries(PACKAGES), ([unit, name]) => {
      const installs = host.observed ? [] : installsNear(model, name, subject).map(({ install }) => install);
      const isLeftOff =
        installs.length > 0 &&
        installs.every(({ through }) => through === 'rpm' || (through === 'download' && unit === 'containerd'));
      if (!(host.observed ?? isLeftOff)) return;
      const { now, afterReboot } = stateOf(host, `service:${unit}`);
      // Docker's unit starts containerd.
      if (
        optional(afterReboot) !== (host.observed ? 'off' : undefined) ||
        (unit === 'containerd' && mayRunDocker(subject))
      )
        return;
      const isRunning = optional(now) === 'on' || (unit === 'kubelet' && !host.observed);
      if (!isRunning || host.names(new RegExp(`(chkconfig|ln -s).*${unit}`))) return;
      report({
        at: [afterReboot, now, installs[0]?.at],
        message: `the service \`${unit}\` is not enabled, so it does not start after a reboot`,
        remedy: `Run \`systemctl enable ${unit}\`.`,
        aspect: unit,
      });
    });
  },
});
