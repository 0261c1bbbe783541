import { defineRule } from '../../src/engine/rule.js';
import { API_VERSIONS, APIS, documentsInUse, isNoted, isPastNotes } from '../../src/subjects.js';
import { listed } from '../../src/text/wording.js';
import { isKnown, valueOf } from '../../src/values/value.js';
import { describeVersion, rangeOf, since } from '../../src/values/version.js';

export default defineRule({
  id: 'kubeadm/api-version-unsupported',
  level: 'error',
  summary: "the installed kubeadm does not read the config's API version",
  details:
    "Each kubeadm reads only a few API versions. Where only the control plane's minor is known, kubeadm may be of that minor or the next, and both must refuse the file. A version that is deprecated but still read is info. The input of `kubeadm config migrate` is left alone, and so are files that exist in one form for each API version.",
  symptom: 'kubeadm exits with "your configuration file uses an old API spec" or "no kind is registered for version".',
  remedy: 'Convert the file with `kubeadm config migrate`, using a kubeadm that still reads it.',
  errors: [/uses an? (old|experimental) API spec/, /no kind "?\w+Configuration"? is registered for version/],
  evidence: ['kubesphere/kubekey#1883'],
  on: documentsInUse,
  check(document, { need, report }) {
    const { apiVersion: at, kubeadm, runs } = document;
    const isMigrated = runs.some(({ invocation }) => invocation?.operands[1]?.value === 'migrate');
    if (isMigrated || runs.length === 0 || !isKnown(valueOf(at))) return;
    const [group = ''] = at.value.split('/');
    // A wrapper that picks the version itself takes one that its kubeadm reads.
    if (!at.slice(group.length + 1).verbatim && !at.at.file.content.includes(group)) return;
    const span = API_VERSIONS.get(at.value);
    if (!span) {
      const siblings = [...APIS.keys()].filter((name) => name.startsWith(`${group}/`));
      const ranges = [kubeadm, document.kubernetes].map(rangeOf);
      const mayBeNewer = ranges.some(isPastNotes) || (/\/v1(beta[5-9])?$/.test(at.value) && !ranges.some(isNoted));
      if (siblings.length === 0 || siblings.includes(at.value) || mayBeNewer) return;
      report({ at, message: `there is no API version ${at.value}`, remedy: `Use ${listed(siblings, 'or')}.` });
      return;
    }
    if (!isKnown(kubeadm)) return;
    const range = need(kubeadm);
    const tool = describeVersion('kubeadm', kubeadm);
    const related = [{ at: kubeadm, message: 'the version comes from here' }];
    if (span.removed !== undefined && since(range, span.removed) === 'always') {
      report({ at, related, message: `${tool} no longer reads ${at.value}` });
    } else if (since(range, span.since) === 'never') {
      report({
        at,
        related,
        message: `${tool} does not read ${at.value}, which came with ${span.since}`,
        remedy: 'Use an older API version or a newer kubeadm.',
      });
    } else if (span.deprecated !== undefined && since(range, span.deprecated) === 'always' && document.isFirst) {
      report({
        at,
        level: 'info',
        message: `${at.value} is deprecated in ${tool}`,
        symptom: 'It still works, and a later kubeadm refuses it.',
      });
    }
  },
});
