import { KUBERNETES } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { flagValidations, levelOfRefusal } from '../../src/subjects.js';
import { rangeOf } from '../../src/values/version.js';

export default defineRule({
  id: 'control-plane/invalid-flag-value',
  level: 'error',
  summary: "a component's flag has a value that it refuses",
  details:
    'Each value must fit the type of its flag, and the flags of the kubelet and kube-proxy pass the same checks as their configs. Durations have no unit above hours, a port range is written with `-`, and authorization modes are case-sensitive. A flag that is true or false takes its value only after `=`, so a separate `true` is a stray argument, which all components refuse from 1.20. Where the release may be older, a `true` is advice and a `false` a warning. Placeholders are left alone.',
  symptom: 'The component exits with "invalid argument" or "does not take any arguments".',
  remedy: 'Correct the value as the message says.',
  errors: [
    /invalid argument ".*" for "--/,
    /does not take any arguments, got/,
    /authorization-mode \S+ is not a valid mode/,
  ],
  evidence: ['kubernetes/kubernetes cmd/kube-apiserver/app/options/validation.go'],
  on: flagValidations,
  check({ component: { name: component, operands = [], version }, refusals }, { report }) {
    for (const refusal of refusals) report({ ...refusal, level: levelOfRefusal(refusal, version) });
    const refuses = holds(KUBERNETES.refusesOperands, rangeOf(version));
    if (refuses === 'never') return;
    for (const at of operands.filter(({ value }) => value === 'true' || value === 'false')) {
      report({
        at,
        // An older release passes over the word, and the bare flag means true.
        level: refuses === 'always' ? 'error' : at.value === 'false' ? 'warning' : 'info',
        message: `${component} takes this \`${at.value}\` for an argument; join it to its flag with \`=\``,
      });
    }
  },
});
