import { interfaceAddresses } from '../../artifacts/placement.js';
import { joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { get, getEntries, getText, getTexts, type Data } from '../../values/data.js';
import { valueOf } from '../../values/value.js';
import { hostNamed } from '../inventory/index.js';
import { underCondition } from './conditions.js';
import type { Context } from './context.js';
import { inherit } from './enter.js';
import { passesOf } from './loops.js';
import { render } from './scope.js';
import type { Task } from './task.js';

const MAKERS = String.raw`add_host|ec2(_instance)?|proxmox(_kvm)?|vmware_guest|virt|(os_|hcloud_)?server|(\w+_)?(droplet|virtualmachine|compute_instance)|(vultr|lin(ode)?|cs)_(instance|server)|linode_v4|(lxd|incus)_container`;
const MAKER = new RegExp(`^(${MAKERS})$`);
/** The variable that tells a role which machine to make. */
const NAME_FOR_ROLE = /(?<!source_|src_|template_)(?<![a-z])vm_(host)?name$/;
export const MAKES_MACHINES = new RegExp(String.raw`[ .](${MAKERS}):|_vm_(host)?name:`);

const HOST_NAME = /^(?!.*(template|image|img))[a-z][\w.-]*$/i;
const ADDRESS_KEY = /^(ansible_(ssh_)?host|ipconfig\d?|net(if|works?)?\d?|(\w+_)?ip(v4)?(_?addr(ess)?)?|address)$/;
const ADDRESS = /(?:^|\bip=)((?:\d{1,3}\.){3}\d{1,3})(?![\w.])/;

function addressIn(data: Data): Text | undefined {
  if (data.type === 'scalar') return data.text.match(ADDRESS)?.groups[1];
  const inner =
    data.type === 'list'
      ? data.items
      : data.entries.flatMap(({ key, value }) => (ADDRESS_KEY.test(key.value) ? value : []));
  return inner.map(addressIn).find(Boolean);
}

function nameIn(settings: Data, isMaker: boolean): Text | undefined {
  const paths = [['name'], ['hostname'], ['host'], ['label'], ['instance_tags', 'Name'], ['tags', 'Name']];
  return isMaker
    ? paths.map((path) => getText(settings, ...path)).find(Boolean)
    : getText(getEntries(settings).find(({ key }) => NAME_FOR_ROLE.test(key.value))?.value);
}

/** Records the machines that a task makes, or adds to the inventory. It is for showing only. */
export function noteMadeMachines({ data, module, args }: Task, [outer]: readonly Context[]): void {
  const isMaker = MAKER.test(module);
  const written = isMaker ? args : get(data, 'vars');
  if (!outer || outer.isDormant || !written || !nameIn(written, isMaker)) return;
  for (const context of passesOf(data, inherit(data, outer)).flatMap((pass) => underCondition(data, pass) ?? [])) {
    const settings = render(written, context);
    const name = nameIn(settings, isMaker);
    // The hosts of a play that each make their own machine are in an inventory already.
    if (!name || !HOST_NAME.test(name.value) || name.value === context.target.host?.name) continue;
    // `add_host` also regroups a host, and makes up one that only holds variables.
    const groups = ['groups', 'group', 'groupname'].flatMap((key) =>
      module === 'add_host' ? getTexts(settings, key) : [],
    );
    if (module === 'add_host' && (groups.length === 0 || hostNamed(context.run.inventory, name.value))) continue;
    if (/^(absent|terminated|destroyed)$/.test(getText(settings, 'state')?.value ?? '')) continue;
    const item = context.locals.get(getText(data, 'loop_control', 'loop_var')?.value ?? 'item');
    const count = Number((getText(settings, 'count') ?? getText(settings, 'exact_count'))?.value ?? 1);
    const roles = [...groups, ...getTexts(item, 'role')];
    const fleet = joinPath(context.playbookFolder, '*.yml');
    context.run.unwrapper.found.machines.push({
      id: `${fleet}:${name.value}`,
      name: valueOf(name),
      at: name.at,
      addresses: interfaceAddresses(addressIn(settings) ?? (item && addressIn(item))),
      groups: [],
      meantAs: roles.map(({ value }) => value).join() || undefined,
      fleet,
      ...(count !== 1 && { repeated: true, label: `${name.value}[*]`, copies: () => count || undefined }),
    });
  }
}
