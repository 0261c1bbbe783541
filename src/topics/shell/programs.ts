import { joinedWords, programOf } from '../../artifacts/command.js';
import type { CommandEvent, Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import type { Model } from '../../link/model.js';
import { firstLineOf, spanKey } from '../../text/span.js';
import { HOLE } from '../../text/text.js';
import { groupBy, uniqueBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import { buildingCommands, isLaterInRun, isTyped, machineAt } from './steps.js';

/** A program that no stock system has. */
interface Tool {
  readonly name: string;
  /** The commands that need it. Those that ask for its version or tidy up may well expect to fail. */
  readonly use: RegExp;
  /** A word of any step that may bring it. */
  readonly broughtBy: RegExp;
}

const service = (name: string): string =>
  String.raw`systemctl (--now )?(enable|start|restart) (--now )?${name}(\.service)?( |$)`;
const tool = (name: string, use: string, broughtBy = name): Tool => ({
  name,
  use: new RegExp(`^(${use})`),
  broughtBy: new RegExp(broughtBy),
});

const TOOLS: readonly Tool[] = [
  tool('kubeadm', 'kubeadm (init|join|config images)'),
  tool('kubelet', service('kubelet'), 'kubelet|kubeadm'),
  tool('kubectl', 'kubectl (apply|create|taint|label)', 'kubectl|kubeadm|k3s|k0s|rke2|microk8s'),
  tool('containerd', `containerd config|${service('containerd')}`, 'containerd|docker'),
  tool('docker', `docker (run|pull|load)|${service('docker')}`),
  tool('k3s', service('k3s')),
  tool('haproxy', service('haproxy')),
  tool('keepalived', service('keepalived')),
  tool('helm', 'helm (install|upgrade|repo|template)'),
  tool('cilium', 'cilium install', 'cilium-(cli|linux)|bin/cilium|install.* cilium'),
];

const CHANGES_NOTHING =
  /^(mkdir|chmod|chown|modprobe|sysctl|sed|grep|rm|systemctl|apt-mark|gpg|kubectl|helm|kubeadm|containerd) /;
const INSTALLS =
  /^(apt|apt-get|yum|dnf|zypper|snap) (-\S+ )*install |^\S*(get[.-](k3s|docker|helm))|^\/usr\/(local\/)?s?bin\/[\w-]+\n/;

/** Whether a step may put a program on its machine. Settings and the programs' own commands do not. */
function mayInstall(event: Event): boolean {
  if (event.kind === 'write') return !/^\/etc\/(?!systemd)|\.(ya?ml|conf|toml|json|md)$/.test(event.destination);
  return event.kind === 'opaque' || !CHANGES_NOTHING.test(wordsOf(event));
}

/** The file that runs two steps in their order, if it is neither of theirs. */
export function orderedBy(first: Event, second: Event): Mistake['orderedAt'] {
  const { entry } = first.placement.flow;
  return first.at.file === second.at.file || [first, second].some(({ at }) => at.file === entry)
    ? undefined
    : firstLineOf(entry);
}

function mistakeAbout(model: Model, { name, broughtBy }: Tool, use: CommandEvent): Mistake | undefined {
  const { at, placement } = use;
  if (use.onFailure === 'expected') return undefined;
  const host = machineAt(model, use);
  const providers = host.steps(broughtBy).flatMap(({ event }) => (mayInstall(event) ? event : []));
  const unnamed = host.names(
    /^(apt|apt-get|yum|dnf|snap|brew|nix\S*) .*install.* \uE000|^(tar|unzip|dpkg|rpm|install|cp|mv) .*(\uE000|\*)\S* .*bin\b/,
  );
  if (unnamed || providers.some((event) => !isLaterInRun(event, use))) return undefined;
  const late = providers.find((event) => INSTALLS.test(wordsOf(event)));
  return late && isImplied(placement.guards, late.placement.guards)
    ? {
        at,
        message: `\`${name}\` is needed here, and is installed only later`,
        related: { at: late.at, message: 'it is installed here' },
        orderedAt: orderedBy(use, late),
      }
    : undefined;
}

function firstOnEachMachine(uses: readonly CommandEvent[]): CommandEvent[] {
  const inFlows = [...groupBy(uses, ({ placement }) => placement.flow).values()];
  return inFlows.flatMap((inFlow) =>
    uniqueBy(
      uniqueBy(inFlow, ({ placement }) => placement.machine?.id),
      ({ at }) => spanKey(at),
    ),
  );
}

/** On each machine, the first command that needs a program which is not there yet. */
export function uninstalledPrograms(model: Model): Mistake[] {
  const commands = model
    .of(buildingCommands)
    .filter(({ command }) => !command.container && !command.placement.inContainer && !command.unit);
  return TOOLS.flatMap((each) => {
    const uses = commands.filter(
      ({ command }) => each.use.test(joinedWords(command.argv)) && (each.name !== 'kubectl' || isTyped(command)),
    );
    return firstOnEachMachine(uses).flatMap((use) => mistakeAbout(model, each, use) ?? []);
  });
}

/** Charts of a repository that Helm has not been given. */
export function unknownChartSources(model: Model): Mistake[] {
  const installs = model
    .of(buildingCommands)
    .filter(
      ({ command }) =>
        programOf(command) === 'helm' && isTyped(command) && /^(install|upgrade)$/.test(command.argv[1]?.value ?? ''),
    );
  return installs.flatMap((install): Mistake[] => {
    const words = install.command.argv;
    const chart = words.find(
      ({ value }, index) =>
        index > 1 &&
        /^[a-z][\w-]*\/[\w-]+$/.test(value) &&
        !/^-(f|-(values|set|kubeconfig))/.test(words[index - 1]?.value ?? ''),
    );
    const [source = ''] = chart?.value.split('/') ?? [];
    if (
      !chart?.verbatim ||
      // These name a folder, or come with their repository.
      /^(charts?|helm|deploy|install|bin)$/.test(source) ||
      words.some(({ value }) => value.startsWith('--repo')) ||
      model.repository.paths.some((path) => `/${path}`.includes(`/${source}/`) && path.endsWith('Chart.yaml'))
    )
      return [];
    const host = machineAt(model, install);
    const additions = host
      .steps(/helm.* repo add|helm init|helm_repo|repositories\.yaml|^(git|tar|unzip) /)
      .map(({ event }) => event);
    const nameOf = (event: Event): string => /repo add (?:--\S+ )*(\S+)/.exec(wordsOf(event))?.[1] ?? HOLE;
    const own = additions.filter((event) => nameOf(event) === source || nameOf(event).includes(HOLE));
    if (own.some((event) => !isLaterInRun(event, install))) return [];
    const late = own.find((event) => nameOf(event) === source);
    if (late)
      return [
        {
          at: chart.at,
          message: `the chart repository \`${source}\` is added only later`,
          related: { at: late.at, message: 'it is added here' },
        },
      ];
    // A Helm that was there before may have been given it by hand.
    const hasNewHelm = host.ownSteps(/get.helm|install helm|helm-v/).length > 0;
    return hasNewHelm ? [{ at: chart.at, message: `no step adds the chart repository \`${source}\`` }] : [];
  });
}
