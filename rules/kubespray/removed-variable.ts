import { defineRule } from '../../src/engine/rule.js';
import {
  assignments,
  isHarmless,
  isInSample,
  knownVariables,
  lastReleaseWith,
  REFUSALS,
  RENAMES,
  REPLACEMENTS,
} from '../../src/subjects.js';
import { own } from '../../src/values/collections.js';
import { getText } from '../../src/values/data.js';
import { levelUnlessIgnored } from './shared/asserts.js';

export default defineRule({
  id: 'kubespray/removed-variable',
  level: 'warning',
  summary: 'the release of kubespray no longer reads this variable',
  details:
    "Ansible accepts any variable, so one that kubespray dropped is ignored. It is an error for the few that kubespray refuses, a warning for a feature that is switched on or a variable whose successor is not set, and otherwise advice, as it is while the sample still lists it. The rule is quiet when the value is off, empty or the sample's, when its feature is not in use, and when the repository uses the variable itself.",
  symptom: 'The setting has no effect and the default applies, or the first checks stop the run.',
  remedy: 'Use the variable that took its place, or delete the line.',
  errors: [/Removed variables present/, /legacy encapsulation variables/, /is not used anymore/],
  evidence: [
    'kubernetes-sigs/kubespray roles/validate_inventory/tasks/main.yml@v2.31.0',
    'kubernetes-sigs/kubespray roles/network_plugin/calico/tasks/check.yml@v2.31.0',
    'https://github.com/kubespray-offline/kubespray-offline/issues/27',
  ],
  fixable: true,
  on: assignments,
  check(assignment, { need, report }) {
    const { definition, settings } = assignment;
    const { release } = settings;
    const name = definition.name.value;
    const renamed = own(RENAMES, name);
    const successor = renamed ?? own(REPLACEMENTS, name);
    const at = definition.name.verbatim;
    const canRename = renamed !== undefined && settings.definition(renamed).state === 'absent';
    const finding = {
      at: definition.name,
      related: [{ at: release.version, message: 'the release of kubespray' }],
      ...(successor && { remedy: `Use \`${successor}\` instead.` }),
      fix: canRename && successor && at ? [{ at, text: successor }] : undefined,
      fixChanges: name,
    };
    const refusal = own(REFUSALS, name);
    if (refusal && need(release.has(refusal))) {
      if (
        refusal.only &&
        !need(
          refusal.only === 'calico' ? settings.is('kube_network_plugin', 'calico') : settings.flag('metallb_enabled'),
        )
      )
        return;
      const level = refusal.canBeIgnored ? levelUnlessIgnored(settings) : 'error';
      report({ ...finding, level, message: `${release.name} stops if \`${name}\` is defined, whatever its value` });
      return;
    }
    const removed = knownVariables().get(name)?.removed;
    if (removed === undefined || need(release.has({ removed }))) return;
    if (isHarmless(assignment) || assignment.isUsedHere()) return;
    // A switch that is on was turned on by hand, whatever the sample lists.
    const isOn = getText(definition.value)?.value === 'true';
    const isStillInSample = !isOn && release.releases.some((tag) => isInSample(name, tag));
    const isLost =
      successor === undefined ? isOn && name.endsWith('_enabled') : settings.definition(successor).state === 'absent';
    report({
      ...finding,
      level: isLost && !isStillInSample ? 'warning' : 'info',
      message: `${release.name} does not read \`${name}\`; the last release that did was ${lastReleaseWith({ removed }) ?? ''}`,
    });
  },
});
