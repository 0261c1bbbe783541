import type { Cluster } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { isNamed } from '../../link/named-values.js';
import { describeOrigin, isWritten } from '../../values/value.js';
import { k3sClusters } from './clusters.js';
import { dnsOf, networkOf } from './network.js';
import { doubting, Settings } from './settings.js';

/** The flags that shape the network, with the words by which a file may set one. */
const SHAPING_FLAGS = {
  'cluster-cidr': /cluster[-_]?cidr/i,
  'service-cidr': /service[-_]?cidr/i,
  'cluster-dns': /cluster[-_]?dns/i,
  'cluster-domain': /cluster[-_]?domain/i,
  'flannel-backend': /flannel[-_]?backend\b.{0,80}none/i,
};

/**
 * The network of a cluster whose servers may be given flags that we do not see, if those are none that any file names.
 * It is for showing only: rules go by what is proved.
 */
export function likelyK3sShape(model: Model, cluster: Cluster): Pick<Cluster, 'network' | 'dns'> | undefined {
  const found = model
    .of(k3sClusters)
    .find(({ nodes }) => nodes.some(({ placement }) => placement === cluster.placement));
  const { services, pods, plugin } = cluster.network;
  if (!found || [...services, ...pods, plugin].every(({ state }) => state !== 'unknown')) return undefined;
  const named = Object.entries(SHAPING_FLAGS).flatMap(([name, words]) => (isNamed(model, words, cluster) ? name : []));
  // Where no node is surely a server, one that is told to join none most likely is.
  const likely =
    found.servers.length > 0
      ? found.servers
      : found.nodes.filter(({ role, settings }) => role !== 'agent' && !isWritten(settings.written('server')));
  const servers = likely.map((server) => {
    const unsure = new Map(named.map((name) => [name, describeOrigin(server.settings.rest(name))]));
    return {
      ...server,
      settings: new Settings(server.options, doubting(undefined, unsure, 'no file names another value')),
    };
  });
  return { network: networkOf(servers, servers), dns: dnsOf(servers) };
}
