import { defineRule } from '../../src/engine/rule.js';
import {
  APIS,
  documentsInUse,
  duplicatesIn,
  explainField,
  isCovered,
  isNewField,
  isNoted,
  type ConfigDocument,
} from '../../src/subjects.js';
import { escapeRegExp, type Text } from '../../src/text/text.js';
import { own } from '../../src/values/collections.js';
import { get, getText, hasMembers, type Data } from '../../src/values/data.js';
import { rangeOf } from '../../src/values/version.js';

/** Older releases print these in their defaults, and nothing is lost with them. */
const FORMER_FIELDS = /^(udpIdleTimeout|resourceContainer|logging\.sanitization)$/;

/** Values that configs are printed with, and that hold without the key too. */
const USUAL_VALUES: Readonly<Record<string, string>> = { bindPort: '6443', dnsDomain: 'cluster.local' };

function losesNothing({ data, kind }: ConfigDocument, path: readonly string[]): boolean {
  const value = get(data, ...path);
  // Only a control-plane node has an endpoint of its own.
  if (kind.value === 'JoinConfiguration' && path.join() === 'localAPIEndpoint')
    return !get(data, 'controlPlane') && !get(data, 'certificateKey');
  if (value?.type !== 'scalar') return value !== undefined && !hasMembers(value) && !value.open;
  return value.text.value === own(USUAL_VALUES, path.at(-1) ?? '');
}

/** Settings without which a node does not come up, join, or get its network. Any other only tunes the cluster. */
const DECISIVE =
  /pod.?(subnet|network|cidr)|serviceSubnet|clusterCIDR|^controlPlane(Endpoint)?$|advertise.?Address|certSANs|cri.?Socket|cgroup.?Driver|kubernetesVersion|imageRepository|token$|discovery|caCertHashes|certificateKey|apiServerEndpoint|failSwapOn|node-ip|cloud-provider|external|bindPort|dnsDomain|strictARP|skipPhases|ignorePreflight|taints/i;

function keysIn(data: Data | undefined): string[] {
  if (!data || data.type === 'scalar') return [];
  if (data.type === 'list') return data.items.flatMap((item) => [getText(item, 'name')?.value ?? '', ...keysIn(item)]);
  return data.entries.flatMap(({ key, value }) => [key.value, ...keysIn(value)]);
}

/** Whether the key is a misspelt field, or a decisive setting goes with it that the file does not have a second time. */
function losesDecisive({ data, kind }: ConfigDocument, path: readonly string[], key: Text, hint = ''): boolean {
  if (hint.startsWith('did you mean')) return true;
  const names = [key.value, ...keysIn(get(data, ...path))];
  const countOf = (name: string): number =>
    key.at.file.content.match(new RegExp(String.raw`^[ \t-]*${escapeRegExp(name)}:`, 'gm'))?.length ?? 0;
  const isMoved = (name: string): boolean => hint.includes(' belongs in ') && countOf(name) > 1;
  // A node that joins as a worker has no taint to be rid of.
  const isIdle = (name: string): boolean => name === 'taints' && kind.value === 'JoinConfiguration';
  return names.some((name) => DECISIVE.test(name) && !isMoved(name) && !isIdle(name));
}

export default defineRule({
  id: 'kubeadm/unknown-field',
  level: 'warning',
  summary: 'a config has a key that its kind lacks, or has a key twice',
  details:
    'kubeadm and the kubelet log one line and drop such a key, and of two equal keys only the last counts. The other rules see the config without it too. A dropped key is a warning where it is a misspelt field, or where the install depends on it, as on the ranges, the endpoint, the certificate names or the cgroup driver. It is info for any other, and where its value holds anyway or is also set in the right document. On a release that may be newer than 1.37, only a near miss or a key that is known elsewhere is reported.',
  symptom: 'The setting has no effect. The log has one line with "unknown field" or "already set in map".',
  remedy: 'Move, rename or remove the key.',
  errors: [/strict decoding error/, /error unmarshaling configuration.*unknown field/],
  evidence: ['kubernetes/kubernetes cmd/kubeadm/app/util/config/strict/strict.go', 'kubeup/okdc#2'],
  on: documentsInUse,
  check(document, { report }) {
    const { apiVersion, kind, data, faults, kubernetes, placement } = document;
    if (!APIS.has(apiVersion.value)) return;
    // A template's line may start another section, or another document.
    const duplicates = data.open || placement.flow.isolated ? [] : duplicatesIn(data);
    const secondKind = duplicates.find(({ kept }) => data.entries.includes(kept) && kept.key.value === 'kind');
    if (secondKind) {
      const message = '`kind` appears twice in one document, so only the last one counts';
      report({ at: secondKind.kept.key, message, remedy: 'Put a `---` line between the documents.' });
      return;
    }
    for (const { lost, kept } of duplicates) {
      const message = `\`${kept.key.value}\` is given twice, and all that the first one sets is lost`;
      report({ at: kept.key, message, related: [{ at: lost.key, message: 'this one is dropped' }] });
    }
    const isComplete = /^kubeadm.*v1beta[23]$/.test(apiVersion.value) || isNoted(rangeOf(kubernetes));
    for (const fault of faults) {
      if (fault.kind !== 'unknown' || FORMER_FIELDS.test(fault.path.join('.'))) continue;
      if (isNewField(fault.key.value) && !isCovered(rangeOf(kubernetes))) continue;
      const hint = explainField(document, fault);
      if (hint === undefined ? !isComplete : data.open && hint.startsWith('it belongs')) continue;
      const message = `${kind.value} has no field \`${fault.path.join('.')}\`, so it is dropped`;
      report({
        at: fault.key,
        level:
          losesNothing(document, fault.path) || !losesDecisive(document, fault.path, fault.key, hint)
            ? 'info'
            : 'warning',
        message: hint === undefined ? message : `${message}; ${hint}`,
      });
    }
  },
});
