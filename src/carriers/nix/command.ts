import { UNSEEN_ENVIRONMENT } from '../../artifacts/command.js';
import { Text } from '../../text/text.js';
import { commandLines, expandSpecifiers } from '../systemd/command-line.js';
import type { Options } from './options.js';
import { asString, holeFor, joined, type NixValue } from './value.js';

export const UNIT = 'k3s.service';

/** The options that become a flag for each value, in the order of nixos/modules/services/cluster/rancher. */
const FLAGS = {
  serverAddr: 'server',
  token: 'token',
  tokenFile: 'token-file',
  agentToken: 'agent-token',
  agentTokenFile: 'agent-token-file',
  configPath: 'config',
  disable: 'disable',
  nodeName: 'node-name',
  nodeLabel: 'node-label',
  nodeTaint: 'node-taint',
  nodeIP: 'node-ip',
  nodeExternalIP: 'node-external-ip',
};
const SWITCHES = { selinux: 'selinux', clusterInit: 'cluster-init', disableAgent: 'disable-agent' };

/** The options that say how k3s is started, as opposed to what it deploys. */
export const START_OPTIONS = new Set(['enable', 'role', 'extraFlags', ...Object.keys(FLAGS), ...Object.keys(SWITCHES)]);

/** A line break without a backslash, with more after it. systemd ends the command there. */
const BREAK = /(?<!\\)\n(?=\s*[^\s#])/;

function wordsOf(line: Text): Text[] {
  const [first = line] = line.split(/(?<!\\)\n/);
  const unbroken = Text.concat(['k3s ', first.replaceAll(/\\\n/, () => ' ')]);
  return commandLines(expandSpecifiers(unbroken, UNIT), UNSEEN_ENVIRONMENT)[0]?.slice(1) ?? [];
}

function flagsFor(flag: string, value: NixValue, role: Text): Text[] {
  if (value.kind === 'list') return value.items.flatMap((item) => flagsFor(flag, item, role));
  const { text } = asString(value);
  // An empty value leaves the flag out, and a server is then the first one.
  const mayBeLeftOut =
    value.kind !== 'string' && (flag === 'server' ? role.value !== 'agent' : !flag.endsWith('-file'));
  if (text.length === 0) return [];
  return text.hasHoles && mayBeLeftOut ? [text] : wordsOf(Text.concat([`--${flag}=`, text]));
}

function extraFlags(options: Options, start: Text): ReturnType<typeof joined> {
  return joined(options.values('extraFlags').map(asString), ' ', start);
}

/** Any module may add flags, so no flag is ever proved absent. */
function openEnded(start: Text, role: Text, words: readonly Text[]): Text[] {
  const more = Text.hole({ written: 'another NixOS module', reason: 'any module may add flags' }, start.at);
  return [start.rewritten('k3s'), role, ...words, more];
}

/** The command of the unit that NixOS writes. `fallback` is the role where none is set. */
export function commandOf(options: Options, start: Text, fallback: Text): Text[] {
  const [written] = options.values('role');
  const role = written ? asString(written).text : fallback;
  return openEnded(start, role, [
    ...Object.entries(FLAGS).flatMap(([name, flag]) =>
      options.values(name).flatMap((value) => flagsFor(flag, value, role)),
    ),
    ...Object.entries(SWITCHES).flatMap(([name, flag]) =>
      options
        .values(name)
        .slice(0, 1)
        .flatMap((value) => {
          if (value.kind !== 'bool') return holeFor(value.source);
          return value.value ? value.source.rewritten(`--${flag}`) : [];
        }),
    ),
    ...wordsOf(extraFlags(options, start).text),
  ]);
}

/** Flags under undecided conditions. Those may depend on the role and on each other, so each arm stands alone. */
export function conditionalCommands(options: Options, start: Text): Text[][] {
  const doubtful = options.doubtful('extraFlags').map(asString);
  return [...extraFlags(options, start).arms, ...doubtful.flatMap(({ text, arms }) => [text, ...arms])]
    .filter(({ value }) => /^\s*--/.test(value))
    .map((arm) => openEnded(start, holeFor(start.rewritten('role')), wordsOf(arm)));
}

/** The flags that a line break cuts off. */
export function cutOff(options: Options, start: Text): Text | undefined {
  return extraFlags(options, start).text.split(BREAK)[1]?.trim();
}
