import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allExamples } from './support/fixtures.js';
import { lint } from './support/lint.js';
import { mutationsOf } from './support/mutations.js';

test('no damaged example makes a carrier, reader or rule fail, or gives a place outside its file', () => {
  const property = fc.property(mutationsOf(allExamples().map(({ files }) => files)), (files) => {
    const spans = lint(files).flatMap(({ at, related, fix = [] }) => [
      at,
      ...[...related, ...fix].map((part) => part.at),
    ]);
    const strays = spans.filter(({ file, start, end }) => !(start >= 0 && start <= end && end <= file.content.length));
    expect(strays).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test.each(['__proto__', 'constructor', 'toString'])('%s is a name like any other', (name) => {
  const rulesFor = (word) =>
    lint({
      'hosts.ini': `[kube_control_plane]\nn1 ${word}=1\n[etcd]\nn1\n[kube_node]\nn1\n[${word}]\nn1\n`,
      'group_vars/all.yml': `${word}: { ${word}: a }\nkube_network_plugin: "{{ ${word}.${word} | ${word} }}"\n`,
      'k3s/install.sh': `${word}=a\n${word} $${word}\nk3s server --${word} a --kubelet-arg ${word}=a\n`,
      'k3s/etc/rancher/k3s/config.yaml': `${word}: a\ndisable: ${word}\n`,
      'kubeadm/a.yaml': `apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n${word}: { a: b }\n`,
      'dns/Corefile': `. {\n  forward . ${word}://10.0.0.1 {\n    ${word}\n  }\n  ${word}\n}\n`,
    }).map(({ ruleId }) => ruleId);
  expect(rulesFor(name)).toEqual(rulesFor(name.replace(/[ot]/g, 'q')));
});
