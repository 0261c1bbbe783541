import type { Body } from '../../syntax/hcl/tree.js';
import type { Text } from '../../text/text.js';
import { get, getEntries, getText, itemsOrSelf, type Data } from '../../values/data.js';
import type { Scope } from './evaluate.js';
import { instancesOf, type Instance } from './instances.js';
import { addressOf, attributeOf } from './module.js';

const FIXES_ADDRESS =
  /^(ipconfig0|((vm|node|static|private|internal|network|fixed|access)_)?(ip(_?v4)?(_?addr(ess)?)?s?|address(es)?))$/;
const HOLDS_ADDRESS =
  /^(initialization|ip_config(uration)?|ipv4|network(_interfaces?)?|clone|customize|create_vnic_details|fixed_ip)$/;
const ATTACHES = /_(network_interface|server_network|port_v2)$/;

export function refersTo({ attributes, blocks }: Body, address: string): boolean {
  return (
    [...attributes.values()].some(({ value }) =>
      ['.', '['].some((next) => value.source.value.includes(address + next)),
    ) || blocks.some((inner) => refersTo(inner, address))
  );
}

function addressAmong(values: readonly (Data | undefined)[]): Text | undefined {
  return values
    .flatMap((value) => itemsOrSelf(value))
    .map((value) => getText(value)?.match(/^(?:ip=)?((?:\d{1,3}\.){3}\d{1,3})(?:[/,]|$)/)?.groups[1])
    .find(Boolean);
}

function addressIn(body: Body, scope: Scope): Text | undefined {
  const names = [...body.attributes.keys()].filter((name) => FIXES_ADDRESS.test(name));
  const inner = body.blocks.filter(({ type }) => HOLDS_ADDRESS.test(type));
  return (
    addressAmong(names.map((name) => attributeOf(body, name, scope))) ??
    inner.map((block) => addressIn(block, scope)).find(Boolean)
  );
}

/** The address that the files give a machine: in its block, in that of its interface, or in the row that it is made from. */
export function fixedAddressOf({ block, scope, module, suffix }: Instance): Text | undefined {
  const own = addressIn(block, scope);
  if (own) return own;
  const interfaces = module.blocks
    .filter((other) => ATTACHES.test(other.labels[0] ?? ''))
    .filter((other) => refersTo(other, addressOf(block)) || refersTo(block, addressOf(other)))
    .flatMap((other) => instancesOf(other, module, false).filter((one) => one.suffix === suffix));
  const row = getEntries(get(scope.bindings.get('each'), 'value')).filter(({ key }) => FIXES_ADDRESS.test(key.value));
  return (
    interfaces.map((one) => addressIn(one.block, one.scope)).find(Boolean) ??
    addressAmong(row.map(({ value }) => value))
  );
}
