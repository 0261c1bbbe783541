import { expect, test } from 'vitest';
import { reported } from '../support/lint.js';

const play = (hosts, ...tasks) =>
  [`- hosts: ${hosts}`, '  tasks:', ...tasks.map((task) => `    - ${task}`), ''].join('\n');

test('a file that is delegated to an unknown host is not on the hosts of the play', () => {
  const write = '{ copy: { dest: /etc/rancher/k3s/config.yaml, content: "tls-san: api.example.com" }';
  const join = 'shell: curl -sfL https://get.k3s.io | K3S_URL=https://10.0.0.1:6443 K3S_TOKEN=secret sh -';
  const found = (end) => reported('k3s/server-flag-on-agent', { 'site.yml': play('workers', write + end, join) });
  expect(found(' }')).toHaveLength(1);
  expect(found(', delegate_to: "{{ first_server }}" }')).toEqual([]);
});

test('a role default that falls back on nothing is left to the caller', () => {
  const files = {
    'roles/plane/defaults/main.yml': `plane_endpoint: "{{ endpoint | default('') }}"\n`,
    'roles/plane/tasks/main.yml': [
      `- command: kubeadm init {{ '--control-plane-endpoint=' + plane_endpoint if plane_endpoint else '' }}`,
      '  when: is_first',
      '- command: kubeadm join 10.0.0.1:6443 --token {{ token }} --control-plane',
      '  when: not is_first',
    ].join('\n'),
  };
  expect(reported('kubeadm/join-without-endpoint', files)).toEqual([]);
});
