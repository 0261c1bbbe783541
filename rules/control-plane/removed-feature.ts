import { KUBERNETES } from '../../src/data/facts.js';
import { holds } from '../../src/data/lifetime.js';
import { defineRule } from '../../src/engine/rule.js';
import { featureNames, featureRemoval, featureUses, gateLock, isCovered, isNoted } from '../../src/subjects.js';
import { didYouMean, nearest } from '../../src/text/wording.js';
import { isKnown } from '../../src/values/value.js';
import { describeVersion, since } from '../../src/values/version.js';

export default defineRule({
  id: 'control-plane/removed-feature',
  level: 'error',
  summary: 'a feature gate or admission plugin does not exist in this version',
  details:
    "A gate is locked to its default once its feature is stable, and is removed a few releases later; naming it then stops the component. Flags and the `featureGates` of the kubelet's and kube-proxy's config are checked. The version must be known. From 1.17 to 1.34 a near miss is an error, and from 1.26 any other unknown name is a warning. Up to 1.37 a near miss is a warning.",
  symptom: 'The component exits with "unrecognized feature gate", "feature is locked to" or "plugin ... is unknown".',
  remedy: 'Remove the entry.',
  errors: [/unrecognized feature gate/, /cannot set feature gate \w+ to/, /admission-plugins plugin \S+ is unknown/],
  evidence: ['kubernetes/kubernetes#100988'],
  on: featureUses,
  check({ kind, name: at, value, version }, { need, report }) {
    const [name, range] = [at.value, need(version)];
    if (!isKnown(version) || at.hasHoles) return;
    const tool = describeVersion('Kubernetes', version);
    const holdsSince = (release: string | undefined): boolean =>
      release !== undefined && since(range, release) === 'always';
    const related = [{ at: version, message: 'the version comes from here' }];
    if (holdsSince(featureRemoval(kind, name))) {
      report({ at, related, message: `${tool} no longer has the ${kind} ${name}` });
    } else if ((value === 'true' || value === 'false') && holdsSince(gateLock(name, value === 'true'))) {
      report({ at, related, message: `in ${tool} the ${kind} ${name} is locked and cannot be set to ${value}` });
    } else if (isNoted(range) && !featureNames(kind).has(name) && !name.startsWith('All')) {
      const meant = nearest(name, featureNames(kind));
      // Each release adds gates, and its notes do not name them all. Older ones still take gates that they do not list.
      if (meant === undefined && (!isCovered(range) || holds(KUBERNETES.earlyGatesRemoved, range) !== 'always')) return;
      const level = meant !== undefined && isCovered(range) ? 'error' : 'warning';
      report({ at, level, message: `there is no ${kind} ${name}${didYouMean(meant)}`, remedy: 'Correct the name.' });
    }
  },
});
