import { defineRule } from '../../src/engine/rule.js';
import { undefinedTemplateVariables } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'terraform/undefined-template-variable',
  level: 'error',
  summary: 'a Terraform template uses a variable that it is not given',
  details:
    "Terraform takes every `${...}` in a template for its own, in comments and in arms that are not taken too. A shell variable in braces is the usual cause. The rule is quiet where the template's variables are not all known.",
  symptom: '`terraform plan` fails with "vars map does not contain key".',
  remedy: 'Add the variable to the map. For a variable of the shell, write `$NAME` or `$${NAME}`.',
  errors: [/vars map does not contain key/, /failed to render .*[Uu]nknown variable/],
  evidence: ['https://developer.hashicorp.com/terraform/language/functions/templatefile'],
  on: undefinedTemplateVariables,
  check: reportMistake,
});
