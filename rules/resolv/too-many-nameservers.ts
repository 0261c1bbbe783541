import { defineRule } from '../../src/engine/rule.js';
import { linesOf, resolvConfs } from '../../src/subjects.js';
import { isPrivate, parseIp } from '../../src/values/ip.js';

const MAX_NAMESERVERS = 3;
const PUBLIC_RESOLVER =
  /^(8\.8\.[48]\.[48]|1\.[01]\.[01]\.1|9\.9\.9\.9)$|^(208\.67\.22|223\.[56]\.|114\.114\.|2001:4860:|2606:4700:)/;

export default defineRule({
  id: 'resolv/too-many-nameservers',
  level: 'warning',
  summary: "a node's resolv.conf has more than three nameservers",
  details:
    'The kubelet and the C library use the first three, repeats included. A file that only CoreDNS mounts may have more. It is advice where only public servers are dropped, and a well-known one is kept.',
  symptom: 'Pods get the event "Nameserver limits were exceeded", and the later servers are never asked.',
  remedy: 'Keep the three that matter.',
  errors: [/Nameserver limits (were )?exceeded/],
  evidence: ['kubernetes/kubernetes pkg/kubelet/network/dns/dns.go'],
  on: resolvConfs,
  check(file, { report }) {
    const lines = linesOf(file, 'nameserver');
    const surplus = lines[MAX_NAMESERVERS];
    if (!surplus || file.reader === 'coredns') return;
    const addresses = lines.map(({ values: [address] }) => address?.value ?? '');
    const areSpares =
      addresses.slice(0, MAX_NAMESERVERS).some((address) => PUBLIC_RESOLVER.test(address)) &&
      addresses
        .slice(MAX_NAMESERVERS)
        .map(parseIp)
        .every((ip) => ip && !isPrivate(ip));
    report({
      at: surplus.keyword,
      level: areSpares ? 'info' : 'warning',
      message: `there are ${lines.length} nameservers, and only the first ${MAX_NAMESERVERS} are used`,
    });
  },
});
