import { guardedBy } from '../../artifacts/placement.js';
import { baseName } from '../../text/paths.js';
import { fitsGlob } from '../../text/patterns.js';
import { HOLE, type Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import { get, getTexts, type Data } from '../../values/data.js';
import { isImplied, type Guard } from '../../values/guard.js';
import type { Context, Target } from './context.js';
import { render } from './scope.js';

type Run = (handler: Data, contexts: readonly Context[]) => void;

/** The handlers of one play, and the hosts on which tasks have asked for them. */
export class Handlers {
  readonly #defined = new Map<Data, Map<Target, Context>>();
  /** By name, then by host: the guards under which a task asked. */
  readonly #notified = new Map<string, Map<Target, readonly Guard[]>>();

  /** Every `notify` of the play so far. */
  readonly requests: { readonly name: Text; readonly task: Data; readonly context: Context }[] = [];
  /** The play has a role or a file that we cannot see, which may bring handlers. */
  isOpen = false;

  get defined(): [Data, Context][] {
    return [...this.#defined].flatMap(([handler, hosts]) =>
      [...hosts.values()].slice(0, 1).map((context): [Data, Context] => [handler, context]),
    );
  }

  define(handlers: readonly Data[], contexts: readonly Context[]): void {
    for (const handler of handlers) {
      const hosts = getOrCreate(this.#defined, handler, () => new Map<Target, Context>());
      for (const context of contexts) getOrCreate(hosts, context.target, () => context);
    }
  }

  notify(written: Text, task: Data, context: Context): void {
    const { target, placement } = context;
    const name = written.value;
    // A name that is not known may be that of any handler.
    const maybe = { condition: `\`${written.display}\` names the handler`, arm: 0, selectsHost: false };
    const guards = written.hasHoles ? [...placement.guards, maybe] : placement.guards;
    this.requests.push({ name: written, task, context });
    const hosts = getOrCreate(this.#notified, name, () => new Map<Target, readonly Guard[]>());
    const earlier = hosts.get(target);
    // Asked for under two conditions, it runs under either, which is no more than what they share and one open question.
    const shared = guards.filter((guard) => isImplied([guard], earlier ?? guards));
    const isEither = earlier !== undefined && shared.length < Math.min(guards.length, earlier.length);
    hosts.set(
      target,
      isEither ? [...shared, { condition: `\`${name}\` is notified`, arm: 0, selectsHost: false }] : shared,
    );
  }

  /** Runs each handler that was asked for, in the order of their definitions, once on each host that asked. */
  flush(run: Run, namesOf: (handler: Data, context: Context) => readonly string[], among?: readonly Context[]): void {
    const flushed = among && new Map(among.map(({ target, placement }) => [target, placement.guards]));
    const served: [name: string, host: Target][] = [];
    for (const [handler, hosts] of this.#notified.size > 0 ? this.#defined : []) {
      const due = [...hosts].flatMap(([target, context]) => {
        const when = flushed ? flushed.get(target) : [];
        if (!when) return [];
        const own = namesOf(handler, context);
        const names = [...this.#notified].flatMap(([name, asked]) =>
          asked.has(target) && own.some((each) => mayBeSameName(name, each)) ? name : [],
        );
        const guards = this.#notified.get(names[0] ?? '')?.get(target);
        const open = when.filter((guard) => !isImplied([guard], [...context.placement.guards, ...(guards ?? [])]));
        // A flush that may be skipped leaves the handler due.
        if (open.length === 0) served.push(...names.map((name): [string, Target] => [name, target]));
        const added = guards && [...guards, ...open].filter((guard) => !isImplied([guard], context.placement.guards));
        return added ? { ...context, placement: guardedBy(context.placement, ...added) } : [];
      });
      run(handler, due);
    }
    for (const [name, target] of served) this.#notified.get(name)?.delete(target);
  }

  /** Forgets all, and gives each handler with a context that it could have run in. */
  end(): [Data, Context][] {
    const all = this.defined;
    this.requests.length = 0;
    this.isOpen = false;
    this.#defined.clear();
    this.#notified.clear();
    return all;
  }
}

export function mayBeSameName(a: string, b: string): boolean {
  return a === b || fitsGlob(a, b) || fitsGlob(b, a);
}

/** The names that a handler answers to. That of a role's handler may have the role's name before it. */
export function namesOfHandler(handler: Data, context: Context): string[] {
  const [own = [], topics = []] = ['name', 'listen'].map((key) => {
    const written = get(handler, key);
    return getTexts(written && render(written, context)).map(({ value }) => value);
  });
  const role =
    context.roleFolder === undefined ? [] : [baseName(context.roleFolder), `${HOLE}${baseName(context.roleFolder)}`];
  return [...own, ...topics, ...role.flatMap((prefix) => own.map((name) => `${prefix} : ${name}`))];
}
