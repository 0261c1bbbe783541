import { defineRule } from '../../src/engine/rule.js';
import { nameMeantBy, varsFiles } from '../../src/subjects.js';
import { didYouMean } from '../../src/text/wording.js';

export default defineRule({
  id: 'inventory/orphan-vars',
  level: 'warning',
  summary: 'variables are filed under a group or host that does not exist',
  details:
    'Ansible opens `group_vars/NAME` and `host_vars/NAME` only for names in the inventory. It is a warning when the name is a near miss or an old kubespray spelling of one that exists, unless that is a host with its own variables, and advice otherwise. Groups that kubespray makes during a run count as existing, and nothing is reported where the hosts are not in the repository, or for a sample such as `web.example.yml`.',
  symptom: 'The settings are ignored without a message, and the cluster is built with defaults.',
  remedy: 'Rename the file or folder after the group or host, or delete it.',
  evidence: [
    'ansible/ansible lib/ansible/plugins/vars/host_group_vars.py@v2.20.3',
    'https://github.com/elastisys/compliantkubernetes-kubespray/issues/80',
  ],
  on: varsFiles,
  check({ file, owners, isWanted, isSample }, { report }) {
    const [first] = isWanted || isSample ? [] : file.content().definitions.values();
    if (!first) return;
    const { kind, name } = file.scope;
    // A host with variables of its own is a neighbour of one that has left the inventory.
    const filed = owners.flatMap(({ inventory }) => inventory.varsFiles.map(({ scope }) => scope.name));
    const meant = nameMeantBy(
      name,
      owners.flatMap(({ groups, hostNames }) =>
        kind === 'group' ? [...groups] : [...hostNames].filter((host) => !filed.includes(host)),
      ),
    );
    const group = owners.map(({ inventory }) => inventory.groups.get(meant ?? '')).find((found) => found);
    report({
      at: first.name,
      level: meant === undefined ? 'info' : 'warning',
      message: `this file is never read, because the inventory has no ${kind} \`${name}\`${didYouMean(meant)}`,
      related: [{ at: group?.at, message: 'the group in the inventory' }],
    });
  },
});
