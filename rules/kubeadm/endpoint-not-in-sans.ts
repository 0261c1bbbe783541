import { defineRule } from '../../src/engine/rule.js';
import { contacts } from '../../src/subjects.js';
import { compareHosts } from '../../src/values/compare.js';
import { parseIp } from '../../src/values/ip.js';
import { isKnown, spell } from '../../src/values/value.js';

export default defineRule({
  id: 'kubeadm/endpoint-not-in-sans',
  level: 'warning',
  summary: 'a client reaches the API server by a name that its certificate lacks',
  details:
    "kubeadm's certificate has the node's name and advertise address, the host of `controlPlaneEndpoint`, the `kubernetes` Service and `certSANs`. It has neither `localhost` nor `127.0.0.1`. The rule is quiet where one of these is not known, or the kubeconfig sets `tls-server-name` or was saved with the CA of an earlier cluster.",
  symptom: 'The client fails with "x509: certificate is valid for ..., not ...".',
  remedy: 'Add the host to `apiServer.certSANs`, or to `--apiserver-cert-extra-sans`.',
  errors: [/x509: certificate is valid for .*, not /],
  evidence: ['kubernetes/kubernetes#48680'],
  on: contacts,
  check({ cluster, host: at, sharedNames }, { need, optional, report }) {
    const host = need(at).toLowerCase();
    const servers = cluster.nodes.filter(({ role }) => role !== 'worker');
    // A host name that we do not know is most likely a single label.
    const names = servers.map(({ name }) => name).filter((name) => isKnown(name) || !/\.|^localhost$/.test(host));
    // A machine that is reached by a single label most likely has that for its name.
    const reached = servers
      .flatMap(({ placement }) => placement.machine?.addresses ?? [])
      .map(({ address }) => spell(address));
    if (!/[.:]|^localhost$/.test(host) && reached.includes(host)) return;
    const own = parseIp(host) ? servers.map(({ advertiseAddress }) => advertiseAddress) : names;
    const covers = (name: string | undefined): boolean =>
      name?.toLowerCase() === host || name === host.replace(/^[^.]+/, '*');
    if ([...sharedNames, ...own].some((name) => compareHosts(name, at) === 'same' || covers(optional(name)))) return;
    const related = [{ at: cluster.at, message: 'the cluster is created here' }];
    report({ at, related, message: `${host} is not among the names of the API server's certificate` });
  },
});
