import { expect, test } from 'vitest';
import { reported } from '../../support/lint.js';

const plan = (name, namespace, rest = '') => `apiVersion: upgrade.cattle.io/v1
kind: Plan
metadata: { name: ${name}, namespace: ${namespace} }
spec:
  concurrency: 1
  version: v1.31.4+k3s1
  upgrade: { image: rancher/k3s-upgrade }
${rest}`;

const plans = (namespace) => ({
  'agent.yaml': plan('agent', 'system-upgrade', '  prepare: { args: [prepare, server] }\n'),
  'server.yaml': plan('server', namespace),
});

test('a Plan cannot wait for one in another namespace', () => {
  expect(reported('k3s/upgrade-plan-stalls', plans('kube-system'))).toEqual(['agent.yaml:8:30 warning']);
  expect(reported('k3s/upgrade-plan-stalls', plans('system-upgrade'))).toEqual([]);
});

test('a Kustomization may put both in one namespace', () => {
  const kustomization = 'namespace: system-upgrade\nresources: [agent.yaml, server.yaml]\n';
  expect(reported('k3s/upgrade-plan-stalls', { ...plans('kube-system'), 'kustomization.yaml': kustomization })).toEqual(
    [],
  );
});
