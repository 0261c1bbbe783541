import { pathsOf, type FileArtifact } from '../../artifacts/file.js';
import type { Placed } from '../../artifacts/placement.js';
import type { Host } from '../../hosts/host.js';
import { clusterOf } from '../../installers/index.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import { hostAt } from '../../link/hosts.js';
import { placeOfFile } from '../../link/locate.js';
import type { Model } from '../../link/model.js';
import { directivesNamed, parseKeepalived } from '../../syntax/blocks.js';
import { HOLE } from '../../text/text.js';
import { convert, unknown, valueOf, type Value } from '../../values/value.js';
import { buildingFlows } from '../shell/scope.js';
import { readHaproxy } from './haproxy.js';
import { unknownInKeepalived } from './keywords.js';
import { readNginx } from './nginx.js';
import type { ConfigFault, ProxyConfig } from './proxy.js';

/** A config of HAProxy or nginx on one machine. */
export interface Balancer extends Placed, ProxyConfig, Linking {
  readonly program: 'HAProxy' | 'nginx';
  /** Undefined where only its flow is known to have a part in building one. */
  readonly cluster: Cluster | undefined;
  readonly host: Host;
  /** A step is seen to put it where the program reads it. */
  readonly isInstalled: boolean;
}

/** A `vrrp_instance` of keepalived on one machine. */
export interface VrrpInstance extends Placed, Linking {
  readonly cluster: Cluster | undefined;
  readonly routerId: Value<number>;
  readonly addresses: readonly Value<string>[];
  /** It runs a script when it takes the address over, which may start the proxy. */
  readonly notifies: boolean;
}

const KEEPALIVED_CONFIG = /keepalived[^/]*\.conf$/;

function configsNamed(
  model: Model,
  name: RegExp,
): (Placed & Linking & { file: FileArtifact; cluster: Cluster | undefined })[] {
  return model.artifacts.files.flatMap((file) => {
    const [path = ''] = pathsOf(file);
    if (!name.test(path)) return [];
    const link = file.placement.flow.isolated ? undefined : clusterOf(model, placeOfFile(file));
    const linkGuess =
      link?.guess ?? (file.destination === undefined ? 'no step is seen to put it in place' : undefined);
    return link || (file.destination !== undefined && model.of(buildingFlows).has(file.placement.flow))
      ? { ...placeOfFile(file), file, cluster: link?.cluster, linkGuess }
      : [];
  });
}

/** A copy in some working folder is read by no program. */
const isInPlace = ({ destination = '' }: FileArtifact): boolean => destination.startsWith('/');

export function balancers(model: Model): Balancer[] {
  const ofHaproxy = configsNamed(model, /haproxy[^/]*\.(cfg|conf)$/).map(({ file, ...place }): Balancer => {
    const host = hostAt(model, place);
    const isWhole =
      !host.names(/haproxy\/(conf|haproxy\.cfg)\.d/) &&
      !host
        .steps(/haproxy\.cfg/)
        .some(({ event }) => event.kind === 'write' && event.placement.flow !== place.placement.flow);
    const isAppended =
      isWhole &&
      file.text.value.startsWith(`${HOLE}\n`) &&
      file.path === undefined &&
      host.ownSteps(/\binstall\b.* haproxy/).length > 0 &&
      !host.names(/^(sed|cp|mv|rm|curl|wget) .*haproxy\.cfg/);
    const { listeners, faults } = readHaproxy(file.text, isWhole && file.destination !== undefined, isAppended);
    return {
      ...place,
      program: 'HAProxy',
      host,
      listeners,
      faults: [...faults, ...cutShort(file)],
      isInstalled: isInPlace(file),
    };
  });
  const ofNginx = configsNamed(model, /^\/etc\/nginx\/|nginx[^/]*\.conf$/)
    .filter(({ file }) => /\bstream\s*\{/.test(file.text.value))
    .map(({ file, ...place }): Balancer => {
      const host = hostAt(model, place);
      const isPackaged = !host.observed && !host.mayTouch(/nginx\.conf/);
      const { listeners, faults } = readNginx(file.text, file.destination ?? '', isPackaged);
      return {
        ...place,
        program: 'nginx',
        host,
        listeners,
        faults: [...faults, ...lackingStreams(model, host, place)],
        isInstalled: isInPlace(file),
      };
    });
  return [...ofHaproxy, ...ofNginx];
}

/** From Debian 12 and Ubuntu 24.04 the package `nginx` no longer brings the stream module. */
function lackingStreams({ artifacts }: Model, host: Host, { placement }: Placed): ConfigFault[] {
  const [install] = host.ownSteps(/^apt(-get)? .*install.* nginx( |$)/);
  if (!install || host.mayTouch(/mod-stream|nginx-(full|core|extras)|nginx\.org|ppa:/)) return [];
  const readmes = artifacts.entries.filter(({ path }) => /^readme/i.test(path ?? '')).map(({ text }) => text.value);
  const systems =
    (placement.machine?.specs?.image?.value ?? readmes.join('\n')).match(/(ubuntu|debian)\W?\d\d/gi) ?? [];
  const isRecent =
    systems.length > 0 && systems.every((name) => Number(name.slice(-2)) >= (/^u/i.test(name) ? 24 : 12));
  return isRecent
    ? [
        {
          at: install.at,
          level: 'warning',
          message: 'on this system a `stream` block needs the package `libnginx-mod-stream`, and no step installs it',
        },
      ]
    : [];
}

/** YAML's `|-` drops the last newline, without which HAProxy takes the file for truncated. */
function cutShort({ text, path, destination }: FileArtifact): ConfigFault[] {
  const { file, start } = text.at;
  const isStripped = /content: *\|-\s*$/.test(file.content.slice(Math.max(start - 200, 0), start));
  const last =
    path === undefined && destination !== undefined && isStripped && /\w$/.test(text.value)
      ? text.lines().at(-1)
      : undefined;
  return last ? [{ at: last.at, message: '`|-` leaves the last line without a newline' }] : [];
}

/** What keepalived passes over in its configs. */
export function keepalivedFaults(model: Model): (Linking & Pick<Balancer, 'faults' | 'isInstalled'>)[] {
  return configsNamed(model, KEEPALIVED_CONFIG).map(({ file, linkGuess }) => ({
    linkGuess,
    faults: unknownInKeepalived(parseKeepalived(file.text).tree.directives),
    isInstalled: file.destination !== undefined,
  }));
}

export function vrrpInstances(model: Model): VrrpInstance[] {
  return configsNamed(model, KEEPALIVED_CONFIG).flatMap(({ file, ...place }) =>
    directivesNamed(parseKeepalived(file.text).tree.directives, 'vrrp_instance').map(({ name, block = [] }) => {
      const id = directivesNamed(block, 'virtual_router_id')[0]?.words[0];
      const listed = [
        ...directivesNamed(block, 'virtual_ipaddress'),
        ...directivesNamed(block, 'virtual_ipaddress_excluded'),
      ].flatMap((each) => each.block ?? []);
      return {
        ...place,
        at: name.at,
        routerId: id
          ? convert(valueOf(id), (digits) => (/^\d+$/.test(digits) ? Number(digits) : undefined))
          : unknown('not given'),
        addresses: listed.map((entry) => valueOf(entry.name.splitOnce('/')[0])),
        notifies: block.some((entry) => entry.name.value.startsWith('notify')),
      };
    }),
  );
}
