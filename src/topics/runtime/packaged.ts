import { KUBERNETES } from '../../data/facts.js';
import { holds } from '../../data/lifetime.js';
import { clusterOf, clusters } from '../../installers/index.js';
import { installsNear, packageVersion } from '../../installers/packages/index.js';
import { installs, PINS_ELSEWHERE, type Install } from '../../installers/packages/pins.js';
import { anyHostOf, hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import type { Span } from '../../text/span.js';
import { isKnown } from '../../values/value.js';
import { rangeOf } from '../../values/version.js';

/** Docker's containerd.io package on a kubeadm node, with the config.toml that it ships. */
export interface PackagedContainerd {
  readonly installedAt: Span;
  readonly neededAt: Span;
}

const CONFIGURES_OR_REPLACES =
  /etc\/containerd|^\[plugins\b|containerd["']? +config|disabled_plugins|SystemdCgroup|cri-docker|dockershim|\bcri-?o\b/im;

/** The kubeadm cluster that the package is installed for, or the kubeadm package of a script that only prepares a node. */
function kubeletNeeding(model: Model, install: Install): Span | undefined {
  const { flow } = install.placement;
  const cluster = clusterOf(model, install)?.cluster;
  const kubeadm = installsNear(model, 'kubeadm', install);
  const version = cluster?.versions.kubernetes ?? packageVersion(model, 'kubeadm', install);
  // Every source's newest kubeadm is past dockershim, and the newest Docker brings the package.
  const takesNewest =
    !isKnown(version) &&
    !anyHostOf(model, install).names(PINS_ELSEWHERE) &&
    kubeadm.length > 0 &&
    [...kubeadm, ...installsNear(model, 'docker', install)].every((each) => each.install.version.state === 'absent');
  const mayUseDockershim =
    installsNear(model, 'docker', install).length > 0 &&
    !takesNewest &&
    holds(KUBERNETES.dockershimRemoved, rangeOf(version)) !== 'always';
  // On a node that already runs, the package keeps the config that it finds.
  if (
    flow.isolated ||
    mayUseDockershim ||
    anyHostOf(model, install)
      .steps(/kubeadm upgrade/)
      .some(({ event }) => event.kind === 'command' && event.placement.flow === flow)
  )
    return undefined;
  if (cluster) return cluster.installer.hasPreflightChecks && kubeadm.length > 0 ? cluster.at : undefined;
  if (model.of(clusters).length > 0) return undefined;
  return kubeadm.find((other) => other.install.placement.flow === flow)?.install.at;
}

export function packagedContainerds(model: Model): PackagedContainerd[] {
  const named = (wanted: string): Install[] => model.of(installs).filter(({ name }) => name === wanted);
  if (named('containerd').length > 0) return [];
  // docker-ce depends on the package.
  const all = named(named('containerd.io').length > 0 ? 'containerd.io' : 'docker-ce');
  return all.flatMap((install) => {
    const neededAt = kubeletNeeding(model, install);
    return neededAt && !hostAt(model, install).mayTouch(CONFIGURES_OR_REPLACES)
      ? [{ installedAt: install.at, neededAt }]
      : [];
  });
}
