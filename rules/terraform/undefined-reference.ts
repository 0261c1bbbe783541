import { defineRule } from '../../src/engine/rule.js';
import { undefinedReferences } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'terraform/undefined-reference',
  level: 'error',
  summary: 'Terraform code that builds a cluster refers to something that is not declared',
  details:
    'The rule checks variables, locals, resources and data sources, the attributes of their objects, the names in `.tfvars` files, and the arguments and outputs of local modules. Without a near name the finding is a warning, since a file may be kept out of the repository. So is a key that the only value of a variable lacks, and `terraform output` of a name that no module has. A folder with JSON or generated Terraform files, or with many such variables, is left alone.',
  symptom: '`terraform plan` fails with "Reference to undeclared ...", "Invalid reference" or "Unsupported argument".',
  remedy: 'Correct the name, or declare it.',
  errors: [/Error: Reference to undeclared (resource|input variable|local value|module)/],
  evidence: ['https://developer.hashicorp.com/terraform/language/expressions/references'],
  on: undefinedReferences,
  check: reportMistake,
});
