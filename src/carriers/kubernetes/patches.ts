import { kustomizationsIn } from '../../artifacts/kustomization.js';
import { podSpecOf, type Manifest } from '../../artifacts/manifest.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import { get, getItems, getText, getTexts, type Data } from '../../values/data.js';
import { opened } from '../../values/data-tree.js';
import type { Workspace } from '../workspace.js';

const PATCH_PATH = /(^|[/._+-])(patch(es)?|strategic)[/._+-]/i;

interface Patches {
  readonly paths: ReadonlySet<string>;
  /** `kind/name` of each object that is patched, with no name where all of a kind are. */
  readonly targets: ReadonlySet<string>;
}

/** The patches that a kustomization holds itself, as documents. */
export function inlinePatches(kustomization: Data): Data[] {
  const texts = [
    ...getTexts(kustomization, 'patchesStrategicMerge').filter((text) => text.value.includes('\n')),
    ...getItems(kustomization, 'patches').flatMap((patch) => getText(patch, 'patch') ?? []),
  ];
  return texts.flatMap((text) => parseYamlTemplate(text).tree);
}

function findPatches(workspace: Workspace): Patches {
  const documentsAt = (path: string): readonly Data[] => {
    const text = workspace.textOf(path);
    return text ? parseYamlTemplate(text).tree : [];
  };
  const paths = new Set<string>();
  const targets = new Set<string>();
  for (const path of kustomizationsIn(workspace.repository)) {
    const [kustomization] = workspace.textOf(path)?.value.includes('patches') ? documentsAt(path) : [];
    if (!kustomization) continue;
    const patches = ['patches', 'patchesStrategicMerge', 'patchesJson6902'].flatMap((key) =>
      getItems(kustomization, key),
    );
    const files = patches
      .flatMap((patch) => getText(patch) ?? getText(patch, 'path') ?? [])
      .map((name) => joinPath(folderOf(path), name.value));
    for (const file of files) paths.add(file);
    const selectors = patches.flatMap((patch) => get(patch, 'target') ?? []);
    for (const object of [...selectors, ...inlinePatches(kustomization), ...files.flatMap(documentsAt)]) {
      const name = getText(object, 'name') ?? getText(object, 'metadata', 'name');
      targets.add(`${getText(object, 'kind')?.value ?? ''}/${name?.value ?? ''}`);
    }
  }
  return { paths, targets };
}

/** A patch, and an object that a patch changes, are each only a part of the whole: nothing is proved absent from them. */
export function openIfPartial(manifest: Manifest, workspace: Workspace): Manifest {
  const { paths, targets } = workspace.shared(findPatches);
  const { kind, name, data } = manifest;
  const { path } = data.at.file;
  const isPartial =
    paths.has(path) ||
    PATCH_PATH.test(path) ||
    targets.has(`${kind}/${name?.value ?? ''}`) ||
    targets.has(`${kind}/`) ||
    getItems(podSpecOf(manifest), 'containers').some((container) => !get(container, 'image'));
  return isPartial ? { ...manifest, data: opened(data) } : manifest;
}
