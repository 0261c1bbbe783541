import { parseImage } from '../../artifacts/image.js';
import { podSpecOf, type Manifest } from '../../artifacts/manifest.js';
import type { Cluster, VirtualAddress } from '../../cluster/cluster.js';
import type { Model } from '../../cluster/model.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { getOrCreate } from '../../values/collections.js';
import { getItems, getText, getTexts } from '../../values/data.js';
import { firstSet, guessed, valueOf } from '../../values/value.js';
import { clusterOf } from '../clusters.js';
import { variableOf } from '../cni/from-manifests.js';

/** The addresses that MetalLB's and kube-vip's manifests claim, for each cluster. */
export function virtualAddressesByCluster(model: Model): ReadonlyMap<Cluster, readonly VirtualAddress[]> {
  const claimed = new Map<Cluster, VirtualAddress[]>();
  for (const manifest of model.artifacts.manifests) {
    const addresses = claimsOf(manifest);
    const link = addresses.length > 0 && clusterOf(model, { at: manifest.data.at, placement: manifest.placement });
    if (!link) continue;
    model.journal.recognise(manifest.data.at);
    const ours = getOrCreate(claimed, link.cluster, (): VirtualAddress[] => []);
    ours.push(...addresses.map(({ owner, address }) => ({ owner, address: guessed(address, link.guess) })));
  }
  return claimed;
}

function claimsOf(manifest: Manifest): VirtualAddress[] {
  const { apiVersion, kind, data, namespace } = manifest;
  if (apiVersion.startsWith('metallb.io/') && kind.endsWith('AddressPool')) {
    return getTexts(data, 'spec', 'addresses').map((text) => ({ owner: 'MetalLB', address: valueOf(text) }));
  }
  const legacyConfig = kind === 'ConfigMap' && namespace?.value === 'metallb-system' && getText(data, 'data', 'config');
  if (legacyConfig) {
    return getItems(parseYaml(legacyConfig).tree[0], 'address-pools')
      .flatMap((pool) => getTexts(pool, 'addresses'))
      .map((text) => ({ owner: 'MetalLB', address: valueOf(text) }));
  }
  const images = getItems(podSpecOf(manifest), 'containers').flatMap((container) => getText(container, 'image') ?? []);
  if (!images.some((image) => parseImage(image).name === 'kube-vip')) return [];
  return [
    { owner: 'kube-vip', address: firstSet(variableOf(manifest, 'address'), variableOf(manifest, 'vip_address')) },
  ];
}
