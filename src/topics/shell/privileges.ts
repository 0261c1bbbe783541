import { joinedWords } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { anyHostOf, timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { isYamlName } from '../../text/paths.js';
import { lineAt } from '../../text/span.js';
import { escapeRegExp, HOLE } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { weighed } from './stakes.js';
import { buildingSteps, stepsAround } from './steps.js';

const FOR_ROOT_ONLY =
  /^(kubeadm (init|join|reset|upgrade)|k3s (server|agent)(?!.*--rootless)|(apt|apt-get|yum|dnf)( -\S+)* (install|update|upgrade)|swapoff|modprobe|sysctl (-w|-p|--system))\b/;

const CHANGES_SERVICE = /^systemctl (enable|start|restart|daemon-reload)\b(?!.*--user)/;

function describeRootsWork(event: Event): string | undefined {
  if (event.kind === 'write')
    return /^\/(etc|usr(\/local)?\/s?bin|var\/lib\/(rancher|kubelet))\//.test(event.destination) &&
      !event.file?.makesFolders
      ? `write \`${event.destination.replaceAll(HOLE, '...')}\``
      : undefined;
  if (event.kind === 'opaque' || event.command.container) return undefined;
  const { command } = event;
  const line = joinedWords(command.argv);
  const [work] = FOR_ROOT_ONLY.exec(line) ?? (command.spelling && CHANGES_SERVICE.exec(line)) ?? [];
  return work === undefined || / --(dry-run|help|simulate)\b/.test(line)
    ? undefined
    : `run \`${work.replace(/ -\S+(?= )/g, '')}\``;
}

/** A playbook that people start by hand, and that never asks for root, is given `--become` on the command line. */
function mayGetBecome(model: Model, event: Event): boolean {
  const { flow } = event.placement;
  return (
    isYamlName(flow.entry.path) &&
    /^\W*hosts:|import_playbook:/m.test(flow.entry.content) &&
    !stepsAround(model, event).some(({ placement }) => placement.user === 'root')
  );
}

/** A module does nothing, and so needs no root, where its work is done already. So does `modprobe`. */
function mayFindItDone(model: Model, event: Event): boolean {
  const isRoots = ({ placement }: Event): boolean => placement.user === 'root';
  if (event.kind === 'write')
    return (
      isYamlName(event.at.file.path) &&
      !/>|\b(tee|cp|mv|sed) /.test(lineAt(event.at)) &&
      model
        .of(timelines)
        .writesTo(event.destination)
        .some((write) => isRoots(write) && write.at.file !== event.at.file)
    );
  if (event.kind !== 'command') return false;
  const { argv, spelling } = event.command;
  const [program, subject] = [argv[0]?.value ?? '', argv.at(-1)?.value ?? ''];
  if (spelling && program !== 'modprobe') return false;
  return anyHostOf(model, event)
    .steps(new RegExp(`^${escapeRegExp(program)} (.* )?${escapeRegExp(subject)}( |$)`, 'm'))
    .some(({ event: other }) => other.kind === 'command' && isRoots(other));
}

/** In each file, the first step that only root may take and that another user does. */
export function unprivilegedSteps(model: Model): Mistake[] {
  const found = model.of(buildingSteps).flatMap((event) => {
    const {
      placement: { user, inContainer },
      at,
    } = event;
    const work = user === undefined || user === 'root' || inContainer ? undefined : describeRootsWork(event);
    // A script that asks who runs it may start itself again as root.
    const asksWhoRuns =
      event.placement.guards.some(({ condition }) => /\bE?UID\b/.test(condition)) ||
      (event.kind === 'command' && event.command.spelling?.text.value.startsWith('$'));
    if (
      work === undefined ||
      asksWhoRuns ||
      mayGetBecome(model, event) ||
      mayFindItDone(model, event) ||
      /\bE?UID\b|id -u\)"? +(-ne|-eq|!?=)|whoami|\bsudo .*\$(\{?0\b|\{?BASH_SOURCE)/.test(at.file.content)
    )
      return [];
    const isSystemFile = event.kind === 'write' && /^\/etc\/(apt|sysctl|modules|hosts|fstab)/.test(event.destination);
    const opened = event.kind === 'write' && (isSystemFile ? `${escapeRegExp(event.destination)}$` : '/(etc|usr|var)/');
    const mayOwnFolder =
      opened &&
      anyHostOf(model, event).names(new RegExp(`^(chown|chmod|setfacl|install(?=.* -o (?!root))) .* ${opened}`));
    return mayOwnFolder ? [] : { at, message: `this step runs as \`${user ?? ''}\`, who may not ${work}` };
  });
  const gravestFirst = weighed(model, found).sort((a, b) => Number(a.isMinor) - Number(b.isMinor));
  return uniqueBy(gravestFirst, ({ at }) => at.file);
}
