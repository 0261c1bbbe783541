import type { FileArtifact } from '../../artifacts/file.js';
import type { Machine } from '../../artifacts/placement.js';
import table from '../../data/linux/images.json';
import { clusterOf } from '../../installers/index.js';
import type { Cluster } from '../../link/cluster.js';
import { placeOfFile } from '../../link/locate.js';
import type { Model } from '../../link/model.js';
import { parseHcl } from '../../syntax/hcl/index.js';
import type { Body, Expression } from '../../syntax/hcl/tree.js';
import { visitsOf } from '../../syntax/hcl/walk.js';
import { isVagrantfile } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { parseIp } from '../../values/ip.js';
import { isKnown, known, type Known } from '../../values/value.js';

const NAMES_AN_IMAGE = /box|image|template|clone|sku|offer|ami|os_?type/i;

export const IMAGE_KINDS = {
  cgroupV1: new RegExp(table.cgroupV1, 'i'),
  cgroupV2: new RegExp(table.cgroupV2, 'i'),
  rhel7: new RegExp(table.rhel7, 'i'),
};

function stringIn(expression: Expression | undefined): Text[] {
  if (expression?.kind === 'tuple') return stringIn(expression.items[0]);
  return expression?.kind === 'template' ? [expression.source.slice(1, expression.source.length - 1)] : [];
}

/** Each provider has its own way from a name to a machine, often through a lookup, so the names themselves count. */
function imagesIn({ attributes, blocks }: Body): Text[] {
  const fields = [...attributes.values()].flatMap(({ name, value }) => [
    { key: name, value },
    ...visitsOf(value).flatMap(({ expression }) =>
      expression.kind === 'object' ? expression.items.map((item) => ({ ...item, key: item.key.source })) : [],
    ),
  ]);
  return [
    ...fields.flatMap(({ key, value }) => (NAMES_AN_IMAGE.test(key.value) ? stringIn(value) : [])),
    ...blocks.flatMap((block) => [
      ...(block.type === 'variable' && NAMES_AN_IMAGE.test(block.labels[0] ?? '')
        ? stringIn(block.attributes.get('default')?.value)
        : []),
      ...imagesIn(block),
    ]),
  ];
}

/** The boxes and images that a cluster's machines are made from, as Vagrant and Terraform name them. */
export function machineImagesOf(model: Model, cluster: Cluster): Known<string>[] {
  const { entries, machines } = model.artifacts;
  const flows = new Set(cluster.parts.map(({ placement }) => placement.flow.entry.path));
  const isOurs = (file: FileArtifact): boolean =>
    !file.placement.flow.isolated &&
    (flows.has(file.path ?? '') || clusterOf(model, placeOfFile(file))?.cluster === cluster);
  const addressesOf = (machine: Machine | undefined): string[] =>
    (machine?.addresses ?? []).flatMap(({ address }) =>
      isKnown(address) && parseIp(address.value) ? address.value : [],
    );
  const listed = cluster.parts.flatMap(({ placement }) => addressesOf(placement.machine));
  // A Vagrantfile for trying things out may lie beside the inventory of other machines.
  const isElsewhere = (machine: Machine): boolean =>
    listed.length > 0 &&
    !listed.some((address) => address.startsWith('127.') || addressesOf(machine).includes(address));
  const declared = (): Text[] =>
    entries
      .filter((file) => /(^|\/)Vagrantfile$|\.(tf|tfvars)$/.test(file.path ?? '') && isOurs(file))
      .flatMap(({ path = '', text }) =>
        isVagrantfile(path)
          ? machines.flatMap(
              (machine) => (machine.at.file === text.at.file && !isElsewhere(machine) && machine.specs?.image) || [],
            )
          : imagesIn(parseHcl(text).tree),
      );
  const own = cluster.parts.flatMap(({ placement }) => placement.machine?.specs?.image ?? []);
  return [...new Set(own.length > 0 ? own : declared())].map(({ value, at }) => known(value, { at }));
}
