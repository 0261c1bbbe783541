import { describe, expect, test } from 'vitest';
import { clusters } from '../../src/installers/index.js';
import { likelyK3sShape } from '../../src/installers/k3s/likely.js';
import { layoutsOf } from '../../src/link/layout.js';
import { NO_HINTS } from '../../src/link/model.js';
import { runtimeShown } from '../../src/report/inspect/runtime.js';
import { spell } from '../../src/values/value.js';
import { modelOf, reported } from '../support/lint.js';

const shown = (files) =>
  layoutsOf(modelOf(files).of(clusters))
    .filter(({ isAside }) => !isAside)
    .map(({ nodes }) => nodes.map(({ role }) => role).join(' '));

const INIT = 'kubeadm init --pod-network-cidr=10.244.0.0/16';
const play = (hosts, ...tasks) => `- hosts: ${hosts}\n  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;

describe('a join command that the first node printed', () => {
  test.each([
    ['fetched into a variable', 'JOIN=$(ssh cp "kubeadm token create --print-join-command 2>/dev/null")\nsudo $JOIN'],
    ['evaluated', 'eval "$(cat /tmp/kubeadm_join)"'],
    ['saved under any name', 'bash /vagrant/setup.sh'],
  ])('is a worker when it is %s', (_, script) => {
    const first = `${INIT}\nkubeadm token create --print-join-command > /vagrant/setup.sh\n`;
    expect(shown({ 'a.sh': first, 'b.sh': `# kubeadm\n${script}\n` })).toEqual(['control-plane worker']);
  });

  test('is a worker when it comes through the variables of a master', () => {
    const join = `command: "{{ hostvars[groups['master'][0]]['join_command'] }}"`;
    expect(shown({ 'site.yml': play('master', `command: ${INIT}`) + play('workers', join) })).toEqual([
      'control-plane worker',
    ]);
  });

  test('joins nothing where it is only written down', () => {
    const site = play(
      'master',
      `command: ${INIT}`,
      '{ shell: kubeadm token create --print-join-command, register: printed }',
      'copy: { dest: /tmp/join.sh, content: "{{ printed.stdout }}" }',
    );
    expect(shown({ 'site.yml': site })).toEqual(['control-plane']);
  });
});

describe('one cluster is shown once', () => {
  test('with an upgrade playbook far from the role that starts it', () => {
    const files = {
      'ansible/playbooks/site.yml': '- hosts: master\n  roles: [master]\n',
      'ansible/playbooks/upgrade.yml': play('master', 'command: kubeadm upgrade apply v1.33.2 -y'),
      'ansible/roles/master/tasks/main.yml': `- command: ${INIT}\n`,
    };
    expect(shown(files)).toEqual(['control-plane']);
  });

  test('where two arms of a condition start it', () => {
    const files = {
      'master.sh': `if [ -n "$GATES" ]; then\n  ${INIT} --feature-gates "$GATES"\nelse\n  ${INIT}\nfi\n`,
      'node.sh': '# kubeadm\nbash /tmp/join.sh\n',
    };
    expect(shown(files)).toEqual(['control-plane worker']);
  });

  test('beside one that a test builds', () => {
    expect(shown({ 'init.sh': INIT, 'tests/init.sh': INIT })).toEqual(['control-plane']);
  });

  test('but two environments stay two', () => {
    expect(shown({ 'prod/init.sh': INIT, 'staging/init.sh': INIT })).toHaveLength(2);
  });
});

test.each([
  ['curl -sfL https://get.k3s.io | sh -', 'containerd'],
  ['curl -sfL https://get.k3s.io | sh -s - --docker', 'Docker'],
  [`apt-get install -y cri-o\n${INIT}`, 'CRI-O'],
  [`apt-get install -y docker-ce containerd.io\n${INIT} --kubernetes-version v1.19.2`, 'Docker'],
  [`apt-get install -y docker.io\n${INIT} --kubernetes-version v1.31.2`, 'containerd'],
  [INIT, 'unknown'],
])('the runtime of `%s` is %s', (script, runtime) => {
  const model = modelOf({ 'up.sh': script });
  const [cluster] = model.of(clusters);
  expect(spell(runtimeShown(model, cluster, cluster.versions.kubernetes))).toBe(runtime);
});

describe('a value with an unknown part', () => {
  const findings = (join) => reported('kubeadm/invalid-value', { 'join.sh': `kubeadm join ${join}\n` });

  test('leaves the rest of its command checked', () => {
    expect(findings('$CONTROL_IP:6443 --token $(cat /tmp/token)')).toEqual([expect.stringMatching(/error$/)]);
  });

  test('may hold flags if it is named so', () => {
    expect(findings('$JOIN_ARGS --token $TOKEN')).toEqual([]);
    expect(findings('10.0.0.1:6443 --token $TOKEN_AND_FLAGS')).toEqual([]);
  });
});

test('only an unseen step between init and join may have copied the certificates', () => {
  const init = 'kubeadm init --control-plane-endpoint 10.0.0.9:6443\n';
  const join = 'kubeadm join 10.0.0.9:6443 --token $T --discovery-token-unsafe-skip-ca-verification --control-plane\n';
  const unseen = 'curl https://example.com/x.sh | sh\n';
  const count = (files) => reported('kubeadm/join-without-certs', files).length;
  expect(count({ 'init.sh': unseen + init, 'join.sh': join + unseen, 'kubeadm-tools.sh': unseen })).toBe(1);
  expect(count({ 'init.sh': init, 'join.sh': unseen + join })).toBe(0);
});

test('the ranges of k3s are likely its defaults, unless a file names them', () => {
  const podsOf = (files) => {
    const model = modelOf({ 'up.sh': 'curl -sfL https://get.k3s.io | sh -s - server $EXTRA_ARGS', ...files });
    return likelyK3sShape(model, model.of(clusters)[0]).network.pods[0];
  };
  expect(podsOf({})).toMatchObject({ state: 'known', guess: expect.any(String) });
  expect(podsOf({ 'k3s.env': 'EXTRA_ARGS=--cluster-cidr=10.50.0.0/16' }).state).toBe('unknown');
});

test('two scripts that each start a server are two nodes, where the config makes them one cluster', () => {
  const script = 'curl -sfL https://get.k3s.io | sh -';
  const hints = { ...NO_HINTS, clusterName: () => 'lab' };
  const [{ nodes }] = layoutsOf(modelOf({ 'a/x.sh': script, 'b/x.sh': script }, { hints }).of(clusters));
  expect(nodes).toHaveLength(2);
});
