import { joinedWords } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, isYamlName } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { HOLE } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { buildingEvents, buildingSteps } from './scope.js';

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
  return work === undefined || line.includes('--dry-run') ? undefined : `run \`${work.replace(/ -\S+(?= )/g, '')}\``;
}

/** With fewer steps under sudo for each without, the script is likely run as root. */
const MIN_WITH_SUDO = 6;

/** A redirection that sudo does not cover, in a script that people start by hand and that has sudo for all the rest. */
function forgottenSudo(model: Model): Mistake[] {
  const byHand = [...model.of(buildingEvents)].filter(([{ entry }]) => entry.path.endsWith('.sh'));
  return byHand.flatMap(([{ entry }, events]) => {
    const own = events.filter(({ at, placement }) => at.file === entry && !placement.machine && !placement.inContainer);
    const steps = uniqueBy(
      own.filter((event) => describeRootsWork(event) !== undefined),
      ({ at }) => entry.position(at.start).line,
    );
    const bare = steps.filter(({ placement }) => placement.user === undefined);
    const [first] = bare;
    // Only `sudo echo ... > file` shows that its author wanted sudo there. Any other script may well be run as root.
    if (
      !first ||
      !/^\s*sudo /.test(entry.lineText(entry.position(first.at.start).line)) ||
      steps.length - bare.length < MIN_WITH_SUDO * bare.length ||
      /\bE?UID\b|id -u\)"? +(-ne|-eq|!?=)|whoami|\broot\b|sudo (su|-i|-s)|\$\{?sudo/i.test(entry.content)
    )
      return [];
    // Whatever names the script may start it as root.
    const isStarted = model.artifacts.entries.some(
      ({ path = '', text }) =>
        path !== entry.path &&
        (path.endsWith('.md')
          ? /\broot\b|sudo (su|-i|-s|\S*sh\b)/i.test(text.value)
          : text.value.includes(baseName(entry.path))),
    );
    return isStarted
      ? []
      : {
          at: first.at,
          message: `sudo does not cover a redirection, and the user's own shell may not ${describeRootsWork(first) ?? ''}`,
        };
  });
}

const MAY_LOG_IN_AS_ROOT =
  /(user[:=] *["']?|-u +|--user[ =])root\b|\broot@|\bas root\b|ansible-playbook.* (-b|--become)\b|\.(become|sudo) = |become *= *(true|yes)|ansible_become *[:=]/i;
const MIN_WITH_BECOME = 2;

/** A task without `become`, in a playbook that has it for others and never logs in as root. */
function forgottenBecome(model: Model): Mistake[] {
  return [...model.of(buildingEvents)].flatMap(([{ entry }, events]) => {
    // Only a task on the control machine starts in a folder of the repository.
    const own = events.filter(
      ({ at, placement }) =>
        isYamlName(at.file.path) && !placement.inContainer && (placement.cwd ?? '/').startsWith('/'),
    );
    const isPlaybook = model.artifacts.reviews.some(
      (review) => review.placement.flow.entry === entry && review.audiences().length > 0,
    );
    const steps = isPlaybook
      ? uniqueBy(
          own.filter((event) => describeRootsWork(event) !== undefined),
          ({ at, placement }) => `${spanKey(at)} ${placement.user ?? ''}`,
        )
      : [];
    // A script that a task only puts in place has a sequence of its own.
    const asRoot = new Set(steps.flatMap(({ placement, sequence }) => (placement.user === 'root' ? sequence : [])));
    const bare = steps.filter(({ placement, sequence }) => placement.user === undefined && asRoot.has(sequence));
    const [first] = bare;
    if (!first || steps.length - bare.length < MIN_WITH_BECOME) return [];
    const isExplained =
      model.artifacts.entries.some(({ text }) => MAY_LOG_IN_AS_ROOT.test(text.value.replaceAll('become_user', ''))) ||
      /become(_user)?: *["']?\{\{/.test(first.at.file.content + entry.content);
    return isExplained
      ? []
      : {
          at: first.at,
          message: `the playbook's other tasks use \`become\`, and without it this one may not ${describeRootsWork(first) ?? ''}`,
        };
  });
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
    if (work === undefined || asksWhoRuns || /\bE?UID\b|id -u\)"? +(-ne|-eq|!?=)|whoami/.test(at.file.content))
      return [];
    const mayOwnFolder =
      event.kind === 'write' &&
      hostAt(model, event).names(/^(chown|chmod|setfacl) .* \/(etc|usr|var)\//) &&
      !/^\/etc\/(apt|sysctl|modules|hosts|fstab)/.test(event.destination);
    return mayOwnFolder ? [] : { at, message: `this step runs as \`${user ?? ''}\`, who may not ${work}` };
  });
  return uniqueBy([...found, ...forgottenSudo(model), ...forgottenBecome(model)], ({ at }) => at.file);
}
