import { joinedWords } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Flow, Placed } from '../../artifacts/placement.js';
import { getOrCreate } from '../../values/collections.js';
import type { Unwrapper } from '../unwrapper.js';

/** In an entry of fewer events, every run of a playbook is followed. */
export const EVENTS_BEFORE_REUSE = 1000;

const firstRuns = new WeakMap<Flow, Map<string, readonly Event[]>>();

function textOf(event: Event): string {
  if (event.kind === 'opaque') return event.words?.() ?? '';
  return event.kind === 'write'
    ? `${event.destination}\n${event.file?.text.value ?? ''}`
    : `${joinedWords(event.command.argv)}\n${event.command.stdin?.text.value ?? ''}`;
}

/**
 * A script with a menu runs the same playbooks from many arms. One that leads to no installer is followed once for
 * equal inputs; after that it may touch, on any machine, whatever it touched the first time.
 */
export function runOnceForEqualInputs(inputs: string, step: Placed, unwrapper: Unwrapper, run: () => void): void {
  const { flow, guards } = step.placement;
  const { events } = unwrapper.found;
  const earlier = getOrCreate(firstRuns, flow, () => new Map<string, readonly Event[]>());
  const first = earlier.get(inputs);
  if (first && events.length >= EVENTS_BEFORE_REUSE) {
    const isOpen = first.some((event) => event.kind === 'opaque' && !event.words);
    unwrapper.record.opaque({
      at: step.at,
      placement: { flow, guards },
      what: 'a playbook that was followed elsewhere',
      words: isOpen ? undefined : () => first.map(textOf).join('\n'),
    });
    return;
  }
  const start = events.length;
  run();
  const made = events.slice(start).filter(({ placement }) => !placement.flow.isolated);
  const { vocabulary } = unwrapper.workspace;
  if (!made.some((event) => event.kind === 'command' && vocabulary.runsInstaller(event.command)))
    earlier.set(inputs, made);
}
