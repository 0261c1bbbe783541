import { joinedWords } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import { canShareHost, isUnattended } from '../../artifacts/placement.js';
import type { Mistake } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import type { Model } from '../../link/model.js';
import { isYamlName } from '../../text/paths.js';
import { STARTS_NODE } from './missing-folders.js';
import { buildingCommands, isLaterInRun, stepsAround } from './steps.js';

const FROM_OWN_SOURCE =
  /^apt(?:-get)? (?:-\S+ )*install (?!.*(?:-U|--update)\b).*\b(kube(?:adm|let)|containerd\.io|docker-ce)\b/;

/** Installs of kubeadm or Docker's packages from a source that the same script has added, and that apt has not read yet. */
export function unreadSources(model: Model): Mistake[] {
  return model.of(buildingCommands).flatMap((install) => {
    const { command, at, sequence, order } = install;
    const wanted = command.spelling && FROM_OWN_SOURCE.exec(joinedWords(command.argv))?.[1];
    if (!wanted) return [];
    const earlier = stepsAround(model, install).filter(
      (event) => event.sequence === sequence && event.order < order && canShareHost(event, install),
    );
    const source = earlier.find(
      (event) =>
        event.kind === 'write' &&
        event.destination.startsWith('/etc/apt/sources.list') &&
        wordsOf(event).includes(wanted.startsWith('kube') ? 'pkgs.k8s.io' : 'download.docker.com'),
    );
    const isByShell =
      source?.kind === 'write' &&
      source.file?.lacksExecuteBit === true &&
      !source.file.makesFolders &&
      source.at.file === at.file &&
      !isYamlName(at.file.path);
    const mayUpdate = (event: Event): boolean =>
      event.kind === 'opaque' ||
      (event.kind === 'command' &&
        (event.command.remote !== undefined || /update|add-apt|apt-add|^\uE000/.test(wordsOf(event))));
    if (!isByShell || earlier.some((event) => event.order > source.order && mayUpdate(event))) return [];
    return {
      at,
      message: 'apt has not read the source of these packages yet',
      related: { at: source.at, message: 'no `apt-get update` follows this' },
    };
  });
}

/** A reboot in the middle of a script that a tool runs, which ends the script before it has set the node up. */
export function earlyReboots(model: Model): Mistake[] {
  return model.of(buildingCommands).flatMap((reboot) => {
    const { command, at, placement } = reboot;
    if (
      !isUnattended(placement) ||
      !command.spelling ||
      !/^(reboot|systemctl reboot|shutdown -r now)$/.test(joinedWords(command.argv))
    )
      return [];
    // A script that starts again after the reboot asks first whether it is due.
    if (placement.guards.length > 0 || !/\.sh$/.test(at.file.path)) return [];
    const lost = stepsAround(model, reboot).find(
      (event) =>
        event.at.file === at.file &&
        event.at.start > at.start &&
        isLaterInRun(event, reboot) &&
        (STARTS_NODE.test(wordsOf(event)) || /^(apt|apt-get|yum|dnf) .*install.* kube/.test(wordsOf(event))),
    );
    return lost
      ? {
          at,
          message: 'this reboot ends the script, and nothing takes it up again',
          related: { at: lost.at, message: 'this is never done' },
        }
      : [];
  });
}
