import type { Definition } from '../../artifacts/inventory.js';
import type { PlayFault } from '../../artifacts/review.js';
import { definitionIn } from '../../artifacts/variable-layer.js';
import type { Read } from '../../syntax/jinja/reads.js';
import { isYamlName } from '../../text/paths.js';
import { groupBy, uniqueBy } from '../../values/collections.js';
import { get, getText, type Data } from '../../values/data.js';
import { ifKnown, isKnown } from '../../values/value.js';
import { underCondition } from './conditions.js';
import type { Context, Visit } from './context.js';
import { inherit, runsOnce } from './enter.js';
import { faultAt } from './faults.js';
import { mentionsIn } from './mentions.js';
import { placesOf } from './places.js';
import { snippetsOfValue, snippetsOfVisit, type Snippet } from './review-templates.js';
import { winningDefinition } from './scope.js';
import { loopOf } from './task.js';

const AFTER_THE_MODULE = /^(until|(failed|changed)_when)$/;

/** A read by a task, directly or through the variables that it reads. */
export interface Use extends Read {
  readonly key: string;
  readonly visit: Visit;
  /** The task's own loop sets it. */
  readonly isLoopVariable?: boolean;
  readonly turn: number;
  /** The hosts on which it is evaluated. */
  readonly contexts: readonly Context[];
}

function loopVariablesOf(task: Data): string[] {
  if (!loopOf(task)) return [];
  return [
    getText(task, 'loop_control', 'loop_var')?.value ?? 'item',
    getText(task, 'loop_control', 'index_var')?.value ?? '',
  ];
}

/** Those of a module that we do not follow were not judged in the run, and are judged by what is known at its end. */
function enteredOf(visit: Visit): readonly Context[] {
  return (visit.entered ??= visit.contexts.flatMap(
    (outer) => underCondition(visit.data, inherit(visit.data, outer)) ?? [],
  ));
}

/** The part of a definition that some members lead to, as far as it is written out. */
function partOf(value: Data, [member, ...rest]: Read['members']): Data {
  const inner = member === undefined ? undefined : get(value, member);
  return inner ? partOf(inner, rest) : value;
}

/** The argument of `default` is not looked at where the variable before it has a value. */
function isIdleFallback({ fallbackOf: name, contexts, turn }: Use): boolean {
  return (
    name !== undefined &&
    contexts.every((context) => {
      const { facts } = context.target;
      const isSet = facts.setters.get(name)?.some((setter) => setter.turn < turn);
      if (isSet) return facts.candidates(name, context.placement.guards).isSure;
      const definition = ifKnown(winningDefinition(name, context));
      return definition !== undefined && !getText(definition.value)?.value.includes('{{');
    })
  );
}

export function usesOfVisit(
  visit: Visit,
  turn: number,
): { uses: Use[]; ownResults: Use[]; snippets: Snippet[]; cycles: PlayFault[] } {
  const snippets = snippetsOfVisit(visit);
  const [uses, cycles]: [Use[], PlayFault[]] = [[], []];
  const own = loopVariablesOf(visit.data);
  const followed = new Set<Data>();
  const ownResults: Use[] = [];
  const follow = (use: Use, chain: readonly Definition[]): void => {
    const { name, contexts, key } = use;
    if (AFTER_THE_MODULE.test(key) && getText(visit.data, 'register')?.value === name) {
      ownResults.push(use);
      return;
    }
    if (isIdleFallback(use)) return;
    uses.push({ ...use, isLoopVariable: own.includes(name) });
    if (own.includes(name)) return;
    const unset = contexts.filter(
      ({ locals, target, hidden }) =>
        !locals.has(name) && !hidden.has(name) && !target.facts.setters.get(name)?.some((setter) => setter.turn < turn),
    );
    for (const [definition, group] of groupBy(unset, (context) => ifKnown(winningDefinition(name, context)))) {
      if (!definition) continue;
      if (chain.includes(definition) && !use.isConditional && group[0])
        cycles.push(...cycleAt(definition, use, group[0]));
      const part = partOf(definition.value, use.members);
      if (followed.has(part)) continue;
      followed.add(part);

      const inner = snippetsOfValue(part);
      snippets.push(...inner);
      for (const read of inner.flatMap(({ reads }) => reads)) {
        const [isConditional, isOptional] = [
          read.isConditional || use.isConditional,
          read.isOptional || use.isOptional,
        ];
        follow({ ...use, ...read, isConditional, isOptional, isPrinted: false, contexts: group }, [
          ...chain,
          definition,
        ]);
      }
    }
  };
  for (const { key, reads } of [...snippets]) {
    if (reads.length === 0) continue;
    const all = key === 'when' ? visit.contexts.map((outer) => inherit(visit.data, outer)) : enteredOf(visit);
    const contexts = uniqueBy(all, ({ target }) => target).slice(0, runsOnce(visit.data, []) ? 1 : undefined);
    // An include with an unknown name is taken for each file that fits, and most of them are never meant.
    const mayNotRun = contexts.some(({ placement }) => placement.guards.some(({ condition }) => isYamlName(condition)));
    if (contexts.length > 0)
      for (const read of reads)
        follow({ ...read, isConditional: read.isConditional || mayNotRun, key, visit, turn, contexts }, []);
  }
  return { uses, ownResults, snippets, cycles };
}

function cycleAt({ name, value }: Definition, use: Use, context: Context): PlayFault[] {
  const { workspace } = context.run.unwrapper;
  const { passed } = mentionsIn(workspace);
  // A fact outranks the definition, and what sets it may have run before.
  const mayBeFact = placesOf(name.value, workspace).some(
    (place) => place.kind === 'fact' && place.name.at.file !== use.visit.data.at.file,
  );
  const isReplaceable = context.isOpen && isKnown(definitionIn(context.layers.defaults, name.value));
  if (
    passed.has(name.value) ||
    isReplaceable ||
    mayBeFact ||
    value.type !== 'scalar' ||
    context.target.facts.openBecause !== undefined
  )
    return [];
  return faultAt(
    'recursive-variable',
    use.at,
    `\`${name.value}\` is defined in terms of itself, which works only if an extra variable replaces it`,
    { related: [{ at: name.at, message: 'the definition' }] },
  );
}
