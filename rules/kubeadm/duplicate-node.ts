import { defineRule } from '../../src/engine/rule.js';
import { kubeadmClusters } from '../../src/subjects.js';
import { lineAt } from '../../src/text/span.js';
import { groupBy, uniqueBy } from '../../src/values/collections.js';
import { isKnown, spell } from '../../src/values/value.js';

export default defineRule({
  id: 'kubeadm/duplicate-node',
  level: 'warning',
  summary: 'two machines of a cluster are given the same `--node-name`',
  details:
    'The rule compares the machines of one Vagrantfile or inventory, where the name is written out in the flag. It is quiet under a condition that the files do not decide.',
  symptom: 'The second machine is refused: a Node with that name "already exists in the cluster".',
  remedy: 'Give each machine its own name, or leave the flag out.',
  evidence: ['kubernetes/kubernetes cmd/kubeadm/app/cmd/phases/join/kubelet.go'],
  on: kubeadmClusters,
  check({ nodes }, { report }) {
    const named = nodes.filter(
      ({ name, placement: { machine, guards, flow } }) =>
        isKnown(name) &&
        machine?.fleet !== undefined &&
        !machine.mayBeListedTwice &&
        guards.length === 0 &&
        !flow.isolated,
    );
    const groups = groupBy(named, ({ name, placement }) => `${placement.machine?.fleet ?? ''} ${spell(name)}`);
    for (const namesakes of groups.values()) {
      const [first, second] = uniqueBy(namesakes, ({ placement }) => placement.machine?.id);
      const at = second && isKnown(second.name) && !second.initialises ? second.name.at : undefined;
      if (!first || !at || !new RegExp(String.raw`--node-name[= ]["']?[\w.-]+(["'\s]|$)`).test(lineAt(at))) continue;
      report({
        at,
        message: `two machines join as \`${spell(first.name)}\``,
        related: [{ at: first.placement.machine?.at, message: 'the first of them' }],
      });
    }
  },
});
