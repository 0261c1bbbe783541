import { spanKey } from '../text/span.js';
import { groupBy, uniqueBy } from '../values/collections.js';
import { isKnown, spell, unknown } from '../values/value.js';
import { roleOfMachine } from './roles.js';
import { isSwitchedOff } from './standing.js';
import type { DistinctNode } from './variants.js';

export const MAX_COPIES = 20;

/** A configuration that several machines are built from is a node on each. */
export function onEachMachine(node: DistinctNode): DistinctNode[] {
  const machines = node.placement.guards.length === 0 ? (node.placement.flow.builds?.() ?? []) : [];
  if (machines.length === 0) return [node];
  return machines.map((seat) => {
    const named = node.role === 'unknown' || node.roleGuess !== undefined ? roleOfMachine(seat) : undefined;
    return named ? { ...node, seat, role: named, roleGuess: 'no command says so' } : { ...node, seat };
  });
}

/** A count of nought makes no node, unless it is how the files ask their user for every count. */
export function withoutSwitchedOff(nodes: readonly DistinctNode[]): readonly DistinctNode[] {
  const made = nodes.filter((node) => !isSwitchedOff(node));
  return made.some(({ role }) => role === 'control-plane') ? made : nodes;
}

/** Several files may join a worker, and say nothing of how many there are, unless each is named for a machine. */
export function withoutRepeats(nodes: readonly DistinctNode[]): DistinctNode[] {
  return uniqueBy(nodes, (node) => {
    const { role, initialises, isOnlyDescribed, name, addresses, seat, placement, at } = node;
    // One command may be reached in several ways, each of which leaves its machine's name open.
    const { machine } = placement;
    if (!seat && machine && machine.fleet === undefined && ![name, machine.name, ...addresses].some(isKnown))
      return `${spanKey(at)} ${role} ${spell(machine.name)} ${machine.id.startsWith('k3sup:') ? machine.id : ''}`;
    const isBlank =
      !seat && !placement.machine && !isOnlyDescribed && !initialises && ![name, ...addresses].some(isKnown);
    const own =
      /(?:master|server|worker|agent|node)[-_]?\d+|(?:hosts|machines|nodes)\/[^/]+/i.exec(at.file.path)?.[0] ?? '';
    // Several callers may reach one command that starts the cluster.
    const isReachedAgain = !seat && !machine && initialises && !isOnlyDescribed && ![name, ...addresses].some(isKnown);
    return isBlank ? `${role} ${own}` : isReachedAgain ? spanKey(at) : node;
  });
}

/** A script with an arm for each role may be given to the machines of each. Their names say which arm is whose. */
export function withoutOthersArms(nodes: readonly DistinctNode[]): DistinctNode[] {
  const meantFor = ({ seat }: DistinctNode): string | undefined => (seat?.repeated ? roleOfMachine(seat) : undefined);
  const staffed = new Set<string | undefined>(
    nodes.filter((node) => node.role === meantFor(node)).map(({ role }) => role),
  );
  return nodes.filter(
    (node) =>
      node.placement.guards.length === 0 ||
      node.role === meantFor(node) ||
      !staffed.has(node.role) ||
      !staffed.has(meantFor(node)),
  );
}

/** The nodes that a template of machines stands for, where the files say how many are made of it. */
export function withCopies(nodes: readonly DistinctNode[]): DistinctNode[] {
  return [...groupBy(nodes, (node) => (node.seat?.repeated ? node.seat : node)).values()].flatMap((forms) => {
    const [first, ...others] = forms.toSorted(
      (a, b) => Number(b.initialises === true) - Number(a.initialises === true),
    );
    const count = first?.seat?.repeated ? first.seat.copies?.() : undefined;
    if (count === 0 && forms.every(({ role }) => role === 'worker')) return [];
    if (!first?.seat || !count || count < 0 || count > MAX_COPIES || others.some(({ role }) => role !== first.role))
      return forms;
    const { seat } = first;
    return Array.from({ length: count }, (_, index) => ({
      ...(index === 0 ? first : (others[0] ?? first)),
      name: unknown('its group names it'),
      seat: { ...seat, id: `${seat.id}.${index}`, label: seat.label?.replace('[*]', `[${index}]`), repeated: false },
    }));
  });
}
