import { isInventoryVarsPath } from '../../artifacts/folders.js';
import type { PlayFault } from '../../artifacts/review.js';
import { dataOfExpression } from '../../syntax/jinja/index.js';
import { baseName, isInside } from '../../text/paths.js';
import { didYouMean, nearestWithSameDigits } from '../../text/wording.js';
import { get, getText } from '../../values/data.js';
import { isKnown } from '../../values/value.js';
import { hostNamed } from '../inventory/magic.js';
import { namesIn } from '../../syntax/jinja/tree.js';
import { NO_LAYERS, type Context, type Target } from './context.js';
import { gatheredFaultsOf, mayHaveEarlierFacts } from './gathered.js';
import { isLocalhost, ROLE_OF_A_HOST } from './hosts.js';
import { isSpokenOf, mentionsIn } from './mentions.js';
import { PREFIXED_NAMES } from './near-names.js';
import { isLoadedByName, placesOf, type Place } from './places.js';
import { registeredNames } from './results.js';
import { factFaultsOf, skippedFact, wrongField } from './review-facts.js';
import { itemFaultsOf, memberFaultsOf } from './review-members.js';
import {
  definedNowhere,
  isClosed,
  isGuarded,
  keepsVariablesOut,
  misnamedGuard,
  resultOfNothing,
  undefinedAt,
} from './review-undefined.js';
import type { Use } from './review-uses.js';
import { scopeOf, winningDefinition } from './scope.js';

/** What Ansible, Jinja or a module of facts defines by itself. */
const BUILT_IN =
  /^(ansible_\w*|facter_\w+|ohai_\w+|getent_\w+|ec2_\w+|template_\w+|inventory_(hostname(_short)?|dir|file)|role_(path|names?|uuid)|playbook_dir|play_hosts|groups|group_names|hostvars|vars|omit|environment|services|packages|(tcp|udp)_listen|discovered_interpreter_\w+|module_setup|gather_subset|loop|range|lookup|query|q|dict|now|null|cycler|joiner|lipsum|namespace|undef)$/;

const MISSPELT_FOLDER =
  /(^|\/)(roles\/[^/]+\/(default|var)\/main\.|(groups[-_]vars?|group[-_]var|hosts_vars?|host_var|(group|host)-vars)\/)/;

/** A condition on the state of the machine may keep a shared role's task from running in this playbook. */
function dependsOnlyOnHost({ placement }: Context, mayPickGroups: boolean): boolean {
  return placement.guards.every(
    ({ condition }) =>
      condition === ROLE_OF_A_HOST ||
      /^ansible_/.test(condition) ||
      (mayPickGroups && /^inventory_hostname in \(?groups\b/.test(condition)),
  );
}

/** The name has a value somewhere, but in nothing that this host's play loads. */
function outOfReach(use: Use, places: readonly Place[]): PlayFault[] {
  const { name, contexts } = use;
  const [first] = contexts;
  const [place] = places;
  if (!first || !place || use.isConditional || first.isAlone || first.isDormant || isGuarded(use, name, first))
    return [];
  const { run } = first;
  const { workspace } = run.unwrapper;
  const { optional, passed } = mentionsIn(workspace);
  const isUnset = (context: Context): boolean => {
    const definition = winningDefinition(name, context);
    return (
      definition.state === 'absent' &&
      definition.guess === undefined &&
      !context.lacksVariables &&
      context.target.facts.openBecause === undefined
    );
  };
  const unset = contexts.filter(isUnset);
  const isForOneTask = places.every(({ kind }) => kind === 'scoped');
  if (
    !unset.some((context) => dependsOnlyOnHost(context, isForOneTask)) ||
    optional.has(name) ||
    passed.has(name) ||
    run.hasUnseenPlays ||
    run.hasDynamicGroups
  )
    return [];
  const isIncluded = (path: string): boolean => [...run.progress.rolesIncluded].some((role) => isInside(path, role));
  const isApart = ({ kind, name: { at } }: Place): boolean => {
    const { path } = at.file;
    if (kind === 'outside' || isIncluded(path) || workspace.isolated.has(path)) return false;
    if (kind === 'fact')
      return !mayHaveEarlierFacts(first) && !run.progress.visits.some(({ data }) => data.at.file === at.file);
    if (kind === 'scoped' || (MISSPELT_FOLDER.test(path) && !isSpokenOf(workspace, path))) return true;
    if (isInventoryVarsPath(path))
      return unset.every((context) => isClosed(name, context)) && !isSpokenOf(workspace, `@${path}`);
    // Any other file may be given with `--extra-vars`, unless another play shows how it is loaded.
    const isLoaded =
      (run.inventory !== undefined && /(^|\/)roles\/.*\/(defaults|vars)\//.test(path)) ||
      isLoadedByName(baseName(path), workspace);
    return isLoaded && !isSpokenOf(workspace, `@${path}`) && !isSpokenOf(workspace, `@${baseName(path)}`);
  };
  if (!places.every(isApart) || (workspace.shared(keepsVariablesOut) && place.kind !== 'fact')) return [];
  const { path } = place.name.at.file;

  const why = {
    scoped: 'its definition holds only for another play, role or task',
    fact: `only ${path} sets it, which is no part of this run`,
    file:
      unset.length < contexts.length
        ? `${path} does not hold for \`${unset[0]?.target.host?.name ?? ''}\``
        : `the play does not load ${path}`,
    outside: '',
  }[place.kind];
  return undefinedAt(use, `\`${name}\` is undefined here, since ${why}`, [
    { at: place.name.at, message: 'it is defined here' },
  ]);
}

/** The host behind `hostvars[...]`, where that is certain. */
function hostReadBy({ expression }: Use, context: Context): Target | undefined {
  let link = expression;
  while (link.kind === 'member' && link.of.kind === 'member') link = link.of;
  if (link.kind !== 'member' || namesIn(link.key).some((name) => context.locals.has(name))) return undefined;
  const { run } = context;
  if (link.key.written === 'inventory_hostname') return context.target;
  const host = run.hasDynamicGroups
    ? undefined
    : hostNamed(run.inventory, getText(dataOfExpression(link.key, scopeOf(context)))?.value ?? '');
  return host && run.targetOf(host);
}

function hostvarsFaultsOf(use: Use, context: Context): PlayFault[] {
  const [, wanted, ...members] = use.members;
  const { run } = context;
  const { workspace } = run.unwrapper;
  if (wanted === undefined || use.isOptional) return [];
  if (/^\W+\w+$|^\w+["' ]+$/.test(wanted))
    return undefinedAt(use, `no host has a variable \`${wanted}\`${didYouMean(wanted.replace(/\W/g, ''))}`);
  const target = hostReadBy(use, context);
  // Only the task's own host falls back on its name, or on the other spelling.
  if (
    /^ansible_(ssh_)?host$/.test(wanted) &&
    !use.isConditional &&
    isClosed(wanted, context) &&
    !mentionsIn(workspace).assigned.has(wanted)
  )
    return undefinedAt(use, `\`hostvars\` has no \`${wanted}\`, since the inventory gives it to no host`);
  if (BUILT_IN.test(wanted)) return gatheredFaultsOf(use, context, target);
  const places = placesOf(wanted, workspace);
  if (places.length === 0) return definedNowhere(use, wanted, context);
  // A task may copy the value of another host, which an earlier playbook has set.
  const setters = run.targets
    .flatMap(({ facts }) => facts.setters.get(wanted) ?? [])
    .filter(({ task }) => task.data !== use.visit.data);
  const inner = { ...use, name: wanted, members };
  const [setter] = setters;
  const misread = setter && places.length === 1 ? wrongField(inner, setter) : [];
  const [place] = places;
  if (
    misread.length > 0 ||
    !place ||
    use.isConditional ||
    context.isAlone ||
    context.isDormant ||
    isGuarded(use, wanted, context)
  )
    return misread;
  const isSeen = ({ kind, name }: Place): boolean =>
    kind === 'outside' || (kind === 'file' && !/(^|\/)roles\/.*\/defaults\//.test(name.at.file.path));
  if (
    places.some(isSeen) ||
    run.hasUnseenPlays ||
    run.targets.some(({ facts }) => facts.openBecause !== undefined) ||
    mayHaveEarlierFacts(context)
  )
    return [];
  const related = [{ at: place.name.at, message: 'it is set here' }];
  if (places.every(({ kind }) => kind !== 'fact'))
    return isClosed(wanted, { ...context, layers: NO_LAYERS })
      ? undefinedAt(use, `\`hostvars\` has no \`${wanted}\`, since it holds no variables of plays and roles`, related)
      : [];
  if (!setter) {
    const isInRun = run.progress.visits.some(({ data }) => places.some(({ name }) => name.at.file === data.at.file));
    return isInRun
      ? []
      : undefinedAt(
          use,
          `\`${wanted}\` is undefined here, since only ${place.name.at.file.path} sets it, which is no part of this run`,
          related,
        );
  }
  if (setters.every(({ turn }) => turn > use.turn))
    return undefinedAt(use, `\`${wanted}\` is used before the task that sets it`, related);
  const isLocal = ({ host, pattern = '' }: Target): boolean =>
    /localhost|127\.0\.0\.1|\uE000|^(local)?$/.test(host?.name ?? pattern);
  const owners = run.targets.filter(({ facts }) => facts.setters.has(wanted));
  const isDelegated = setters.some(
    ({ task }) => task.data.at.file.content.includes('delegate_facts') || task.module === 'add_host',
  );
  if (
    use.members[0] === 'localhost' &&
    !isDelegated &&
    !owners.some((owner) => isLocal(owner) || owner.pattern === 'all')
  )
    return undefinedAt(use, `\`${wanted}\` is set on the hosts of its play, and not on \`localhost\``, related);
  const isElsewhere =
    target?.host &&
    !target.facts.setters.has(wanted) &&
    setters.every(({ task }) => !get(task.data, 'delegate_facts')) &&
    run.targets.every(
      (other) => !other.facts.setters.has(wanted) || other.host !== undefined || isLocalhost(other.pattern ?? ''),
    );
  return isElsewhere
    ? undefinedAt(use, `\`${wanted}\` is set only on other hosts than \`${target.host.name}\``, related)
    : [];
}

export function variableFaultsOf(use: Use): PlayFault[] {
  const { name, contexts } = use;
  const [first] = contexts;
  if (!first || first.isForgiven) return [];
  const { workspace } = first.run.unwrapper;
  if (name === 'hostvars') return hostvarsFaultsOf(use, first);
  if (BUILT_IN.test(name)) return gatheredFaultsOf(use, first, first.target);
  const prefixed = name === 'ansible' && !use.isOptional ? `ansible_${use.members[0] ?? ''}` : '';
  if (PREFIXED_NAMES.includes(prefixed) && winningDefinition(name, first).state === 'absent')
    return undefinedAt(use, `\`ansible\` is undefined${didYouMean(prefixed)}`);
  if (first.locals.has(name)) return itemFaultsOf(use);
  if (first.hidden.has(name) || use.isLoopVariable) return [];
  const definition = winningDefinition(name, first);
  if (isKnown(definition) && !first.target.facts.setters.has(name)) {
    // What one group has, the other hosts of the play may lack.
    const isForSome =
      !use.isOptional &&
      contexts.some(
        (context) => winningDefinition(name, context).state === 'absent' && !context.target.facts.setters.has(name),
      );
    return isForSome ? outOfReach(use, placesOf(name, workspace)) : memberFaultsOf(use, definition.value, first);
  }
  // What switches a task on may bring its variables too, so only a slip counts there.
  if (first.isDormant)
    return use.isOptional || name === 'item' || placesOf(name, workspace).length > 0
      ? []
      : definedNowhere({ ...use, isConditional: true }, name, first);
  if (first.run.targets.some(({ facts }) => facts.setters.has(name))) return use.isOptional ? [] : factFaultsOf(use);
  if (name === 'item') {
    const isCalledByUs = !first.isAlone && !use.isOptional && !use.isConditional;
    return isCalledByUs ? undefinedAt(use, '`item` is undefined, since no loop around this task sets it') : [];
  }
  const places = placesOf(name, workspace);
  // A script or a document may have the word for a variable of its own.
  const isForeign =
    places.length > 0 &&
    places.every((place) => place.kind === 'outside' && /\.(md|sh|tf)$/.test(place.name.at.file.path));
  const unregistered = isForeign && !use.isOptional ? resultOfNothing(use, name, first) : [];
  if (unregistered.length > 0) return unregistered;
  if (places.length > 0)
    return use.isOptional ? [] : [...factFaultsOf(use), ...skippedFact(use), ...outOfReach(use, places)].slice(0, 1);
  if (use.isOptional) {
    if (use.key !== 'when') return [];
    // A test for a result that no task has, beside one with a near name, always gives the same answer.
    const isSlip = nearestWithSameDigits(name, [...workspace.shared(registeredNames)]) !== undefined;
    return [...misnamedGuard(use, first), ...(isSlip ? resultOfNothing(use, name, first) : [])].slice(0, 1);
  }
  if (use.isOfOtherLoop && definition.state === 'absent' && !first.isAlone && !mentionsIn(workspace).optional.has(name))
    return undefinedAt(use, `\`${name}\` is undefined here, outside the loop that sets it`);
  return definedNowhere(use, name, first);
}
