import { joinedWords, programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Sighting } from '../../hosts/host.js';
import { mayTouchAnything } from '../../hosts/mentions.js';
import { hostNameOf } from '../../installers/components/nodes.js';
import { clusterOf } from '../../installers/index.js';
import type { Cluster, Linking } from '../../link/cluster.js';
import { hostAt, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, isYamlName } from '../../text/paths.js';
import { lineAt, type Span } from '../../text/span.js';
import { escapeRegExp, HOLE, type Text } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { groupBy, uniqueBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import { isKnown, spell } from '../../values/value.js';
import { FILLS_NO_FOLDER } from '../shell/file-providers.js';
import { isDispensable, onFailureOf } from '../shell/stakes.js';
import { hasLocalConnection, isLaterInRun, isTyped, machineAt, stepsAround } from '../shell/steps.js';
import { isSureWorker, readsOfOtherInstaller, readsOnWorkers } from './admin-file.js';
import { calls, startBefore, startsByFlow, type Call } from './calls.js';

/** A program that looks for its kubeconfig where there is none. */
type Lookup = Mistake<Span | Text> & Linking;

const GIVES_ACCESS = /\.kube\b|KUBECONFIG|admin\.conf|k3s\.yaml|config view/;

/** The path is not where the flow has put the copy of the same name. */
function misplaced(model: Model, { command, kubeconfig }: Call): Lookup[] {
  if (!isKnown(kubeconfig) || !kubeconfig.text || !/^\/[^:]*$/.test(kubeconfig.value)) return [];
  const path = kubeconfig.value;
  const admin = clusterOf(model, command)?.cluster.installer.adminKubeconfig;
  if (admin === undefined || path === admin) return [];
  const host = hostAt(model, command);
  const name = baseName(path);
  const steps = host.steps(GIVES_ACCESS).filter(({ event }) => !mayTouchAnything(event));
  const writes = steps.flatMap(({ event }) => (event.kind === 'write' ? event : []));
  const isExplained =
    host
      .steps(new RegExp(`(?<![\\w.-])${escapeRegExp(folderOf(path) === folderOf(admin) ? path : folderOf(path))}`))
      .some(
        ({ event }) => !mayTouchAnything(event) && !(event.kind === 'command' && model.of(callers).has(event.command)),
      ) || writes.some(({ destination }) => !destination.startsWith('/') || destination.includes(HOLE));
  if (isExplained) return [];
  if (
    nearest(path, [admin]) ??
    (folderOf(path) === folderOf(admin) && name.split('.')[0] === baseName(admin).split('.')[0])
  )
    return [{ at: kubeconfig.text, message: `nothing writes ${path}${didYouMean(admin)}` }];
  const { flow, machine } = command.placement;
  const copy = writes.find((write) => write.placement.flow === flow && baseName(write.destination) === name);
  // Without a machine, a play may as well be for the computer that runs Ansible.
  const isOnNode =
    command.env.rest === 'nothing' &&
    (machine !== undefined || startBefore(model, command, 'here')?.event.at.file === command.at.file);
  return copy && isOnNode
    ? [
        {
          at: kubeconfig.text,
          message: `nothing writes ${path}; the kubeconfig is copied to ${copy.destination}`,
          related: { at: copy.at, message: 'it is copied here' },
        },
      ]
    : [];
}

function callers(model: Model): ReadonlySet<Command> {
  return new Set(model.of(calls).map(({ command }) => command));
}

const LOGIN_FILE = /\/\.(bashrc|(bash_)?profile)$|^\/etc\/(profile|environment)/;
const LOGS_IN = /\bsu |sudo -\w*[iu]|bash -\w*l|\bssh |\b(source|\.) \S*(rc|profile|environment)/;

/** Whether nothing but `KUBECONFIG` and the user's home can lead the program to a cluster. */
function needsOwnConfig(model: Model, { command, program }: Call, { installer }: Cluster): boolean {
  if (isTyped(command)) return !(program === 'kubectl' && installer.bundlesKubectl);
  // Ansible's modules take settings from further places.
  return !model.hasText(/module_defaults|K8S_AUTH_/);
}

/** A copy to a place that we cannot tell, or of a folder to a home. */
const MAY_FILL_HOME = /^(cp|ln|install|mv|rsync|scp|tar) .* (\uE000|\/root|~|\/home\/[^/ ]+)\/?$|^\uE000\n/;

/** Whether a command may find a kubeconfig that no step names as one. */
function mayBeGiven(model: Model, command: Command): boolean {
  return (
    (isYamlName(command.at.file.path) && model.of(hasLocalConnection)) ||
    hostAt(model, command).names(MAY_FILL_HOME) ||
    model.hasText(/K3S_KUBECONFIG_OUTPUT/)
  );
}

const clientOf = ({ command, program }: Call): string => (isTyped(command) ? program : 'the module');

/** It runs on a new node, before any step has given it a kubeconfig. */
function unconfigured(model: Model, call: Call): Lookup[] {
  const { command, kubeconfig, placement } = call;
  const { file } = command.at;
  const start = kubeconfig.state === 'absent' ? startBefore(model, command, 'here') : undefined;
  const moment = start && model.of(timelines).eventOf(command);
  if (!start || !moment || !needsOwnConfig(model, call, start.cluster)) return [];
  // Without a machine, a play may as well be for the computer that runs Ansible.
  const startPath = start.event.at.file.path;
  const isOneRole = startPath.includes('/tasks/') && folderOf(startPath) === folderOf(file.path);
  const isOnNode = isOneRole ? placement.cwd === undefined : startPath === file.path && isTyped(command);
  if (!placement.machine && !isOnNode) return [];
  const steps = hostAt(model, command)
    .steps(GIVES_ACCESS)
    .filter(({ event }) => !(event.kind === 'command' && model.of(callers).has(event.command)));
  const isLater = ({ event }: Sighting): boolean => event.sequence === moment.sequence && event.order > moment.order;
  const isElsewhere = ({ event, relation }: Sighting): boolean =>
    relation === 'nearby' && event.placement.flow.isolated;
  // The shell that is running does not read what is written for the next login.
  const isForLogin = ({ event }: Sighting): boolean =>
    event.kind === 'write' &&
    LOGIN_FILE.test(event.destination) &&
    event.at.file === file &&
    file.path.endsWith('.sh') &&
    !LOGS_IN.test(file.content);
  if (!steps.every((step) => isLater(step) || isElsewhere(step) || isForLogin(step))) return [];
  const late = steps.find((step) => isLater(step) && !mayTouchAnything(step.event));
  // A caller may export the variable, unless the script shows that its author has to provide the file.
  if (command.env.rest !== 'nothing' && late?.event.at.file !== file) return [];
  const mayBeLocal =
    !placement.machine && isYamlName(file.path) && /localhost|127\.0\.0\.1|local_action/.test(file.content);
  // A play's machine may have come with one, unless the files show that their author has to provide it.
  const isGivenElsewhere = (): boolean =>
    model.of(calls).some((other) => other.placement.flow === placement.flow && other.kubeconfig.state !== 'absent');
  if (!late && isYamlName(file.path) && !start.cluster.installer.bundlesKubectl && !isGivenElsewhere()) return [];
  if (!late && (mayBeLocal || moment.onFailure === 'expected' || mayBeGiven(model, command))) return [];
  const admin = start.cluster.installer.adminKubeconfig ?? '';
  return [
    {
      at: command.at,
      message: `${clientOf(call)} has no kubeconfig here: \`KUBECONFIG\` is not set, and ${admin} is not copied to ~/.kube/config before`,
      related: late && { at: late.event.at, message: 'this comes later' },
    },
  ];
}

/** Only a control-plane node is left a kubeconfig, and no step brings one to this worker. */
function onWorker(model: Model, call: Call): Lookup[] {
  const { command, kubeconfig, placement } = call;
  if (kubeconfig.state !== 'absent' || command.env.rest !== 'nothing' || !isTyped(command)) return [];
  if (!isSureWorker(model, placement) || onFailureOf(model, command) !== 'stops' || mayBeGiven(model, command))
    return [];
  const steps = hostAt(model, command).steps(/\.kube\b|KUBECONFIG|k3s\.yaml/);
  return steps.every(({ event, relation }) => relation === 'nearby' && event.placement.flow.isolated)
    ? [
        {
          at: command.at,
          message: `${call.program} runs on the worker ${spell(hostNameOf(placement))}, which has no kubeconfig`,
        },
      ]
    : [];
}

/** The kubeconfig is there, in the home of another user or in a variable that the program does not get. */
function outOfSight(model: Model, { command, program, kubeconfig, placement }: Call): Lookup[] {
  const start = kubeconfig.state === 'absent' && isTyped(command) ? startBefore(model, command, 'here') : undefined;
  if (!start || (program === 'kubectl' && start.cluster.installer.bundlesKubectl)) return [];
  const steps = hostAt(model, command)
    .steps(GIVES_ACCESS)
    .filter(
      ({ event, relation }) =>
        relation !== 'nearby' &&
        (relation === 'own' || !mayTouchAnything(event)) &&
        !(
          event.kind === 'command' &&
          (model.of(callers).has(event.command) || FILLS_NO_FOLDER.test(programOf(event.command)))
        ),
    )
    .map(({ event }) => event);
  const lost = command.env.lost.find(({ name }) => name.value === 'KUBECONFIG');
  if (lost && steps.length === 0 && (lost.why === 'not-exported' || lost.why === 'dropped-by-sudo')) {
    const why = lost.why === 'not-exported' ? 'it is not exported' : 'sudo drops it';
    return [
      {
        at: command.at,
        message: `${program} does not get \`KUBECONFIG\`: ${why}`,
        related: { at: lost.name.at, message: 'it is set here' },
      },
    ];
  }
  const { user } = placement;
  const ownerOf = (event: Event): string | undefined => {
    const words =
      event.kind === 'write'
        ? event.destination
        : event.kind === 'command' && /^(cp|install)$/.test(programOf(event.command))
          ? (event.command.argv.at(-1)?.value ?? '')
          : '';
    const spelt = steps.map((step) => (step.kind === 'command' ? step.command.spelling?.text.value : '')).join('\n');
    if (words === '~/.kube/config' && !/\bsu(do)? /.test(lineAt(event.at) + spelt)) return event.placement.user;
    const [, root, other] = /^\/(?:(root)|home\/([\w.-]+))\/\.kube\/config$/.exec(words) ?? [];
    return root ?? other;
  };
  const [copy] = steps;
  // Under `sudo`, some systems keep the caller's home.
  const isUnderSudo = ({ spelling }: Command): boolean => spelling?.text.value.includes('sudo') === true;
  const isCallerRoot = (other: Command): boolean =>
    other.at.file === command.at.file &&
    other.placement.flow === placement.flow &&
    other.placement.user === 'root' &&
    other.spelling !== undefined &&
    !isUnderSudo(other);
  const mayKeepHome =
    isUnderSudo(command) &&
    !(user === 'root' && /\.sh$/.test(command.at.file.path) && model.artifacts.commands.some(isCallerRoot));
  if (
    !copy ||
    user === undefined ||
    mayKeepHome ||
    command.env.rest !== 'nothing' ||
    steps.some((event) => (ownerOf(event) ?? user) === user)
  )
    return [];
  return [
    {
      at: command.at,
      message: `${program} runs as \`${user}\`, and only \`${ownerOf(copy) ?? ''}\` is given a kubeconfig`,
      related: { at: copy.at, message: 'it is copied here' },
    },
  ];
}

/** The first step that needs the cluster, or its admin's file, before the same run has started it. */
function beforeStart(model: Model): Lookup[] {
  return [...model.of(startsByFlow).values()].flatMap(([start, ...others]) => {
    const admin = start?.cluster.installer.adminKubeconfig;
    if (!start || admin === undefined || others.some(({ event }) => event.at.file !== start.event.at.file)) return [];
    const needsIt = (command: Command): boolean =>
      programOf(command) === 'cp'
        ? command.argv.at(-2)?.value === admin
        : isTyped(command) &&
          model.of(callers).has(command) &&
          /^kubectl (apply|taint) (?!.*--(kubeconfig|context))/.test(joinedWords(command.argv)) &&
          command.env.rest === 'nothing';
    const early = stepsAround(model, start.event).find(
      (event) =>
        event.kind === 'command' &&
        isLaterInRun(start.event, event) &&
        isImplied(event.placement.guards, start.event.placement.guards) &&
        needsIt(event.command),
    );
    if (!early || early.onFailure === 'expected') return [];
    if (
      machineAt(model, early)
        .steps(/^kubeadm (init|join|reset)/)
        .some(({ event }) => !isLaterInRun(event, early))
    )
      return [];
    return {
      at: early.at,
      message: `there is no cluster and no ${admin} yet`,
      related: { at: start.event.at, message: 'it is started here' },
    };
  });
}

export function failingLookups(model: Model): Lookup[] {
  const needed = model.of(calls).filter(({ command }) => !isDispensable(model, command));
  const firstOfFlow = (find: (model: Model, call: Call) => Lookup[]): Lookup[] =>
    [...groupBy(needed, ({ placement }) => placement.flow).values()].flatMap((inFlow) =>
      inFlow.reduce<Lookup[]>((found, call) => (found.length > 0 ? found : find(model, call)), []),
    );
  // A worker needs no kubeconfig, so only a run that ends there suffers.
  const onWorkers = uniqueBy(
    readsOnWorkers(model).filter(({ command }) => onFailureOf(model, command) === 'stops'),
    ({ placement }) => placement.flow,
  ).map(({ at, path, linkGuess, placement }) => ({
    at,
    linkGuess,
    message: `${path} is only on control-plane nodes, and this runs on the worker ${spell(hostNameOf(placement))}`,
  }));
  return [
    ...firstOfFlow(misplaced),
    ...firstOfFlow((_, call) => {
      const found = unconfigured(model, call);
      return found.length > 0 ? found : outOfSight(model, call);
    }),
    ...onWorkers,
    ...firstOfFlow(onWorker),
    ...readsOfOtherInstaller(model).map(({ word, meant }) => ({
      at: word,
      message: `nothing writes ${word.value}${didYouMean(meant)}`,
    })),
    ...beforeStart(model),
  ];
}
