import { posix } from 'node:path';
import { joinedWords, programOf } from '../../artifacts/command.js';
import type { CommandEvent, Event, WriteEvent } from '../../artifacts/event.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { isLeftOutOfGit } from '../../artifacts/ignored.js';
import type { Flow } from '../../artifacts/placement.js';
import { CHECKOUT, findInRepository, resolveAgainst, withoutCheckout } from '../../artifacts/repository-path.js';
import type { Mistake, Slip } from '../../artifacts/slip.js';
import type { Host } from '../../hosts/host.js';
import { wordsOf } from '../../hosts/mentions.js';
import { anyHostOf, hostAt, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, isInside, isYamlName, joinPath } from '../../text/paths.js';
import { sameSpan } from '../../text/span.js';
import { escapeRegExp, HOLE } from '../../text/text.js';
import { didYouMean } from '../../text/wording.js';
import { getOrCreate, groupBy, only } from '../../values/collections.js';
import { areExclusive, isImplied } from '../../values/guard.js';
import { isKnown } from '../../values/value.js';
import { isOtherBuild, isSlipFor } from './file-names.js';
import { madeBeside, missingRemoteFiles, printedInstead } from './near-steps.js';
import { isEdit, neededFiles, needsOf, type NeededFile } from './needed-files.js';
import { buildingEvents, hasLocalConnection, isTyped, machineAt } from './scope.js';
import { slipsOf } from './slips.js';

/** Installers and packages put files here. */
const MADE_BY_PROGRAMS =
  /^\/etc\/(kubernetes\/([\w-]+\.conf$|pki|manifests|ssl)|rancher\/\w+\/\w+\.yaml$|sysctl\.conf|profile|bash|\w+-release)|^\/(var|run|usr\/(share|lib)|lib|proc|sys|boot)\//;
const SYSTEM_FOLDER = /^\/(etc|usr|opt\/cni|s?bin)\//;
/** Names that many unrelated files have. */
const COMMON_NAME =
  /^(config|values|main|hosts|inventory|install|setup|kustomization|namespace|env|common|\.\w+)(\.\w+)?$/;
const OWN_FILE = /\.(sh|ya?ml)$/;
const PRIVATE_NAME = /join|env|secret|local|custom|vault|cred|token|private|config|inventory|hosts|vars|values/i;
const HOME = /^(~\w*|\/root|\/home\/[^/]+)\//;
/** A new machine has nothing in these folders. */
const SCRATCH = /^(~|\/tmp|\/root|\/home\/[^/]+)\/[^/.][^/]*$/;
export const FILLS_NO_FOLDER = /^(mkdir|chmod|chown|ls|rm|touch|test|grep)$/;
const UNPACKS = /^(git|tar|unzip|rsync|gh|svn)\b/;
/** How far from a command its task's `chdir` is looked for. */
const TASK_LENGTH = 600;
const WORD = /[\w~./+@:\uE000-]+/g;

const kindOf = (name: string): string | undefined => OWN_FILE.exec(name)?.[1]?.replace('yaml', 'yml');

/** Whether two spellings may lead to one file, whichever the user, the working folder and the unknown parts are. */
function mayBeSame(a: string, b: string): boolean {
  const endOf = (path: string): string => path.replace(/^.*[\uE000:][^/]*\/|^.*:|^(\.\.?\/)+/, '').replace(HOME, '');
  const [ours, theirs] = [endOf(a), endOf(b)];
  const endsIn = (long: string, short: string): boolean => !short.startsWith('/') && `/${long}`.endsWith(`/${short}`);
  const isAnchored = (path: string): boolean => HOME.test(path) && !path.includes(HOLE);
  if (isAnchored(a) !== isAnchored(b) && (isAnchored(a) ? theirs : ours).startsWith('/')) return false;
  return ours === theirs || endsIn(ours, theirs) || endsIn(theirs, ours);
}

function onlyNeeds(event: Event, path: string): boolean {
  if (event.kind === 'write') return isEdit(event) || event.destination.startsWith(`${path} `);
  return event.kind === 'command' && needsOf(event).some((need) => mayBeSame(need.path.value, path));
}

/** A test of whether a step has such a word. A large file that is copied to many hosts is searched once. */
function namesWord(isIt: (word: string) => boolean): (event: Event) => boolean {
  const verdicts = new Map<string, boolean>();
  return (event) => getOrCreate(verdicts, wordsOf(event), () => wordsOf(event).match(WORD)?.some(isIt) === true);
}

/** The steps that name the file without needing it, or that may fill a folder which it lies in. */
function providersOf(host: Host, path: string): Event[] {
  const name = baseName(path);
  const folders = path
    .split('/')
    .slice(0, -1)
    .map((_, index, names) => names.slice(0, index + 1).join('/'))
    .filter((folder) => /\w/.test(folder) && !/^\/(etc|tmp|home|root|vagrant|checkout)$/.test(folder));
  const namesIt = namesWord((word) => !word.includes('://') && word.endsWith(name) && mayBeSame(word, path));
  const byName = host.stepsThat(
    `provide ${path}`,
    (event) => namesIt(event) && !onlyNeeds(event, path),
    new RegExp(escapeRegExp(name)),
  );
  const byFolder = folders.flatMap((folder) => {
    const isFolder = (word: string): boolean => mayBeSame(word.replace(/\/[.*]?$|\.git$/, ''), folder);
    const namesFolder = namesWord(isFolder);
    return host.stepsThat(
      `fill ${folder}`,
      (event) =>
        event.kind === 'write'
          ? isFolder(event.destination)
          : !(event.kind === 'command' && FILLS_NO_FOLDER.test(programOf(event.command))) && namesFolder(event),
      new RegExp(escapeRegExp(baseName(folder))),
    );
  });
  return [...byName, ...byFolder].map(({ event }) => event);
}

interface Writes {
  readonly all: readonly WriteEvent[];
  readonly byName: ReadonlyMap<string, readonly WriteEvent[]>;
  readonly byFolder: ReadonlyMap<string, readonly WriteEvent[]>;
}

function writesByFlow(model: Model): ReadonlyMap<Flow, Writes> {
  return new Map(
    [...model.of(buildingEvents)].map(([flow, events]) => {
      const all = events.filter((event) => event.kind === 'write');
      const by = (part: (path: string) => string): Writes['byName'] =>
        groupBy(all, ({ destination }) => part(destination));
      return [flow, { all, byName: by(baseName), byFolder: by(folderOf) }];
    }),
  );
}

/** A file that the flow has written by then for nothing, under the same name in another folder or under a near name. */
function writtenBeside(model: Model, { path: written, event }: NeededFile, path: string): Mistake | undefined {
  const [name, folder] = [baseName(path), folderOf(path)];
  const host = hostAt(model, event);
  const { all = [], byName, byFolder } = model.of(writesByFlow).get(event.placement.flow) ?? {};
  const alike = [...(byName?.get(name) ?? []), ...(byFolder?.get(folder) ?? [])].filter(
    ({ placement }) => placement.machine?.id === event.placement.machine?.id,
  );
  const writes = isInside(path, '/vagrant') ? all : alike.sort((a, b) => a.order - b.order);
  const used = new Map<string, boolean>();
  const isForConfig = /^(kubeadm|k3s)$/.test(programOf(event.command));
  // After a renaming, the old name is still needed and the new one is not.
  const isLeftOver = ({ destination }: WriteEvent): boolean =>
    SCRATCH.test(path) &&
    folderOf(destination) === folder &&
    kindOf(name) !== undefined &&
    kindOf(destination) === kindOf(name) &&
    !destination.includes(HOLE) &&
    model.repository.named(name).length === 0 &&
    !anyHostOf(model, event).names(/^(tar|unzip|git|rsync) |^(cp|mv|scp) .*(\*|-\w*[rRa] )/) &&
    model.artifacts.entries.every(({ path = '', text }) => !path.endsWith('.md') || !text.value.includes(name)) &&
    host
      .ownSteps(new RegExp(escapeRegExp(baseName(destination))))
      .every((step) =>
        step.kind === 'write' ? step.destination === destination : /^ch(mod|own) /.test(wordsOf(step)),
      );
  const other = writes.find((write) => {
    if (write.order > event.order) return false;
    const { destination } = write;
    // Machines hand the command to join on through the folder that they share.
    const isShared = isInside(path, '/vagrant') && isInside(destination, '/vagrant');
    const isHandedOn =
      folder === '/vagrant' &&
      ((name.includes('join') &&
        write.file?.history?.some(({ argv }) => joinedWords(argv).includes('--print-join-command')) === true) ||
        (isShared && name.includes('token') && baseName(destination).includes('token')));
    if (!isHandedOn && !isShared && write.placement.machine?.id !== event.placement.machine?.id) return false;
    const isAlike =
      baseName(destination) === name
        ? isForConfig || !COMMON_NAME.test(name) || baseName(folderOf(destination)) === baseName(folder)
        : folderOf(destination) === folder &&
          (isSlipFor(name, baseName(destination)) ||
            (write.file?.url !== undefined && isOtherBuild(name, baseName(destination))) ||
            baseName(destination).startsWith(`${name} `));
    if (
      !(isAlike || isHandedOn || isLeftOver(write)) ||
      isEdit(write) ||
      areExclusive(write.placement.guards, event.placement.guards)
    )
      return false;
    const isCopyOfIt = write.file?.history?.some(({ argv }) => argv.some(({ value }) => value === written.value));
    const isUsed = getOrCreate(used, destination, () =>
      host
        .ownSteps(new RegExp(escapeRegExp(baseName(destination))))
        .some(
          (step) =>
            step.kind === 'command' &&
            !(HOME.test(path) && sameSpan(step.at, event.at)) &&
            !FILLS_NO_FOLDER.test(programOf(step.command)) &&
            needsOf(step).some((need) => mayBeSame(need.path.value, destination)),
        ),
    );
    return (
      !isCopyOfIt && (!isUsed || (baseName(destination) === name && SCRATCH.test(path) && SCRATCH.test(destination)))
    );
  });
  return (
    other && {
      at: written.at,
      message: `nothing writes \`${written.display}\`${other.destination.includes(HOLE) ? '' : didYouMean(other.destination)}`,
      related: { at: other.at, message: 'this file is written' },
    }
  );
}

/** A script or a manifest is missing from a folder of its kind, and nothing tells people to bring it or git to ignore it. */
function isUnheardOf({ repository, artifacts }: Model, path: string, { at }: Event): boolean {
  const name = baseName(path);
  const mentions = ({ text }: FileArtifact): number => text.value.split(name).length - 1;
  return (
    OWN_FILE.test(name) &&
    !PRIVATE_NAME.test(path) &&
    repository.submodules.size === 0 &&
    repository.children(folderOf(path)).some((other) => other !== at.file.path && kindOf(other) === kindOf(name)) &&
    !isLeftOutOfGit(repository, path) &&
    artifacts.entries.reduce((sum, entry) => sum + mentions(entry), 0) === 1
  );
}

/** A file of the repository that a step names by a path which does not lead to it from where the step runs. */
function outOfReach(model: Model, { path: written, event }: NeededFile, found: string): Mistake | undefined {
  const { placement, at, command } = event;
  const { cwd, machine, shares = [] } = placement;
  if (!/^[\w.][\w./-]*$/.test(written.value) || !isTyped(command) || !model.repository.has(found)) return undefined;
  const changesFolder = /\b(cd|pushd) |chdir/.test(at.file.content);
  const host = anyHostOf(model, event);
  if (machine) {
    const isAtHome = isYamlName(at.file.path)
      ? startsAtHome(model, event) &&
        machine.addresses.some(({ address }) => isKnown(address) && !address.value.startsWith('127.'))
      : /^(vagrant|terraform|cloud-init):/.test(machine.id) && (cwd === undefined || cwd === '/') && !changesFolder;
    const mayBeCopied =
      shares.some(({ target }) => !/^\/(vagrant|mnt|opt|srv|tmp)/.test(target)) ||
      host.mayTouch(/^(git|tar|unzip|rsync|cp|scp|mv) .*(\*|\uE000|-\w*[rRax]|clone)/);
    return isAtHome && !mayBeCopied && providersOf(host, written.value).length === 0
      ? {
          at: written.at,
          message: `\`${written.value}\` is a file of the repository, and nothing puts it into the folder where this runs on the machine`,
        }
      : undefined;
  }
  const meant = cwd === undefined ? found : joinPath(cwd, written.value);
  return changesFolder &&
    meant !== found &&
    model.repository.isFolder(cwd ?? '') &&
    !meant.startsWith('..') &&
    providersOf(host, written.value).length === 0
    ? {
        at: written.at,
        message: `this runs in \`${cwd ?? ''}\`, which has no \`${written.value}\`${didYouMean(posix.relative(`/${cwd ?? ''}`, `/${found}`))}`,
      }
    : undefined;
}

/** A file of the repository that has a near name, or the same name in another folder. */
function storedBeside(model: Model, { path: written, event, isInput }: NeededFile): Mistake | undefined {
  const { repository } = model;
  const { placement, at } = event;
  const path = written.value;
  const name = baseName(path);
  const isExact = isInside(path, CHECKOUT) || (isInside(path, '/vagrant') && placement.machine !== undefined);
  const mayHaveMoved =
    (placement.cwd === undefined
      ? /\b(cd|pushd) |chdir/.test(at.file.content)
      : !repository.isFolder(placement.cwd) && placement.cwd !== '') || placement.machine !== undefined;
  if (written.hasHoles || (!isExact && /^[/~]/.test(path))) return undefined;
  const isSettled = isExact || (!mayHaveMoved && anyHostOf(model, event).ownSteps(UNPACKS).length === 0);
  const folder = findInRepository(repository, path.includes('/') ? folderOf(path) : '.', placement);
  const near = (folder === undefined ? [] : repository.children(folder)).find((other) =>
    isSlipFor(name, baseName(other)),
  );
  if (!isSettled)
    return near !== undefined && OWN_FILE.test(name) && placement.cwd === undefined
      ? { at: written.at, message: `there is no \`${path}\`${didYouMean(near)}` }
      : undefined;
  const namesakes = /\.((ba)?sh|ya?ml)$/.test(name) && !COMMON_NAME.test(name) ? repository.named(name) : [];
  const tail = `/${path.replace(/^(\.\.?\/)+/, '')}`;
  const moved = only(namesakes.filter((other) => !/sample|example|template/.test(other)));
  const meant = near ?? (moved !== undefined && (isExact || !`/${moved}`.endsWith(tail)) ? moved : undefined);
  // A script that is run unconditionally from the repository's own folders has no other way to get there.
  const isOwnScript =
    isExact &&
    programOf(event.command) === name &&
    placement.guards.length === 0 &&
    !joinPath(path).startsWith('/..') &&
    /^\/(checkout|vagrant)\//.test(joinPath(path)) &&
    folder !== undefined &&
    !/join|env|secret|local|custom/.test(name);
  const isOwn = isOwnScript || (isInput && folder !== undefined && isUnheardOf(model, joinPath(folder, name), event));
  return meant === undefined && !isOwn
    ? undefined
    : { at: written.at, message: withoutCheckout(`there is no \`${path}\`${didYouMean(meant)}`) };
}

/** A task or a provisioner starts in the home of the user who logs in. */
function startsAtHome(
  model: Model,
  { placement: { cwd, machine }, at: { file, start, end }, command }: CommandEvent,
): boolean {
  if (cwd !== undefined || command.env.rest !== 'nothing' || !isTyped(command)) return false;
  const isTask = isYamlName(file.path) && !/^(apiVersion|jobs|stages):|^#cloud-config/m.test(file.content);
  if (isTask && model.of(hasLocalConnection)) return false;
  const around = isTask ? file.content.slice(Math.max(start - TASK_LENGTH, 0), end + TASK_LENGTH) : file.content;
  return (isTask || machine?.id.startsWith('vagrant:') === true) && !/\b(cd|pushd) |chdir/.test(around);
}

/** A name that is appended to a variable which already ends with it. */
function throughFile(model: Model, { path: written }: NeededFile, path: string): Mistake | undefined {
  const [write] = /\.(ya?ml|conf|sh)$/.test(folderOf(path)) ? model.of(timelines).writesTo(folderOf(path)) : [];
  return write && baseName(path) === baseName(write.destination)
    ? {
        at: written.uses.at(-1) ?? written.at,
        message: `\`${baseName(path)}\` is twice in \`${written.display}\``,
        related: { at: write.at, message: 'the file is written here' },
      }
    : undefined;
}

/** Vagrant's machines share only the folders that are synced. */
function onOtherGuests(model: Model, { path, event }: NeededFile, writes: readonly WriteEvent[]): Mistake | undefined {
  const { machine } = event.placement;
  const [first] = writes;
  const isOnPeer = ({ placement: { machine: other } }: WriteEvent): boolean =>
    other?.fleet === machine?.fleet && other?.id !== machine?.id;
  if (!first || !machine?.id.startsWith('vagrant:') || !SCRATCH.test(path.value) || !writes.every(isOnPeer))
    return undefined;
  const isSynced = /synced_folder.*, *["'](\/tmp|\/root|\/home\/\w+)\/?["']/.test(event.placement.flow.entry.content);
  const isCarried = anyHostOf(model, event).names(new RegExp(`^(scp|rsync) .*${escapeRegExp(baseName(path.value))}`));
  return isSynced || isCarried || providersOf(machineAt(model, event), path.value).length > 0
    ? undefined
    : {
        at: path.at,
        message: `\`${path.display}\` is written only on another machine`,
        related: { at: first.at, message: 'it is written here' },
      };
}

function mistakeAbout(model: Model, need: NeededFile): Mistake | undefined {
  const { path: written, event, isInput } = need;
  const { placement } = event;
  const resolved = resolveAgainst(written.value, placement);
  const path = /^\w/.test(resolved) && startsAtHome(model, event) ? `~/${resolved}` : resolved;
  const doubled = throughFile(model, need, path);
  if (doubled) return doubled;
  if (baseName(path).includes(HOLE) || MADE_BY_PROGRAMS.test(path) || (!isInput && SYSTEM_FOLDER.test(path)))
    return undefined;
  const found = findInRepository(model.repository, written.value, placement);
  if (found !== undefined) return outOfReach(model, need, found);
  // What another run has left in /tmp is nothing to count on.
  const counts = (step: Event): boolean => !path.startsWith('/tmp/') || step.placement.flow === placement.flow;
  const earlier = model
    .of(timelines)
    .writesTo(resolved)
    .filter((write) => write.order < event.order && !isEdit(write) && counts(write));
  if (earlier.length > 0) return onOtherGuests(model, need, earlier);
  const inOtherFolder = madeBeside(model, need);
  if (inOtherFolder) return inOtherFolder;
  const isKubeconfig = /\.kube\/config$/.test(path) && (HOME.test(path) || path.includes(HOLE));
  const mistake = isKubeconfig
    ? undefined
    : (writtenBeside(model, need, path) ??
      writtenBeside(model, need, resolved) ??
      storedBeside(model, need) ??
      printedInstead(model, need));
  const late = model
    .of(timelines)
    .writesTo(resolved)
    .find(
      (write) =>
        write.sequence === event.sequence &&
        write.order > event.order &&
        write.placement.machine === placement.machine &&
        !isEdit(write),
    );
  const isLate =
    late &&
    isInput &&
    !isKubeconfig &&
    !sameSpan(late.at, event.at) &&
    isImplied(placement.guards, late.placement.guards);
  if (!mistake && !isLate) return undefined;
  const providers = providersOf(anyHostOf(model, event), path);
  if (mistake && !providers.some((other) => !mistake.related || counts(other))) return mistake;
  if (!isLate || providers.some((other) => other.sequence !== event.sequence || other.order < event.order))
    return undefined;
  if (model.repository.named(baseName(path)).length > 0 && late.file?.path === undefined) return undefined;
  return {
    at: written.at,
    message: `\`${written.display}\` is used before it is written`,
    related: { at: late.at, message: 'it is written here' },
  };
}

/** Another machine may write the script into a shared folder. */
function mayBeGenerated(model: Model, { subject }: Slip): boolean {
  if (subject === undefined) return false;
  const { repository } = model;
  return (
    model.of(timelines).destinations.some((path) => baseName(path) === subject) ||
    repository.named('.gitignore').some((path) => repository.read(path)?.content.includes(subject))
  );
}

/** Files that no step and no part of the repository provides, where a second sign shows what was meant. */
export function missingFiles(model: Model): Mistake[] {
  return [
    ...model.of(neededFiles).flatMap((need) => mistakeAbout(model, need) ?? []),
    ...missingRemoteFiles(model),
    ...slipsOf('missing upload')(model).filter((slip) => !mayBeGenerated(model, slip)),
  ];
}
