import { KUBEADM } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { kubeadmRunOf, selfPreparedHosts, setting, stateOf } from '../../src/subjects.js';
import { spell, type Value } from '../../src/values/value.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'runtime/ambiguous-socket',
  level: 'error',
  summary: 'kubeadm finds two container runtimes and is not told which to use',
  details:
    "From 1.24 kubeadm looks for the sockets of containerd, CRI-O and cri-dockerd, and stops if more than one answers. Docker brings containerd's. Both `init` and `join` need the choice.",
  symptom: 'kubeadm stops with "found multiple CRI endpoints on the host".',
  remedy: 'Give `--cri-socket`, or `nodeRegistration.criSocket` in the config.',
  errors: [/found multiple CRI (endpoints|sockets)/i],
  evidence: ['https://github.com/kubernetes/kubeadm/issues/2937'],

  on: selfPreparedHosts,
  check({ host, start, node, cluster, at }, { optional, restsOn, report }) {
    const run = kubeadmRunOf(node);
    if (!start || !run || run.invocation?.isPresumed || optional(setting(run, 'criSocket')) !== undefined) return;
    if (!host.observed && !host.names(/cri-docker|crio/)) return;
    const detects = holds(KUBEADM.detectsEveryRuntime, rangeOf(cluster.versions.installer));
    const state = (unit: string): Value<string> => stateOf(host, `service:${unit}`, start).now;
    const runs = (unit: string): boolean => spell(state(unit)) === 'on';
    const other = ['cri-docker', 'crio'].find(runs);
    if (
      !other ||
      detects === 'never' ||
      optional(state('containerd')) === 'off' ||
      host.names(/(remove|purge).* containerd/)
    )
      return;
    // Docker does not run without containerd.
    if (other === 'crio' && !runs('containerd')) return;
    optional(state(other));
    restsOn(
      host.names(/docker(-ce|\.io)|get\.docker|containerd/) ? undefined : 'Docker may come with a private containerd',
    );
    restsOn(detects === 'always' ? undefined : 'kubeadm is not pinned');
    report({
      at,
      message: `both containerd and \`${other}\` answer on this machine, and no socket is named`,
      related: [{ at: state(other), message: 'started here' }],
    });
  },
});
