import type { FileArtifact } from '../../artifacts/file.js';
import type { Placed } from '../../artifacts/placement.js';
import type { Model } from '../../link/model.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import type { Problem } from '../../text/source-file.js';
import type { Span } from '../../text/span.js';
import { HOLE, type Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import { getText, isNull, lookup, type Data, type Mapping } from '../../values/data.js';
import { ABSENT, unknown, type Value } from '../../values/value.js';
import { checkSchema, type SchemaFault } from './schema.js';

const OUR_API_VERSION = /(^|[\s{,"])apiVersion"?:[ \u00a0]*["']?(kubeadm\.k8s\.io|kube(let|proxy)\.config\.k8s\.io)\//;
const OUR_GROUP = /^(kubeadm\.k8s\.io|kube(let|proxy)\.config\.k8s\.io)\//;
const HEADER_AT_MARGIN = /^apiVersion:[ \u00a0]*["']?(kubeadm\.k8s\.io|kube(let|proxy)\.config\.k8s\.io)\//m;

export interface ConfigDocument extends Placed {
  readonly apiVersion: Text;
  readonly kind: Text;
  readonly data: Mapping;
  readonly faults: readonly SchemaFault[];
}

/** A file with documents of kubeadm, the kubelet or kube-proxy. */
export interface ConfigFile extends Placed {
  readonly file: FileArtifact;
  /** Those with an `apiVersion` and a `kind`, ours or not. */
  readonly documents: readonly ConfigDocument[];
  /** Those without. */
  readonly nameless: readonly Data[];
  readonly problems: readonly Problem[];
}

function configsByFile({ artifacts }: Model): ReadonlyMap<FileArtifact, ConfigFile> {
  const configs = new Map<FileArtifact, ConfigFile>();
  for (const file of artifacts.files) {
    const config = OUR_API_VERSION.test(file.text.value) ? readConfig(file) : undefined;
    if (config) configs.set(file, config);
  }
  return configs;
}

function readConfig(file: FileArtifact): ConfigFile | undefined {
  const { placement } = file;
  const { tree, problems } = parseYamlTemplate(file.text);
  const documents: ConfigDocument[] = [];
  const nameless: Data[] = [];
  for (const data of tree) {
    const [apiVersion, kind] = [getText(data, 'apiVersion'), getText(data, 'kind')];
    if (data.type === 'mapping' && apiVersion && kind) {
      const faults = checkSchema(apiVersion.value, kind.value, data);
      documents.push({ at: kind.at, placement, apiVersion, kind, data, faults });
    } else if (!isNull(data)) {
      nameless.push(data);
    }
  }
  const isOurs = tree.some((data) => OUR_GROUP.test(getText(data, 'apiVersion')?.value ?? ''));
  if (!isOurs && !(problems.length > 0 && HEADER_AT_MARGIN.test(file.text.value))) return undefined;
  return { at: documents[0]?.at ?? file.text.at, placement, file, documents, nameless, problems };
}

export function configFiles(model: Model): readonly ConfigFile[] {
  return [...model.of(configsByFile).values()];
}

const API_IN_NAME = /v1(alpha|beta)\d/;

/**
 * Files whose paths differ only in an API version are one config, of which an installer picks the form that its
 * kubeadm reads. This gives each one's peers, itself included, oldest first.
 */
export function formsByConfig(model: Model): ReadonlyMap<ConfigFile, readonly string[]> {
  const pathOf = ({ at }: ConfigFile): string => at.file.path;
  const named = model.of(configFiles).filter((config) => API_IN_NAME.test(pathOf(config)));
  const sets = groupBy(named, (config) => pathOf(config).replace(API_IN_NAME, ''));
  return new Map(
    [...sets.values()].flatMap((set) => {
      const paths = [...new Set(set.map(pathOf))].sort();
      return paths.length > 1 ? set.map((config) => [config, paths] as const) : [];
    }),
  );
}

export function configIn(model: Model, file: FileArtifact): ConfigFile | undefined {
  return model.of(configsByFile).get(file);
}

export function isKubeadmDocument({ apiVersion }: ConfigDocument): boolean {
  return apiVersion.value.startsWith('kubeadm.k8s.io/');
}

/** `kind` is the part before `Configuration`. The first API versions had both init kinds in one. */
export function documentOf({ documents }: ConfigFile, kind: string): ConfigDocument | undefined {
  const named = (name: string): ConfigDocument | undefined =>
    documents.find(
      ({ apiVersion, kind }) =>
        kind.value === `${name}Configuration` && (OUR_GROUP.test(apiVersion.value) || apiVersion.hasHoles),
    );
  return named(kind) ?? (kind === 'Init' || kind === 'Cluster' ? named('Master') : undefined);
}

/** Where comments stand alone before, between or after `---` lines. YAML has no document there, but kubeadm sees one. */
export function commentOnlyDocuments({ file: { text, history = [] } }: ConfigFile): Span[] {
  if (history.length > 0 || /\{[{%#]|%\{/.test(text.at.file.content)) return [];
  return text.split('\n---').flatMap((part, index) => {
    const lines = part
      .split('\n')
      .slice(index > 0 ? 1 : 0)
      .map((line) => line.trim())
      .filter(({ length }) => length > 0);
    return lines[0] && lines.every(({ value }) => value.startsWith('#')) ? [lines[0].at] : [];
  });
}

/** Between `---` lines stands nothing but what cannot be known, such as a program's output. YAML sees no document there. */
function hasUnknownPart(text: Text): boolean {
  return text.value.split(/^---.*$/m).some((part) => {
    const lines = part.split('\n').map((line) => line.trim());
    return lines.includes(HOLE) && lines.every((line) => line === HOLE || line === '' || line.startsWith('#'));
  });
}

/** A template, a program's output or a syntax error may hide a document. */
export function mayHideDocuments({ file, documents, nameless, problems }: ConfigFile): boolean {
  return (
    hasUnknownPart(file.text) ||
    problems.length > 0 ||
    nameless.length > 0 ||
    documents.some(({ data, kind }) => data.open === true || kind.hasHoles)
  );
}

/** A field as the program decodes it: it drops one that its API version lacks, and an empty string is no value. */
export function fieldIn({ apiVersion, data, faults, placement }: ConfigDocument, ...path: string[]): Value<Data> {
  const fault = faults.find((candidate) => candidate.path.every((key, index) => key === path[index]));
  if (fault) return fault.kind === 'unknown' ? ABSENT : unknown('of the wrong type', { at: fault.entry.value.at });
  const found = lookup(data, ...path);
  // An empty string is Go's zero value, and so unset, except where the field is a pointer.
  if (found.state === 'known' && found.value.type === 'scalar' && found.value.text.length === 0)
    return path[0] === 'resolvConf' && !isNull(found.value) ? found : ABSENT;
  if (found.state !== 'absent') return found;
  if (placement.flow.isolated) return unknown('the excerpt may leave it out');
  const isRenamed = apiVersion.value.startsWith('kubeadm.k8s.io/v1alpha') && path[0] !== 'networking';
  return isRenamed ? unknown('this API version names it otherwise') : found;
}
