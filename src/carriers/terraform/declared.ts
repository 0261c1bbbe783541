import type { Block, Body } from '../../syntax/hcl/tree.js';
import type { Span } from '../../text/span.js';
import { groupBy } from '../../values/collections.js';
import { listOf, mappingOf } from '../../values/data-tree.js';
import type { Data, Mapping } from '../../values/data.js';
import { literal } from '../evaluated.js';
import type { Scope } from './evaluate.js';
import type { Instance } from './instances.js';
import { labelled } from './labelled.js';
import { addressOf, attributeOf } from './module.js';
import { membersOf, numberOf } from './value.js';

const FILTERS = /security_(group|list|rule)|firewall/;
const MACHINES_AND_NETWORKS =
  /^(aws|google|hcloud|oci|azurerm|proxmox|libvirt|vsphere)_.*(instance|launch_\w+|server|vm|qemu|domain|machine|network|subnet|subnetwork|interface|sg_attachment)$/;
const MACHINE_TYPES = String.raw`(?!\w*_(?:db|sql|rds)_)\w+_(?:server|instance(?:_v2|_request|_configuration|(?:_from)?_template)?|droplet|vm(?:_qemu)?|machine(?:_scale_set)?|lxc|device|virtualmachine|launch_(?:template|configuration))|libvirt_domain|yandex_compute_instance_group|esxi_guest|(?:\w+_environment|lxd)_container`;
const MACHINES = new RegExp(`^(?:${MACHINE_TYPES})$`);
export const DECLARES_MACHINE = new RegExp(`^resource +"(?:${MACHINE_TYPES})"`, 'm');
/** The source of a module from elsewhere. */
const MAKES_MACHINES = /(?<![a-z])(instance|vm|server|compute|autoscal(e|ing))s?(?![a-z])/;
/** Of a machine or a network only these are read, since its user data is costly. */
const WANTED =
  /security_(group|list)|firewall|nsg_ids|^(name|tags|network\w*|sub(net|network)\w*|create_vnic_details|(instance|machine)_type|image|cpus?|cores|sockets|vcpu|num_cpus|memory|dedicated|ip_cidr_range)$/;

function dataOf(body: Body, at: Span, scope: Scope, isWanted: (name: string) => boolean): Mapping {
  const fields = new Map<string, Data | undefined>();
  for (const name of [...body.attributes.keys()].filter(isWanted)) fields.set(name, attributeOf(body, name, scope));
  const nameOf = ({ type, labels }: Block): string => (type === 'dynamic' ? (labels[0] ?? '') : type);
  for (const [name, blocks] of groupBy(body.blocks, nameOf)) {
    if (!isWanted(name)) continue;
    const made = blocks.map((block) =>
      block.type === 'dynamic' ? generatedBy(block, scope) : [dataOf(block, block.header.at, scope, () => true)],
    );
    fields.set(name, {
      ...listOf(
        made.flatMap((items) => items ?? []),
        at,
      ),
      open: made.includes(undefined),
    });
  }
  return mappingOf(Object.fromEntries(fields), at);
}

/** Undefined where the collection of a `dynamic` block cannot be told. */
function generatedBy(block: Block, scope: Scope): Mapping[] | undefined {
  const collection = attributeOf(block, 'for_each', scope);
  const content = block.blocks.find(({ type }) => type === 'content');
  const iterator = block.attributes.get('iterator')?.value.source.value ?? block.labels[0] ?? '';
  const members = collection && membersOf(collection);
  return (
    content &&
    members?.map((member) => {
      const bindings = new Map([...scope.bindings, [iterator, mappingOf(member, block.header.at)]]);
      return dataOf(content, block.header.at, { ...scope, bindings }, () => true);
    })
  );
}

function callsForMachine({ block, scope }: Instance): boolean {
  const source = literal(attributeOf(block, 'source', scope)) ?? '';
  const isSized = [...block.attributes.keys()].some((name) =>
    /^(vm_)?(cores|v?cpus?|memory|flavor(_name)?|(server|machine)_type)$/.test(name),
  );
  return MAKES_MACHINES.test(source) || (isSized && /master|control|worker|agent/.test(block.labels[0] ?? ''));
}

/** Records a resource if it says what a machine is or what may reach it. A module from elsewhere may do either. */
export function declareResource(instance: Instance): void {
  const { block, module, scope, suffix } = instance;
  const type = block.type === 'module' ? block.type : (block.labels[0] ?? '');
  const isFilter = FILTERS.test(type);
  const isMachine = type === 'module' ? callsForMachine(instance) : MACHINES.test(type);
  if (!isFilter && !isMachine && type !== 'module' && !MACHINES_AND_NETWORKS.test(type)) return;
  const { placement, unwrapper } = module.project;
  const { at } = block.header;
  unwrapper.found.resources.push({
    at,
    placement,
    type,
    id: `${module.id}:${addressOf(block)}${suffix}`,
    data: dataOf(block, at, scope, (name) =>
      isFilter ? !/^(description|tags)$/.test(name) : type !== 'module' && WANTED.test(name),
    ),
    machine: isMachine && numberOf(attributeOf(block, 'count', module.scope)) !== 0 ? labelled(instance) : undefined,
  });
}
