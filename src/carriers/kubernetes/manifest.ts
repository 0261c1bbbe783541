import { manifestsIn } from '../../artifacts/manifest.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import type { Carrier } from '../carrier.js';
import { openIfPartial } from './patches.js';

const API_VERSION = /^(apiVersion|\s*\{?\s*"apiVersion")\s*:/m;

/** Finds Kubernetes objects in any YAML or JSON file. */
export const manifestCarrier: Carrier = {
  name: 'Kubernetes manifest',
  file(file, unwrapper) {
    if (!API_VERSION.test(file.text.value)) return false;
    for (const document of parseYamlTemplate(file.text).tree) {
      for (const manifest of manifestsIn(document, file.placement, file)) {
        unwrapper.apply(openIfPartial(manifest, unwrapper.workspace));
      }
    }
    return false;
  },
};
