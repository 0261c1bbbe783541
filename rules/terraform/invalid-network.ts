import { defineRule } from '../../src/engine/rule.js';
import { refusedNetworks } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'terraform/invalid-network',
  level: 'error',
  summary: "the cloud refuses a range, a port or a zone of the machines' network",
  details:
    "On AWS, Hetzner and OCI a subnet or a fixed address must lie within its network. AWS also refuses subnets that overlap, a security group's rule without its ports or with a bare address, and a zone for a region. A value that comes from a variable gives a warning.",
  symptom:
    '`terraform apply` fails with "InvalidSubnet.Range", "InvalidSubnet.Conflict" or "is not a valid CIDR block".',
  remedy: 'Change the value as the message says.',
  evidence: ['https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html'],
  on: refusedNetworks,
  check: reportMistake,
});
