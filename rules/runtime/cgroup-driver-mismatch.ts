import { CONTAINERD, KUBERNETES } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { cgroupChoiceOf, runtimes } from '../../src/subjects.js';
import { describeOrigin, isKnown } from '../../src/values/value.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'runtime/cgroup-driver-mismatch',
  level: 'warning',
  summary: 'the kubelet and the container runtime use different cgroup drivers',
  details:
    "kubeadm gives the kubelet the `systemd` driver from 1.22, while containerd uses `cgroupfs` unless `SystemdCgroup` is true, also in the output of `containerd config default` and with the config of a distribution's package or none. containerd 1 ignores the setting in a file that lacks `version = 2`. With Docker up to Kubernetes 1.23 the kubelet refuses to start, which is an error. From Kubernetes 1.31 the kubelet adopts the driver that containerd 2 reports, so that pair gets advice only; an unpinned `containerd.io` package counts as containerd 2. It is advice too for `cgroupfs` in containerd on an image with cgroup v1, where pods still run. The rule is quiet if a later step edits the file, if it has `imports`, or if the runtime's config is not in the repository.",
  symptom:
    'Control-plane pods are killed every few minutes and port 6443 refuses connections; with Docker the kubelet exits with "misconfiguration: kubelet cgroup driver".',
  remedy:
    "Use `systemd` on both sides: `SystemdCgroup = true` in the runc options of containerd's config.toml, or `native.cgroupdriver=systemd` in Docker's daemon.json.",
  errors: [
    /misconfiguration: kubelet cgroup driver/,
    /expected cgroupsPath to be of format/,
    /Pod sandbox changed, it will be killed/,
  ],
  evidence: [
    'https://github.com/kubernetes/kubeadm/issues/2772',
    'https://github.com/kubernetes/kubernetes/issues/106464',
  ],
  on: (model) => model.of(runtimes).map((runtime) => ({ ...runtime, model })),
  check(
    { model, cluster, kubernetes: release, name, cgroupDriver, kubeletCgroupDriver, version, config },
    { need, report },
  ) {
    const [runtime, kubelet] = [need(cgroupDriver), need(kubeletCgroupDriver)];
    if (runtime === kubelet || config?.disabledCri || !/^(systemd|cgroupfs)$/.test(kubelet)) return;
    if (config?.criRefusals.some(({ kind }) => kind === 'systemd_cgroup')) return;
    const kubernetes = rangeOf(release);
    const reportsItsDriver =
      config?.needsVersion2 === true || holds(CONTAINERD.reportsCgroupDriver, rangeOf(version)) === 'always';
    const asksForIt = holds(KUBERNETES.asksRuntimeForCgroupDriver, kubernetes);
    // With neither version pinned, too much would rest on guesses.
    const isGuessed = isKnown(version) && version.guess !== undefined && asksForIt !== 'always';
    const isAdopted = name === 'containerd' && reportsItsDriver && asksForIt !== 'never' && !isGuessed;
    const mayBeAdopted = name === 'containerd' && !isAdopted && !isKnown(version) && asksForIt === 'always';
    const cgroups =
      cluster && name === 'containerd' && kubelet === 'systemd' ? cgroupChoiceOf(model, cluster).version : undefined;
    const isBorne = cgroups !== undefined && isKnown(cgroups) && cgroups.value === 1;
    report({
      at: cgroupDriver,
      level:
        isAdopted || isBorne
          ? 'info'
          : name === 'Docker' && holds(KUBERNETES.dockershimRemoved, kubernetes) === 'never'
            ? 'error'
            : 'warning',
      message: `${name} uses the \`${runtime}\` cgroup driver${isKnown(cgroupDriver) && /ignores|has no/.test(cgroupDriver.source ?? '') ? ` (${cgroupDriver.source ?? ''})` : ''}, but the kubelet is set to \`${kubelet}\` (${describeOrigin(kubeletCgroupDriver)})${mayBeAdopted ? '; this matters with containerd 1' : ''}`,
      related: [{ at: kubeletCgroupDriver, message: "the kubelet's driver" }],
    });
  },
});
