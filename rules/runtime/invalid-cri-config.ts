import { CONTAINERD } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { criConfigs } from '../../src/subjects.js';
import { isKnown } from '../../src/values/value.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'runtime/invalid-cri-config',
  level: 'error',
  summary: 'containerd refuses the settings of its CRI plugin, and runs without it',
  details:
    'containerd only logs a warning when a plugin fails to load, so its service looks healthy. The CRI plugin refuses `registry.mirrors` beside a `config_path`. From 1.3 it also refuses `systemd_cgroup = true`, a switch for the retired first runtime that is easily taken for `SystemdCgroup`; containerd 2 no longer has it, which leaves the cgroup driver at `cgroupfs`, so that one is a warning, or advice beside `SystemdCgroup = true` where the version is open. A warning also goes to a runc table without `runtime_type` on containerd 1. The rule is quiet if the file has `imports`, or if a later step edits it in a way that cannot be followed.',
  symptom:
    'containerd logs "failed to load plugin io.containerd.grpc.v1.cri", and kubeadm stops with "unknown service runtime.v1.RuntimeService".',
  remedy: 'Move the mirrors to `hosts.toml` files under `config_path`, or set `config_path = ""`.',
  errors: [
    /unknown service runtime\.v1(alpha2)?\.(Runtime|Image)Service/,
    /mirrors.? cannot be set when .?config_path/,
    /systemd_cgroup.? only works for runtime/,
  ],
  evidence: [
    'containerd/containerd pkg/cri/config/config_test.go',
    'https://github.com/containerd/containerd/issues/4574',
  ],
  on: criConfigs,
  check({ config, version }, { report }) {
    if (!config || config.disabledCri) return;

    for (const refusal of config.criRefusals) {
      if (refusal.kind === 'mirrors' && holds(CONTAINERD.registryConfigPath, rangeOf(version)) !== 'never') {
        report({
          at: refusal.at,
          message: '`registry.mirrors` cannot be used together with `config_path`',
          related: [{ at: refusal.configPath, message: '`config_path` is set here' }],
        });
      } else if (
        refusal.kind === 'runtime_type' &&
        holds(CONTAINERD.fillsInRuntimeType, rangeOf(version)) === 'never'
      ) {
        report({
          at: refusal.at,
          level: 'warning',
          message:
            'this table replaces the default runc runtime and has no `runtime_type`, so containerd 1 cannot start a pod',
          remedy: 'Add `runtime_type = "io.containerd.runc.v2"` to the runc table.',
        });
      } else if (
        refusal.kind === 'systemd_cgroup' &&
        holds(CONTAINERD.refusesOldCgroupSwitch, rangeOf(version)) !== 'never'
      ) {
        report({
          at: refusal.at,
          // Where the right switch is on too, the file works as it is with containerd 2.
          level: !isKnown(version) && /^\s*SystemdCgroup *= *true/m.test(refusal.at.file.content) ? 'info' : 'warning',
          message:
            '`systemd_cgroup` does not choose the cgroup driver: containerd 1 refuses it, and containerd 2 ignores it',
          remedy: 'Leave `systemd_cgroup` off, and set `SystemdCgroup = true` in the options of the runc runtime.',
        });
      }
    }
  },
});
