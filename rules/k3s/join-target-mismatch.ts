import { defineRule } from '../../src/engine/rule.js';
import {
  boundAddress,
  isServerWithoutPort,
  joinTarget,
  k3sClusters,
  ownAddresses,
  type K3sRun,
} from '../../src/subjects.js';
import { compareHosts } from '../../src/values/compare.js';
import { endpointOf } from '../../src/values/endpoint.js';
import { parseIp } from '../../src/values/ip.js';
import { isWritten, spell } from '../../src/values/value.js';

const HTTPS_PORT = 443;

export default defineRule({
  id: 'k3s/join-target-mismatch',
  level: 'warning',
  summary: 'a join URL names a server at a port or address where it does not listen',
  details:
    'A URL without a port means 443, while k3s listens on 6443 unless `https-listen-port` says otherwise, and only on `bind-address` if that is set. A first server that names itself in `server` waits for itself. The rule looks only at URLs with the own address of a server, or a variable that is named as one: a balancer, a virtual address or a DNS name may lead anywhere.',
  symptom: 'The node keeps logging "failed to get CA certs".',
  remedy: 'Use the address and port that the server listens on, and leave `server` out on the first one.',
  errors: [/failed to get CA certs/],
  evidence: ['k3s-io/k3s pkg/agent/loadbalancer/utility.go', 'https://github.com/rancher/k3os/issues/379'],
  on: k3sClusters,
  check(cluster, { each, need, optional, report }) {
    each(cluster.nodes, (node) => {
      const at = node.settings.written('server');
      const isAt = (server: K3sRun): boolean =>
        ownAddresses(server).some((own) => compareHosts(own, node.joinsHost) === 'same');
      if (node.settings.isOn('cluster-init') && isAt(node)) {
        report({ at, message: 'this server is to start the cluster, but `server` makes it join itself' });
        return;
      }
      const isAlone = node.role === 'server' && cluster.servers.length === 1 && node.placement.guards.length === 0;
      const reached = node.placement.machine?.addresses.map(({ address }) => address) ?? [];
      if (isAlone && (isAt(node) || reached.some((own) => compareHosts(own, node.joinsHost) === 'same'))) {
        report({ at, message: 'this is the only server, and `server` makes it join itself' });
        return;
      }
      const target = joinTarget(node, cluster);
      const url = at.state === 'unknown' ? at.text : undefined;
      const portOfFirst = cluster.servers[0]?.settings.string('https-listen-port');
      if (!target && url && isServerWithoutPort(url) && portOfFirst && spell(portOfFirst) === '6443') {
        report({ at: url, message: `this URL has no port, which means ${HTTPS_PORT}, but the server listens on 6443` });
        return;
      }
      if (!target || !isAt(target)) return;
      const related = [{ at: target.at, message: 'the server that it joins' }];
      const bound = boundAddress(target);
      if (compareHosts(bound, node.joinsHost) === 'different' && parseIp(spell(bound))) {
        report({ at, related, message: `the server at ${spell(node.joinsHost)} listens only on ${spell(bound)}` });
        return;
      }
      const port = optional(endpointOf(at).port);
      const supervisorPort = target.settings.written('supervisor-port');
      const listening = need(isWritten(supervisorPort) ? supervisorPort : target.settings.string('https-listen-port'));
      if ((port ?? HTTPS_PORT) === Number(listening)) return;
      const dialled = port === undefined ? `has no port, which means ${HTTPS_PORT}` : `has port ${port}`;
      report({ at, related, message: `this URL ${dialled}, but the server listens on ${listening}` });
    });
  },
});
