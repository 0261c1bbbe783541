import { holds, type Lifetime } from '../../data/lifetime.js';
import type { K3sCluster } from '../../installers/k3s/clusters.js';
import type { Linking } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { isWritten, type Value } from '../../values/value.js';
import type { Transition } from './transitions.js';

/** Something in the repository that a release breaks, or that must be done before it. */
export interface Hazard extends Linking {
  /** The first of these that has a place. Without one, the cluster's own. */
  readonly at?: readonly (Span | Text | Value<unknown> | undefined)[];
  readonly level: 'error' | 'warning' | 'info';
  /** It does not name the target, so that it reads the same at every later stop. */
  readonly message: string;
  readonly remedy: string;
}

export type HazardReader = (model: Model, transition: Transition) => readonly Hazard[];

/** The hazards of a change, if the move takes it in. They are advice where the start may have it already. */
export function crossing({ from, to }: Transition, change: Lifetime, find: () => readonly Hazard[]): readonly Hazard[] {
  const before = holds(change, from.value);
  if (before === 'always' || holds(change, to.value) !== 'always') return [];
  return find().map((hazard) => (before === 'never' ? hazard : { ...hazard, level: 'info' }));
}

/** What shows that the servers run etcd inside k3s. */
export function embeddedEtcdOf({ servers }: K3sCluster): Value<unknown> | undefined {
  if (servers.some(({ settings }) => isWritten(settings.written('datastore-endpoint')))) return undefined;
  const founder = servers.find(({ settings }) => settings.isOn('cluster-init'));
  return (
    founder?.settings.written('cluster-init') ??
    servers.map(({ settings }) => settings.written('server')).find(isWritten)
  );
}
