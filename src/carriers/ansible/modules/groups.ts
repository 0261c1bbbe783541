import type { VariableScope } from '../../../artifacts/inventory.js';
import { fitsGlob } from '../../../text/patterns.js';
import { describeSpan } from '../../../text/span.js';
import { HOLE, Text } from '../../../text/text.js';
import { getEntries, getTexts, scalar } from '../../../values/data.js';
import { isImplied } from '../../../values/guard.js';
import { hostNamed } from '../../inventory/magic.js';
import type { Target } from '../context.js';
import { ROLE_OF_A_HOST } from '../hosts.js';
import { render } from '../scope.js';
import type { Module, Modules, Step } from './step.js';

function forget(names: Iterable<string>, { id, facts }: Target, { at, placement, setter }: Step): void {
  for (const name of names) {
    const hole = {
      written: `{{ ${name} }}`,
      symbol: `${id}:${name}`,
      reason: 'depends on the groups that the host joins',
    };
    facts.set(name, { value: scalar(Text.hole(hole, at)), isRendered: true, guards: placement.guards }, setter);
  }
}

/** A host that joins a group gets its variables. If it is not sure which group, or whether, those are unknown. */
function join(target: Target, name: string, step: Step): void {
  const { run } = step.context;
  const { inventory } = run;
  const isSure = target.host !== undefined && !name.includes(HOLE) && step.placement.guards.length === 0;
  target.joined.push({ name, isSure });
  if (!inventory) return;
  if (isSure) {
    const groups = target.joined.filter((group) => group.isSure).map((group) => group.name);
    target.variables = inventory.variablesFor(target.host, groups);
    return;
  }
  const mayBeIt = ({ kind, name: group }: VariableScope): boolean =>
    kind === 'group' && group !== 'all' && fitsGlob(group, name);
  const definitions = [
    ...inventory.varsFiles
      .filter(({ scope }) => mayBeIt(scope))
      .flatMap((file) => [...file.content().definitions.values()]),
    ...inventory.inlineDefinitions.filter(({ scope }) => mayBeIt(scope)),
  ];
  const changed = definitions.filter((definition) => {
    const current = target.variables?.definition(definition.name.value);
    return current?.state !== 'known' || current.value.value !== definition.value;
  });
  forget(
    changed.map((definition) => definition.name.value),
    target,
    step,
  );
}

function noteChanged(groups: readonly string[], { context: { run } }: Step): void {
  run.hasDynamicGroups = true;
  for (const group of groups) run.changedGroups.add(group);
}

const groupByKey: Module = (step) => {
  const name = step.text('key')?.value.replaceAll(' ', '-') ?? HOLE;
  const groups = [name, ...getTexts(step.data('parents')).map(({ value }) => value)];
  noteChanged(groups, step);
  for (const group of groups) join(step.context.target, group, step);
};

const OWN_ARGUMENT = /^(name|host(name)?|groups?|groupname)$/;

/** Playbooks also add a host that is no machine, to hand values from one play to the next. */
const addHost: Module = (step) => {
  const { run } = step.context;
  const name = step.text('name', 'host', 'hostname')?.value ?? HOLE;
  const groups = getTexts(step.data('groups', 'group', 'groupname')).flatMap(({ value }) => value.split(/ *, */));
  const host = hostNamed(run.inventory, name);
  noteChanged(host ? groups : [...groups, 'all'], step);
  const entries = getEntries(render(step.task.args, step.context)).filter(({ key }) => !OWN_ARGUMENT.test(key.value));
  const names = entries.map(({ key }) => key.value);
  if (host) {
    for (const group of groups) join(run.targetOf(host), group, step);
    forget(names, run.targetOf(host), step);
    return;
  }
  for (const group of groups) forget(names, run.standIn([group]), step);
  if (name.includes(HOLE)) return;
  run.addedHosts.add(name);
  for (const { key, value } of entries)
    run.standIn([name]).facts.set(key.value, { value, isRendered: true, guards: [] }, step.setter);
};

const meta: Module = ({ task, context, placement, audience }) => {
  const { run, target } = context;
  const action = task.freeForm?.value ?? '';
  if (action === 'refresh_inventory') {
    run.hasDynamicGroups = true;
    run.changedGroups.add(HOLE);
  }
  if (!/^end_(host|play|batch)$/.test(action)) return;
  for (const { target: ended, placement: outer } of audience) {
    if (action === 'end_host' && ended !== target) continue;
    const own = placement.guards.filter((guard) => !isImplied([guard], outer.guards));
    const [first] = own;
    const earlier = run.exits.get(ended) ?? [];
    const isBinary = own.every((guard) => guard === first || guard.condition.endsWith(' =='));
    const goesOn =
      first &&
      (isBinary
        ? { ...first, arm: 1 - first.arm }
        : { condition: `the play goes on past ${describeSpan(task.data.at)}`, arm: 0, selectsHost: false });
    if (goesOn) run.exits.set(ended, earlier && [...earlier, goesOn]);
    else if (placement.guards.every(({ condition }) => condition === ROLE_OF_A_HOST)) run.exits.set(ended, false);
  }
};

export const GROUP_MODULES: Modules = { group_by: groupByKey, add_host: addHost, meta };
