import type { Machine, Placement } from '../../artifacts/placement.js';
import { groupBy } from '../../values/collections.js';
import { get, getText } from '../../values/data.js';
import { isImplied } from '../../values/guard.js';
import { parseIp } from '../../values/ip.js';
import { literal } from '../evaluated.js';
import type { Unwrapper } from '../unwrapper.js';
import type { Setting } from './scope.js';

interface Claim {
  readonly machine: Machine;
  readonly setting: Setting;
  readonly what: string;
}

/** What a network setting takes for its machine alone. Several machines that share one setting are Vagrant's to sort out. */
function claimOf(setting: Setting): string | undefined {
  const option = (name: string): string | undefined => literal(get(setting.args.at(-1), name));
  const [port, address] = [option('host'), option('ip')];
  if (literal(setting.args[0]) !== 'forwarded_port')
    return address !== undefined &&
      /^[\d.]+$/.test(address) &&
      address !== '0.0.0.0' &&
      option('auto_config') !== 'false' &&
      option('type') !== 'dhcp'
      ? `the address ${address}`
      : undefined;
  const isPlain = ['auto_correct', 'host_ip', 'disabled', 'protocol'].every((name) => !get(setting.args.at(-1), name));
  return port !== undefined && isPlain ? `port ${port} of the host` : undefined;
}

/** Notes a name, an address or a forwarded port that two machines of one Vagrantfile both take. */
export function noteClashes(
  guests: readonly { machine: Machine; settings: readonly Setting[] }[],
  placement: Placement,
  { record }: Unwrapper,
): void {
  if (/autostart/.test(placement.flow.entry.content)) return;
  const claims = guests.flatMap(({ machine, settings }) =>
    settings.flatMap((setting): Claim[] => {
      if (setting.name === 'vm.provider')
        return setting.inner.flatMap((inner) => {
          const name =
            literal(setting.args[0]) === 'virtualbox' && inner.name === 'name' ? literal(inner.args[0]) : undefined;
          return name === undefined ? [] : { machine, setting: inner, what: `the name \`${name}\` in VirtualBox` };
        });
      const name =
        setting.name === 'vm.hostname' && getText(setting.args[0]) === machine.hostname
          ? literal(setting.args[0])
          : undefined;
      const what = setting.name === 'vm.network' ? claimOf(setting) : name && `the host name \`${name}\``;
      return what ? [{ machine, setting, what }] : [];
    }),
  );
  for (const { setting, what } of claims) {
    if (what.startsWith('the address') && !parseIp(what.replace(/.* /, '')))
      record.slip({ kind: 'clash', at: setting.source.at, placement, message: `${what} is malformed` });
  }
  for (const [first, ...others] of groupBy(claims, ({ what }) => what).values()) {
    const second = others.find(
      ({ machine, setting }) =>
        machine !== first?.machine &&
        setting !== first?.setting &&
        isImplied(first?.setting.guards ?? [], setting.guards),
    );
    if (first && second)
      record.slip({
        kind: 'clash',
        at: second.setting.source.at,
        placement,
        message: `two machines take ${second.what}`,
        related: { at: first.machine.at, message: 'the other machine' },
        guess: 'they may never run together',
      });
  }
}
