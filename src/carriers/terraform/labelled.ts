import type { Machine } from '../../artifacts/placement.js';
import { bodiesIn, refersTo, type Body } from '../../syntax/hcl/tree.js';
import { HOLE, type Text } from '../../text/text.js';
import { only } from '../../values/collections.js';
import { mappingOf } from '../../values/data-tree.js';
import { get, getEntries, getItems, getText, itemsOrSelf, type Data } from '../../values/data.js';
import { valueOf } from '../../values/value.js';
import { literal } from '../evaluated.js';
import type { Scope } from './evaluate.js';
import { fixedAddressOf } from './fixed-address.js';
import { groupsOf, memberNamesOf, sizeOf } from './groups.js';
import { instancesOf, machineOf, rowOf, type Instance } from './instances.js';
import { addressOf, attributeOf } from './module.js';
import { identityOf, truthOf } from './value.js';

// What a person would say of a machine that Terraform makes. It is for showing only.

const IS_GENERIC = /^(this|main|default|(ec2_?)?(vm|node|instance|server|machine|host|)s?|compute|_)$/;
const NAMES = ['name', 'display_name', 'label', 'vm_name', 'name_label', 'guest_name', 'instance_name', 'hostname'];
const HOLDS_NAME = /^(initialization|instance_template)$/;
const ROLE_KEY = /^((node|k[38]s)[-_]?)?(role|type)$/i;
const ROLE_TAG = /^(k[38]s[-_])?(master|control[-_]?plane|worker)s?$/i;
const LEADS_KEY = /^(is[-_])?(master|control[-_]?plane)$/i;
const NAMES_USER_DATA = /^(cloudinit|coreos_ignition|(user|vendor)_data_file_id|source_instance_template)$/;
const PUBLISHES = /_(eip|floating_?ip\w*|reserved_ip)(_association|_assignment)?$/;

/** The resources whose attributes a machine is given in place of user data. */
function userDataOwners(body: Body, scope: Scope): string[] {
  const given = [
    ...bodiesIn(body, /^initialization$/).flatMap((inner) =>
      [...inner.attributes.keys()]
        .filter((name) => NAMES_USER_DATA.test(name))
        .map((name) => attributeOf(inner, name, scope)),
    ),
    ...body.blocks.filter(({ type }) => type === 'launch_template').map((inner) => attributeOf(inner, 'id', scope)),
  ];
  return given
    .flatMap((value) => getText(value)?.holes ?? [])
    .flatMap(({ symbol }) => symbol?.replace(/\.(id|self_link\w*)$/, '') ?? []);
}

/** The resources that give it a public address, by which other steps reach it. */
function addressOwners({ block, module, self }: Instance): string[] {
  const id = `${identityOf(self) ?? ''}.id`;
  return module.blocks
    .filter((other) => PUBLISHES.test(other.labels[0] ?? '') && refersTo(other, addressOf(block)))
    .flatMap((other) => instancesOf(other, module, false))
    .flatMap((one) => {
      const ids = [...one.block.attributes.keys()]
        .flatMap((name) => attributeOf(one.block, name, one.scope) ?? [])
        .flatMap((value) => identityOf(value) ?? []);
      // An association names the address as well as the machine.
      const given = ids
        .filter((other) => /_(eip|floating_?ip\w*)\./.test(other))
        .map((other) => other.replace(/\.\w+$/, ''));
      return ids.includes(id) ? [identityOf(one.self) ?? '', ...given] : [];
    });
}

/** A template has its machines' tags in a block, and Terraform 0.11 wrote any tags as one. */
function tagsOf(body: Body, scope: Scope): (Data | undefined)[] {
  const inner = body.blocks.flatMap((block) => {
    const read = (name: string): Data | undefined => attributeOf(block, name, scope);
    if (block.type === 'tag_specifications')
      return literal(read('resource_type')) === 'instance' ? tagsOf(block, scope) : [];
    const names = block.type === 'tags' ? [...block.attributes.keys()] : [];
    return mappingOf(Object.fromEntries(names.map((name) => [name, read(name)])), block.header.at);
  });
  return [...inner, attributeOf(body, 'tags', scope), attributeOf(body, 'labels', scope)];
}

/** The role of the groups that Ansible's provider puts it in. A group of all nodes has the masters too. */
function groupGivenTo({ module, self }: Instance, names: readonly Text[]): string | undefined {
  let root = module;
  while (root.parent) root = root.parent;
  const groups = [...new Set([module, root])]
    .flatMap((one) =>
      one.blocks
        .filter(({ labels }) => labels[0] === 'ansible_host')
        .flatMap((block) => instancesOf(block, one, false)),
    )
    .filter(({ block, scope }) => {
      const host = getText(attributeOf(block, 'name', scope));
      const isItsAddress = host?.holes[0]?.symbol?.startsWith(`${identityOf(self) ?? ''}.`) === true;
      return isItsAddress || names.some((name) => !name.hasHoles && name.value === host?.value);
    })
    .flatMap(({ block, scope }) =>
      getItems(attributeOf(block, 'groups', scope)).flatMap((group) => literal(group) ?? []),
    );
  if (groups.some((group) => /master|control|server/.test(group))) return 'control-plane';
  return groups.some((group) => /worker|agent|node/.test(group)) ? 'worker' : undefined;
}

/** What a machine's tags, its row or the call of its module say that it is. */
function roleGivenTo(
  instance: Instance,
  tags: readonly (Data | undefined)[],
  names: readonly Text[],
): string | undefined {
  const { module } = instance;
  const fields = [...tags, rowOf(instance)].flatMap((table) => getEntries(table));
  const named = fields.filter(({ key }) => ROLE_KEY.test(key.value)).map(({ value }) => value);
  const leads = truthOf(fields.find(({ key }) => LEADS_KEY.test(key.value))?.value);
  const passed = module.parent ? ['role', 'node_role'].map(module.inputs) : [];
  const words = tags.flatMap((list) => itemsOrSelf(list)).flatMap((tag) => literal(tag)?.split(/[;, ]/) ?? []);
  const given =
    [...named, ...passed].map(literal).find(Boolean) ??
    only(words.filter((word) => ROLE_TAG.test(word))) ??
    groupGivenTo(instance, names);
  return given ?? (leads === undefined ? undefined : leads ? 'control-plane' : 'worker');
}

/** The name that the cloud's console shows, or else that of its block. */
function labelOf({ block, module, suffix }: Instance, names: readonly Text[], isMany: boolean): string {
  const [own = ''] = block.labels.slice(-1);
  const owner = IS_GENERIC.test(own) ? /.*:module\.([\w-]+)/.exec(module.id)?.[1] : undefined;
  const key = suffix.slice(1);
  // A name with an unknown part may still say what the machine is.
  const isTelling = ({ value }: Text): boolean => /master|control|worker|agent|server|node|-cp-/i.test(value);
  const told = names.find((name) => (name.hasHoles ? isTelling(name) : name.length > 0));
  const name = told?.value.replaceAll(HOLE, '*').replace(/\{instance\.\w+\}/g, '*') ?? owner ?? own;
  if (isMany) return `${name.replace(/[-_ .]?\*?$/, '')}[*]`;
  return key === '' || told ? name : `${name}[${key}]`;
}

export function labelled(instance: Instance): Machine {
  const { block, scope } = instance;
  const machine = machineOf(instance, undefined);
  const groups = machine.repeated ? groupsOf(instance) : [];
  const tags = tagsOf(block, scope);
  const names = [
    ...groups.flatMap(memberNamesOf),
    ...tags.map((table) => get(table, 'Name')),
    // The name of a group of machines is not theirs.
    ...bodiesIn(block, HOLDS_NAME)
      .sort((a, b) => (machine.repeated ? Number(a === block) - Number(b === block) : 0))
      .flatMap((body) => NAMES.map((name) => attributeOf(body, name, scope))),
    ...tags.map((table) => get(table, 'name')),
  ].flatMap((name) => getText(name) ?? []);
  const fixed = fixedAddressOf(instance);
  return {
    ...machine,
    addresses: fixed ? [{ address: valueOf(fixed), kind: 'interface' }] : machine.addresses,
    copies: instance.repeated ? undefined : () => sizeOf(groups),
    aliases: [...userDataOwners(block, scope), ...addressOwners(instance)],
    meantAs: roleGivenTo(instance, tags, names),
    label: labelOf(instance, names, machine.repeated === true),
  };
}
