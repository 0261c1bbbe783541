import { roleFolderOf, siteAt, siteOf } from '../artifacts/folders.js';
import type { Machine } from '../artifacts/placement.js';
import { isNamedAsSample } from '../source/look-alikes.js';
import { baseName, folderOf, isInside } from '../text/paths.js';
import { escapeRegExp } from '../text/text.js';
import { isKnown } from '../values/value.js';
import { machinesOf } from './cluster.js';
import { differInRange } from './kinship.js';
import { MAX_KIN, type Layout } from './layout.js';
import type { Model } from './model.js';
import { isNamed, isProse } from './named-values.js';
import { isTriedOnSample } from './standing.js';

const GIVEN_UP = /(?<![a-z])(old|bak|backup|bkp|orig|copy|tmp)(?![a-z])/i;
const STATIC_POD = /^\s*kind: *Pod\b/m;

function entryOf({ cluster }: Layout): string {
  return cluster.placement.flow.entry.path;
}

function isFromPlaybook(layout: Layout): boolean {
  return !roleFolderOf(entryOf(layout)) && layout.cluster.parts.some(({ at }) => roleFolderOf(at.file.path));
}

/** It lies in a role that no other file names. */
function isInIdleRole({ artifacts }: Model, layout: Layout): boolean {
  const folder = roleFolderOf(entryOf(layout));
  if (folder === undefined) return false;
  const call = new RegExp(
    String.raw`^[ \t]*(- +|[^#\n]{0,80}\b(role|name|roles)[:=] *\[?)["']?([\w.]+\.|[\w./-]+/)?${escapeRegExp(baseName(folder))}(?![\w./-])`,
    'm',
  );
  return !artifacts.entries.some(
    ({ path = '', text }) =>
      !isInside(path, folder) &&
      !isProse(path) &&
      /\bhosts:|_role:|^dependencies:/m.test(text.value) &&
      call.test(text.value),
  );
}

function inventoryOf({ cluster }: Layout): string | undefined {
  return machinesOf(cluster).find(({ groups }) => groups.length > 0)?.fleet;
}

/** Beside the inventory in use lie earlier ones, and the same machines under other names. */
function isSpareInventory(layout: Layout, other: Layout): boolean {
  const [ours, theirs] = [inventoryOf(layout), inventoryOf(other)];
  if (
    ours === undefined ||
    theirs === undefined ||
    folderOf(ours) !== folderOf(theirs) ||
    GIVEN_UP.test(baseName(theirs))
  )
    return false;
  const addressesOf = ({ cluster }: Layout): string =>
    machinesOf(cluster)
      .map(({ addresses }) => addresses.map(({ address }) => address).find(isKnown)?.value)
      .sort()
      .join();
  const isAlike = /\d/.test(addressesOf(layout)) && addressesOf(layout) === addressesOf(other);
  return GIVEN_UP.test(baseName(ours)) || (isAlike && ours > theirs && !differInRange(layout.cluster, other.cluster));
}

/** Whether what looks like a cluster of its own is only a part of `other`, or something that was given up for it. */
function yieldsTo(model: Model, layout: Layout, other: Layout): boolean {
  const { installer, at } = layout.cluster;
  if (isFromPlaybook(other) && siteOf(other.cluster) === siteOf(layout.cluster) && isInIdleRole(model, layout))
    return true;
  if (installer === other.cluster.installer) return isSpareInventory(layout, other);
  if (other.cluster.installer.programs.length === 0) return false;
  // Other playbooks borrow the names of an installer's groups.
  if (installer.listsAllNodes)
    return !isNamed(model, new RegExp(installer.name, 'i')) && /\.(ya?ml|j2)$/.test(entryOf(other));
  // A step may replace a static pod that the installer wrote.
  const ours = new Set(machinesOf(layout.cluster).map(({ id }) => id));
  const isOnIts = ours.size === 0 || machinesOf(other.cluster).some(({ id }) => ours.has(id));
  return (
    installer.programs.length === 0 &&
    STATIC_POD.test(at.file.content) &&
    isOnIts &&
    isFromPlaybook(other) &&
    siteOf(other.cluster) === siteOf(layout.cluster)
  );
}

/** A set-up in a folder of its own, whose user copies a sample of the inventory. */
function isSetUpApart(layout: Layout, shown: readonly Layout[]): boolean {
  const siteIn = (one: Layout): string => siteAt(folderOf(entryOf(one)));
  const site = siteIn(layout);
  return (
    layout.cluster.placement.flow.isolated &&
    isTriedOnSample(layout.cluster) &&
    !isNamedAsSample(entryOf(layout)) &&
    machinesOf(layout.cluster).some(({ fleet = '' }) => isInside(fleet, site)) &&
    layout.nodes.some(({ initialises }) => initialises) &&
    shown.every((other) => !isInside(site, siteIn(other)) && !isInside(siteIn(other), site))
  );
}

/** A machine on which one cluster is installed is not taken by a guess for another. */
function withoutOthersMachines(layout: Layout, shown: readonly Layout[]): Layout {
  const others = shown.filter((other) => other !== layout);
  const taken = new Set(others.flatMap(({ cluster }) => machinesOf(cluster)));
  const isTaken = (machine: Machine | undefined): boolean =>
    machine !== undefined && taken.has(machine) && layout.unjoined.includes(machine);
  return {
    ...layout,
    nodes: layout.nodes.filter(({ seat }) => !isTaken(seat)),
    unjoined: layout.unjoined.filter((machine) => !isTaken(machine)),
  };
}

/** Each installer's clusters are counted apart. This weighs them against each other. */
export function amongRivals(model: Model, layouts: readonly Layout[]): Layout[] {
  const inUse = layouts.filter(({ isAside }) => !isAside);
  if (inUse.length > MAX_KIN) return [...layouts];
  const yielding = new Set(inUse.filter((one) => inUse.some((other) => other !== one && yieldsTo(model, one, other))));
  const shown = inUse.filter((one) => !yielding.has(one));
  if (shown.length === 0) return [...layouts];
  for (const layout of layouts) if (layout.isAside && isSetUpApart(layout, shown)) shown.push(layout);
  return layouts.map((layout) =>
    shown.includes(layout)
      ? { ...withoutOthersMachines(layout, shown), isAside: false }
      : { ...layout, isAside: layout.isAside || yielding.has(layout) },
  );
}
