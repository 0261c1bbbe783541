import type { Machine } from '../../artifacts/placement.js';
import type { Body } from '../../syntax/hcl/tree.js';
import { HOLE, type Text } from '../../text/text.js';
import { only } from '../../values/collections.js';
import { mappingOf } from '../../values/data-tree.js';
import { get, getEntries, getItems, getText, type Data } from '../../values/data.js';
import { valueOf } from '../../values/value.js';
import { literal } from '../evaluated.js';
import type { Scope } from './evaluate.js';
import { fixedAddressOf } from './fixed-address.js';
import { groupsOf, memberNamesOf, sizeOf } from './groups.js';
import { machineOf, rowOf, type Instance } from './instances.js';
import { attributeOf } from './module.js';
import { truthOf } from './value.js';

// What a person would say of a machine that Terraform makes. It is for showing only.

const IS_GENERIC = /^(this|main|default|(ec2_?)?(vm|node|instance|server|machine|host|)s?|compute|_)$/;
const NAMES = ['name', 'display_name', 'label', 'vm_name', 'name_label', 'guest_name', 'instance_name', 'hostname'];
const ROLE_KEY = /^((node|k[38]s)[-_]?)?(role|type)$/i;
const ROLE_TAG = /^(k[38]s[-_])?(master|control[-_]?plane|worker)s?$/i;
const LEADS_KEY = /^(is[-_])?(master|control[-_]?plane)$/i;
const NAMES_USER_DATA = /^(cloudinit|coreos_ignition|(user|vendor)_data_file_id)$/;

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

/** What a machine's tags, its row or the call of its module say that it is. */
function roleGivenTo(instance: Instance, tags: readonly (Data | undefined)[]): string | undefined {
  const { module } = instance;
  const fields = [...tags, rowOf(instance)].flatMap((table) => getEntries(table));
  const named = fields.filter(({ key }) => ROLE_KEY.test(key.value)).map(({ value }) => value);
  const leads = truthOf(fields.find(({ key }) => LEADS_KEY.test(key.value))?.value);
  const passed = module.parent ? ['role', 'node_role'].map(module.inputs) : [];
  const words = tags.flatMap((list) => getItems(list)).filter((tag) => ROLE_TAG.test(literal(tag) ?? ''));
  const given = [...named, ...passed, only(words)].map(literal).find(Boolean);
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
  const name = told?.value.replaceAll(HOLE, '*') ?? owner ?? own;
  if (isMany) return `${name.replace(/[-_ .]?\*?$/, '')}[*]`;
  const isOwn = told !== undefined && (!name.endsWith('*') || /(?<![a-z])\d/.test(name));
  return key === '' || isOwn ? name : `${name}[${key}]`;
}

export function labelled(instance: Instance): Machine {
  const { block, scope } = instance;
  const machine = machineOf(instance, undefined);
  const groups = machine.repeated ? groupsOf(instance) : [];
  const tags = tagsOf(block, scope);
  const names = [
    ...groups.flatMap(memberNamesOf),
    ...tags.flatMap((table) => [get(table, 'Name'), get(table, 'name')]),
    ...NAMES.map((name) => attributeOf(block, name, scope)),
  ].flatMap((name) => getText(name) ?? []);
  const fixed = fixedAddressOf(instance);
  return {
    ...machine,
    addresses: fixed ? [{ address: valueOf(fixed), kind: 'interface' }] : machine.addresses,
    copies: instance.repeated ? undefined : () => sizeOf(groups),
    bootsFrom: userDataOwners(block, scope),
    meantAs: roleGivenTo(instance, tags),
    label: labelOf(instance, names, machine.repeated === true),
  };
}
