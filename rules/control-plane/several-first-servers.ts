import { defineRule } from '../../src/engine/rule.js';
import { lonelyWorkers, rivalFounders } from '../../src/subjects.js';

export default defineRule({
  id: 'control-plane/several-first-servers',
  level: 'warning',
  summary: 'several machines each start a cluster, and are meant to form one',
  details:
    '`kubeadm init`, or a k3s server with no `server` to join, makes a cluster with a CA of its own. The rule needs a second sign that the machines belong together: one is named as a worker, others join, or they share an endpoint or `cluster-init`. A script that is named for workers counts too, where no file has an address to join. It is quiet with an external datastore or etcd, and under a condition that the files do not decide.',
  symptom:
    '`kubectl get nodes` lists only some of the machines, and clients behind a balancer get "certificate signed by unknown authority".',
  remedy: 'Start the cluster on one machine, and let the others join it.',
  evidence: [
    'https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/high-availability/',
    'https://docs.k3s.io/datastore/ha-embedded',
  ],
  on: (model) => [...rivalFounders(model), ...lonelyWorkers(model)],
  check({ first, others, sign }, { report }) {
    const related = [first, ...others]
      .slice(0, 4)
      .map(({ placement }) => ({ at: placement.machine?.at, message: 'one of the machines' }));
    report({
      at: first.at,
      related,
      message: `${others.length + 1} machines each start a cluster of their own here, although ${sign}`,
    });
  },
});
