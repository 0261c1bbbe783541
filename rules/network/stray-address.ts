import { defineRule } from '../../src/engine/rule.js';
import { strayAddresses } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'network/stray-address',
  level: 'warning',
  summary: 'a node of a Vagrantfile joins or registers an address that no machine is given',
  details:
    "The rule compares a join address, and k3s's `node-ip`, with the addresses of the Vagrantfile. It is quiet unless all of these are known, and where any file may add an address, as keepalived, kube-vip or a VPN does.",
  symptom: 'The node waits for its server with "no route to host", or is not reached at its own address.',
  remedy: 'Use the address that the Vagrantfile gives the machine.',
  evidence: ['https://developer.hashicorp.com/vagrant/docs/networking/private_network'],
  on: strayAddresses,
  check: reportMistake,
});
