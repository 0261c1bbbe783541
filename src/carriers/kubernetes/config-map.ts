import { manifestsIn } from '../../artifacts/manifest.js';
import type { Placement } from '../../artifacts/placement.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { baseNameText } from '../../text/paths.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { get, scalar, type Entry, type Mapping } from '../../values/data.js';
import { mappingOf } from '../../values/data-tree.js';
import { unknownText } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';

interface NamedConfigMap {
  readonly at: Span;
  readonly name: Text | undefined;
  readonly namespace: Text | undefined;
}

/** A ConfigMap that a tool puts together. */
export interface GeneratedConfigMap extends NamedConfigMap {
  /** Each is `path` or `key=path`. */
  readonly files: readonly Text[];
  /** Each is `key=value`. */
  readonly literals: readonly Text[];
  /** It has more keys than these. */
  readonly open: boolean;
  /** The content of a file, or of each file of a folder by its name. */
  read(path: string): Text | ReadonlyMap<string, Text> | undefined;
}

export function applyConfigMap(configMap: GeneratedConfigMap, placement: Placement, unwrapper: Unwrapper): void {
  const { at, open } = configMap;
  const literals = configMap.literals.flatMap((literal): Entry[] => {
    const [key, value] = literal.splitOnce('=');
    return value ? [{ key, value: scalar(value) }] : [];
  });
  const entries = [...configMap.files.flatMap((source) => entriesFrom(source, configMap)), ...literals];
  applyWith(configMap, { type: 'mapping', at, entries, open }, placement, unwrapper);
}

/** A merge patch sets some of the keys, and says nothing of the others. */
export function patchConfigMap(target: NamedConfigMap, patch: Text, placement: Placement, unwrapper: Unwrapper): void {
  const data = get(parseYamlTemplate(patch).tree[0], 'data');
  if (data?.type === 'mapping') applyWith(target, { ...data, open: true }, placement, unwrapper);
}

function applyWith(
  { at, name, namespace }: NamedConfigMap,
  data: Mapping,
  placement: Placement,
  unwrapper: Unwrapper,
): void {
  const metadata = mappingOf({ name, namespace }, at);
  const object = mappingOf({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data }, at);
  for (const manifest of manifestsIn(object, placement)) unwrapper.apply(manifest);
}

function entriesFrom(source: Text, configMap: GeneratedConfigMap): Entry[] {
  const [first, second] = source.splitOnce('=');
  const path = second ?? first;
  const content = configMap.read(path.value) ?? unknownText(path.display, 'not in the repository', path.at);
  if ('value' in content) {
    const key = second ? first : baseNameText(path);
    return [{ key, value: scalar(content) }];
  }
  return [...content].map(([name, text]) => ({ key: path.rewritten(name), value: scalar(text) }));
}

/** Scripts and YAML files mean something without the ConfigMap, so they are still read on their own. */
export function contentOf(path: string, placement: Placement, unwrapper: Unwrapper): Text | undefined {
  return /\.(sh|ya?ml)$/.test(path) ? unwrapper.workspace.textOf(path) : unwrapper.include(path, placement)?.text;
}
