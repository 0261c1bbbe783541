import { counted } from '../link/headcount.js';
import { layoutsOf, type Layout } from '../link/layout.js';
import { hostsListedIn } from '../link/listed-hosts.js';
import type { Model } from '../link/model.js';
import { Rosters } from '../link/roster.js';
import { clusters } from './index.js';
import { builtHosts } from './kubespray/built-hosts.js';

/** The clusters as a person would count them. */
export function layouts(model: Model): readonly Layout[] {
  if (model.of(clusters).length === 0) return [];
  const { machines, resources, entries } = model.artifacts;
  const declared = resources.flatMap(({ machine }) => machine ?? []);
  // What only connects to a machine is none of its own.
  const listed = machines.filter(({ mayBeListedTwice }) => !mayBeListedTwice);
  const rosters = new Rosters([...builtHosts(model), ...declared, ...listed], () => entries.flatMap(hostsListedIn));
  return layoutsOf(model.of(clusters), rosters).map((layout) => ({ ...layout, nodes: counted(layout.nodes) }));
}
