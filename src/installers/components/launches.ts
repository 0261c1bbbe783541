import { programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import { pathsOf, type FileArtifact } from '../../artifacts/file.js';
import { canShareHost } from '../../artifacts/placement.js';
import { wordsOf } from '../../hosts/mentions.js';
import { COMPONENT_NAMES, type Component, type ComponentName } from '../../link/component.js';
import type { Model } from '../../link/model.js';
import { parseEnvFile } from '../../syntax/env-file.js';
import { splitWords } from '../../syntax/shell/words.js';
import { maskTemplates } from '../../syntax/template-mask.js';
import { writtenAt } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { firstSet, valueOf } from '../../values/value.js';
import { findArgument, parseArguments } from './arguments.js';
import { isSwitchOf } from './releases.js';
import { componentVersion, versionOfCommand } from './versions.js';

const KUBELET_VARIABLE = /^KUBELET_\w*(ARGS|OPTS)$/;
const KUBELET_FLAGS_FILE =
  /(^|[/.-])kubelet(\.(?!bak|orig|old)\w+)?$|kubelet\.service\.d\/|(^|\/)(kubeadm-flags\.env|\d+-[\w-]+\.conf)$/;
const STARTS_NODE = /kubeadm (init|join)\b(?! phase)|join.?(command|cmd)/i;
/** The packaged unit passes on no others. */
const IN_PACKAGED_UNIT = /^KUBELET_(KUBECONFIG|CONFIG|KUBEADM|EXTRA)_ARGS$/;

/** The components that the files start themselves: from a unit, a static pod or a script. */
export function launchedComponents(model: Model): readonly Component[] {
  return model.artifacts.commands.flatMap((command): Component[] => {
    const launch = launchOf(command);
    if (!launch) return [];
    const { name, words } = launch;
    const given = parseArguments(words, (flag) => isSwitchOf(name, flag));
    const onlyPrints = findArgument(given, 'version', 'help', 'h', 'write-config-to', 'cleanup') !== undefined;
    if (onlyPrints || (given.flags.length === 0 && !command.unit && !command.container)) return [];

    const { at, placement, container } = command;
    const version = firstSet(versionOfCommand(model, command), componentVersion(model, name, command));
    const mounts = container?.mounts.map(({ target }) => valueOf(target));
    return [{ ...given, name, at, placement, startedBy: undefined, version, mounts }];
  });
}

function launchOf(command: Command): { name: ComponentName; words: readonly Text[] } | undefined {
  const program = programOf(command).replace(/-(amd64|arm64|arm)$/, '');
  const [, first, ...rest] = command.argv;
  if (program === 'hyperkube' || command.container?.usesEntrypoint) {
    // Other images have a `proxy` or a `scheduler` of their own.
    const spellings = [first?.value, ...(program.includes('hyperkube') ? [`kube-${first?.value ?? ''}`] : [])];
    const named = COMPONENT_NAMES.find((name) => spellings.includes(name));
    if (named) return { name: named, words: rest };
  }
  const name = COMPONENT_NAMES.find((candidate) => candidate === program);
  return name && { name, words: command.argv.slice(1) };
}

/** Flags for the packaged kubelet unit, from `/etc/default/kubelet` and its like, or from a drop-in. */
export function kubeletFlagFiles(model: Model): readonly Component[] {
  return model.artifacts.files.flatMap((file) =>
    kubeletVariablesOf(model, file).map((value): Component => {
      const { flags, operands } = parseArguments(splitWords(value), (flag) => isSwitchOf('kubelet', flag));
      const place = { at: value.at, placement: file.placement };
      const version = componentVersion(model, 'kubelet', place);

      const openBecause = "the kubelet's unit adds more flags";
      return { ...place, name: 'kubelet', startedBy: undefined, flags, operands, openBecause, version };
    }),
  );
}

/** `kubeadm init` and `join` write their file of flags anew, whatever an earlier step has put there. */
function isReplacedByKubeadm({ artifacts: { events } }: Model, file: FileArtifact): boolean {
  const write = file.destination?.endsWith('/kubeadm-flags.env')
    ? events.find((event) => event.kind === 'write' && event.file === file)
    : undefined;
  // A join that another machine prints is no command that we can read, so it counts by its words.
  const isRun = (event: Event): boolean =>
    event.kind !== 'write' && STARTS_NODE.test(`${wordsOf(event)}\n${writtenAt(event.at)}`);
  return (
    write !== undefined &&
    events.some(
      (event) =>
        event.order > write.order &&
        event.placement.flow === write.placement.flow &&
        canShareHost(event, write) &&
        isRun(event),
    )
  );
}

function kubeletVariablesOf(model: Model, file: FileArtifact): Text[] {
  if (!file.text.value.includes('KUBELET_') || !pathsOf(file).some((path) => KUBELET_FLAGS_FILE.test(path))) return [];
  if (isReplacedByKubeadm(model, file)) return [];
  const text = maskTemplates(file.text);
  const inDropIn = text
    .matchAll(/^[ \t]*Environment=((?:[^\n\\]|\\[^])*)/m)
    .flatMap(({ groups: [, line] }) => (line ? splitWords(line) : []))
    .map((assignment) => assignment.splitOnce('='));
  const inEnvFile = parseEnvFile(text).tree.variables.map(({ name, value }) => [name, value] as const);
  const last = new Map([...inEnvFile, ...inDropIn].map(([name, value]) => [name.value, value]));
  const isPassedOn = (name: string): boolean =>
    IN_PACKAGED_UNIT.test(name) ||
    model.artifacts.entries.some((entry) => [`$${name}`, `\${${name}`].some((use) => entry.text.value.includes(use)));
  return [...last].flatMap(([name, value]) =>
    KUBELET_VARIABLE.test(name) && value?.length && isPassedOn(name) ? [value] : [],
  );
}
