import { isYamlName } from '../text/paths.js';
import type { SourceFile } from '../text/source-file.js';
import type { Text } from '../text/text.js';
import { get, getItems, getText, type Data, type Mapping } from '../values/data.js';
import type { FileArtifact } from './file.js';
import type { Placement } from './placement.js';

/** A YAML document with an `apiVersion` and a `kind`. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: Text | undefined;
  readonly namespace: Text | undefined;
  readonly data: Mapping;
  readonly placement: Placement;
  /** Undefined where it is written inline as data, as in an Ansible task. */
  readonly file?: FileArtifact | undefined;
}

/** The manifests of one document: itself, or the items of a `List`. */
export function manifestsIn(data: Data, placement: Placement, file?: FileArtifact): Manifest[] {
  const [apiVersion, kind] = [getText(data, 'apiVersion')?.value, getText(data, 'kind')?.value];
  if (data.type !== 'mapping' || apiVersion === undefined || kind === undefined) return [];
  if (kind === 'List') return getItems(data, 'items').flatMap((item) => manifestsIn(item, placement, file));
  const [name, namespace] = [getText(data, 'metadata', 'name'), getText(data, 'metadata', 'namespace')];
  return [{ apiVersion, kind, name, namespace, data, placement, file }];
}

/** The pod that a workload runs. */
export function podSpecOf({ kind, data }: Manifest): Data | undefined {
  if (kind === 'Pod') return get(data, 'spec');
  return /^(Deployment|DaemonSet|StatefulSet|ReplicaSet|ReplicationController|Job)$/.test(kind)
    ? get(data, 'spec', 'template', 'spec')
    : undefined;
}

export function isManifestFile({ path, content }: Pick<SourceFile, 'path' | 'content'>): boolean {
  return isYamlName(path) && /^apiVersion:/m.test(content);
}
