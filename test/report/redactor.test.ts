import { expect, test } from 'vitest';
import { Redactor } from '../../src/report/redactor.js';
import { modelOf, textOf } from '../support/lint.js';

const shown = (content) => new Redactor([]).source(textOf(content).at);

test.each([
  'K3S_TOKEN=hunter2 sh -',
  'export DB_PASSWORD="one hunter2"',
  'k3s agent --token hunter2 --node-name a',
  'k3s agent --agent-token \\\n  hunter2',
  'kubeadm join --certificate-key hunter2',
  'token: hunter2',
  'token:hunter2',
  'ansible_password hunter2',
  'n1 ansible_password=one hunter2 ip=10.0.0.1',
  'k3s agent --token \u201cone hunter2\u201d',
  'K3S_TOKN=hunter2 sh -',
  'docker login -u a -p hunter2 r.test',
  'password: open hunter2',
  'token: >-\n  hunter2',
  '{"password":"hunter2"}',
  'k3s_token = "hunter2"',
  'args: ["--token", "hunter2"]',
  '- --token\n- hunter2',
  '- name: K3S_TOKEN\n  value: hunter2',
  'TOKEN=${TOKEN:-hunter2}',
  'node1 ansible_become_pass=hunter2 ip=10.0.0.1',
  'postgres://k3s:a@hunter2@db.test/k3s',
  'mysql://k3s:hunter2@tcp(db.test:3306)/k3s',
  'sshpass -p hunter2 ssh a',
  'curl -u admin:hunter2 a.test',
  'echo hunter2 > /var/lib/rancher/k3s/server/token',
  'echo -n "one hunter2" >>"$DIR/node-token"',
  "printf '%s\\n' 'hunter2' | sudo tee -a /etc/k3s/token.txt > /dev/null",
  'echo hunter2 \\\n  | tee db_password',
  'sudo tee /etc/k3s/token >/dev/null <<< hunter2',
  "cat > /etc/k3s/token <<'EOF'\nhunter2\nEOF",
  'echo abcdef.hunter2hunter2ab',
  '--vpn-auth="name=tailscale,joinKey=hunter2"',
])('masks %j', (content) => {
  expect(shown(content)).not.toContain('hunter2');
  expect(shown(content).split('\n')).toHaveLength(content.split('\n').length);
});

test.each([
  'K3S_TOKEN=$TOKEN sh -',
  'token: "{{ k3s_token }}"',
  'k3s agent --token-file /etc/token --token-ttl 1h',
  'kubeadm token create',
  'echo "$TOKEN" > /etc/k3s/token',
  'echo done > /etc/tokens/log',
  'server: https://10.0.0.1:6443',
  'automountServiceAccountToken: false',
  'with --anonymous-auth=false, probes fail',
])('keeps %j', (content) => {
  expect(shown(content)).toBe(content);
});

test("a reader's secret is masked in messages, and a sentence about tokens is not", () => {
  const model = modelOf({});
  model.journal.secret(textOf('opensesame'));
  const redactor = new Redactor([model]);
  expect(redactor.text('stray word `opensesame`')).toBe('stray word `***`');
  expect(redactor.text('invalid token: it is too short')).toBe('invalid token: it is too short');
});
