import { reportMistake } from '../shared/report-mistake.js';
import { defineRule } from '../../src/engine/rule.js';
import { wrongTemplateValues, wrongTypes } from '../../src/subjects.js';

export default defineRule({
  id: 'terraform/wrong-type',
  level: 'error',
  summary: 'a value has a type that Terraform refuses in its place',
  details:
    "Types follow from literals, from the `type` of variables, and from `count` and `for_each`. The rule reports a whole resource where an id belongs, one value for a well-known argument that takes a list or the other way round, a collection inside a string or a template, a file's path for its content or the reverse, a list for `for_each`, an index or an attribute that its target cannot have, and a default, a value or a module's argument that does not fit its variable. It is quiet inside `try`, `can` and the arms of a conditional.",
  symptom:
    '`terraform plan` fails with "Incorrect attribute value type", "Invalid template interpolation value", "Invalid for_each argument" or "Invalid value for input variable".',
  remedy: 'Add the attribute or the index that is meant, or convert the value, as with `toset` or `join`.',
  errors: [/Invalid template interpolation value/, /Unexpected resource instance key/],
  evidence: ['https://developer.hashicorp.com/terraform/language/expressions/type-constraints'],
  on: (model) => [...wrongTypes(model), ...wrongTemplateValues(model)],
  check: reportMistake,
});
