import { get } from '../../../values/data.js';
import { flagOf } from '../conditions.js';
import type { Context } from '../context.js';
import type { Task } from '../task.js';
import { COMMAND_MODULES } from './commands.js';
import { EDIT_MODULES } from './edits.js';
import { FILE_MODULES } from './files.js';
import { GROUP_MODULES } from './groups.js';
import { KUBERNETES_MODULES } from './kubernetes.js';
import { PACKAGE_MODULES } from './packages.js';
import { Step } from './step.js';
import { SYSTEM_MODULES } from './system.js';
import { VARIABLE_MODULES } from './variables.js';

const MODULES = new Map(
  Object.entries({
    ...COMMAND_MODULES,
    ...FILE_MODULES,
    ...EDIT_MODULES,
    ...PACKAGE_MODULES,
    ...SYSTEM_MODULES,
    ...KUBERNETES_MODULES,
    ...VARIABLE_MODULES,
    ...GROUP_MODULES,
  }),
);

/** Of other modules, not even the conditions are evaluated. */
export function isFollowed({ module }: Task): boolean {
  return MODULES.has(module);
}

export function runModule(task: Task, context: Context, audience: readonly Context[]): void {
  // In check mode, a module only tells what it would change.
  if (flagOf(get(task.data, 'check_mode')) && !Object.hasOwn(VARIABLE_MODULES, task.module)) return;
  const step = new Step(task, context, audience);
  step.unwrapper.record.failing(step.mayFail ? 'expected' : 'stops', () => MODULES.get(task.module)?.(step));
}
