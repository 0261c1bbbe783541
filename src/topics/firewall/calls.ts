import { programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { stateOf, stepsSetting } from '../../hosts/facts.js';
import type { Host } from '../../hosts/host.js';
import { mayTouchAnything, wordsOf } from '../../hosts/mentions.js';
import { sameSpan, type Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { isKnown, spell } from '../../values/value.js';

/** One use of a firewall's program. */
export interface Call {
  readonly at: Span;
  readonly event: Event;
  readonly program: string;
  readonly words: readonly Text[];
  /** It is sure to happen on the machine. */
  readonly isSure: boolean;
}

/** What a sentence must say to be a step, and not a mention. */
const INSTRUCTS = /ufw (allow|disable)|--add-|-j ACCEPT|(disable|stop).*(ufw|firewall)/i;

/**
 * The steps that name a firewall, in the order of running. Undefined if an opaque one may touch it, since that may
 * open any port.
 */
export function callsNaming(host: Host, words: RegExp): Call[] | undefined {
  const steps = host
    .steps(words)
    .filter(
      ({ event }) =>
        event.kind !== 'opaque' ||
        !event.placement.flow.isolated ||
        mayTouchAnything(event) ||
        INSTRUCTS.test(wordsOf(event)),
    );
  // kubespray leaves the firewall alone.
  const sprays = host.steps(/^ansible-playbook .*kubespray/).filter(({ event }) => event.kind === 'command');
  if (steps.some(({ event }) => event.kind === 'opaque' && !sprays.some((run) => sameSpan(run.event.at, event.at))))
    return undefined;
  return host.inOrder(steps).map((step) => {
    const { event } = step;
    const command = event.kind === 'command' ? event.command : undefined;
    return {
      at: event.at,
      event,
      program: command ? programOf(command) : '',
      words: command?.argv.slice(1) ?? [],
      isSure: isKnown(host.hasHappened(step)),
    };
  });
}

/** Whether a step may stop, disable or remove the firewall for good. */
export function maySwitchOff(host: Host, name: string): boolean {
  return ([`service:${name}`, `package:${name}`] as const).some((fact) =>
    host.observed ? spell(stateOf(host, fact).now) === 'off' : stepsSetting(host, fact).at(-1)?.setting.value === 'off',
  );
}

/** The word after one of some keywords. */
export function wordAfter(words: readonly Text[], ...keywords: string[]): Text | undefined {
  const index = words.findIndex(({ value }) => keywords.includes(value));
  return index === -1 ? undefined : words[index + 1];
}

export function textAt(host: Host, path: string): Text | undefined {
  const file = host.fileAt(path);
  return isKnown(file) ? file.value.text : undefined;
}

/** A word that a firewall's program refuses. */
export type FirewallRefusal = Mistake<Text>;
