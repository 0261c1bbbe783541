import { isKustomization } from '../../artifacts/kustomization.js';
import { manifestsIn } from '../../artifacts/manifest.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { get, getItems, getText, getTexts } from '../../values/data.js';
import { opened } from '../../values/data-tree.js';
import type { Carrier } from '../carrier.js';
import { applyConfigMap, contentOf } from './config-map.js';
import { inlinePatches } from './patches.js';

/** Gives the ConfigMaps that a kustomization generates, and the patches that it holds. */
export const kustomizeCarrier: Carrier = {
  name: 'kustomize',
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !isKustomization(path)) return false;
    const [kustomization] = parseYamlTemplate(text).tree;
    if (!kustomization) return false;
    for (const generator of getItems(kustomization, 'configMapGenerator')) {
      const configMap = {
        at: generator.at,
        name: getText(generator, 'name'),
        namespace: getText(kustomization, 'namespace') ?? getText(generator, 'namespace'),
        files: getTexts(generator, 'files'),
        literals: getTexts(generator, 'literals').map(unquoted),
        open: getText(generator, 'behavior')?.value === 'merge' || get(generator, 'envs') !== undefined,
        read: (name: string) => contentOf(joinPath(folderOf(path), name), placement, unwrapper),
      };
      applyConfigMap(configMap, placement, unwrapper);
    }
    for (const patch of inlinePatches(kustomization)) {
      for (const manifest of manifestsIn(opened(patch), placement)) unwrapper.apply(manifest);
    }
    return false;
  },
};

/** kustomize drops the quotes around a literal's value. */
function unquoted(literal: Text): Text {
  const [, key, , value] = literal.match(/^([^=]*=)(["'])([^]*)\2$/)?.groups ?? [];
  return key && value ? Text.concat([key, value]) : literal;
}
