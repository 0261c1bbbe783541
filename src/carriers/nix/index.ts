import { UNSEEN_ENVIRONMENT } from '../../artifacts/command.js';
import { splitWords } from '../../syntax/shell/words.js';
import { Text } from '../../text/text.js';
import type { Carrier } from '../carrier.js';

const SERVICE = /^([ \t]*)services\.k3s = \{\n/m;
const STRING = /"((?:[^"\\]|\\.)*)"/g;
const ONLY_STRINGS = /^(toString)?[\s[\]]*$/;

/** The options of the NixOS module that become a flag with their value. */
const FLAGS = { serverAddr: 'server', token: 'token', tokenFile: 'token-file', configPath: 'config' };

/** The options that add flags in ways that we do not follow. */
const UNREAD_OPTIONS = ['disable', 'disableAgent', 'nodeName', 'nodeIP', 'nodeExternalIP', 'nodeLabel', 'nodeTaint'];

function expression(text: Text, single: boolean): Text {
  return Text.hole({ written: single ? text.value : 'a Nix expression', reason: 'computed by Nix', single }, text.at);
}

function stringsOf(value: Text): Text[] | undefined {
  const code = value.replaceAll(/^[ \t]*#.*/gm, () => '');
  if (!ONLY_STRINGS.test(code.value.replace(STRING, ''))) return undefined;
  const strings = code.matchAll(STRING).flatMap(({ groups }) => groups[1] ?? []);
  return strings.map((text) =>
    text
      .replaceAll(/\$\{[^}]*\}/g, ({ whole }) => expression(whole, true))
      .replaceAll(/\\(.)/g, ({ groups }) => groups[1] ?? ''),
  );
}

/** `services.k3s = { ... }` of a NixOS configuration, as the command that its unit runs. */
export const nixCarrier: Carrier = {
  name: 'nix',
  file({ path, text, placement }, unwrapper) {
    const opening = path?.endsWith('.nix') ? text.match(SERVICE) : undefined;
    if (!opening) return false;
    const rest = text.slice(opening.index + opening.whole.length);
    const body = rest.slice(0, rest.value.indexOf(`\n${opening.groups[1]?.value ?? ''}}`));
    const option = (name: string): Text | undefined =>
      body.match(new RegExp(`^[ \\t]*${name} =\\s*([^;]*);`, 'm'))?.groups[1];
    if (option('enable')?.value !== 'true') return false;

    const start = opening.whole.trim();
    const word = (value: Text): Text => stringsOf(value)?.[0] ?? expression(value, true);
    const [role, extra, clusterInit] = [option('role'), option('extraFlags'), option('clusterInit')];
    const argv = [
      start.rewritten('k3s'),
      role ? word(role) : start.rewritten('server'),
      ...(clusterInit
        ? [
            Text.concat([
              '--cluster-init=',
              /^(true|false)$/.test(clusterInit.value) ? clusterInit : expression(clusterInit, true),
            ]),
          ]
        : []),
      ...Object.entries(FLAGS).flatMap(([name, flag]) => {
        const value = option(name);
        return value ? [Text.concat([`--${flag}=`, word(value)])] : [];
      }),
      ...(extra ? (stringsOf(extra)?.flatMap(splitWords) ?? [expression(extra, false)]) : []),
      ...UNREAD_OPTIONS.flatMap((name) => option(name) ?? []).map((value) => expression(value, false)),
    ];
    // Other modules may set more options, `environmentFile` among them.
    unwrapper.run({
      at: start.at,
      placement,
      argv,
      env: UNSEEN_ENVIRONMENT,
      unit: 'k3s.service',
    });
    return true;
  },
};
