import { examine } from '../../src/run/examine.js';
import { openInMemory } from '../../src/run/project.js';
import { FIXTURES } from './fixtures.js';

/** The findings of a repository, as `rule level: message`. */
export const remarks = (files) =>
  examine(openInMemory(files, {}, FIXTURES)).findings.map(
    ({ ruleId, level, message }) => `${ruleId} ${level}: ${message}`,
  );

/** Its errors and warnings. */
export const complaints = (files) => remarks(files).filter((line) => !/^\S+ info:/.test(line));

/** The same, without messages. */
export const verdicts = (files) => complaints(files).map((line) => line.replace(/: [^]*/, ''));

const indented = (text, width) => text.replace(/^(?=.)/gm, ' '.repeat(width));

/** A playbook that starts a cluster on the first of three hosts, after these tasks. */
export const play = (tasks, more = {}, head = '') => ({
  'inventory.ini':
    '[masters]\nm1 ansible_host=192.168.56.11\n[workers]\nw1 ansible_host=192.168.56.12\nw2 ansible_host=192.168.56.13\n',
  'site.yml': `- hosts: all\n  become: true\n${indented(head, 2)}  tasks:\n    - apt: name=curl\n${indented(tasks, 4)}\n    - command: kubeadm init\n      when: inventory_hostname == 'm1'\n`,
  ...more,
});

/** A script that starts a cluster after these lines. */
export const script = (lines, more = {}, shebang = '#!/bin/bash') => ({
  'install.sh': `${shebang}\napt-get update\n${lines}\nkubeadm init\n`,
  ...more,
});

/** The same, ending at the first command that fails. */
export const strictScript = (lines, more = {}) => script(lines, more, '#!/bin/bash -e');
