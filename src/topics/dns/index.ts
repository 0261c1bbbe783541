import type { Manifest } from '../../artifacts/manifest.js';
import type { Placed } from '../../artifacts/placement.js';
import { kubeletDns } from '../../installers/components/network.js';
import { clusterOf, clusters } from '../../installers/index.js';
import type { Linking } from '../../link/cluster.js';
import type { Model, Reader } from '../../link/model.js';
import type { Text } from '../../text/text.js';
import { getText } from '../../values/data.js';
import { isKnown, type Value } from '../../values/value.js';
import { chartSources } from './chart.js';
import { compose, defaultRootBlock, splicedDomain } from './compose.js';
import { readCorefile, type Corefile, type ServerBlock, type Source } from './corefile.js';
import { corefilesIn, fileRuntime, loadedFiles, unattendedRuntime } from './files.js';
import { customConfigs, customSource, customVolume } from './k3s-custom.js';
import { kubespraySources } from './kubespray.js';
import { kubeletsBeside } from './lone-kubelets.js';
import { CONFIG_FOLDER, installerRuntime, type Runtime } from './runtime.js';
import type { Plugin } from './setup/index.js';
import {
  configMapsWithOtherKeys,
  filesOf,
  keyLoadedBy,
  labelsOf,
  manifestsOfKind,
  workloadRuntime,
  workloadsOf,
  type Workload,
} from './workload.js';

const HAS_KUBERNETES = /^[ \t]*kubernetes\b/m;

function roleOf(
  text: Text,
  { name, namespace }: Manifest,
  workload: Workload | undefined,
  runtime: Runtime,
): Source['role'] {
  if (runtime.build === 'node-cache' || /^node-?local-?dns$/.test(name?.value ?? '')) return 'node-local';
  const isSystem = namespace?.value === 'kube-system';
  if (name?.value === 'coredns' && isSystem) return 'cluster';
  const isLabelled = workload && getText(labelsOf(workload.manifest), 'k8s-app')?.value === 'kube-dns';
  const isInPlace = (isSystem || !namespace) && name?.value === 'coredns';
  return HAS_KUBERNETES.test(text.value) && (isLabelled === true || isInPlace) ? 'cluster' : 'other';
}

/** A cluster's Corefile with no workload of its own runs in the installer's. */
function withInstaller(model: Model, source: Source): Source {
  const { cluster, guess, role, runtime } = source;
  const installed =
    role === 'cluster' && cluster && runtime.build === 'unknown' && installerRuntime(model, cluster, guess);
  if (!installed) return source;
  const custom = model.of(customConfigs).filter((config) => config.cluster === cluster && !config.foreignNamespace);
  return {
    ...source,
    runtime: { ...installed, folder: runtime.folder, volumes: [...runtime.volumes, ...custom.map(customVolume)] },
  };
}

function configMapSources(model: Model): Source[] {
  return manifestsOfKind(model, 'ConfigMap').flatMap((manifest) => {
    const usual = getText(manifest.data, 'data', 'Corefile');
    const hasCorefile = usual !== undefined || model.of(configMapsWithOtherKeys).has(manifest.name?.identity);
    if (!hasCorefile || manifest.name?.value === 'coredns-custom') return [];
    const placed: Placed = { at: manifest.data.at, placement: manifest.placement };
    const sourceFor = (text: Text, runtime: Runtime, workload?: Workload): Source => ({
      ...placed,
      ...clusterOf(model, placed),
      text,
      runtime,
      role: roleOf(text, manifest, workload, runtime),
      writtenAt: [placed.at, text.at, workload?.container.at],
    });
    const workloads = workloadsOf(model, manifest);
    if (workloads.length > 0 || !usual) {
      return workloads.flatMap((workload) => {
        const text = getText(manifest.data, 'data', keyLoadedBy(workload) ?? 'Corefile');
        return text ? [sourceFor(text, workloadRuntime(model, workload), workload)] : [];
      });
    }
    const volumes = [{ folder: CONFIG_FOLDER, files: filesOf(manifest), isComplete: false }];
    return [withInstaller(model, sourceFor(usual, { ...unattendedRuntime(model), volumes }))];
  });
}

function fileSources(model: Model): Source[] {
  return model.artifacts.files.flatMap((file) =>
    (model.of(loadedFiles).has(file) ? [file.text] : corefilesIn(file)).map((text) => {
      const placed: Placed = { at: text.at, placement: file.placement };
      const role = HAS_KUBERNETES.test(text.value) ? 'cluster' : 'other';
      const runtime = fileRuntime(model, file);
      const inPod = role === 'cluster' ? { defaultPort: unattendedRuntime(model).defaultPort } : {};

      return withInstaller(model, {
        ...placed,
        ...clusterOf(model, placed),
        text,
        role,
        writtenAt: [text.at],
        runtime: { ...runtime, ...inPod },
      });
    }),
  );
}

/** What the installers deploy where the repository has no Corefile for the cluster. */
function defaultSources(model: Model, written: readonly Source[]): Source[] {
  const served = new Set(written.filter(({ role }) => role === 'cluster').map(({ cluster }) => cluster));
  return model.of(clusters).flatMap((cluster): Source[] => {
    const runtime = installerRuntime(model, cluster, undefined);
    if (!runtime) return [];
    const rendered = kubespraySources(model, cluster, runtime);
    if (rendered.length > 0) return rendered;
    if (served.has(cluster)) return [];
    const text = compose(defaultRootBlock(splicedDomain(cluster.dns.domain)));
    return [{ at: cluster.at, placement: cluster.placement, text, role: 'cluster', runtime, cluster }];
  });
}

function withAssumedVersion({ hints }: Model, source: Source): Source {
  const version = hints.assumed('coredns', source.at.file.path);
  const { runtime } = source;
  if (!version || runtime.build === 'node-cache') return source;
  return { ...source, runtime: { ...runtime, version, build: runtime.build === 'custom' ? 'custom' : 'stock' } };
}

export function corefiles(model: Model): readonly Corefile[] {
  const own = [...configMapSources(model), ...fileSources(model), ...chartSources(model)];
  // A Corefile of the repository's own replaces the base that would import the keys.
  const replaced = new Set(own.filter(({ role }) => role === 'cluster').map(({ cluster }) => cluster));
  const custom = model
    .of(customConfigs)
    .map((config) =>
      customSource(model, replaced.has(config.cluster) ? { ...config, isForK3s: false, cluster: undefined } : config),
    );
  const written = [...own, ...custom];
  return [...written, ...defaultSources(model, written)].map((source) =>
    readCorefile(withAssumedVersion(model, source)),
  );
}

const DOMAIN_FROM_VARIABLE = /^clusterDomain: *["']?\$/m;

/** A script that we did not follow writes the kubelets' domain, where another file only has the usual one. */
function mayBeSetElsewhere(model: Model, domain: Value<string>): boolean {
  return (
    isKnown(domain) &&
    domain.value === 'cluster.local' &&
    !DOMAIN_FROM_VARIABLE.test(domain.at?.file.content ?? '') &&
    model.hasText(DOMAIN_FROM_VARIABLE)
  );
}

/** Each cluster's Corefile, with the domain that kubelets give to the pods that ask it. */
export function servedKubelets(model: Model): (Linking & { corefile: Corefile; kubeletDomain: Value<string> })[] {
  const all = model.of(corefiles).filter(({ role }) => role === 'cluster');
  return all.flatMap((corefile) => {
    const { cluster } = corefile;
    // With no installer, nothing says which of several Corefiles a kubelet asks.
    const dns = cluster?.dns ?? (all.length === 1 ? kubeletDns(kubeletsBeside(model, corefile)) : undefined);
    if (!dns || mayBeSetElsewhere(model, dns.kubeletDomain)) return [];
    return [{ corefile, linkGuess: corefile.guess, kubeletDomain: dns.kubeletDomain }];
  });
}

export interface PluginUse {
  readonly corefile: Corefile;
  readonly block: ServerBlock;
  readonly plugin: Plugin;
}

export function pluginUses(model: Model): readonly PluginUse[] {
  return model
    .of(corefiles)
    .flatMap((corefile) =>
      corefile.blocks.flatMap((block) => block.plugins.map((plugin) => ({ corefile, block, plugin }))),
    );
}

/** A reader of the uses of these plugins that CoreDNS accepts. */
export function usesOf(...names: string[]): Reader<readonly PluginUse[]> {
  return (model) =>
    model
      .of(pluginUses)
      .filter(
        ({ plugin }) => names.includes(plugin.name.value) && plugin.faults.every(({ effect }) => effect !== undefined),
      );
}
