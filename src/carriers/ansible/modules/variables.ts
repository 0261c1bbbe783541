import { HOLE, Text } from '../../../text/text.js';
import { get, getEntries, getText, scalar, type Data } from '../../../values/data.js';
import { hostNamed } from '../../inventory/index.js';
import { flagOf } from '../conditions.js';
import { noteMissing } from '../missing.js';
import { render } from '../scope.js';
import { findFolder, findMatches, loadVariables } from '../search.js';
import type { Module, Modules, Step } from './step.js';

function assign(step: Step, name: string, value: Data, isRendered: boolean): void {
  const { context, task, audience, placement } = step;
  const { run } = context;
  const isDelegated = flagOf(get(task.data, 'delegate_facts'));
  const delegate =
    isDelegated && placement.machine?.name.state === 'known'
      ? hostNamed(run.inventory, placement.machine.name.value)
      : undefined;
  const targets = delegate ? [run.targetOf(delegate)] : audience.map(({ target }) => target);
  for (const { facts } of targets) facts.set(name, { value, isRendered, guards: placement.guards }, step.setter);
}

const setFact: Module = (step) => {
  for (const { key, value } of getEntries(render(step.task.args, step.context))) {
    // `set_fact` turns these words into booleans.
    const isBoolean = value.type === 'scalar' && /^(true|false|yes|no)$/i.test(value.text.value);
    if (key.hasHoles) step.context.target.facts.openBecause ??= 'a fact with an unknown name is set';
    assign(step, key.value, isBoolean ? scalar(value.text, true) : value, true);
  }
};

const includeVars: Module = (step) => {
  const { context, task, unwrapper } = step;
  const { workspace } = unwrapper;
  const name = task.freeForm ? getText(render(scalar(task.freeForm), context)) : step.text('file');
  const folder = name ? undefined : findFolder(step.text('dir')?.value ?? '/', 'vars', context);
  const paths = name
    ? findMatches(name.value, 'vars', context)
    : folder === undefined
      ? []
      : workspace.repository.children(folder);
  const definitions = paths.flatMap((path) => [...(loadVariables(workspace, path)?.definitions.values() ?? [])]);
  const holder = step.text('name');
  if (name && paths.length === 0) noteMissing(name, 'variables file', context);
  const isUnseen = paths.length === 0 || name?.value === HOLE || paths.some((path) => !loadVariables(workspace, path));
  if (isUnseen && !holder)
    for (const { target } of step.audience) target.facts.openBecause ??= 'a file that `include_vars` loads may set it';
  if (holder) {
    const entries = definitions.map(({ name: key, value }) => ({ key, value }));
    assign(
      step,
      holder.value,
      { type: 'mapping', at: step.at, entries: name?.hasHoles ? [] : entries, open: true },
      false,
    );
    return;
  }
  for (const { name: key, value } of definitions) {
    const isOneOfSeveral = name !== undefined && paths.length > 1;
    const hole = {
      written: `{{ ${key.value} }}`,
      symbol: `${context.target.id}:${key.value}`,
      reason: 'set by a file that is chosen at run time',
    };
    assign(step, key.value, isOneOfSeveral ? scalar(Text.hole(hole, value.at)) : value, false);
  }
};

export const VARIABLE_MODULES: Modules = {
  set_fact: setFact,
  include_vars: includeVars,
};
