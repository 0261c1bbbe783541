import { defineRule } from '../../src/engine/rule.js';
import { playFaults } from '../../src/subjects.js';
import { reportPlayFault } from '../shared/play-fault.js';

export default defineRule({
  id: 'ansible/invalid-config',
  level: 'error',
  summary: 'Ansible refuses its `ansible.cfg`, or passes over a setting that the install needs',
  details:
    'A setting before the first section, and a setting or a section that is there twice, stop every Ansible command. A misspelt section with a setting for the inventory, the roles or the user is a warning.',
  symptom:
    'Ansible stops with "Error reading config file", or warns that no inventory was parsed and skips every play.',
  remedy: 'Give each setting once, under `[defaults]` or the section that it belongs to.',
  errors: [/Error reading config file/],
  evidence: ['ansible/ansible lib/ansible/config/manager.py@v2.20.3'],
  holdsOnAnyBranch: true,
  on: playFaults('invalid-config'),
  check: reportPlayFault,
});
