import { defineRule } from '../../src/engine/rule.js';
import { firewallRefusals } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'firewall/invalid-rule',
  level: 'error',
  summary: 'ufw or firewalld refuses a rule',
  details:
    'ufw writes a range with a colon, needs a protocol with it, and knows few protocols: IP-in-IP is not among them. firewalld writes a range with a dash, and needs a protocol with every port.',
  symptom: 'The command fails with "ERROR: Bad port" or "INVALID_PORT", and the port stays closed.',
  remedy: 'Write the rule as the tool takes it.',
  errors: [
    /ERROR: (Bad port|Must specify 'tcp' or 'udp' with multiple ports|Unsupported protocol)/,
    /Error: INVALID_PORT/,
  ],
  evidence: [
    'https://manpages.debian.org/bookworm/ufw/ufw.8.en.html',
    'https://firewalld.org/documentation/man-pages/firewall-cmd.html',
  ],

  on: firewallRefusals,
  check: reportMistake,
});
