import { joinedWords } from '../../artifacts/command.js';
import type { Event, WriteEvent } from '../../artifacts/event.js';
import { mayTouchAnything, wordsOf } from '../../hosts/mentions.js';
import type { Linking } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { escapeRegExp, HOLE } from '../../text/text.js';
import { isImplied } from '../../values/guard.js';
import { selfPreparedHosts, type NodeHost } from '../host/nodes.js';
import { runtimeOf } from './choice.js';
import { CONTAINERD_CONFIG } from './containerd.js';

/** A config that is written while its daemon runs, and that the daemon has not read when the node is installed. */
export interface StaleConfig extends Linking {
  readonly daemon: string;
  readonly started: Event;
  readonly write: WriteEvent;
  readonly neededAt: Event;
  /** A restart that comes too late. */
  readonly restart: Event | undefined;
}

/** Debian's packages start their daemon, and Docker's bring containerd. `matters` tells the content that a kubelet depends on. */
const DAEMONS = [
  {
    daemon: 'containerd',
    path: CONTAINERD_CONFIG,
    packages: /containerd(\.io)?|docker(-ce|\.io)/,
    matters: /SystemdCgroup/,
  },
  { daemon: 'docker', path: '/etc/docker/daemon.json', packages: /docker(-ce|\.io)/, matters: /cgroupdriver/ },
];

function staleOn({ model, cluster, host, start, linkGuess }: NodeHost): StaleConfig[] {
  const runtime = runtimeOf(model, cluster)?.toLowerCase();
  const { daemon = '', path = '', packages, matters } = DAEMONS.find((each) => each.daemon === runtime) ?? {};
  if (!start || !packages || !matters) return [];
  // A script beside the install counts too, as long as nothing speaks of a restart or a reboot.
  const isSure = (event: Event): boolean =>
    isImplied(event.placement.guards, start.placement.guards) &&
    (event.placement.flow !== start.placement.flow || host.isSurelyBefore(event, start));
  const stepsOf = (words: RegExp): Event[] =>
    host.steps(words).flatMap(({ event, relation }) => (relation === 'nearby' || event.kind === 'opaque' ? [] : event));
  const starts = new RegExp(
    `^(apt(-get)? .*install.* (${packages.source})(=\\S+)?( |$)|systemctl .*(start|--now).* ${daemon}\\b)`,
  );
  const restarts = new RegExp(
    `\\b(restart|stop|kill|reinstall)\\w*\\b.*(${daemon}|${HOLE})|(${daemon}|${HOLE}).*\\b(restart|stop)|\\breboot\\b|shutdown -r`,
  );

  const writes = stepsOf(new RegExp(`^${escapeRegExp(path)}\n`)).filter((event) => event.kind === 'write');
  const write = writes.find((event) =>
    [wordsOf(event), ...(event.file?.history ?? []).map(({ argv }) => joinedWords(argv))].some((words) =>
      matters.test(words),
    ),
  );
  // Ansible's `package` stands for apt too, and an RPM starts nothing.
  const isStart = (event: Event): boolean => event.kind === 'command' && event.command.module !== 'package';
  const started =
    write && stepsOf(starts).find((event) => isStart(event) && isSure(event) && host.isSurelyBefore(event, write));
  if (!write || !started || !isSure(write)) return [];

  const later = host
    .steps(restarts)
    .map(({ event }) => event)
    .filter((event) => !host.isSurelyBefore(event, write));
  if (!later.every((event) => host.isSurelyBefore(start, event) && !mayTouchAnything(event))) return [];
  const stops = host.steps(restarts).filter(({ event }) => /\bstop\b/.test(wordsOf(event)));
  return stops.length > 0 ? [] : [{ daemon, started, write, neededAt: start, restart: later[0], linkGuess }];
}

export function staleConfigs(model: Model): StaleConfig[] {
  return model.of(selfPreparedHosts).flatMap(staleOn);
}
