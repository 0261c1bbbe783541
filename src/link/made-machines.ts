import type { Machine } from '../artifacts/placement.js';
import { groupBy } from '../values/collections.js';
import { isKnown, type Value } from '../values/value.js';
import type { DistinctNode } from './variants.js';

/** `a.b.c` may be an attribute of `a.b`, or of `a`. */
function ownersOf(symbol: string): string[] {
  const steps = symbol.split('.');
  return steps.map((_, index) => steps.slice(0, steps.length - index).join('.'));
}

function symbolsOf(value: Value<string>): string[] {
  return value.state === 'unknown' ? (value.text?.holes.flatMap(({ symbol }) => symbol ?? []) ?? []) : [];
}

/** The machines that Terraform makes, which a step reaches through an attribute of one, or through its user data. */
export class MadeMachines {
  readonly #byId: ReadonlyMap<string, readonly { readonly machine: Machine }[]>;

  constructor(machines: readonly Machine[]) {
    const ids = machines
      .filter(({ mayBeListedTwice }) => mayBeListedTwice)
      .flatMap((machine) => [machine.id, ...(machine.bootsFrom ?? [])].map((id) => ({ id, machine })));
    this.#byId = groupBy(ids, ({ id }) => id);
  }

  /** A node on each such machine that it is set up on. For showing only. */
  place(node: DistinctNode): DistinctNode[] {
    const { machine: reached } = node.placement;
    if (!reached || reached.groups.length > 0) return [node];
    const marks = [
      reached.id,
      ...[reached.name, ...reached.addresses.map(({ address }) => address)].flatMap(symbolsOf),
    ];
    const found = marks.flatMap(ownersOf).find((id) => this.#byId.has(id));
    const made = this.#byId.get(found ?? '');
    if (!made) return [node];
    // Only a machine's own steps know its name.
    const isOwn = made[0]?.machine.id === reached.id;
    return made.map(({ machine }) => ({
      ...node,
      name: isOwn || (isKnown(node.name) && node.name !== reached.name) ? node.name : machine.name,
      seat: machine,
      placement: { ...node.placement, machine },
    }));
  }
}
