import type { Inventory, VariableLayer } from '../../artifacts/inventory.js';
import { guardedBy, type Placement } from '../../artifacts/placement.js';
import { baseName, folderOf } from '../../text/paths.js';
import { HOLE, Text } from '../../text/text.js';
import { get, getItems, getText, getTexts, scalar, type Data } from '../../values/data.js';
import { givenLayers, variablesInCommands } from '../inventory/named.js';
import { commandOf } from '../steps.js';
import { flagOf, setAside, underCondition } from './conditions.js';
import {
  layerFrom,
  PlaybookRun,
  startContext,
  withLayers,
  withLocals,
  type Context,
  type Progress,
  type Target,
} from './context.js';
import { inherit } from './enter.js';
import {
  batchesOf,
  inventoriesNear,
  isLocalhost,
  matchHosts,
  roleGuards,
  sampleOf,
  termsOf,
  withoutThoseOfOthers,
} from './hosts.js';
import { noteMissing } from './missing.js';
import { offerReview } from './review.js';
import { rolesBehind, withRoleVariables } from './roles.js';
import { defineHandlers, finishHandlers, flushHandlers } from './run-handlers.js';
import { runRoles } from './run-roles.js';
import { runDormant, runTasks } from './runner.js';
import { render } from './scope.js';
import { findFile, findMatches, isOwn, loadVariables, loadYaml } from './search.js';
import { listAt } from './task.js';

const MAX_INVENTORIES = 12;

export interface Invocation {
  readonly progress: Progress;
  readonly placement: Placement;
  /** From `-i`. Without it, the playbook runs once with each inventory that belongs to it. */
  readonly inventories?: readonly Inventory[] | undefined;
  readonly extra?: readonly VariableLayer[] | undefined;
  /** The pattern of `--limit`. */
  readonly limit?: string | undefined;
  /** Equal for the runs of one playbook that are given the same. */
  readonly inputs?: string;
}

function importedBy(play: Data): Data | undefined {
  return (
    get(play, 'import_playbook') ??
    get(play, 'ansible.builtin.import_playbook') ??
    (get(play, 'hosts') ? undefined : get(play, 'include'))
  );
}

export function runPlaybook(plays: Data, { progress, placement, inventories, extra, inputs }: Invocation): void {
  const folder = folderOf(plays.at.file.path);
  const nearby = (): Inventory[] =>
    placement.flow.isolated
      ? []
      : inventoriesNear(
          progress.unwrapper.workspace,
          folder,
          (inventory) => suits(inventory, plays),
          plays.at.file.path,
        );
  const chosen = inventories ?? withoutThoseOfOthers(progress.unwrapper.workspace, nearby(), plays.at.file.path);
  if (chosen.length > MAX_INVENTORIES)
    progress.notice(plays.at, `the playbook was followed with only ${MAX_INVENTORIES} of its inventories`);
  for (const inventory of chosen.length > 0 ? chosen.slice(0, MAX_INVENTORIES) : [undefined]) {
    const isolated = placement.flow.isolated || inventory?.placement.flow.isolated === true;
    // Each inventory is another cluster, so their steps must not seem to follow one another.
    const own = { ...placement.flow, isolated, inventoryFolder: inventory?.folder };
    const flow = chosen.length > 1 || isolated !== placement.flow.isolated ? own : placement.flow;
    runPlays(plays, { progress, placement: { ...placement, flow }, extra }, inventory);
  }
  runDormant(progress);
  offerReview(progress, placement, inputs);
}

/** One run against one inventory. The tasks that it leaves out are the caller's to run. */
export function runPlays(plays: Data, invocation: Invocation, inventory: Inventory | undefined): void {
  const { progress, placement, extra, limit } = invocation;
  const { workspace } = progress.unwrapper;
  const { path } = plays.at.file;
  const told = workspace.takesDefaults ? workspace.shared(variablesInCommands).get(baseName(path)) : undefined;
  const layers = extra ?? (told ?? []).flatMap((file) => loadVariables(workspace, file) ?? []);
  const run = new PlaybookRun(progress, inventory, [...layers, ...givenLayers(workspace, path)], limit);
  const start = { flow: placement.flow, guards: placement.guards };
  runEachPlay(plays, startContext(run, run.standIn([]), start, folderOf(plays.at.file.path)), []);
}

/** An inventory of another project has none of the groups that the plays name. */
function suits(inventory: Inventory, plays: Data): boolean {
  const patterns = getItems(plays).flatMap((play) => getTexts(play, 'hosts').map(({ value }) => value));
  const named = patterns.filter((pattern) => !isLocalhost(pattern) && !pattern.includes('{'));
  if (named.length === 0 || !inventory.hostsAreKnown) return true;
  return named.some((pattern) => matchHosts(inventory, pattern).length > 0);
}

/** `imports` are the `import_playbook` entries that lead here, whose conditions hold for every task. */
function runEachPlay(plays: Data, outer: Context, imports: readonly Data[]): void {
  for (const play of getItems(plays)) {
    const imported = importedBy(play);
    if (imported) importPlaybook(play, imported, outer, imports);
    else if (get(play, 'hosts')) runPlay(play, outer, imports);
    else outer.run.progress.plays.set(play, outer);
  }
}

function importPlaybook(entry: Data, written: Data, outer: Context, imports: readonly Data[]): void {
  const context = inherit(entry, outer, 'params');
  const { unwrapper, progress, inventory } = context.run;
  const name = getText(render(written, context))?.trim();
  if (imports.includes(entry)) progress.notice(entry.at, 'the playbook imports itself; that was followed once');
  if (!name || imports.includes(entry) || !progress.spend(entry.at)) return;
  const inCollection = /^\w+\.\w+\.(\w+)$/.exec(name.value)?.[1];
  const found = findFile(inCollection === undefined ? name.value : `${inCollection}.yml`, 'tasks', {
    ...context,
    trail: [],
  });
  // A playbook that imports its namesake from a collection does not mean itself.
  const path = inCollection !== undefined && found === entry.at.file.path ? undefined : found;
  const isFollowed =
    path !== undefined && isOwn(unwrapper.workspace, path) && !unwrapper.workspace.vocabulary.playbook.test(name.value);
  const plays = isFollowed ? loadYaml(unwrapper.workspace, path) : undefined;
  if (plays) {
    progress.use(plays.at.file.path);
    unwrapper.nested(entry.at, () => {
      runEachPlay(plays, { ...context, playbookFolder: folderOf(plays.at.file.path) }, [...imports, entry]);
    });
    return;
  }
  if (path === undefined) noteMissing(name, 'playbook', context);
  context.run.hasUnseenPlays = true;
  const source = inventory?.sources[0] ? ['-i', inventory.path] : [];
  const placement = underCondition(entry, context)?.placement;
  if (!placement) return;
  const variables = [...imports, entry].flatMap((one) => get(one, 'vars') ?? []);
  unwrapper.run({
    ...commandOf(['ansible-playbook', ...source, name], name.at, { ...placement, cwd: '' }),
    inherited: [...variables.map(layerFrom), ...context.run.extra],
  });
}

/** Empty where the inventory proves that the play has no host. */
function targetsOf(pattern: string, play: Data, { run }: Context): Target[] {
  const { inventory, progress, limit } = run;
  const named = inventory && !pattern.includes(HOLE) ? matchHosts(inventory, pattern) : [];
  const allowed = inventory && limit !== undefined ? new Set(matchHosts(inventory, limit)) : undefined;
  const hosts = allowed ? named.filter((host) => allowed.has(host)) : named;
  const sample = sampleOf(hosts);
  if (sample.length < hosts.length)
    progress.notice(play.at, `a play was followed on ${sample.length} of its ${hosts.length} hosts`);
  if (sample.length > 0) return sample.map((host) => run.targetOf(host));
  const mayHaveHosts =
    !inventory?.hostsAreKnown ||
    run.hasDynamicGroups ||
    isLocalhost(pattern) ||
    /^~/.test(pattern) ||
    pattern.includes(HOLE);
  return mayHaveHosts ? [standInFor(pattern, run)] : [];
}

function standInFor(pattern: string, run: PlaybookRun): Target {
  // Of a union of groups, no one group's variables hold for all.
  const [group = pattern, ...more] = termsOf(pattern).filter((term) => !term.startsWith('!'));
  return run.standIn([more.length > 0 ? pattern : group.replace(/\[.*/, '')]);
}

function runPlay(play: Data, outer: Context, imports: readonly Data[]): void {
  const { run } = outer;
  run.progress.plays.set(play, outer);
  const hosts = get(play, 'hosts');
  const pattern = getTexts(hosts && render(hosts, inherit(play, outer)))
    .map(({ value }) => value)
    .join();
  const targets = targetsOf(pattern, play, outer);
  const serial = get(play, 'serial');
  const batches = batchesOf(
    getTexts(serial && render(serial, inherit(play, outer))).map(({ value }) => value),
    targets.length,
  );
  if (flagOf(get(play, 'gather_facts')) !== false)
    for (const { facts } of targets) facts.gatheredAt ??= run.progress.visits.length;
  const contextOf = (target: Target): Context => {
    const placement = {
      ...guardedBy(outer.placement, ...(target.host ? [] : roleGuards(pattern))),
      machine: target.host?.machine,
      group: target.host ? undefined : pattern,
      cwd: isLocalhost(pattern) ? outer.playbookFolder : undefined,
    };
    return playContext(
      play,
      withLocals(
        { ...outer, target, placement, batch: batches[targets.indexOf(target)] ?? 0 },
        playHosts(targets, play),
      ),
    );
  };
  const contexts = targets.flatMap((target) => {
    return (
      imports.reduce(
        (context: Context | undefined, entry) => context && underCondition(entry, context),
        contextOf(target),
      ) ?? []
    );
  });
  const roles = getItems(play, 'roles');
  if (contexts.length === 0) {
    const context = contextOf(standInFor(pattern, run));
    for (const role of roles) run.progress.roleReferences.add(role);
    for (const task of [
      ...getItems(play, 'pre_tasks'),
      ...roles,
      ...getItems(play, 'tasks'),
      ...getItems(play, 'post_tasks'),
    ]) {
      setAside(task, context, pattern);
    }
    return;
  }
  run.inPlay = contexts;
  defineHandlers(getItems(play, 'handlers'), contexts);
  runTasks(getItems(play, 'pre_tasks'), contexts);
  flushHandlers(run);
  runRoles(roles, contexts);
  runTasks(getItems(play, 'tasks'), contexts);
  flushHandlers(run);
  runTasks(getItems(play, 'post_tasks'), contexts);
  finishHandlers(run);
}

function playHosts(targets: readonly Target[], { at }: Data): [string, Data][] {
  const items = targets.flatMap(({ host }) => (host ? [scalar(Text.derived(host.name, host.at))] : []));
  const names = items.length === 0 ? [] : ['play_hosts', 'ansible_play_hosts', 'ansible_play_hosts_all'];
  return names.map((name) => [name, { type: 'list', at, items }]);
}

/** The play's variables, its `vars_files`, and those of all its roles, which every task of the play sees. */
function playContext(play: Data, outer: Context): Context {
  const { takesDefaults } = outer.run.unwrapper.workspace;
  const prompts = listAt(play, 'vars_prompt').flatMap((prompt) => {
    const key = getText(prompt, 'name');
    return key ? { key, value: takesDefaults ? get(prompt, 'default') : undefined } : [];
  });
  const entries = prompts.flatMap(({ key, value }) => (value ? { key, value } : []));
  const start = {
    ...withLayers(
      inherit(play, outer),
      'vars',
      entries.length > 0 ? [layerFrom({ type: 'mapping', at: play.at, entries })] : [],
    ),
    hidden: new Set([...outer.hidden, ...prompts.flatMap(({ key, value }) => (value ? [] : key.value))]),
  };
  const withFiles = listAt(play, 'vars_files').reduce(withVarsFile, start);
  return rolesBehind(getItems(play, 'roles'), withFiles).reduce(withRoleVariables, withFiles);
}

function withVarsFile(context: Context, names: Data): Context {
  const { workspace } = context.run.unwrapper;
  const candidates = getTexts(render(names, context)).map(({ value }) => findMatches(value, 'vars', context));
  const paths = candidates.find(({ length }) => length > 0) ?? [];
  const layers = paths.flatMap((path) => loadVariables(workspace, path) ?? []);
  // A vault file or one that is not committed may set what nothing else does.
  const [name, other] = getTexts(render(names, context));
  if (name && !other && paths.length === 0) noteMissing(name, 'variables file', context);
  if (layers.length === 0) return { ...context, isOpen: true, lacksVariables: true };
  // An earlier play has replaced the file on the control machine.
  const here = { ...context.placement, guards: [], machine: undefined, cwd: context.playbookFolder };
  const isReplaced = getTexts(names).some(({ value }) => context.run.unwrapper.written(value, here).length > 0);
  if (layers.length === 1 && !isReplaced) return withLayers(context, 'vars', layers);
  return {
    ...context,
    hidden: new Set([...context.hidden, ...layers.flatMap(({ definitions }) => [...definitions.keys()])]),
  };
}
