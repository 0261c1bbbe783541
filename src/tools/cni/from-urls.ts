import { programOf } from '../../artifacts/command.js';
import type { Placement } from '../../artifacts/placement.js';
import type { Model } from '../../cluster/model.js';
import type { Text } from '../../text/text.js';
import { convert, known, unknown, valueOf, type Value } from '../../values/value.js';
import type { Cidr } from '../../values/ip.js';
import { parseVersion } from '../../values/version.js';
import { defaultPool, poolOf, type Plugin, type PluginName } from './plugin.js';

interface StockManifest {
  readonly url: RegExp;
  readonly name: PluginName;
  /** It spells out its default pool, where the others leave it to the cluster. */
  readonly hasPool: boolean;
}

const STOCK_MANIFESTS: readonly StockManifest[] = [
  { url: /\/(flannel-io|coreos)\/flannel\/.*kube-flannel\.ya?ml$/, name: 'flannel', hasPool: true },
  { url: /(projectcalico|tigera\.io).*\/calico(-vxlan|-typha|-etcd)?\.yaml$/, name: 'Calico', hasPool: false },
  { url: /(projectcalico|tigera\.io).*\/custom-resources\.yaml$/, name: 'the Calico operator', hasPool: true },
  {
    url: /weave\.works\/k8s\/net|\/weave-daemonset-k8s[^/]*\.yaml|reweave\.azurewebsites/,
    name: 'Weave',
    hasPool: true,
  },
];

/** Plugins that are installed from upstream's URL, directly or through a saved copy. */
export function pluginsFromUrls({ artifacts }: Model): Plugin[] {
  const applied = artifacts.commands
    .filter((command) => /^(kubectl|k3s|k)$/.test(programOf(command)))
    .filter(({ argv }) => argv.some(({ value }) => value === 'apply' || value === 'create'))
    .flatMap(({ argv, placement }) => argv.flatMap((word) => stockPlugin(word, placement, true)));
  const saved = artifacts.files.flatMap(({ url, history = [], placement, destination }) => {
    if (!url) return [];
    // A saved copy is usually saved in order to be edited, by a step that we may not see.
    const isUntouched = destination === undefined && history.every((step) => /^(curl|wget)$/.test(programOf(step)));
    return stockPlugin(url, placement, isUntouched);
  });
  return [...applied, ...saved];
}

function stockPlugin(url: Text, placement: Placement, isStock: boolean): Plugin[] {
  const manifest = /https?:\/\//.test(url.value) && STOCK_MANIFESTS.find((stock) => stock.url.test(url.value));
  if (!manifest) return [];
  const { name, hasPool } = manifest;
  const asked = url.match(/env\.IPALLOC_RANGE=([^&]+)/)?.groups[1];
  const stockPools: Value<Cidr>[] = hasPool ? [asked ? poolOf(asked) : defaultPool(name)] : [];
  const tag = url.match(/\/(v\d+\.\d[^/]*)\//)?.groups[1];
  return [
    {
      name,
      at: url.at,
      placement,
      isStock,
      pools: isStock ? stockPools : [unknown('the downloaded manifest may be edited')],
      usesNodeBlocks: known(name === 'flannel'),
      version: tag ? convert(valueOf(tag), parseVersion) : unknown('not pinned'),
    },
  ];
}
