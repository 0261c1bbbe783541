import { programOf, type Command } from '../../artifacts/command.js';
import type { Model } from '../../cluster/model.js';
import type { Span } from '../../text/span.js';
import { rangeOf, since } from '../../values/version.js';
import { clusterOf, clusters } from '../clusters.js';
import { installsNear, packageVersion } from '../packages/index.js';
import { installs, type Install } from '../packages/pins.js';

/** Docker's containerd.io package on a kubeadm node, with the config.toml that it ships. */
export interface PackagedContainerd {
  readonly installedAt: Span;
  readonly neededAt: Span;
}

const CONFIGURES_OR_REPLACES =
  /etc\/containerd|containerd["']? +config|config\.toml|disabled_plugins|SystemdCgroup|cri-docker|dockershim|\bcri-?o\b/i;
const HARMLESS_SCRIPT = /get\.docker\.com|get-helm/;

function runsUnseenScript(command: Command): boolean {
  if (command.placement.flow.isolated) return false;
  if (command.remote) return !HARMLESS_SCRIPT.test(command.remote.url.value);
  return /^\uE000$|\.(ba)?sh$|^(ba)?sh$|^ansible-(pull|galaxy)$/.test(programOf(command));
}

/** A word in any file counts, since a step that we do not follow, or one that is done by hand, may be behind it. */
function mayBeConfigured({ repository, artifacts }: Model): boolean {
  if (artifacts.unseenRoles.length > 0 || repository.submodules.size > 0) return true;
  return (
    artifacts.commands.some(runsUnseenScript) ||
    repository.paths.some(
      (path) => CONFIGURES_OR_REPLACES.test(path) || CONFIGURES_OR_REPLACES.test(repository.read(path)?.content ?? ''),
    )
  );
}

/** The kubeadm cluster that the package is installed for, or the kubeadm package of a script that only prepares a node. */
function kubeletNeeding(model: Model, install: Install): Span | undefined {
  const { flow } = install.placement;
  const cluster = clusterOf(model, install)?.cluster;
  const kubeadm = installsNear(model, 'kubeadm', install);
  const version = cluster?.versions.kubernetes ?? packageVersion(model, 'kubeadm', install);
  const mayUseDockershim =
    installsNear(model, 'docker', install).length > 0 && since(rangeOf(version), '1.24') !== 'always';
  // On a node that already runs, the package keeps the config that it finds.
  if (flow.isolated || mayUseDockershim || /kubeadm upgrade/.test(flow.entry.content)) return undefined;
  if (cluster) return cluster.installer === 'kubeadm' && kubeadm.length > 0 ? cluster.at : undefined;
  if (model.of(clusters).length > 0) return undefined;
  return kubeadm.find((other) => other.install.placement.flow === flow)?.install.at;
}

export function packagedContainerds(model: Model): PackagedContainerd[] {
  const all = model.of(installs).filter(({ name }) => name.startsWith('containerd'));
  if (all.some(({ name }) => name !== 'containerd.io')) return [];
  const needed = all.flatMap((install) => {
    const neededAt = kubeletNeeding(model, install);
    return neededAt ? [{ installedAt: install.at, neededAt }] : [];
  });
  return needed.length > 0 && mayBeConfigured(model) ? [] : needed;
}
