import { isKustomization } from '../artifacts/kustomization.js';
import { baseName, folderOf, joinPath } from '../text/paths.js';
import { groupBy } from '../values/collections.js';
import type { Workspace } from './workspace.js';

/**
 * Whatever a reader takes from a command, a written file or a manifest comes with one of these.
 * A reader that learns of another subject must add it here.
 */
const SUBJECTS = [
  // Any manifest has labels of `kubernetes.io/` and an API group under `k8s.io`.
  /kube(?!rnetes\.io\/)|k8s(?!\.io\/v\d)|(apt|yum)\.kubernetes|apiserver|etcd|ansible-playbook/,
  /k3[sd]|rancher|cattle\.io|6443|cidr|tls-san|cluster-init|node-ip/,
  /dns|corefile|resolv(?!e\b|e[rs])|nameserver|\.:\d+ ?\{|\b(forward\.?|proxy) [^\s{]*[./]|whoami$/,
  /kind"?: *"?ConfigMap|configMapGenerator|create (cm|configmap)/,
  /containerd|cri-?o\b|cri-dockerd|docker-ce|docker\.io(?!\/)|get\.docker|daemon\.json|cgroup/,
  /(\binstall|\bname:|^ *-) .{0,200}\bdocker(?=$|[\s,="'\]])/,
  /calico|tigera|flannel|cilium|weave|canal|metallb|clusterIP:|loadBalancerClass/,
  /\/etc\/hosts|use-routes|\bdefault (via|gw|dev)\b|\b(del|delete) default\b/,
];
const SUBJECT = new RegExp(SUBJECTS.map(({ source }) => source).join('|'), 'im');

const PROGRAM_NAME =
  /\.(md|mdx|markdown|sh|bash|mk)$|(^|\/)((GNU)?[Mm]akefile|Dockerfile[^/]*)$|\.github\/workflows\/[^/]+$/;
const DOCUMENT_NAME = /\.(md|mdx|markdown)$/;
const YAML_NAME = /\.ya?ml$/;
const VARIABLES_PATH = /(^|\/)(group_vars|host_vars|defaults|vars)[/.]/;
/** The files of a role or a chart work together without naming each other. */
const PACKAGE_PART = /(^|\/)((tasks|handlers|templates|files|defaults|vars)\/.*|(values|Chart)\.yaml)$/;
const WORD = /\.?\w+(?:[.-]+\w+)*/g;

interface Source {
  readonly path: string;
  readonly content: string;
}

export function isTellingPath(path: string): boolean {
  return SUBJECT.test(path) || VARIABLES_PATH.test(path) || /inventor|hosts/.test(path);
}

export function isManifestFile({ path, content }: Source): boolean {
  return YAML_NAME.test(path) && /^apiVersion:/m.test(content);
}

/** Scripts, documents, playbooks and manifests: much work to take apart, and of no account by their names alone. */
function isCostly(source: Source): boolean {
  const { path, content } = source;
  const isYamlList = YAML_NAME.test(path) && /^- /m.test(content) && !/^[\w{]/m.test(content);
  return PROGRAM_NAME.test(path) || content.startsWith('#!') || isYamlList || isManifestFile(source);
}

function packageOf(path: string): string[] {
  return PACKAGE_PART.test(path) ? [`${path.replace(PACKAGE_PART, '')}/`] : [];
}

/** The words by which another file may bring this one in. */
function namesOf({ path, content }: Source): string[] {
  if (DOCUMENT_NAME.test(path)) return [];
  const name = baseName(path);
  const variables = VARIABLES_PATH.test(path) ? (content.match(/^\w+(?=:)/gm) ?? []) : [];
  const packages = packageOf(path).flatMap((folder) => [folder, baseName(folderOf(folder))]);
  // Steps named `main.yml` are reached through their role.
  if (packages.length > 0 && /^main\.ya?ml$/.test(name)) return [path, ...packages, ...variables];
  return [path, name, ...(/makefile$/i.test(name) ? ['make', 'MAKE'] : []), ...packages, ...variables];
}

function namesIn({ path, content }: Source, known: ReadonlySet<string>): string[] {
  const words = content.match(WORD) ?? [];
  // `settings.port` names a variable, and `namespace.collection.role` a role.
  const dotted = YAML_NAME.test(path) ? words.filter((word) => word.includes('.')) : [];
  const lists = [words, dotted.join('.').split('.'), packageOf(path)];
  return [...new Set(lists.flatMap((list) => list.filter((word) => known.has(word))))];
}

/** In a kustomization, a bare name means the file beside it, and not its namesakes elsewhere. */
function pathBeside({ path, content }: Source, word: string, { repository }: Workspace): string | undefined {
  if (!isKustomization(path) || content.includes(`/${word}`)) return undefined;
  const beside = joinPath(folderOf(path), word);
  return repository.has(beside) ? beside : undefined;
}

/**
 * The entries that need not be taken apart: they mention nothing that a reader uses, and name no file or variable
 * that does. Another entry may still run them.
 */
export function idleEntries(workspace: Workspace): ReadonlySet<string> {
  const sources = workspace.entries.map((path) => ({ path, content: workspace.textOf(path)?.value ?? '' }));
  const groups = groupBy(sources, ({ path, content }) => SUBJECT.test(baseName(path)) || SUBJECT.test(content));
  const candidates = (groups.get(false) ?? []).filter(isCostly);
  const known = new Set(sources.flatMap(namesOf));
  const mentions = candidates.flatMap((source) =>
    namesIn(source, known).map((word) => ({
      name: pathBeside(source, word, workspace) ?? word,
      source,
    })),
  );
  const byName = groupBy(mentions, ({ name }) => name);

  const idle = new Set(candidates.map(({ path }) => path));
  const telling = new Set(groups.get(true)?.flatMap(namesOf));
  for (const name of telling) {
    for (const { source } of byName.get(name) ?? []) {
      if (idle.delete(source.path)) for (const next of namesOf(source)) telling.add(next);
    }
  }
  return idle;
}
