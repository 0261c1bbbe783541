import { isDownload, programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake, Slip } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import { installerWords, isInstaller } from '../../installers/k3s/launch/installer.js';
import { anyHostOf, hostAt } from '../../link/hosts.js';
import type { Model, Reader } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import { lineAt, spanKey, type Span } from '../../text/span.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import { groupBy, uniqueBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import { buildingFlows } from './scope.js';
import { buildingEvents, buildingWrites } from './steps.js';

const SETTINGS_FILE =
  /^\/etc\/(apt\/sources|yum\.repos\.d\/|(rancher|containerd|crio|docker)\/.*\.(ya?ml|toml|conf|json)$|sysctl|modules|hosts$|(default|sysconfig)\/kubelet$)/;
const TAKES_VALUES = /^(kubeadm|k3s|k3sup|apt|apt-get|add-apt-repository|yum|dnf|hostnamectl)$/;
/** The releases whose dash is older than 0.5.12-7. */
const WITHOUT_PIPEFAIL =
  /\b(bionic|focal|jammy|noble|buster|bullseye|bookworm|ubuntu\W?(18|2[024])\.?04|debian\W?1[012]\b)/i;
const TESTS_SYSTEM = /os_family|distribution|pkg_mgr|debian|ubuntu|\bapt\b/i;
/** Without `[[` the test only fails, and one for root fails anyway where the script is run as it should be. */
const ASKS_FOR_ROOT = /\[\[.*(\bE?UID\b|id -u|whoami).*(-ne|!=|-gt)/;
/** It starts itself again under bash, or first tries whether the shell has the option. */
const MINDS_THE_SHELL = /\bbash "?\$\{?0\b|\(set -o pipefail\b/;
const EXPANDS_LATER = /^envsubst\b/;

function slipsByKind(model: Model): ReadonlyMap<Slip['kind'], readonly Slip[]> {
  const { slips } = model.artifacts;
  const cleared = new Set(slips.flatMap(({ kind, at }) => (kind === 'cleared' ? spanKey(at) : [])));
  const isOpen = ({ kind, at }: Slip): boolean =>
    !((kind === 'missing argument' || kind === 'sed without match') && cleared.has(spanKey(at)));
  return groupBy(
    slips.flatMap((slip) =>
      slip.kind !== 'cleared' &&
      isOpen(slip) &&
      (slip.isOfInstall === true || model.of(buildingFlows).has(slip.placement.flow))
        ? slip
        : [],
    ),
    ({ kind }) => kind,
  );
}

/** A reader of the slips of one kind in the flows that build a cluster. */
export function slipsOf(kind: Slip['kind']): Reader<readonly Slip[]> {
  return (model) => model.of(slipsByKind).get(kind) ?? [];
}

/** The texts of a step in which nothing expands a variable any more. */
function finalTexts(event: Event): Text[] {
  if (event.kind === 'opaque') return [];
  if (event.kind === 'write') {
    const text = event.file?.text;
    const isSettings = SETTINGS_FILE.test(event.destination) || /^apiVersion: kubeadm\./m.test(text?.value ?? '');
    return text && isSettings && text.value.includes('$') && !text.value.startsWith('#!')
      ? text.lines().filter(({ value }) => !/^\s*#/.test(value))
      : [];
  }
  const { command } = event;
  const { argv } = command;
  if (isInstaller(command)) return [...argv, ...installerWords(command), ...installerVariables(command)];
  if (TAKES_VALUES.test(programOf(command)) && argv[1]?.value !== 'kubectl') return [...argv];
  if (isDownload(command)) return argv.filter(({ value }) => /^https?:/.test(value));
  const editsSettings = programOf(command) === 'sed' && SETTINGS_FILE.test(argv.at(-1)?.value ?? '');
  return editsSettings ? argv.flatMap((word) => word.match(/^s(\W)(?:(?!\1).)*\1(.*)/)?.groups[2] ?? []) : [];
}

function installerVariables({ env }: Command): Text[] {
  return [...env.variables].flatMap(([name, { value }]) => (/^(INSTALL_)?K3S_/.test(name) ? value : []));
}

/** Expansions in quotes that reach a settings file or an installer as they are written. */
export function unexpandedVariables(model: Model): Mistake[] {
  const quoted = [...groupBy(slipsOf('quoted expansion')(model), ({ placement }) => placement.flow)].flatMap(
    ([flow, slips]) => {
      const events = model.of(buildingEvents).get(flow) ?? [];
      const startOf = ({ file, start }: Span): string => `${file.path}:${start}`;
      const landed = new Set(
        events.flatMap(finalTexts).flatMap((text) => text.matchAll(/\$/).map(({ whole }) => startOf(whole.at))),
      );
      const isFilledIn = ({ subject = '' }: Slip): boolean =>
        events.some((event) => {
          const words = event.kind === 'command' ? wordsOf(event) : '';
          return (
            EXPANDS_LATER.test(words) || new RegExp(String.raw`^sed .*\bs\W.{0,4}\$\W{0,3}${subject}\b`).test(words)
          );
        });
      return slips.filter((slip) => landed.has(startOf(slip.at)) && !isFilledIn(slip));
    },
  );
  return [
    ...quoted,
    ...commandsInSources(model).filter(
      ({ at }) => !quoted.some((slip) => slip.at.file === at.file && slip.at.start === at.start),
    ),
  ];
}

/** `$(lsb_release -cs)` in a source of apt that no shell has expanded. */
function commandsInSources(model: Model): Mistake[] {
  const writes = model.of(buildingWrites);
  return writes.flatMap((write) => {
    const found = write.destination.startsWith('/etc/apt/sources.list')
      ? write.file?.text.match(/^deb .*?(\$\((lsb_release|dpkg) )/m)?.groups[1]
      : undefined;
    return found && !anyHostOf(model, write).names(/^(envsubst|sed .*(lsb_release|dpkg))/)
      ? { at: found.at, message: 'no shell expands this `$( )`, and apt takes it as it is written' }
      : [];
  });
}

/** Files that are run by their path, where no step may have changed their mode. */
export function unrunnableFiles(model: Model): Slip[] {
  return slipsOf('no execute bit')(model).filter((slip) => {
    const name = escapeRegExp(slip.subject ?? '');
    const changesMode = new RegExp(
      String.raw`^(chmod|install) .*(${name}|[*\uE000]|-\w*R)|^(find|xargs) .*chmod|^umask`,
    );

    return !anyHostOf(model, slip).names(changesMode);
  });
}

/** Substitutions that miss, where no other step replaces the text that they were meant for. */
export function missedSubstitutions(model: Model): Slip[] {
  return slipsOf('sed without match')(model).filter(({ placement, subject = '', at }) =>
    model.artifacts.files.some(
      (file) =>
        file.placement.flow === placement.flow &&
        file.history?.some((command) => command.at.file === at.file) === true &&
        file.text.value.includes(subject),
    ),
  );
}

/** Forms of bash that `/bin/sh` gets, on a machine whose packages show that it is dash. */
export function bashForms(model: Model): Slip[] {
  const stepsWith = (slip: Slip, words: RegExp): Event[] =>
    hostAt(model, slip)
      .ownSteps(words)
      .filter(({ placement }) => isImplied(slip.placement.guards, placement.guards));
  const namesApt = (event: Event): boolean => event.kind !== 'command' || event.command.module !== 'package';
  // A step that asks for the system first shows nothing of it.
  const isForAnySystem = (slip: Slip, { placement }: Event): boolean =>
    placement.guards.some((guard) => TESTS_SYSTEM.test(guard.condition) && !isImplied([guard], slip.placement.guards));
  const slips = slipsOf('bash only')(model).filter(
    (slip) =>
      stepsWith(slip, /^apt(-get)? /).some((step) => namesApt(step) && !isForAnySystem(slip, step)) &&
      stepsWith(slip, /^(yum|dnf) /).length === 0,
  );
  const choosesShell =
    /shell_executable|module_defaults:[^]{0,200}executable:|^executable *=|dash\/sh|bash \/bin\/sh\b/im;
  // Where only its first line names `sh`, a guide may well tell people to hand it to bash.
  const isGivenToBash = ({ at: { file }, placement }: Slip): boolean => {
    const call = new RegExp(
      String.raw`\bbash\b.*\b${escapeRegExp(baseName(file.path))}|\b${escapeRegExp(baseName(file.path))}.*\| *(sudo )?(-\w+ )*bash\b`,
    );
    return placement.flow.entry === file && file.content.startsWith('#!') && model.hasText(call);
  };
  const mayBeTaken = ({ message }: Slip): boolean => message.includes('pipefail') && !model.hasText(WITHOUT_PIPEFAIL);
  return slips.length > 0 && model.hasText(choosesShell)
    ? []
    : uniqueBy(
        slips.flatMap((slip) =>
          isGivenToBash(slip) || MINDS_THE_SHELL.test(slip.at.file.content)
            ? []
            : { ...slip, isMinor: mayBeTaken(slip) || ASKS_FOR_ROOT.test(lineAt(slip.at)) },
        ),
        ({ at }) => at.file,
      );
}
