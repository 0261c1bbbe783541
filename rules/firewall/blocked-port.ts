import { defineRule } from '../../src/engine/rule.js';
import { apiOpenedForUdp, blockages, describeTraffic } from '../../src/subjects.js';

export default defineRule({
  id: 'firewall/blocked-port',
  level: 'warning',
  summary: 'a firewall drops traffic that the nodes need',
  details:
    "The needs follow from each node's role, the datastore, the network plugin's backend and the API's balancer. They are compared with ufw, firewalld, iptables, nftables and NixOS's firewall, and with the firewalls of AWS, GCP, Azure, Hetzner and OCI in Terraform. A firewall must be on and read in full, and a rule that may match counts as open. So the rule is quiet after an outside role or a fetched script, for a trusted interface or a range that may hold the nodes, and for a single node unless the API port is opened in vain. A run that opens that port for UDP alone is reported whatever else is known.",
  symptom: 'A node cannot join, `kubectl logs` times out, or pods on different nodes cannot reach each other.',
  remedy: 'Let the traffic in from the other nodes.',
  errors: [
    /:(6443|10250|2379|2380): (connect: no route to host|i\/o timeout)/,
    /BIRD is not ready: BGP not established/,
  ],
  evidence: [
    'https://kubernetes.io/docs/reference/networking/ports-and-protocols/',
    'https://docs.k3s.io/installation/requirements',
  ],

  on: (model) => [...model.of(blockages), ...apiOpenedForUdp(model)],
  check(subject, { report }) {
    if ('message' in subject) {
      report({ at: subject.at, message: subject.message });
      return;
    }
    const { node, need, tool, droppedAt, cause, meant, remedy } = subject;
    if (cause === 'not reloaded' || cause === 'not saved') return;
    const blocked = `${tool} blocks ${describeTraffic(need)}, which is needed for ${need.purpose}`;
    const why = {
      missing: '',
      behind: ': this rule comes after one that drops everything',
      protocol: `: this rule opens ${need.port === undefined ? 'a TCP port of that number' : 'the port for the other protocol'}`,
    };
    report({
      at: meant ?? droppedAt,
      message: blocked + why[cause],
      related: [
        { at: meant && droppedAt, message: 'it is dropped here' },
        { at: node.at, message: 'the machine that needs it' },
      ],
      aspect: describeTraffic(need),
      ...(remedy !== undefined && { remedy }),
      ...(cause === 'behind' && { remedy: 'Put the rule first, as `iptables -I` does.' }),
    });
  },
});
