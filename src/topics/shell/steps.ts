import { joinedWords, type Command } from '../../artifacts/command.js';
import type { CommandEvent, Event, WriteEvent } from '../../artifacts/event.js';
import type { Flow, Placed } from '../../artifacts/placement.js';
import type { Host } from '../../hosts/host.js';
import { hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { spanKey } from '../../text/span.js';
import { groupBy, uniqueBy } from '../../values/collections.js';
import { buildingFlows } from './scope.js';

/** The steps of each flow that builds a cluster. */
export function buildingEvents(model: Model): ReadonlyMap<Flow, readonly Event[]> {
  const flows = model.of(buildingFlows);
  const events = model.artifacts.events.filter(({ placement }) => flows.has(placement.flow));
  return groupBy(events, ({ placement }) => placement.flow);
}

/** All the steps of the flow that something is a part of, if that builds a cluster. */
export function stepsAround(model: Model, { placement }: Placed): readonly Event[] {
  return model.of(buildingEvents).get(placement.flow) ?? [];
}

/** The steps of all those flows. */
export function buildingSteps(model: Model): readonly Event[] {
  return [...model.of(buildingEvents).values()].flat();
}

export function buildingWrites(model: Model): readonly WriteEvent[] {
  return model.of(buildingSteps).filter((event) => event.kind === 'write');
}

/** The commands of those flows. A line that runs alike on many hosts is here once. */
export function buildingCommands(model: Model): readonly CommandEvent[] {
  return [...model.of(buildingEvents).values()].flatMap((events) =>
    uniqueBy(
      events.filter((event) => event.kind === 'command'),
      ({ at, command }) => `${spanKey(at)} ${joinedWords(command.argv)}`,
    ),
  );
}

/** Whether a step comes after another in one run on one machine. */
export function isLaterInRun(step: Event, other: Event): boolean {
  return (
    step.sequence === other.sequence &&
    step.order > other.order &&
    step.placement.machine?.id === other.placement.machine?.id
  );
}

/** The machine of a step, under whichever condition. */
export function machineAt(model: Model, { at, placement }: Placed): Host {
  return hostAt(model, { at, placement: { ...placement, guards: [] } });
}

/** Whether somebody wrote the command. One that stands for a module has only the arguments that we follow. */
export function isTyped({ spelling, argv }: Command): boolean {
  return spelling !== undefined || argv[0]?.verbatim !== undefined;
}

/** Whether a task may run on the control machine, whichever host it is for. */
export function hasLocalConnection(model: Model): boolean {
  return model.hasText(/^(?!.*(localhost|127\.0\.0\.1)).*(connection[=:] *["']?| -c |--connection[ =])local\b/m);
}
