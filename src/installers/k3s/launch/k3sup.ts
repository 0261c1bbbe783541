import { EMPTY_ENVIRONMENT, flagValues, programOf, type Command } from '../../../artifacts/command.js';
import type { Machine } from '../../../artifacts/placement.js';
import { homeOf } from '../../../artifacts/folders.js';
import { splitWords } from '../../../syntax/shell/words.js';
import { spanKey } from '../../../text/span.js';
import { Text } from '../../../text/text.js';
import { isKnown, unknown, valueOf } from '../../../values/value.js';
import { currentRelease, type Pin } from '../version.js';
import { splitExec } from './installer.js';
import { flagWord, type Launch } from './launch.js';
import { hiddenFlags, switchWord } from './wrapper-flags.js';

/** k3sup's switches, and what each gives to k3s. */
const SWITCHES = {
  '--cluster': ['--cluster-init'],
  '--no-extras': ['--disable=servicelb', '--disable=traefik'],
  '--ipsec': ['--flannel-backend=ipsec'],
};

function lastValue({ argv }: Command, ...spellings: string[]): Text | undefined {
  return flagValues(argv, ...spellings).at(-1);
}

function targetOf(command: Command, host: Text): Machine {
  const address = valueOf(host);
  // Terraform runs one command for each instance of a resource, and a script for each item of a list.
  const instance = command.placement.flow.entry.path.endsWith('.tf') ? (host.identity ?? '') : host.display;
  // Sibling folders reuse addresses, and a variable may hold another host at each command.
  const id = isKnown(address) ? `${homeOf(command)}:${host.value}` : `${spanKey(command.at)}${instance}`;
  const port = lastValue(command, '--ssh-port')?.value ?? '22';
  const addresses = [{ address, kind: 'access' } as const];
  return { id: `k3sup:${id}:${port}`, name: unknown('its host name'), at: host.at, addresses, groups: [] };
}

function pinOf(command: Command): Pin | undefined {
  const [version, channel] = [lastValue(command, '--k3s-version'), lastValue(command, '--k3s-channel')];
  return version ? { text: version, kind: 'release' } : channel && { text: channel, kind: 'channel' };
}

function joinUrl(command: Command): Text | undefined {
  const host = lastValue(command, '--server-host') ?? lastValue(command, '--server-ip');
  return lastValue(command, '--server-url') ?? (host && Text.concat(['https://', host, ':6443']));
}

function serverWords(command: Command, defaultSan: Text | undefined): Text[] {
  const switched = Object.entries(SWITCHES).flatMap(([spelling, flags]) => {
    const word = switchWord(command.argv, spelling);
    return word ? flags.map((flag) => word.rewritten(flag)) : [];
  });
  return [
    ...switched,
    ...flagWord('tls-san', lastValue(command, '--tls-san') ?? defaultSan),
    ...flagWord('datastore-endpoint', lastValue(command, '--datastore')),
    ...flagWord('token', lastValue(command, '--token')),
  ];
}

/** `k3sup install` and `k3sup join` run the installer over SSH. Nothing passes from one to the other. */
export function k3supLaunch(command: Command): Launch | undefined {
  const { at, argv } = command;
  const action = argv[1];
  if (programOf(command) !== 'k3sup' || !action || !/^(install|join)$/.test(action.value)) return undefined;
  if (switchWord(argv, '--skip-install') ?? switchWord(argv, '--help')) return undefined;
  const host = lastValue(command, '--host') ?? lastValue(command, '--ip');
  const isRemote = host && !switchWord(argv, '--local');
  const extra = lastValue(command, '--k3s-extra-args');
  const openBecause = hiddenFlags(argv);
  const launch = {
    at,
    by: 'k3sup',
    env: EMPTY_ENVIRONMENT,
    openBecause,
    pin: pinOf(command),
    placement: isRemote ? { ...command.placement, machine: targetOf(command, host) } : command.placement,
    unpinned: openBecause ? unknown(openBecause) : currentRelease('the stable channel, as no version is pinned'),
  } as const;

  if (action.value === 'install') {
    // k3sup puts the extra arguments between single quotes, which uses up any that they have themselves.
    const exec = extra?.replaceAll(/'/g, () => '');
    const words = [...serverWords(command, host), ...(exec ? splitExec(exec) : [])];
    return { ...launch, role: 'server', roleFrom: action, exec, words };
  }
  const asServer = switchWord(argv, '--server');
  const own = [...flagWord('server', joinUrl(command)), ...(asServer ? serverWords(command, undefined) : [])];
  const words = [...own, ...(extra ? splitWords(extra) : [])];
  const role = asServer ? 'server' : openBecause ? undefined : 'agent';
  return { ...launch, role, roleFrom: asServer ?? action, words, supplies: ['token', 'server'] };
}
