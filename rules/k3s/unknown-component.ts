import { defineRule } from '../../src/engine/rule.js';
import { findK3sFlag, k3sRuns, PACKAGED } from '../../src/subjects.js';
import { nearest } from '../../src/text/wording.js';
import { isKnown } from '../../src/values/value.js';

const OTHER_NAMES = new Map([
  ['local-path', 'local-storage'],
  ['local-path-provisioner', 'local-storage'],
  ['local-path-storage', 'local-storage'],
  ['klipper', 'servicelb'],
  ['klipper-lb', 'servicelb'],
  ['svclb', 'servicelb'],
  ['kube-dns', 'coredns'],
  ['metrics', 'metrics-server'],
]);

/** These hold the ports or the network that their replacement needs. The others can run beside theirs. */
const CLASHES = /flannel|traefik|servicelb|coredns/;

function adviceOn(item: string): string | undefined {
  if (/\s/.test(item)) return 'separate the names by commas';
  if (item === 'flannel') return 'use `flannel-backend=none`';
  const flag = findK3sFlag(`disable-${item.replace(/-manager$/, '')}`) ?? findK3sFlag(`disable-${item}`);
  if (flag && !flag.removed) return `use the flag \`${flag.name}\``;
  const meant = OTHER_NAMES.get(item) ?? nearest(item, PACKAGED);
  return meant && `did you mean \`${meant}\`?`;
}

export default defineRule({
  id: 'k3s/unknown-component',
  level: 'warning',
  summary: 'an item of disable names no packaged component',
  details:
    '`disable` takes the names of manifests and ignores those that it does not find. Network policy, kube-proxy, flannel and the Helm and cloud controllers have flags of their own. Only such near misses are reported, since any other name may be a manifest of your own. It is a warning for flannel, Traefik, ServiceLB and CoreDNS, which clash with their replacements, and advice for the rest and for `flannel` beside `flannel-backend=none`.',
  symptom: 'The component still runs.',
  remedy: 'Use coredns, servicelb, traefik, local-storage, metrics-server or runtimes, or the flag for that component.',
  evidence: ['k3s-io/k3s pkg/cli/server/server.go', 'https://github.com/k3s-io/k3s/issues/12745'],
  on: k3sRuns,
  check({ settings }, { each, need, report }) {
    each(settings.list('disable'), (at) => {
      const item = need(at);
      const advice = PACKAGED.includes(item) ? undefined : adviceOn(item);
      const backend = settings.written('flannel-backend');
      if (item === 'flannel' && isKnown(backend) && backend.value === 'none') {
        const message = 'disabling `flannel` has no effect, and `flannel-backend=none` already turns it off';
        report({ at, level: 'info', message, remedy: 'Drop the item.' });
      } else if (advice !== undefined) {
        const level = CLASHES.test(`${item} ${advice}`) ? 'warning' : 'info';
        report({ at, level, message: `disabling \`${item}\` has no effect; ${advice}` });
      }
    });
  },
});
