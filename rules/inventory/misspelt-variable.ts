import { defineRule } from '../../src/engine/rule.js';
import { misspeltConnectionVariables } from '../../src/subjects.js';
import { didYouMean } from '../../src/text/wording.js';

export default defineRule({
  id: 'inventory/misspelt-variable',
  level: 'warning',
  summary: 'a variable is nearly one of those by which Ansible reaches a host',
  details:
    'An inventory may set any name, so Ansible ignores a slip such as `ansible_host_ssh` or `ansible_usr`. For other settings than the address and the port it is advice, since `ansible.cfg`, SSH or the command line may give the same value. A name that some template reads is left alone.',
  symptom: 'Ansible connects to the wrong address or as the wrong user, and reports the host as "UNREACHABLE".',
  remedy: 'Correct the name.',
  errors: [/Could not resolve hostname/],
  evidence: ['ansible/ansible lib/ansible/plugins/connection/ssh.py@v2.20.3'],
  on: misspeltConnectionVariables,
  check({ name, meant }, { report }) {
    report({
      at: name,
      level: /(host|port)$/.test(meant) ? 'warning' : 'info',
      message: `Ansible does not read \`${name.value}\`${didYouMean(meant)}`,
    });
  },
});
