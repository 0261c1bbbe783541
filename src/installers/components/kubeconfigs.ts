import { programOf, type Command } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import type { Manifest } from '../../artifacts/manifest.js';
import type { Placed } from '../../artifacts/placement.js';
import { flagValue, type Component } from '../../link/component.js';
import { locate } from '../../link/locate.js';
import type { Model } from '../../link/model.js';
import { PLACED, Resolver } from '../../link/resolver.js';
import { baseName } from '../../text/paths.js';
import { only } from '../../values/collections.js';
import { get, getItems, getText, lookupString, type Data } from '../../values/data.js';
import { ABSENT, isKnown, known, unknown, type Value } from '../../values/value.js';
import { argumentValue, findArgument, parseArguments, switchValue } from './arguments.js';

/** The cluster entry that a kubeconfig uses. */
export interface Kubeconfig extends Placed {
  readonly server: Value<string>;
  /** The path by which it names the CA. Absent if the CA is inline or missing. */
  readonly caPath: Value<string>;
  /** It checks the certificate against another name than the server's, or not at all. */
  readonly overridesName: boolean;
  /** It holds the certificate of a CA, so it was saved from a cluster that ran. */
  readonly isSaved?: boolean;
  readonly file?: FileArtifact | undefined;
  /** The path that `kubectl config` writes it to. */
  readonly builtAt?: string | undefined;
}

export function isKubeconfig({ apiVersion, kind }: Manifest): boolean {
  return apiVersion === 'v1' && kind === 'Config';
}

export function kubeconfigs(model: Model): readonly Kubeconfig[] {
  const { manifests, commands } = model.artifacts;
  const written = manifests.filter(isKubeconfig);
  return [...written.flatMap(fromManifest), ...commands.flatMap(fromCommand)];
}

function fromManifest({ data, placement, file }: Manifest): Kubeconfig[] {
  const named = (list: string, name: string | undefined): Data | undefined =>
    only(getItems(data, list)) ?? getItems(data, list).find((item) => getText(item, 'name')?.value === name);
  const context = named('contexts', getText(data, 'current-context')?.value);
  const cluster = get(named('clusters', getText(context, 'context', 'cluster')?.value), 'cluster');
  if (!cluster) return [];
  const overridesName =
    get(cluster, 'tls-server-name') !== undefined || getText(cluster, 'insecure-skip-tls-verify')?.value === 'true';
  const [server, caPath] = [lookupString(cluster, 'server'), lookupString(cluster, 'certificate-authority')];
  const isSaved = getText(cluster, 'certificate-authority-data')?.value.startsWith('LS0tLS1CRUdJTi') === true;
  return [{ at: cluster.at, placement, file, server, caPath, overridesName, isSaved }];
}

function fromCommand(command: Command): Kubeconfig[] {
  const { at, placement, argv, env } = command;
  if (programOf(command) !== 'kubectl' || !argv.some(({ value }) => value === 'set-cluster')) return [];
  const given = parseArguments(argv.slice(1), (name) => /^(embed-certs|insecure-skip-tls-verify)$/.test(name));
  const embeds = switchValue(given, 'embed-certs');
  const path = argumentValue(given, 'kubeconfig');
  const caPath =
    embeds.state === 'unknown'
      ? embeds
      : isKnown(embeds) && embeds.value
        ? ABSENT
        : argumentValue(given, 'certificate-authority');
  const overridesName = findArgument(given, 'tls-server-name', 'insecure-skip-tls-verify') !== undefined;
  const builtAt = isKnown(path) ? path.value : env.variables.get('KUBECONFIG')?.value.value;
  return [{ at, placement, server: argumentValue(given, 'server'), caPath, overridesName, builtAt }];
}

function resolver(model: Model): Resolver<Kubeconfig> {
  return new Resolver(model.of(kubeconfigs), model.hints, PLACED);
}

/** The kubeconfig that a component is given. */
export function kubeconfigOf(model: Model, component: Component): Value<Kubeconfig> {
  const path = flagValue(component, 'kubeconfig');
  if (!isKnown(path)) return path;
  const located = locate(model, path.value, component);
  const nearest = (accepts: (kubeconfig: Kubeconfig) => boolean): Kubeconfig | undefined =>
    only(model.of(resolver).resolve(component, accepts).items);
  const exact =
    only(model.of(kubeconfigs).filter(({ file }) => file && located?.files.includes(file))) ??
    nearest(({ builtAt }) => builtAt === path.value);
  const found = exact ?? nearest(({ builtAt }) => baseName(builtAt ?? '') === baseName(path.value));
  if (!found) return unknown(`${path.value} is not in the repository`);

  // A file that is named after its component can be meant for nothing else.
  const isNamedForIt = baseName(path.value).includes(component.name.replace('kube-', ''));
  const guess = exact ? located?.guess : `only its name says that it becomes ${path.value}`;
  return known(found, { at: found.at, guess: isNamedForIt ? undefined : guess });
}
