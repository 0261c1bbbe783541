import { defineRule } from '../../src/engine/rule.js';
import { uninterpolatedReferences, unfilledTemplateVariables } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'terraform/not-interpolated',
  level: 'warning',
  summary: 'a reference stands in a string in a form that Terraform does not fill in',
  details:
    'The rule reports the address of something that the module declares where it is a whole quoted string, or lacks its `$` or its braces. Likewise for a variable that a template is given and uses only as `$name` or `{{ name }}`. Descriptions, names, tags and outputs are left alone.',
  symptom: 'A machine gets the name in place of the value, or the cloud finds no such id.',
  remedy: 'Take the quotes off, or write `${name}`.',
  evidence: ['https://developer.hashicorp.com/terraform/language/expressions/strings'],
  on: (model) => [...uninterpolatedReferences(model), ...unfilledTemplateVariables(model)],
  check: reportMistake,
});
