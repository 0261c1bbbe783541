import { programOf } from '../../artifacts/command.js';
import { canShareHost, type Placed } from '../../artifacts/placement.js';
import { timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { agreedVersion, Resolver, type Resolved } from '../../link/resolver.js';
import { sameSpan, type Span } from '../../text/span.js';
import { groupBy } from '../../values/collections.js';
import { agreed, isKnown, unknown, type Value } from '../../values/value.js';
import { formatVersion, type VersionRange } from '../../values/version.js';
import { installs, type Install } from './pins.js';
import { packageSources, type PackageSource } from './sources.js';

export interface InstallWithSources {
  readonly install: Install;
  /** The sources that its flow sets up for the same machine, as they are at the end of the flow. */
  readonly sources: readonly PackageSource[];
  /** The flow installs another version of the package later, so the sources may have changed by its end. */
  readonly isSuperseded: boolean;
  /** The first package of its command with the same version, since those share their faults. */
  readonly firstPin: Span;
}

/** Why a version is not known where its install is seen to ask for none. */
export const NO_PIN = 'no version is pinned';

const LOOKS_UP_VERSION = /\$\((sudo )?(apt-cache|apt|dnf|yum) /;

function firstPinLike(install: Install, all: readonly Install[]): Span {
  const pinOf = ({ version }: Install): string | undefined => (isKnown(version) ? version.text?.value : undefined);
  const isAlike = (other: Install): boolean =>
    sameSpan(other.command.at, install.command.at) && pinOf(other) === pinOf(install);
  return (all.find(isAlike) ?? install).at;
}

export function installsWithSources(model: Model): readonly InstallWithSources[] {
  const sourcesByFlow = groupBy(model.of(packageSources), ({ placement }) => placement.flow);
  const rounds = groupBy(model.of(installs), ({ placement }) => placement.flow);
  return [...rounds].flatMap(([flow, inFlow]) => {
    const sameMachine = groupBy(inFlow, ({ name, placement }) => `${name} ${placement.machine?.id ?? ''}`);
    return [...sameMachine.values()].flatMap((repeats) =>
      repeats.map((install) => {
        const sources = (sourcesByFlow.get(flow) ?? []).filter((source) => canShareHost(source, install));

        const isSuperseded = repeats.findLast((later) => canShareHost(later, install)) !== install;
        return { install, sources, isSuperseded, firstPin: firstPinLike(install, inFlow) };
      }),
    );
  });
}

function effectiveVersion({ install, sources, isSuperseded }: InstallWithSources): Value<VersionRange> {
  const { name, version, through, at } = install;
  // A pin that the caller gives may well come with another source, but one that is looked up is of this one.
  const isLookedUp = version.state === 'unknown' && LOOKS_UP_VERSION.test(version.text?.display ?? '');
  if (version.state !== 'absent' && !isLookedUp) return version;
  const comesFromSources = name.startsWith('kube') && through !== 'download' && !isSuperseded && sources.length > 0;
  const minor =
    comesFromSources && sources.some(({ layout }) => layout !== 'legacy')
      ? agreed(
          sources.map((source) => source.minor),
          formatVersion,
        )
      : unknown(comesFromSources ? NO_PIN : `${name} is not pinned`, { at });
  return isKnown(minor) || version.state === 'absent' ? minor : version;
}

function packageName({ name }: Install): string {
  return name.replace(/(\.io|-ce)$/, '');
}

function resolvers(model: Model): ReadonlyMap<string, Resolver<InstallWithSources>> {
  const upgradeFlows = new Set(
    model.artifacts.commands
      .filter((command) => programOf(command) === 'kubeadm' && command.argv.some(({ value }) => value === 'upgrade'))
      .map(({ placement }) => placement.flow),
  );
  const byName = groupBy(model.of(installsWithSources), ({ install }) => packageName(install));
  return new Map(
    [...byName].map(([name, named]) => [
      name,
      new Resolver(named, model.hints, {
        positionsOf: ({ install }) => [install],
        staysNear: true,
        // An upgrade script says nothing of what another script finds on its machine.
        isPrivate: ({ install }) => upgradeFlows.has(install.placement.flow),
        sure: { within: 'project', otherwise: `${name} is installed by a script in another folder` },
      }),
    ]),
  );
}

function resolveInstalls(model: Model, name: string, near: Placed): Resolved<InstallWithSources> {
  const { flow, machine } = near.placement;
  // A host that `ssh` reaches may be any of the machines that another flow sets up.
  const anywhere = machine?.id.startsWith('ssh:') ? { placement: { ...near.placement, machine: undefined } } : near;
  const accepts = ({ install }: InstallWithSources): boolean =>
    install.placement.flow === flow
      ? canShareHost(install, near)
      : !machine?.isPrebuilt && canShareHost(install, anywhere);
  return model.of(resolvers).get(name)?.resolve(near, accepts) ?? { items: [] };
}

/** The last install before a step. If it is conditional, the earlier ones may hold too. */
function inForceAt(model: Model, found: Resolved<InstallWithSources>, near: Placed): Resolved<InstallWithSources> {
  const orderOf = (step: Placed): number => model.of(timelines).eventOf(step)?.order ?? NaN;
  const earlier =
    found.by === 'flow' && found.items.length > 1
      ? found.items.filter(({ install }) => orderOf(install.command) < orderOf(near))
      : [];
  const last = earlier.at(-1);
  if (!last) return found;
  return { ...found, items: last.install.placement.guards.length <= near.placement.guards.length ? [last] : earlier };
}

/** The installs of a package that hold where `near` runs. */
export function installsNear(model: Model, name: string, near: Placed): readonly InstallWithSources[] {
  return inForceAt(model, resolveInstalls(model, name, near), near).items;
}

/** The version that a flow's own last pin of a package leaves on the machine. */
export function versionLeftBy(model: Model, name: 'kubelet', near: Placed): Value<VersionRange> {
  const { items, by } = resolveInstalls(model, name, near);
  return agreedVersion(
    { items: by === 'flow' ? items.filter(({ isSuperseded }) => !isSuperseded) : [] },
    effectiveVersion,
  );
}

/** The version of a package where `near` runs: from a pin, a download path, or the minor of its source. */
export function packageVersion(
  model: Model,
  name: 'kubeadm' | 'kubelet' | 'containerd',
  near: Placed,
): Value<VersionRange> {
  const found = inForceAt(model, resolveInstalls(model, name, near), near);
  return found.items.length === 0
    ? unknown(`no step is seen to install ${name}`)
    : agreedVersion(found, effectiveVersion);
}
