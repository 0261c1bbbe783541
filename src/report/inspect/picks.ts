import { siteOf } from '../../artifacts/folders.js';
import type { Inventory } from '../../artifacts/inventory.js';
import { clusters } from '../../installers/index.js';
import { layouts } from '../../installers/layouts.js';
import type { ClusterNode } from '../../link/cluster.js';
import { foundersOf } from '../../link/kinship.js';
import { isMaintenance } from '../../link/layout.js';
import type { Model } from '../../link/model.js';
import { isNamedAsSample } from '../../source/look-alikes.js';
import { baseName, isYamlName } from '../../text/paths.js';
import { escapeRegExp } from '../../text/text.js';

// Which inventories and playbooks a user would pick, where rules judge them all.

const MAIN_PLAYBOOK = /(^|\/)(site|main|playbook)\.ya?ml$/;

/** The samples whose hosts are shown as nodes, for want of others. */
function samplesInUse(model: Model): string[] {
  const samples = model.artifacts.inventories.filter(({ path }) => isNamedAsSample(path));
  const shown = samples.length > 0 ? model.of(layouts).filter(({ isAside }) => !isAside) : [];
  const fleets = shown.flatMap(({ nodes }) => nodes.map(({ seat, placement }) => (seat ?? placement.machine)?.fleet));
  return samples.map(({ path }) => path).filter((path) => fleets.includes(path));
}

/** Beside the inventory that `ansible.cfg` names may lie another version of it, in a file of no environment's name. */
function copiesOfDefault({ artifacts: { inventories } }: Model): string[] {
  const isCopy = (copy: Inventory, { folder, hosts }: Inventory): boolean =>
    copy.folder === folder &&
    /^(hosts|inventory)(\.(ini|ya?ml|txt|cfg))?$/.test(baseName(copy.path)) &&
    hosts.length > 0 &&
    hosts.every((host) => copy.hosts.some(({ name }) => name === host.name));
  const defaults = inventories.filter(({ configured }) => configured);
  return inventories
    .filter((one) => !one.configured && defaults.some((lead) => isCopy(one, lead)))
    .map(({ path }) => path);
}

/** A playbook that no file names was given up for one that a script or a guide runs, if it starts the same host or many. */
function playbooksGivenUp(model: Model): string[] {
  const founders = model
    .of(clusters)
    .flatMap(foundersOf)
    .filter(({ placement, isOnlyDescribed }) => !placement.flow.isolated && !isOnlyDescribed);
  const pathOf = ({ placement }: ClusterNode): string => placement.flow.entry.path;
  const playbooks = [...new Set(founders.map(pathOf))].filter((path) => isYamlName(path) && !MAIN_PLAYBOOK.test(path));
  const texts = playbooks.length > 0 ? model.artifacts.entries.map(({ text }) => text.value) : [];
  const isRun = (node: ClusterNode): boolean => {
    const call = new RegExp(`ansible-playbook.{0,200}\\b${escapeRegExp(baseName(pathOf(node)))}`);
    return isYamlName(pathOf(node)) ? texts.some((text) => call.test(text)) : isYamlName(node.at.file.path);
  };
  const startsSeveral = (node: ClusterNode): boolean =>
    founders.some(
      (other) =>
        other !== node &&
        other.placement.flow === node.placement.flow &&
        other.placement.machine !== node.placement.machine,
    );
  const replaces = (other: ClusterNode, node: ClusterNode): boolean =>
    pathOf(other) !== pathOf(node) &&
    siteOf(other) === siteOf(node) &&
    ([undefined, node.placement.machine].includes(other.placement.machine) || startsSeveral(node)) &&
    !isMaintenance(other) &&
    isRun(other);
  return playbooks.filter(
    (path) =>
      !texts.some((text) => text.includes(baseName(path))) &&
      founders.some(
        (node) =>
          pathOf(node) === path &&
          node.placement.machine?.groups.length &&
          founders.some((other) => replaces(other, node)),
      ),
  );
}

/** Whether each of the files that a user would take otherwise than rules do is a sample. */
export function picksOf(model: Model): ReadonlyMap<string, boolean> {
  return new Map([
    ...samplesInUse(model).map((path) => [path, false] as const),
    ...[...copiesOfDefault(model), ...playbooksGivenUp(model)].map((path) => [path, true] as const),
  ]);
}
