import { bodiesIn, refersTo } from '../../syntax/hcl/tree.js';
import { get, getItems, type Data } from '../../values/data.js';
import { literal } from '../evaluated.js';
import { callsForGroup, instancesOf, type Instance } from './instances.js';
import { addressOf, attributeOf, bodiesOf } from './module.js';
import { numberOf } from './value.js';

const GROUPS = /_(autoscaling_group|instance_pool|instance_group_manager|scale_set)$|^yandex_compute_instance_group$/;
const SIZES = ['desired_capacity', 'target_size', 'size', 'instances', 'instance_count', 'min_size'];

/** The groups that start machines from a template. A scale set is its own. */
export function groupsOf(instance: Instance): Instance[] {
  const { block, module, suffix } = instance;
  if (callsForGroup(block)) return [instance];
  return module.blocks
    .filter(({ type, labels }) => type === 'resource' && GROUPS.test(labels[0] ?? ''))
    .filter((group) => group === block || refersTo(group, addressOf(block)))
    .flatMap((group) => {
      const all = instancesOf(group, module, false).filter(({ isSwitchedOff }) => !isSwitchedOff);
      const paired = all.filter((one) => one.suffix === suffix);
      return paired.length > 0 && suffix !== '' ? paired : all;
    });
}

/** How many machines they start with. A lower bound of nought leaves that to whoever scales the group. */
export function sizeOf(groups: readonly Instance[]): number | undefined {
  const sizes = groups.map(({ block: group, scope, repeated }) => {
    const block = bodiesIn(group, /^(scale_policy|fixed_scale)$/).at(-1) ?? group;
    const name = SIZES.find((one) => block.attributes.has(one));
    const size = name === undefined || repeated ? undefined : numberOf(attributeOf(block, name, scope));
    const mayGrow = name === 'min_size' && numberOf(attributeOf(block, 'max_size', scope)) !== 0;
    return (size === 0 && mayGrow ? undefined : size) ?? NaN;
  });
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return sizes.length === 0 || Number.isNaN(total) ? undefined : total;
}

/** The names that a group may give to its machines. */
export function memberNamesOf({ block, scope }: Instance): (Data | undefined)[] {
  const tags = block.blocks
    .filter(({ type, labels }) => [type, ...labels].includes('tag'))
    .flatMap((tag) => bodiesOf(tag, scope))
    .map((tag) => ['key', 'value'].map((name) => attributeOf(tag.body, name, tag.scope)));
  const listed = getItems(attributeOf(block, 'tags', scope)).map((tag) => [get(tag, 'key'), get(tag, 'value')]);
  return [
    [...tags, ...listed].find(([key]) => literal(key) === 'Name')?.[1],
    ...['base_instance_name', 'computer_name_prefix'].map((name) => attributeOf(block, name, scope)),
  ];
}
