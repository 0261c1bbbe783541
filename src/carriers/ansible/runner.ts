import { guardedBy, type Flow } from '../../artifacts/placement.js';
import { describeSpan } from '../../text/span.js';
import { getOrCreate, groupBy } from '../../values/collections.js';
import { get, getItems, type Data } from '../../values/data.js';
import { isImplied } from '../../values/guard.js';
import { setAside, underCondition } from './conditions.js';
import type { Context, Progress, Target } from './context.js';
import { enter, inherit, runsOnce } from './enter.js';
import { includeTasks } from './includes.js';
import { noteMadeMachines } from './made-machines.js';
import { isFollowed, runModule } from './modules/index.js';
import { register } from './results.js';
import { flushHandlers } from './run-handlers.js';
import { includeRole, runRoles } from './run-roles.js';
import { INCLUDES_TASKS, taskOf, type Task } from './task.js';
import { recordUnknownModule } from './unseen.js';

const INCLUDES_ROLE = /^(include|import)_role$/;

/** Runs each task on every host before the next, as Ansible does, so that hosts see each other's facts. */
export function runTasks(tasks: readonly Data[], contexts: readonly Context[]): void {
  for (const task of tasks) {
    const inPlay = contexts.flatMap((context) => stillInPlay(task, context));
    if (inPlay.length > 0) runTask(task, inPlay);
  }
}

function stillInPlay(task: Data, context: Context): Context[] {
  const exit = context.run.exits.get(context.target);
  if (exit === undefined) return [context];
  if (!exit) {
    setAside(task, context, 'ended');
    return [];
  }
  const added = exit.filter((guard) => !isImplied([guard], context.placement.guards));
  return [{ ...context, placement: guardedBy(context.placement, ...added) }];
}

function runTask(data: Data, contexts: readonly Context[]): void {
  contexts[0]?.run.progress.visits.push({ data, contexts, templates: new Set() });
  if (get(data, 'block')) {
    runBlock(data, enter(data, contexts, 'vars'));
    return;
  }
  const task = taskOf(data);
  if (!task) return;
  if (contexts[0]?.run.unwrapper.workspace.takesDefaults) noteMadeMachines(task, contexts);
  const include = INCLUDES_TASKS.test(task.module) ? includeTasks : INCLUDES_ROLE.test(task.module) && includeRole;
  if (include) for (const turn of turnsOf(enter(data, contexts, 'params'))) include(task, withApplied(task, turn));
  else if (task.freeForm?.value === 'flush_handlers' && contexts[0])
    flushHandlers(contexts[0].run, enter(data, contexts, 'vars'));
  else if (isFollowed(task)) runOnHosts(task, contexts);
  else runUnknownModule(task, contexts);
}

/** The keywords under `apply` hold for the included tasks, as those of a block do. */
function withApplied({ args }: Task, contexts: readonly Context[]): readonly Context[] {
  const applied = get(args, 'apply');
  return applied ? contexts.flatMap((context) => underCondition(applied, inherit(applied, context)) ?? []) : contexts;
}

function runUnknownModule(task: Task, contexts: readonly Context[]): void {
  for (const context of contexts) {
    recordUnknownModule(task, context);
    register(task, context, context);
  }
  if (get(task.data, 'notify') ?? contexts[0]?.notify) enter(task.data, contexts, 'vars');
}

/** An include with a loop runs all its tasks for one item before the next. */
function turnsOf(contexts: readonly Context[]): Context[][] {
  const turns: Context[][] = [];
  for (const passes of groupBy(contexts, ({ target }) => target).values()) {
    for (const [index, pass] of passes.entries()) (turns[index] ??= []).push(pass);
  }
  return turns;
}

/** What a task sets under `run_once` goes to all hosts of the play, also those that an include has left out. */
function withRestOfPlay(contexts: readonly Context[]): readonly Context[] {
  const [first] = contexts;
  if (!first || first.isDormant) return contexts;
  const reached = new Set(contexts.map(({ target }) => target));
  return [...contexts, ...first.run.inPlay.filter(({ target }) => !reached.has(target))];
}

function runOnHosts(task: Task, contexts: readonly Context[]): void {
  const isShared = runsOnce(task.data, contexts);
  const entered = enter(task.data, contexts, 'vars');
  const sharers = isShared && entered.length > 0 ? withRestOfPlay(contexts) : contexts;
  const runs = entered.map((source) => {
    const { commands } = source.run.unwrapper.found;
    const earlier = commands.length;
    const audience = isShared ? sharers.filter(({ batch }) => batch === source.batch) : [source];
    runModule(task, source, task.module === 'meta' ? contexts : audience);
    return { source, ran: commands.slice(earlier) };
  });
  const byTarget = new Map(runs.map((run) => [run.source.target, run]));
  for (const context of sharers) {
    const run = isShared ? runs.find(({ source }) => source.batch === context.batch) : byTarget.get(context.target);
    register(task, context, run?.source, run?.ran);
  }
}

function runBlock(block: Data, contexts: readonly Context[]): void {
  runTasks(getItems(block, 'block'), contexts);
  const guard = { condition: `the block at ${describeSpan(block.at)} fails`, arm: 0, selectsHost: false };
  const failed = contexts.map((context) => ({ ...context, placement: guardedBy(context.placement, guard) }));
  runTasks(getItems(block, 'rescue'), failed);
  runTasks(getItems(block, 'always'), contexts);
}

/** Reads the tasks that ran on no host. They are no part of the cluster, so each group of them is judged alone. */
export function runDormant({ dormant, ran, roleReferences }: Progress): void {
  const groups = new Map<string, { flow: Flow; target: Target }>();
  for (const [task, { context, reason }] of dormant) {
    if (ran.has(task)) continue;
    const { flow, target } = getOrCreate(groups, reason, () => ({
      flow: context.run.unwrapper.switchedOffAt(context.placement),
      target: { ...context.target, facts: context.target.facts.copy() },
    }));
    const awake = {
      ...context,
      target,
      notify: undefined,
      isOpen: true,
      isDormant: true,
      placement: { flow, guards: [] },
    };
    (roleReferences.has(task) ? runRoles : runTasks)([task], [awake]);
  }
}
