import { KUSTOMIZATION_NAMES } from '../../artifacts/kustomization.js';
import type { Manifest } from '../../artifacts/manifest.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { get, getItems, getText, getTexts, type Data } from '../../values/data.js';
import type { Unwrapper } from '../unwrapper.js';
import { valuesIn } from './release.js';

/** The values of an item of Flux's `valuesFrom`, if the kustomization beside the release makes them from a file. */
export function generatedValues(source: Data, { data, placement }: Manifest, unwrapper: Unwrapper): Data | undefined {
  const name = getText(source, 'name')?.value;
  if (name === undefined || getText(source, 'kind')?.value !== 'ConfigMap' || get(source, 'targetPath'))
    return undefined;
  const { workspace } = unwrapper;
  const folder = folderOf(data.at.file.path);
  const path = KUSTOMIZATION_NAMES.map((one) => joinPath(folder, one)).find((one) => workspace.repository.has(one));
  const text = path === undefined ? undefined : workspace.textOf(path);
  const generator = getItems(text && parseYamlTemplate(text).tree[0], 'configMapGenerator').find(
    (one) => getText(one, 'name')?.value === name,
  );
  const wanted = getText(source, 'valuesKey')?.value ?? 'values.yaml';
  const file = getTexts(generator, 'files')
    .map((item) => item.splitOnce('='))
    .find(([key, from]) => (from ? key.value : baseName(key.value)) === wanted);
  return file && valuesIn(unwrapper.include(joinPath(folder, (file[1] ?? file[0]).value), placement)?.text);
}
