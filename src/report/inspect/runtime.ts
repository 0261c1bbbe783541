import type { Event } from '../../artifacts/event.js';
import { siteOf } from '../../artifacts/folders.js';
import { KUBERNETES } from '../../data/facts.js';
import { holds } from '../../data/lifetime.js';
import { mayTouchAnything, wordsOf } from '../../hosts/mentions.js';
import { straySetting } from '../../installers/kubespray/likely.js';
import { setupOf } from '../../installers/kubespray/view.js';
import { machinesOf, type Cluster } from '../../link/cluster.js';
import { anyHostOf } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { isNamed, isOfOtherInstaller, valueInUse, valueNamed } from '../../link/named-values.js';
import { isSetAside } from '../../link/standing.js';
import type { Span } from '../../text/span.js';
import { runtimeOf } from '../../topics/runtime/choice.js';
import { own } from '../../values/collections.js';
import { ABSENT, convert, isKnown, known, unknown, type Value } from '../../values/value.js';
import type { VersionRange } from '../../values/version.js';

const NAMES = { containerd: 'containerd', crio: 'CRI-O', 'cri-o': 'CRI-O', docker: 'Docker' };
const VARIABLES = String.raw`(?:\w+_)?(?:(?:container_?)?runtime|cri|container_(?:manager|engine))(?:_(?:type|name))?`;
const WORDS = /containerd|cri-?o\b|docker/;
const CONTAINERD = /containerd(?!isk)/;
const CRIO = /cri-?o\b/;
const DOCKER = /docker(\.io(?!\/)|\.sh\b|-ce|-ee|-engine)|get\.docker|(install|enable|start).* docker\b/;
/** Docker's packages bring containerd along, and only a cluster that uses it sets it up. */
const SETS_UP_CONTAINERD = /\/etc\/containerd|containerd (config|--)|containerd\.sock|systemctl.* containerd/;
const UNSAID = 'no step says which runtime the kubelet uses';

function parseRuntime(written: string): string | undefined {
  return own(NAMES, written.toLowerCase());
}

function runtimeIn(socket: string): string | undefined {
  return parseRuntime(/cri-?o|docker|containerd/.exec(socket)?.[0] ?? '');
}

/** The steps that name a runtime, of the nearest kind that has any: the run's own first, and a guide's last. */
function stepsNear(model: Model, cluster: Cluster): Event[] {
  const steps = anyHostOf(model, cluster)
    .steps(WORDS)
    .filter(({ event }) => !mayTouchAnything(event) && !isOfOtherInstaller(event.at.file.path, cluster))
    .filter(({ event }) => [CONTAINERD, CRIO, DOCKER].some((words) => words.test(wordsOf(event))));
  const inUse = steps.filter(
    ({
      event: {
        placement: { flow },
      },
    }) => !flow.isolated && !isSetAside(flow.entry.path) && !flow.entry.path.startsWith('.git'),
  );
  const rungs = [
    steps.filter(({ event }) => event.placement.flow === cluster.placement.flow),
    inUse.filter(({ event }) => siteOf(event) === siteOf(cluster)),
    inUse,
  ];
  return (rungs.find(({ length }) => length > 0) ?? steps).map(({ event }) => event);
}

function installedRuntime(model: Model, cluster: Cluster, version: Value<VersionRange>): Value<string> {
  const name = runtimeOf(model, cluster);
  const steps = stepsNear(model, cluster);
  const naming = (words: RegExp): Span | undefined => steps.find((event) => words.test(wordsOf(event)))?.at;
  const [containerd, crio, docker, setUp] = [CONTAINERD, CRIO, DOCKER, SETS_UP_CONTAINERD].map(naming);
  // Where the files can install several, a variable picks one.
  const hasChoice = [setUp, crio, docker].filter(Boolean).length !== 1;
  const picked = hasChoice ? valueInUse(model, VARIABLES, parseRuntime, cluster) : undefined;
  if (picked) return picked;
  if (name === 'Docker' || (name === 'CRI-O' && (crio ?? steps.length === 0)))
    return known(name, { at: name === 'Docker' ? docker : crio });
  const lacksDockershim = isKnown(version) ? holds(KUBERNETES.dockershimRemoved, version.value) : 'sometimes';
  const isPreferred =
    lacksDockershim === 'never' && !naming(/\/etc\/containerd|containerd config|(socket|endpoint)\W.{0,30}containerd/i);
  if (docker && isPreferred) return known('Docker', { at: docker, guess: UNSAID });
  if (setUp) return known('containerd', { at: setUp });
  if (crio) return known('CRI-O', { at: crio, guess: UNSAID });
  if (docker && lacksDockershim !== 'always') return known('Docker', { at: docker, guess: UNSAID });
  const at = containerd ?? docker;
  if (at) return known('containerd', { at });
  // A role from elsewhere may install it.
  const spoken = (
    [
      ['containerd', CONTAINERD],
      ['CRI-O', CRIO],
      [
        lacksDockershim === 'always' ? 'containerd' : 'Docker',
        /^ *- (role: *|name: *|src: *)?[\w./-]{0,80}docker[\w-]*$|install.{0,20}docker\b/m,
      ],
    ] as const
  ).find(([, words]) => isNamed(model, words, cluster));
  return spoken
    ? known(spoken[0], { source: 'the files name it', guess: 'no step is seen to install it' })
    : unknown('no step is seen to install one');
}

/** The container runtime of a cluster's nodes. `version` is the Kubernetes that it most likely has. */
export function runtimeShown(model: Model, cluster: Cluster, version: Value<VersionRange>): Value<string> {
  const stray = straySetting(model, cluster, 'container_manager');
  if (stray) return { ...stray, value: parseRuntime(stray.value) ?? stray.value };
  const told = [
    ...cluster.nodes.map(({ runtime }) => runtime),
    setupOf(model, cluster)?.settings.string('container_manager') ?? ABSENT,
  ].find(({ state }) => state !== 'absent');
  const name = runtimeOf(model, cluster);
  // Arms that we cannot choose between may each name another socket.
  const sockets = new Set(cluster.nodes.flatMap(({ runtime }) => (isKnown(runtime) ? runtimeIn(runtime.value) : [])));
  const picked = sockets.size > 1 ? valueInUse(model, VARIABLES, parseRuntime, cluster) : undefined;
  if (picked) return picked;
  if (told?.state === 'known' && name) return { ...told, value: runtimeIn(told.value) ?? name };
  const { installer } = cluster;
  if (!installer.bringsRuntime) return installedRuntime(model, cluster, version);
  const source = `${installer.name} default`;
  // It uses its own containerd whatever else is installed, unless a node is told otherwise.
  if (installer.embedsKubernetes)
    return (
      cluster.nodes.map(({ runtime }) => convert(runtime, runtimeIn)).find(isKnown) ?? known('containerd', { source })
    );
  const named = valueNamed(model, 'container_manager', parseRuntime, cluster);
  if (named) return named;
  // Its old releases, which had this name for the group, used Docker.
  const isOld = isKnown(version)
    ? holds(KUBERNETES.dockershimRemoved, version.value) === 'never'
    : machinesOf(cluster).some(({ groups }) => groups.includes('kube-master'));
  if (isOld || isNamed(model, /\bcontainer_manager\b/, cluster)) return told ?? unknown('it depends on its release');
  return known('containerd', { source, guess: 'no file names another value' });
}
