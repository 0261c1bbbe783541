import type { Inventory, InventoryHost, VariableLayer } from '../../artifacts/inventory.js';
import type { Machine, MachineAddress } from '../../artifacts/placement.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { asString } from '../../values/data.js';
import { parseIp } from '../../values/ip.js';
import { isWritten, literalOf, type Value } from '../../values/value.js';
import { hostScope, magicVariable } from './magic.js';
import type { VariableChain } from '../variable-chain.js';
import { LayeredVariables } from './variables.js';

export interface HostParts {
  readonly inventory: Inventory;
  readonly name: Text;
  readonly groups: readonly string[];
  /** Its machine, where another file defines it. */
  readonly defined: Machine | undefined;
  readonly groupLayers: () => readonly VariableLayer[];
  readonly ownLayers: () => readonly VariableLayer[];
  readonly chain: VariableChain;
}

export function createHost(parts: HostParts): InventoryHost {
  const { inventory, name, groups, defined, groupLayers, ownLayers, chain } = parts;
  const id = `${inventory.path}:${name.value}`;
  const at: Span = name.at;
  let own: readonly VariableLayer[] | undefined;
  let addresses: MachineAddress[] | undefined;
  const variables = new LayeredVariables(
    {
      id,
      layers: () => [...groupLayers(), ...host.layers],
      magic: (other) => magicVariable(other, inventory, host),
      host: (other) => hostScope(inventory, other),
    },
    chain,
  );
  const machine: Machine = defined ?? {
    id,
    name: literalOf(name),
    at,
    groups,
    fleet: inventory.path,
    get addresses(): MachineAddress[] {
      return (addresses ??= addressesOf(host, name));
    },
  };
  const host: InventoryHost = {
    name: name.value,
    at,
    groups,
    machine,
    get layers(): readonly VariableLayer[] {
      return (own ??= ownLayers());
    },
    definition: (variable) => variables.definition(variable),
    definitions: () => variables.definitions(),
    resolve: (variable) => variables.resolve(variable),
  };
  return host;
}

function addressesOf(host: InventoryHost, name: Text): MachineAddress[] {
  const written = (...variables: string[]): Value<string>[] =>
    variables.map((variable) => asString(host.resolve(variable))).filter(isWritten);
  const [ssh = parseIp(name.value) && literalOf(name)] = written('ansible_ssh_host', 'ansible_host');
  return [
    ...written('ip', 'ip6').map((address) => ({ address, kind: 'interface' as const })),
    ...[...(ssh ? [ssh] : []), ...written('access_ip')].map((address) => ({ address, kind: 'access' as const })),
  ];
}
