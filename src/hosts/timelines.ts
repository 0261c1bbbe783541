import type { Artifacts } from '../artifacts/artifacts.js';
import type { Event, WriteEvent } from '../artifacts/event.js';
import type { Flow, Placed } from '../artifacts/placement.js';
import type { Repository } from '../source/repository.js';
import { baseName } from '../text/paths.js';
import type { SourceFile } from '../text/source-file.js';
import { firstLineOf, spanKey } from '../text/span.js';
import { getOrCreate, groupBy } from '../values/collections.js';
import { mayTouchAnything, wordsOf } from './mentions.js';

/** The events of a whole repository, from which each `Host` takes those that may be its own. */
export class Timelines {
  readonly #events: readonly Event[];
  readonly #byWords = new Map<string, readonly Event[]>();
  readonly #byFlow = new Map<string, ReadonlyMap<Flow | false, readonly Event[]>>();
  #wordings: readonly [string | false, [number, Event][]][] | undefined;
  #destinations: readonly string[] | undefined;
  #byStart: ReadonlyMap<string, readonly Event[]> | undefined;
  #byDestination: ReadonlyMap<string | false, readonly Event[]> | undefined;
  readonly readmes: readonly SourceFile[];

  constructor({ events, entries }: Artifacts, repository: Repository) {
    this.readmes = entries.map(({ text }) => text.at.file).filter(({ path }) => /^readme/i.test(baseName(path)));
    // A submodule's files are not in the repository, and any of them may be run by hand.
    const modules = repository.submodules.size > 0 ? repository.read('.gitmodules') : undefined;
    const placement = modules && { flow: { entry: modules, isolated: true }, guards: [] };
    this.#events = placement
      ? [
          ...events,
          {
            kind: 'opaque',
            what: 'a submodule',
            at: firstLineOf(modules),
            placement,
            sequence: { follows: [] },
            onFailure: 'unnoticed',
            order: 0,
          },
        ]
      : events;
  }

  /** The events that name one of the words, and the opaque ones that may touch anything. */
  touching(words: RegExp): readonly Event[] {
    return getOrCreate(this.#byWords, String(words), () => {
      // A step that runs on many hosts has the same words on most of them.
      this.#wordings ??= [
        ...groupBy(this.#events.entries(), ([, event]) => !mayTouchAnything(event) && wordsOf(event)),
      ];
      return this.#wordings
        .filter(([wording]) => wording === false || words.test(wording))
        .flatMap(([, entries]) => entries)
        .sort(([a], [b]) => a - b)
        .map(([, event]) => event);
    });
  }

  /** The events of one flow that name one of the words. */
  naming(words: RegExp, flow: Flow): readonly Event[] {
    const byFlow = getOrCreate(this.#byFlow, String(words), () =>
      groupBy(this.touching(words), (event) => !mayTouchAnything(event) && event.placement.flow),
    );
    return byFlow.get(flow) ?? [];
  }

  /** The events that pass a test, of those that touch the words. `name` stands for both, so that all hosts share one search. */
  where(name: string, test: (event: Event) => boolean, words?: RegExp): readonly Event[] {
    return getOrCreate(this.#byWords, name, () => (words ? this.touching(words) : this.#events).filter(test));
  }

  writesTo(path: string): readonly WriteEvent[] {
    this.#byDestination ??= groupBy(this.#events, (event) => event.kind === 'write' && event.destination);
    return (this.#byDestination.get(path) ?? []).filter((event) => event.kind === 'write');
  }

  /** Each path that a step writes to, whatever becomes of the content. */
  get destinations(): readonly string[] {
    return (this.#destinations ??= [
      ...new Set(this.#events.flatMap((event) => (event.kind === 'write' ? event.destination : []))),
    ]);
  }

  /** The event of a command, or of what a reader made of one. The turns of a loop share a place, and differ in their command. */
  eventOf(step: Placed): Event | undefined {
    this.#byStart ??= groupBy(
      this.#events.filter(({ kind }) => kind === 'command'),
      ({ at }) => spanKey(at),
    );
    const there = this.#byStart.get(spanKey(step.at)) ?? [];
    return (
      there.find((event) => event.kind === 'command' && event.command === step) ??
      there.find(({ placement }) => placement === step.placement)
    );
  }
}
