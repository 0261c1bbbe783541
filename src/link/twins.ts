import type { Command } from '../artifacts/command.js';
import { relateFolders } from '../artifacts/folders.js';
import type { Flow, Machine } from '../artifacts/placement.js';
import { isNamedAsSample } from '../source/look-alikes.js';
import { folderOf, isProse } from '../text/paths.js';
import { groupBy, only, uniqueBy } from '../values/collections.js';
import { endpointOf } from '../values/endpoint.js';
import { isImplied } from '../values/guard.js';
import { isKnown, known, type Known, type Value } from '../values/value.js';
import { roleOfMachine } from './roles.js';
import { isSetAside } from './standing.js';
import type { DistinctNode } from './variants.js';

const IS_ADDRESS = /^[\d.]+$/;

function namesOf({ name, label }: Machine): string[] {
  const given = isKnown(name) ? name.value : label;
  return given === undefined || IS_ADDRESS.test(given) ? [] : [given];
}

function addressesOf({ addresses }: Machine): Known<string>[] {
  return addresses
    .map(({ address }) => address)
    .filter(isKnown)
    .filter(({ value }) => IS_ADDRESS.test(value) && !value.startsWith('127.'));
}

/** A line for `/etc/hosts` may give a node's address to a service. */
function isAlias(machine: Machine): boolean {
  return machine.id.startsWith('listed:') && !roleOfMachine(machine) && !/^[^.]*\d(\.|$)/.test(machine.label ?? '');
}

/** A lone control plane of which nothing else is known is at the address that the others join. */
export function withJoinedAddress(nodes: readonly DistinctNode[]): readonly DistinctNode[] {
  const lead = only(nodes.filter(({ role }) => role === 'control-plane'));
  const machine = lead?.seat ?? lead?.placement.machine;
  if (
    !lead ||
    machine?.fleet !== undefined ||
    [lead.advertiseAddress, ...lead.addresses, ...lead.externalAddresses, machine?.name ?? lead.joins].some(isKnown)
  )
    return nodes;
  const joined = nodes
    .filter(({ at }) => !isProse(at.file.path))
    .map(({ joins }) => endpointOf(joins).host)
    .filter(isKnown)
    .filter(({ value }) => IS_ADDRESS.test(value) && !value.startsWith('127.'));
  const address = only(uniqueBy(joined, ({ value }) => value));
  const addresses = address ? [{ ...address, guess: 'the others join it there' }] : lead.addresses;
  return nodes.map((node) => (node === lead ? { ...node, addresses } : node));
}

/** One file makes a machine and another lists it, and each may give only its name or its address. For showing only. */
export class Twins {
  readonly #byMark: ReadonlyMap<string, readonly { readonly machine: Machine }[]>;

  readonly #renamings: ReadonlyMap<Flow, readonly Command[]>;

  constructor(machines: readonly Machine[], commands: readonly Command[]) {
    const renamings = commands.filter(
      ({ argv }) => argv[0]?.value === 'hostnamectl' && /hostname$/.test(argv[1]?.value ?? ''),
    );
    this.#renamings = groupBy(renamings, ({ placement }) => placement.flow);
    const marked = machines
      .filter((machine) => !machine.repeated && addressesOf(machine).length > 0)
      .flatMap((machine) =>
        [...namesOf(machine), ...addressesOf(machine).map(({ value }) => value)].map((mark) => ({ machine, mark })),
      );
    this.#byMark = groupBy(marked, ({ mark }) => mark);
  }

  /** The name that a node's own script gives its machine. */
  #nameSetFor({ placement: { flow, guards, machine } }: DistinctNode): Known<string> | undefined {
    const own = (this.#renamings.get(flow) ?? []).filter(
      ({ placement }) => placement.machine?.id === machine?.id && isImplied(placement.guards, guards),
    );
    const name = only(own)?.argv[2];
    return name && /^[a-z][\w.-]*$/i.test(name.value) && !machine?.repeated
      ? known(name.value, { at: name.at })
      : undefined;
  }

  /** The node with the address and the name that its machine has elsewhere, where it has none itself. */
  completed(given: DistinctNode): DistinctNode {
    const isNamed =
      isKnown(given.name) ||
      (given.seat !== undefined && given.seat !== given.placement.machine) ||
      given.isOnlyDescribed === true;
    const node = { ...given, name: (isNamed ? undefined : this.#nameSetFor(given)) ?? given.name };
    const own = [node.seat, node.placement.machine].filter((machine) => machine !== undefined);
    const home = folderOf(own[0]?.fleet ?? node.at.file.path);
    const twinsOf = (marks: readonly string[]): Machine[] =>
      marks
        .flatMap((mark) => this.#byMark.get(mark) ?? [])
        .map(({ machine }) => machine)
        .filter(
          ({ fleet = '', groups }) =>
            !isSetAside(fleet) &&
            (groups.length === 0 || !isNamedAsSample(fleet)) &&
            relateFolders(folderOf(fleet), home) === 'together',
        );
    const one = <T extends Known<string>>(values: readonly T[]): T | undefined =>
      only(uniqueBy(values, ({ value }) => value));

    const written = isKnown(node.name) ? [node.name.value] : [];
    const names = [...written.filter((name) => !IS_ADDRESS.test(name)), ...own.flatMap(namesOf)];
    // Vagrant forwards a port of the host's loopback to each machine.
    const told = node.addresses.filter(isKnown).filter(({ value }) => !value.startsWith('127.'));
    const address =
      told[0] ??
      own.flatMap(addressesOf)[0] ??
      // A guide may name the machine at an address, but its own addresses are often examples.
      one(
        twinsOf(names)
          .filter(({ fleet = '' }) => !isProse(fleet))
          .flatMap((machine) => addressesOf(machine).slice(0, 1)),
      );
    const marks = [...written, ...(address ? [address.value] : [])];
    const isProper = (one: Value<string>): one is Known<string> => isKnown(one) && !IS_ADDRESS.test(one.value);
    const namedBy = (machines: readonly Machine[]): Known<string>[] =>
      machines
        .filter((machine) => !isAlias(machine))
        .map((machine) => machine.name)
        .filter(isProper);
    const isCalledByAddress = written.length > 0 && !isProper(node.name);
    const name =
      names.length === 0
        ? one(namedBy(twinsOf(marks).filter(({ groups }) => groups.length === 0)))
        : namedBy(isCalledByAddress ? own : [])[0];
    const addresses = address ? [address] : name && isKnown(node.name) ? [node.name] : [];
    // An address that is written and not valid is shown as it is.
    const isMistyped = node.addresses.some((one) => one.state === 'unknown' && one.text?.hasHoles === false);
    return {
      ...node,
      name: name ?? node.name,
      addresses: told.length > 0 || isMistyped || addresses.length === 0 ? node.addresses : addresses,
    };
  }
}
