import type { PlayFault } from '../../artifacts/review.js';
import { get, getTexts, type Data } from '../../values/data.js';
import { isUnconditional } from './conditions.js';
import type { Context } from './context.js';
import { faultAt } from './faults.js';
import { stringsIn } from './review-templates.js';
import { taskOf, type Task } from './task.js';

/** The package modules of each family of systems, and what facts call it. */
const FAMILIES = [
  { modules: /^apt(_key|_repository)?$/, names: /'(debian|ubuntu)'/i },
  { modules: /^(yum|dnf|yum_repository)$/, names: /'(redhat|centos|rocky|almalinux|fedora)'/i },
];
const PICKS_A_SYSTEM = /(os_family|distribution)\W*( ?\| ?lower)? == '\w+'$/;

/** A package module on a machine that a condition, or another task, shows to be of the other family. */
export function otherSystemFaultsOf({ module, name, data }: Task, turn: number, context: Context): PlayFault[] {
  const theirs =
    FAMILIES.some(({ modules }) => modules.test(module)) && FAMILIES.find(({ modules }) => !modules.test(module));
  const mayFail = (task: Data): boolean =>
    ['ignore_errors', 'failed_when', 'tags', 'delegate_to'].some((key) => get(task, key));
  if (!theirs || context.delegate || context.isForgiven) return [];
  const { visits } = context.run.progress;
  const guard = context.placement.guards.find(
    ({ condition, arm }) =>
      arm === 0 && PICKS_A_SYSTEM.test(condition) && theirs.names.test(condition) && !/ or /.test(condition),
  );
  // A shared role tests the system again, and then does not run at all.
  const own = FAMILIES.find((family) => family !== theirs);
  if (context.placement.guards.some(({ condition }) => own?.names.test(condition))) return [];
  if (guard) {
    const test = visits
      .slice(0, turn + 1)
      .flatMap((visit) => getTexts(visit.data, 'when'))
      .findLast(({ value }) => value.replaceAll('"', "'").includes(guard.condition));
    const message = `\`${module}\` runs only where \`${guard.condition}\`, and such a system has other packages`;
    return [{ kind: 'wrong-machine', at: name.at, message, related: [{ at: test?.at, message: 'the condition' }] }];
  }
  const isSure = (each: Context): boolean => each.target === context.target && isUnconditional(each) && !each.delegate;
  const isForgiving = visits.some(
    (visit) => get(visit.data, 'rescue') ?? (get(visit.data, 'block') && mayFail(visit.data)),
  );
  const steps =
    isSure(context) && !mayFail(data) && !isForgiving ? visits.filter(({ entered }) => entered?.some(isSure)) : [];
  const modules = steps.flatMap((visit) => (mayFail(visit.data) ? [] : (taskOf(visit.data) ?? [])));
  const others = modules.filter((other) => theirs.modules.test(other.module));
  const ours = modules.filter(
    (other) => !theirs.modules.test(other.module) && FAMILIES.some((family) => family.modules.test(other.module)),
  );
  // The odd one out is the mistake.
  return others[0] && others.length > ours.length
    ? faultAt(
        'wrong-machine',
        name.at,
        `this machine also runs \`${others[0].module}\`, and no system has both that and \`${module}\``,
        { related: [{ at: others[0].name.at, message: 'the other module' }] },
      )
    : [];
}

/** A fact that tells the kinds of host apart, which `run_once` works out on one and gives to all. */
export function sharedFactFaultsOf({ module, args }: Task, { runsOnce }: Context): PlayFault[] {
  const choice = /\bif (inventory_hostname (not )?in groups\b|["'][\w-]+["'] (not )?in group_names)[^}]* else\b/;
  const found =
    module === 'set_fact' && runsOnce ? stringsIn(args).flatMap((text) => text.match(choice)?.whole ?? []) : [];
  return found.map(({ at }) => ({
    kind: 'wrong-machine',
    at,
    message: 'under `run_once`, every host gets what this gives for the first',
  }));
}
