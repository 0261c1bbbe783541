import { canCoexist } from '../../src/cluster/cluster.js';
import { defineRule } from '../../src/engine/rule.js';
import { k3sClusters, type K3sNode } from '../../src/tools/k3s/clusters.js';
import { missedVariables } from '../../src/tools/k3s/launch/installer.js';
import type { Run } from '../../src/tools/k3s/run.js';
import { isWritten } from '../../src/values/value.js';

const TOKEN_FLAGS = ['token', 'token-file', 'cluster-secret'];

function lacksToken({ settings }: Run): boolean {
  return TOKEN_FLAGS.every((name) => settings.written(name).state === 'absent');
}

/** The installer looks only at its variables, and only where `K3S_URL` made it choose `agent`. */
function abortsInstaller({ launch }: Run): boolean {
  if (launch?.roleFrom?.value !== 'K3S_URL' || launch.env.rest === 'unseen') return false;
  const names = [...launch.env.variables.keys(), ...missedVariables(launch).map(({ name }) => name.value)];
  return !names.some((name) => /^K3S_(TOKEN|TOKEN_FILE|CLUSTER_SECRET)$/.test(name));
}

function faultOf(node: K3sNode, sharesDatastore: boolean): string | undefined {
  const server = node.settings.written('server');
  if (abortsInstaller(node))
    return 'the installer aborts: with `K3S_URL` and no command it needs `K3S_TOKEN` or `K3S_TOKEN_FILE`, whatever the flags say';
  if (node.role === 'agent' && server.state === 'absent') return 'this agent has no `server` to join';
  if (!lacksToken(node)) return undefined;
  if (sharesDatastore) return 'the servers share a datastore but no token, so each makes up its own';
  if (!isWritten(server)) return undefined;
  return node.role === 'server'
    ? 'this server has a `server` to join but no token, so it starts a cluster of its own'
    : 'this node has no token to join with';
}

export default defineRule({
  id: 'k3s/missing-token',
  level: 'error',
  summary: 'a joining node has no token, or an agent has no server',
  details:
    'An agent needs both on its first start. A server with `server` and no token silently starts a separate cluster, and servers on one external datastore need the same token to read it. This is a warning where only a config is known, and in a script whose caller may export the token; it is advice in an excerpt, and for an agent that has no settings in the repository at all. The rule is quiet where an environment file, k3sup or an Ansible role may supply the token.',
  symptom:
    'k3s exits with "--token is required" or "bootstrap data already found and encrypted with different token", or the node forms a cluster of its own.',
  remedy: 'Set `K3S_TOKEN`, `token` or `token-file` to the token of the first server.',
  errors: [
    /--(token|server) is required/,
    /Defaulted k3s exec command to 'agent'/,
    /bootstrap data already found and encrypted with different token/,
  ],
  evidence: ['k3s-io/k3s install.sh', 'k3s-io/k3s pkg/cli/agent/agent.go', 'https://github.com/k3s-io/k3s/issues/4640'],
  on: k3sClusters,
  check({ nodes, servers }, { each, optional, restsOn, report }) {
    const onDatastore = servers.filter(({ settings }) => isWritten(settings.written('datastore-endpoint')));
    const sharing = new Set(
      onDatastore.every(lacksToken)
        ? onDatastore.filter((node) => onDatastore[0] && node !== onDatastore[0] && canCoexist(node, onDatastore[0]))
        : [],
    );
    each(nodes, (node) => {
      const { launch, settings, configs } = node;
      const message = faultOf(node, sharing.has(node));
      if (message === undefined) return;
      if (!launch) restsOn('the command that reads this config may supply it');
      if (launch?.env.rest === 'inherited') restsOn('the caller may export it');
      if (lacksToken(node)) optional(settings.written('token'));
      const isBare =
        configs.length === 0 && lacksToken(node) && settings.written('server').state === 'absent' && !sharing.has(node);
      const isSetUpElsewhere = isBare || (node.placement.flow.isolated && !abortsInstaller(node));
      const at = [...['server', 'datastore-endpoint'].map((name) => settings.options(name)[0]?.name), node.at];
      report({ at, message, level: isSetUpElsewhere ? 'info' : 'error' });
    });
  },
});
