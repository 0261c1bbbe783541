import { guardedBy } from '../../artifacts/placement.js';
import { judgeCondition } from '../../syntax/jinja/index.js';
import { getText, getTexts, scalar, type Data } from '../../values/data.js';
import { isImplied } from '../../values/guard.js';
import { asBoolean } from '../../values/scalar-type.js';
import { ifKnown, known } from '../../values/value.js';
import type { Context } from './context.js';
import { ROLE_OF_A_HOST } from './hosts.js';
import { namesBehind, scopeOf } from './scope.js';
import { listAt } from './task.js';

/** A keyword or an argument that is switched on, or off. Modules take `yes` in quotes too. */
export function flagOf(data: Data | undefined): boolean | undefined {
  return ifKnown(data?.type === 'scalar' ? asBoolean(known(scalar(data.text, true)), 'ansible') : undefined);
}

/** Remembers a task that does not run here, with what switches it off unknown. */
export function setAside(task: Data, context: Context, reason: string): void {
  const { dormant } = context.run.progress;
  if (dormant.has(task)) return;
  const hidden = new Set([...context.hidden, ...namesBehind(reason, context)]);
  dormant.set(task, { reason, context: { ...context, hidden } });
}

/** The context under a task's `when`, or undefined if the task does not run in it. */
export function underCondition(task: Data, context: Context, beforeLoop = context): Context | undefined {
  let { placement } = context;
  const tags = getTexts(task, 'tags').map(({ value }) => value);
  // A run without `--tags` asks for `all`, and `always` is in every run.
  if (tags.includes('never') && !tags.includes('all') && !tags.includes('always') && !context.hidden.has('never')) {
    setAside(task, beforeLoop, 'never');
    return undefined;
  }
  for (const condition of listAt(task, 'when')) {
    const text = getText(condition);
    const literal = flagOf(condition);
    const guards = text && literal === undefined ? judgeCondition(text, scopeOf(context)) : literal !== false && [];
    if (!guards) {
      setAside(
        task,
        beforeLoop,
        getTexts(task, 'when')
          .map(({ value }) => value)
          .join(' and '),
      );
      return undefined;
    }
    placement = guardedBy(placement, ...guards.filter((guard) => !isImplied([guard], placement.guards)));
  }
  return placement === context.placement ? context : { ...context, placement };
}

export function isUnconditional({ placement }: Context): boolean {
  return placement.guards.every(({ condition }) => condition === ROLE_OF_A_HOST);
}
