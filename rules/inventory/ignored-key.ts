import { defineRule } from '../../src/engine/rule.js';
import { connectionSetting, kubernetesInventories } from '../../src/subjects.js';
import { didYouMean, nearest } from '../../src/text/wording.js';

export default defineRule({
  id: 'inventory/ignored-key',
  level: 'warning',
  summary: 'part of a group is not read the way it is meant',
  details:
    'A YAML group may hold only `hosts`, `children` and `vars`; Ansible skips any other key, often without a word. In INI, the name of a group under a plain `[section]` becomes a host of that name. A `[bastion]` group with a host `bastion` is fine. In a variables file, a line that keeps a space from its comment sign joins the key above it.',
  symptom:
    'The group is empty or holds a host that does not exist, so nodes are left out or Ansible reports "Could not resolve hostname".',
  remedy: 'Move the key under `hosts`, `children` or `vars`. In INI, list groups under `[name:children]`.',
  errors: [
    /Skipping unexpected key/,
    /Found both group and host with same name/,
    /Could not resolve hostname kube[-_]/,
  ],
  evidence: [
    'ansible/ansible lib/ansible/plugins/inventory/yaml.py@v2.20.3',
    'ansible/ansible lib/ansible/plugins/inventory/ini.py@v2.20.3',
  ],
  on: kubernetesInventories,
  check({ inventory }, { report }) {
    for (const fault of inventory.faults) {
      if (fault.kind !== 'ignored-key') continue;
      const { key } = fault.entry;
      const hint = didYouMean(nearest(key.value, ['hosts', 'children', 'vars']));
      const message =
        fault.group === undefined
          ? `\`${key.display}\` stands where a group does and is no mapping, so Ansible skips it`
          : `Ansible skips \`${key.display}\` in the group \`${fault.group}\`, which may hold only \`hosts\`, \`children\` and \`vars\`${hint}`;
      report({ at: key, message });
    }
    for (const { name, value } of inventory.varsFiles.flatMap((file) => [...file.content().definitions.values()])) {
      const key = value.type === 'mapping' ? value.entries[0]?.key : undefined;
      // The space is what is left of a `# `.
      if (key && /^:\s*\n(#.*\n+)+ $/.test(key.at.file.content.slice(name.at.end, key.at.start)))
        report({
          at: key,
          message: `the space before \`${key.value}\` makes it a key of \`${name.value}\`, and no variable`,
        });
    }
    for (const host of inventory.hosts) {
      const namesake = inventory.groups.get(host.name);
      if (!namesake?.at || namesake.hosts.length === 0 || namesake.hosts.includes(host)) continue;
      if (connectionSetting(host, 'host').state !== 'absent') continue;
      const parent = [...inventory.groups.values()].find(({ members }) => members.has(host.name))?.name ?? 'all';
      report({
        at: host.at,
        message: `\`${host.name}\` is a group, but here it is listed as a host of \`${parent}\`, which does not get the group's hosts`,
        related: [{ at: namesake.at, message: 'the group' }],
        remedy: `List it under \`[${parent}:children]\`, or under \`children\` in YAML.`,
      });
    }
  },
});
