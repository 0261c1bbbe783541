import { get, getItems, getText, scalar, type Data } from '../../values/data.js';
import { setAside, underCondition } from './conditions.js';
import type { Context, PlaybookRun } from './context.js';
import { inherit } from './enter.js';
import { namesOfHandler } from './handlers.js';
import { noteUnknownHandlers } from './missing.js';
import { runTasks } from './runner.js';
import { render } from './scope.js';
import { findFile, loadYaml } from './search.js';
import { taskOf } from './task.js';

/** Handlers in a block or an imported file are handlers of the play like any other. */
export function defineHandlers(handlers: readonly Data[], contexts: readonly Context[]): void {
  const [first] = contexts;
  if (!first) return;
  const { handlers: defined, unwrapper, progress } = first.run;
  for (const handler of handlers) {
    const task = taskOf(handler);
    const inner = (): Context[] =>
      contexts.flatMap((context) => underCondition(handler, inherit(handler, context)) ?? []);
    if (get(handler, 'block')) {
      defineHandlers(getItems(handler, 'block'), inner());
      continue;
    }
    const isImport = task !== undefined && /^(import_tasks|include)$/.test(task.module);
    if (!isImport || get(handler, 'name')) defined.define([handler], contexts);
    if (!isImport) continue;
    const name = getText(render(task.freeForm ? scalar(task.freeForm) : (get(task.args, 'file') ?? task.args), first));
    const path = name && findFile(name.value, 'tasks', first);
    if (path === undefined || first.trail.includes(path) || inner().length === 0) {
      defined.isOpen = true;
      continue;
    }
    progress.use(path);
    defineHandlers(
      getItems(loadYaml(unwrapper.workspace, path)),
      inner().map((context) => ({ ...context, trail: [...context.trail, path] })),
    );
  }
}

export function flushHandlers({ handlers }: PlaybookRun, among?: readonly Context[]): void {
  handlers.flush(
    (handler, due) => {
      runTasks([handler], due);
    },
    namesOfHandler,
    among,
  );
}

/** Ends a play. The handlers that no task asked for are read afterwards, on their own. */
export function finishHandlers(run: PlaybookRun): void {
  flushHandlers(run);
  run.exits.clear();
  noteUnknownHandlers(run);
  for (const [handler, context] of run.handlers.end()) setAside(handler, context, 'notified');
}
