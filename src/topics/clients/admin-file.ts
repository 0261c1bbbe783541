import { joinedWords, programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Placed, Placement } from '../../artifacts/placement.js';
import type { Sighting } from '../../hosts/host.js';
import { mayTouchAnything, wordsOf } from '../../hosts/mentions.js';
import { clusterOf, clusters, INSTALLERS } from '../../installers/index.js';
import { k3sRuns } from '../../installers/k3s/run.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import { anyHostOf, hostAt, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf } from '../../text/paths.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import { only, uniqueBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import { isKnown } from '../../values/value.js';
import { isDispensable } from '../shell/stakes.js';
import { calls, startBefore, startsByFlow } from './calls.js';

/** A command that reads the kubeconfig, or the token, which an installer leaves for the administrator. */
export interface AdminRead extends Placed, Linking {
  readonly cluster: Cluster;
  readonly path: string;
  /** The word that names it, if the program does not go there by itself. */
  readonly word: Text | undefined;
  readonly command: Command;
  /** Undefined if we cannot tell. */
  readonly user: string | undefined;
}

const ADMIN_PATHS = new Set(INSTALLERS.flatMap(({ adminKubeconfig }) => adminKubeconfig ?? []));
const K3S_TOKEN = /^\/var\/lib\/rancher\/k3s\/server\/(node-)?token$/;
const CHANGES_ACCESS = /\b(chmod|chown|chgrp|setfacl|acl|mode|owner)\b/;

/** The words that a copying command reads, each with the user that it logs in as. */
function sourcesOf(command: Command): { word: Text; user: string | undefined; isRemote: boolean }[] {
  const program = programOf(command);
  if (!/^(cat|cp|scp|install)$/.test(program)) return [];
  return command.argv.slice(1, program === 'cat' ? undefined : -1).flatMap((written) => {
    const [, user, word] =
      (program === 'scp' ? written.match(/^(?:([\w.-]+)@|[^:]*@)?[^:/]+:(.+)$/)?.groups : undefined) ?? [];
    const source = word
      ? { word, user: user?.value, isRemote: true }
      : { word: written, user: command.placement.user, isRemote: false };
    return ADMIN_PATHS.has(source.word.value) || K3S_TOKEN.test(source.word.value) ? source : [];
  });
}

/** A script that needs `sudo` to copy the file to its own home is run by someone else than root. */
function isRunByPlainUser({ artifacts }: Model, { env, placement }: Command): boolean {
  if (env.rest !== 'inherited' || placement.machine || placement.user !== undefined) return false;
  return artifacts.commands.some(
    (copy) =>
      copy.placement.flow === placement.flow &&
      copy.env.rest === 'nothing' &&
      sourcesOf(copy).length > 0 &&
      /^(~|\$\{?HOME\}?)\//.test(copy.argv.at(-1)?.display ?? ''),
  );
}

function readOf(model: Model, command: Command, read: Pick<AdminRead, 'path' | 'word' | 'user'>): AdminRead[] {
  const link = clusterOf(model, command);
  if (!link || command.placement.flow.isolated) return [];
  const { adminKubeconfig, embedsKubernetes } = link.cluster.installer;
  if (K3S_TOKEN.test(read.path) ? !embedsKubernetes : adminKubeconfig !== read.path) return [];
  return [
    {
      ...read,
      at: read.word?.at ?? command.at,
      placement: command.placement,
      command,
      cluster: link.cluster,
      linkGuess: link.guess,
    },
  ];
}

function adminReads(model: Model): readonly AdminRead[] {
  const copies = model.artifacts.commands.flatMap((command) =>
    sourcesOf(command).flatMap(({ word, user }) => readOf(model, command, { path: word.value, word, user })),
  );
  const tokens = model.artifacts.commands
    .filter(
      ({ argv, env }) =>
        /^kubeadm token create(?!.* --(kubeconfig|dry-run))/.test(joinedWords(argv)) &&
        !env.variables.has('KUBECONFIG'),
    )
    // It takes a user's own kubeconfig too.
    .filter(
      (command) =>
        !hostAt(model, command)
          .ownSteps(/\.kube\/config/)
          .some(({ at }) => at.file !== command.at.file || at.start < command.at.start),
    )
    .flatMap((command) =>
      readOf(model, command, { path: '/etc/kubernetes/admin.conf', word: undefined, user: undefined }),
    );
  const direct = model.of(calls).flatMap(({ command, program, kubeconfig }) => {
    const { user } = command.placement;
    if (isKnown(kubeconfig))
      return ADMIN_PATHS.has(kubeconfig.value)
        ? readOf(model, command, { path: kubeconfig.value, word: kubeconfig.text, user })
        : [];
    const installer =
      kubeconfig.state === 'absent' && program === 'kubectl'
        ? startBefore(model, command, 'here')?.cluster.installer
        : undefined;
    // Another kubectl may come first on the path, and that one reads the user's own file.
    if (
      !installer?.bundlesKubectl ||
      !installer.adminKubeconfig ||
      hostAt(model, command).names(/\.kube\/config\b|KUBECONFIG/)
    )
      return [];
    const presumed = isRunByPlainUser(model, command) ? 'the user who runs the script' : undefined;
    return readOf(model, command, { path: installer.adminKubeconfig, word: undefined, user: user ?? presumed });
  });
  return [...copies, ...tokens, ...direct];
}

/** Whether anything may let others than root read the file. */
function mayBeOpened(model: Model, { cluster, path }: AdminRead): boolean {
  const isForAll = model
    .of(k3sRuns)
    .filter(({ role, placement }) => role !== 'agent' && !placement.flow.isolated)
    .some(({ settings }) =>
      ['write-kubeconfig-mode', 'write-kubeconfig-group'].some((name) => settings.written(name).state !== 'absent'),
    );
  const isToken = K3S_TOKEN.test(path);
  const [name, folder, top] = [baseName(path), folderOf(path), path.split('/', 3).join('/')].map(escapeRegExp);
  const steps = anyHostOf(model, cluster).steps(
    new RegExp(isToken ? `${folder}|-R.* ${top}` : `${name}|${folder}/\\*|-R.* ${top}`),
  );
  const start = model.of(startsByFlow).get(cluster.placement.flow)?.[0]?.event.order ?? 0;
  const followsStart = ({ order, placement: { flow, machine } }: Event): boolean =>
    flow === cluster.placement.flow && machine?.id === cluster.placement.machine?.id && order > start;
  const mayOpen = ({ event }: Sighting): boolean =>
    mayTouchAnything(event) ? followsStart(event) : CHANGES_ACCESS.test(wordsOf(event));
  return (cluster.installer.embedsKubernetes === true && isForAll && !isToken) || steps.some(mayOpen);
}

/** `cp` keeps the mode, so a copy that root makes in a user's home is of no use to that user. */
function readsOfRootsCopy(model: Model): AdminRead[] {
  return model.of(calls).flatMap(({ command, kubeconfig, placement: { user } }) => {
    if (kubeconfig.state !== 'absent' || user === undefined || user === 'root' || !startBefore(model, command, 'here'))
      return [];
    const host = hostAt(model, command);
    const copies = host.ownSteps(/^(cp|install) .*\.kube\/config$/);
    const copy = only(
      copies.flatMap((step) =>
        step.kind === 'command' && step.command.spelling && programOf(step.command) === 'cp' ? step.command : [],
      ),
    );
    const [source] = copy?.placement.user === 'root' && copies.length === 1 ? sourcesOf(copy) : [];
    const path = copy?.argv.at(-1)?.value ?? '';
    const isTheirs =
      path === `/home/${user}/.kube/config` ||
      (path.startsWith('~/') && copy?.spelling?.text.value.startsWith('sudo ') === true);
    if (
      !source ||
      !isTheirs ||
      host
        .steps(/^(ch(own|mod|grp)|setfacl|touch) (.*(\.kube\/[c*]|\uE000$)|(.* )?-(\w*R|-rec))/)
        .some(({ event }) => !event.placement.flow.isolated)
    )
      return [];
    return readOf(model, command, { path: source.word.value, word: undefined, user })
      .filter((read) => !mayBeOpened(model, read))
      .map((read) => ({ ...read, path }));
  });
}

/** Reads by a user who may not: of each flow the first, since they share one cause. */
export function deniedReads(model: Model): AdminRead[] {
  const denied = model
    .of(adminReads)
    .filter(
      (read) =>
        read.user !== undefined &&
        read.user !== 'root' &&
        !isDispensable(model, read.command) &&
        !mayBeOpened(model, read),
    );
  return uniqueBy([...denied, ...readsOfRootsCopy(model)], ({ placement }) => placement.flow);
}

export function isSureWorker(model: Model, { machine, guards }: Placement): boolean {
  if (machine?.fleet === undefined) return false;
  const nodes = model
    .of(clusters)
    .filter(({ installer }) => installer.adminKubeconfig !== undefined)
    .flatMap((one) => one.nodes)
    .filter(({ placement }) => placement.machine?.id === machine.id);
  return (
    nodes.every(({ role }) => role === 'worker') && nodes.some(({ placement }) => isImplied(guards, placement.guards))
  );
}

/** Reads of the file that another installer would leave, in a repository that does not use that one. */
export function readsOfOtherInstaller(model: Model): { word: Text; meant: string }[] {
  const words = [
    ...model.artifacts.commands.flatMap((command) =>
      sourcesOf(command).flatMap(({ word, isRemote }) => (isRemote ? [] : { command, word })),
    ),
    ...model
      .of(calls)
      .flatMap(({ command, kubeconfig }) =>
        isKnown(kubeconfig) && kubeconfig.text ? { command, word: kubeconfig.text } : [],
      ),
  ];
  const found = words.flatMap(({ command, word }) => {
    const isForeign =
      ADMIN_PATHS.has(word.value) &&
      model.of(clusters).every(({ installer }) => installer.adminKubeconfig !== word.value);
    const start = isForeign ? startBefore(model, command, 'here') : undefined;
    const meant = start?.cluster.installer.adminKubeconfig;
    return start &&
      meant !== undefined &&
      isImplied(command.placement.guards, start.event.placement.guards) &&
      model.of(timelines).writesTo(word.value).length === 0
      ? { word, meant }
      : [];
  });
  return uniqueBy(found, ({ word }) => word.at.file);
}

/** Reads on a machine that only joins as a worker, and so has no such file. */
export function readsOnWorkers(model: Model): AdminRead[] {
  return model.of(adminReads).filter(({ cluster, command, path, placement }) => {
    if (!isSureWorker(model, placement) || programOf(command) === 'scp') return false;
    const steps = hostAt(model, command).steps(new RegExp(escapeRegExp(baseName(path))));
    const mayPutIt = ({ event }: Sighting): boolean =>
      event.kind !== 'command' ||
      (event.command !== command &&
        /^(cp|scp|rsync|mv|ln|install|curl|wget)$/.test(programOf(event.command)) &&
        sourcesOf(event.command).every(({ isRemote }) => isRemote));
    return cluster.nodes.some(({ initialises }) => initialises) && !steps.some(mayPutIt);
  });
}
