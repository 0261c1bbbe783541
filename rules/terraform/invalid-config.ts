import { reportMistake } from '../shared/report-mistake.js';
import { defineRule } from '../../src/engine/rule.js';
import { terraformRefusals } from '../../src/subjects.js';

export default defineRule({
  id: 'terraform/invalid-config',
  level: 'error',
  summary: 'Terraform refuses a block or an expression of a module that builds a cluster',
  details:
    "The rule checks what Terraform defines itself: the arguments of provisioners, connections, variables and outputs, names that are declared twice, `count.index`, `each` and `self` outside their blocks, calls of built-in functions, and cycles. It also reports a called module that lacks the source of a provider which is not HashiCorp's, and, as a warning, a secret in an output that is not `sensitive`. The usual resources of AWS and of the `local`, `null`, `random` and `tls` providers are held to their schemas; a name that is near none of theirs is a warning, since another release may have it. Of other providers, only near misses of the usual resources and their arguments are reported, and a machine's address under another provider's name. In the language before Terraform 0.12 only the names are.",
  symptom:
    '`terraform validate` fails with "Unsupported argument", "Duplicate resource", "Reference to "count" in non-counted context" or "Cycle".',
  remedy: 'Change the block as the message says.',
  errors: [
    /Reference to "(count|each)" in (non-counted context|context without for_each)/,
    /Error: (Cycle: |Duplicate (resource|variable|output|local value|module call)|Invalid reference from destroy provisioner)/,
  ],
  evidence: ['opentofu/opentofu internal/configs'],
  on: terraformRefusals,
  check: reportMistake,
});
