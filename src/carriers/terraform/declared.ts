import type { Machine } from '../../artifacts/placement.js';
import type { Block, Body } from '../../syntax/hcl/tree.js';
import type { Span } from '../../text/span.js';
import { HOLE, type Text } from '../../text/text.js';
import { groupBy, only } from '../../values/collections.js';
import { listOf, mappingOf } from '../../values/data-tree.js';
import { get, getEntries, getText, type Data, type Mapping } from '../../values/data.js';
import { valueOf } from '../../values/value.js';
import { literal } from '../evaluated.js';
import type { Scope } from './evaluate.js';
import { fixedAddressOf, refersTo } from './fixed-address.js';
import { instancesOf, machineOf, rowOf, type Instance } from './instances.js';
import { addressOf, attributeOf } from './module.js';
import { membersOf, numberOf, truthOf } from './value.js';

const FILTERS = /security_(group|list|rule)|firewall/;
const MACHINES_AND_NETWORKS =
  /^(aws|google|hcloud|oci|azurerm|proxmox|libvirt|vsphere)_.*(instance|launch_\w+|server|vm|qemu|domain|machine|network|subnet|subnetwork|interface|sg_attachment)$/;
const MACHINE_TYPES = String.raw`(?!\w*_(?:db|sql|rds)_)\w+_(?:server|instance(?:_v2|_request|_configuration|_template)?|droplet|vm(?:_qemu)?|machine(?:_scale_set)?|lxc|device|virtualmachine|launch_(?:template|configuration))|libvirt_domain|esxi_guest|(?:\w+_environment|lxd)_container`;
const MACHINES = new RegExp(`^(?:${MACHINE_TYPES})$`);
export const DECLARES_MACHINE = new RegExp(`^resource +"(?:${MACHINE_TYPES})"`, 'm');
const GROUPS = /_(autoscaling_group|instance_pool|instance_group_manager|scale_set)$/;
const GROUP_SIZES = ['desired_capacity', 'target_size', 'size', 'instances', 'min_size'];
const IS_GENERIC = /^(this|main|default|vms?|nodes?|instances?|servers?|_)$/;
/** The source of a module from elsewhere. */
const MAKES_MACHINES = /(?<![a-z])(instance|vm|server|compute)s?(?![a-z])/;
const ROLE_KEY = /^((node|k[38]s)[-_]?)?(role|type)$/i;
const LEADS_KEY = /^(is[-_])?(master|control[-_]?plane)$/i;
const NAMES_USER_DATA = /^(cloudinit|coreos_ignition|(user|vendor)_data_file_id)$/;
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
  const { block, module, scope, suffix, repeated } = instance;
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
    isUncertain: repeated || block.attributes.get('count')?.value.source.value.includes('?') === true,
  });
}

/** The number of machines that a scale set has, or that the one group which uses a template starts with. */
function groupSizeOf({ block, module }: Instance): number | undefined {
  const groups = module.blocks.filter(
    (other) =>
      GROUPS.test(other.labels[0] ?? '') &&
      other.type === 'resource' &&
      (other === block || refersTo(other, addressOf(block))),
  );
  const group = only(groups);
  const [made, another] = group ? instancesOf(group, module, false) : [];
  if (!group || !made || another || made.repeated) return undefined;
  const name = GROUP_SIZES.find((one) => group.attributes.has(one));
  return name === undefined ? undefined : numberOf(attributeOf(group, name, made.scope));
}

/** The resources whose attributes a machine is given in place of user data. */
function userDataOwners(body: Body, scope: Scope): string[] {
  const given = [...body.attributes.keys()].filter((name) => NAMES_USER_DATA.test(name));
  return [
    ...given
      .flatMap((name) => getText(attributeOf(body, name, scope))?.holes ?? [])
      .flatMap(({ symbol }) => symbol?.replace(/\.id$/, '') ?? []),
    ...body.blocks.filter(({ type }) => type === 'initialization').flatMap((inner) => userDataOwners(inner, scope)),
  ];
}

/** What a machine's tags, its row or the call of its module say that it is. */
function roleGivenTo(instance: Instance): string | undefined {
  const { block, scope, module } = instance;
  const fields = [attributeOf(block, 'tags', scope), attributeOf(block, 'labels', scope), rowOf(instance)].flatMap(
    (table) => getEntries(table),
  );
  const named = fields.filter(({ key }) => ROLE_KEY.test(key.value)).map(({ value }) => value);
  const leads = truthOf(fields.find(({ key }) => LEADS_KEY.test(key.value))?.value);
  const passed = module.parent ? ['role', 'node_role'].map(module.inputs) : [];
  const given = [...named, ...passed].map(literal).find(Boolean);
  return given ?? (leads === undefined ? undefined : leads ? 'control-plane' : 'worker');
}

/** A machine under the name that the cloud's console shows, or else that of its block. */
function labelled(instance: Instance): Machine {
  const { block, scope, suffix } = instance;
  const read = (name: string): Data | undefined => attributeOf(block, name, scope);
  const names = [
    ...['Name', 'name'].map((tag) => get(read('tags'), tag)),
    ...['name', 'display_name', 'label', 'vm_name', 'name_label', 'guest_name', 'hostname'].map(read),
  ].flatMap((name) => getText(name) ?? []);
  const machine = machineOf(instance, undefined);
  const [own = ''] = block.labels.slice(-1);
  const owner = IS_GENERIC.test(own) ? /.*:module\.([\w-]+)/.exec(instance.module.id)?.[1] : undefined;
  const index = suffix === '' || machine.repeated ? '' : `[${suffix.slice(1)}]`;
  // A name with an unknown part still says what the machine is, if the rest tells it from its peers.
  const isTelling = ({ value }: Text): boolean =>
    !machine.repeated &&
    /master|control|worker|agent|server|node|-cp-/i.test(value) &&
    (suffix === '' || /\d$|master$/.test(value));
  const told = names.find(({ hasHoles, length }) => !hasHoles && length > 0) ?? names.find(isTelling);
  const copies = instance.repeated ? undefined : (): number | undefined => groupSizeOf(instance);
  const fixed = fixedAddressOf(instance);
  return {
    ...machine,
    addresses: fixed ? [{ address: valueOf(fixed), kind: 'interface' }] : machine.addresses,
    copies,
    bootsFrom: userDataOwners(block, scope),
    meantAs: roleGivenTo(instance),
    label: (told?.value.replaceAll(HOLE, '*') ?? `${owner ?? own}${index}`) + (machine.repeated ? '[*]' : ''),
  };
}
