import { refersTo, type Body } from '../../syntax/hcl/tree.js';
import { decodeBase64 } from '../../text/base64.js';
import type { Text } from '../../text/text.js';
import { only } from '../../values/collections.js';
import { getEntries, getText, itemsOrSelf, type Data } from '../../values/data.js';
import type { Scope } from './evaluate.js';
import { instancesOf, rowOf, type Instance } from './instances.js';
import { addressOf, attributeOf, bodiesOf } from './module.js';

const FIXES_ADDRESS =
  /^(ipconfig0|((vm|node|static|private|internal|network|fixed|access|ipam)_)?(ip(_?v4)?(_?addr(ess)?)?s?|address(es)?))$/;
const HOLDS_ADDRESS =
  /^(initialization|ip_config(uration)?|ipv4|network|(network_)?interfaces?|clone|customize|create_vnic_details|fixed_ip)$/;
const ATTACHES = /_(network_interface|server_network|port_v2|cloud_?init_disk)$/;
const NAMES_ATTACHED = /^(network_interface_ids?|port|cloudinit)$/;
const IN_NETWORK_CONFIG = /\baddress(?:es)?:[\s["'-]*((?:\d{1,3}\.){3}\d{1,3})(?:\/|["']?\s+netmask:)/;

function addressAmong(values: readonly (Data | undefined)[]): Text | undefined {
  return values
    .flatMap((value) => itemsOrSelf(value))
    .map((value) => getText(value)?.match(/(?:^|\bip=)((?:\d{1,3}\.){3}\d{1,3})(?:[/,]|$)/)?.groups[1])
    .find(Boolean);
}

function addressIn(body: Body, scope: Scope): Text | undefined {
  const names = [...body.attributes.keys()].filter((name) => FIXES_ADDRESS.test(name));
  const encoded = getText(attributeOf(body, 'extra_config', scope), 'guestinfo.metadata');
  const configured =
    getText(attributeOf(body, 'network_config', scope) ?? attributeOf(body, 'cloud_network_config', scope)) ??
    (encoded && decodeBase64(encoded));
  return (
    addressAmong(names.map((name) => attributeOf(body, name, scope))) ??
    only(configured?.matchAll(IN_NETWORK_CONFIG) ?? [])?.groups[1] ??
    partsOf(body, scope)
      .map((part) => addressIn(part.body, part.scope))
      .find(Boolean)
  );
}

function partsOf({ blocks }: Body, scope: Scope): { body: Body; scope: Scope }[] {
  return blocks
    .filter(({ type, labels }) => HOLDS_ADDRESS.test(type === 'dynamic' ? (labels[0] ?? '') : type))
    .flatMap((block) => bodiesOf(block, scope));
}

/** The attributes of other resources that a machine is given for its interfaces and its first boot. */
function attachedTo(body: Body, scope: Scope): string[] {
  const own = [...body.attributes.keys()]
    .filter((name) => NAMES_ATTACHED.test(name))
    .flatMap((name) => itemsOrSelf(attributeOf(body, name, scope)))
    .flatMap((value) => getText(value)?.holes.flatMap(({ symbol }) => symbol ?? []) ?? []);
  return [...own, ...partsOf(body, scope).flatMap((part) => attachedTo(part.body, part.scope))];
}

/** The address that the files give a machine: in its block, in that of its interface, or in the row that it is made from. */
export function fixedAddressOf(instance: Instance): Text | undefined {
  const { block, scope, module, suffix } = instance;
  const own = addressIn(block, scope);
  if (own) return own;
  const attached = attachedTo(block, scope);
  const interfaces = module.blocks
    .filter((other) => ATTACHES.test(other.labels[0] ?? ''))
    .flatMap((other) => {
      const id = `${module.id}:${addressOf(other)}`;
      const isLinked = refersTo(other, addressOf(block)) || refersTo(block, addressOf(other));
      if (!isLinked && !attached.some((symbol) => symbol.startsWith(`${id}.`))) return [];
      const all = instancesOf(other, module, false);
      const named = all.filter((one) => attached.includes(`${id}${one.suffix}.id`));
      return named.length > 0 ? named : all.filter((one) => isLinked && one.suffix === suffix);
    });
  const row = getEntries(rowOf(instance)).filter(({ key }) => FIXES_ADDRESS.test(key.value));
  return (
    interfaces.map((one) => addressIn(one.block, one.scope)).find(Boolean) ??
    addressAmong(row.map(({ value }) => value))
  );
}
