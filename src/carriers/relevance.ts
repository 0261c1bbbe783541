import { projectAt } from '../artifacts/folders.js';
import { isKustomization } from '../artifacts/kustomization.js';
import { isManifestFile } from '../artifacts/manifest.js';
import type { Marks, Signs } from '../artifacts/marks.js';
import { isNamedForNodes } from '../artifacts/names.js';
import { codeOf } from '../artifacts/references.js';
import { baseName, folderOf, isMarkdown, isShellName, isYamlName, joinPath } from '../text/paths.js';
import { anyOf } from '../text/patterns.js';
import { escapeRegExp } from '../text/text.js';
import { groupBy } from '../values/collections.js';
import type { Vocabulary } from './vocabulary.js';
import type { Workspace } from './workspace.js';

const PROGRAM_NAME =
  /\.(md|mdx|markdown|sh|bash|mk)$|(^|\/)((GNU)?[Mm]akefile|Dockerfile[^/]*)$|\.github\/workflows\/[^/]+$/;
const VARIABLES_PATH = /(^|\/)(group_vars|host_vars|defaults|vars)[/.]/;
/** The files of a role or a chart work together without naming each other. */
const PACKAGE_PART = /(^|\/)((tasks|handlers|templates|files|defaults|vars)\/.*|(values|Chart)\.yaml)$/;
const ROLE_PART = /(^|\/)(roles|tasks|handlers|defaults|vars)\//;

/** `steps/$name.sh` and `steps/*.sh` may be any script of that folder. */
const ANY_IN_FOLDER = /\/(?=["']?[$*])(?<=([\w.-]{1,80})["']?\/)/g;

const WORD = /\.?\w+(?:[.-]+\w+)*/g;

interface Source {
  readonly path: string;
  readonly content: string;
}

function ownSignsOf({ programs, configFolder, signs, wrappers = [] }: Marks): RegExp[] {
  const words = [...programs, ...(configFolder === undefined ? [] : [configFolder])];
  return [
    ...words.map((word) => new RegExp(escapeRegExp(word))),
    ...(signs.own ?? []),
    ...wrappers.map(({ sign }) => sign),
  ];
}

function patternOf(signs: readonly RegExp[]): RegExp {
  return anyOf(signs, 'im');
}

/** A test of whether a path speaks of a cluster, for choosing among too many files. */
export function tellingPaths({ installers, topics }: Vocabulary): (path: string) => boolean {
  const sign = patternOf([...installers.flatMap(ownSignsOf), ...topics.flatMap(({ own = [] }) => own)]);
  return (path) => sign.test(path) || VARIABLES_PATH.test(path) || /inventor|hosts/.test(path);
}

/** A comment is no sign, except in a document, where `#` is a prompt. */
function isSaidIn(pattern: RegExp, { path, content }: Source): boolean {
  return pattern.test(content) && (isMarkdown(path) || pattern.test(codeOf(content)));
}

/** The scripts that may run on one machine with an install script, whatever their words. */
function besideInstallers(sources: readonly Source[], vocabulary: Vocabulary): Source[] {
  const scripts = sources.filter(({ path }) => isShellName(path));
  const projectOfSource = ({ path }: Source): string => projectAt(folderOf(path));
  const projects = new Set(scripts.filter(({ content }) => vocabulary.callsInstaller(content)).map(projectOfSource));
  return scripts.filter((script) => projects.has(projectOfSource(script)));
}

/** The sources with a sign of an installer or a topic that the repository has. */
function withSigns(sources: readonly Source[], { installers, topics }: Vocabulary): Set<Source> {
  const matching = (signs: readonly RegExp[], among: readonly Source[]): Source[] => {
    const pattern = patternOf(signs);
    return among.filter(({ path, content }) => pattern.test(baseName(path)) || isSaidIn(pattern, { path, content }));
  };
  const areas: Signs[] = [...installers.map((marks) => ({ ...marks.signs, own: ownSignsOf(marks) })), ...topics];
  const seeds = new Set(
    matching(
      areas.flatMap(({ own = [] }) => own),
      sources,
    ),
  );
  const isPresent = (own: readonly RegExp[] = installers.flatMap(ownSignsOf)): boolean => {
    const pattern = patternOf(own);
    return sources.some((source) => pattern.test(source.path) || (seeds.has(source) && isSaidIn(pattern, source)));
  };
  const related = areas.flatMap(({ own, related = [] }) => (related.length > 0 && isPresent(own) ? related : []));
  const others = sources.filter((source) => !seeds.has(source));
  return new Set([...seeds, ...matching(related, others)]);
}

/** Scripts, documents, playbooks and manifests: much work to take apart, and of no account by their names alone. */
export function isCostly(source: Source): boolean {
  const { path, content } = source;
  const isYamlList = isYamlName(path) && /^- /m.test(content) && !/^[\w{]/m.test(content);
  return PROGRAM_NAME.test(path) || content.startsWith('#!') || isYamlList || isManifestFile(source);
}

function packageOf(path: string): string[] {
  return PACKAGE_PART.test(path) ? [`${path.replace(PACKAGE_PART, '')}/`] : [];
}

/** Elsewhere a word such as `version` or `common` is no variable and no role. */
function forAnsible(word: string): string {
  return `{{${word}`;
}

/** The words by which another file may bring this one in. */
function namesOf({ path, content }: Source): string[] {
  if (isMarkdown(path)) return [];
  const name = baseName(path);
  const variables = VARIABLES_PATH.test(path) ? (content.match(/^\w+(?=:)/gm) ?? []).map(forAnsible) : [];
  const packages = packageOf(path).flatMap((folder) => {
    const word = baseName(folderOf(folder));
    return [folder, forAnsible(word), ...(ROLE_PART.test(path) ? [] : [word])];
  });
  // Steps named `main.yml` are reached through their role.
  if (packages.length > 0 && /^main\.ya?ml$/.test(name)) return [path, ...packages, ...variables];
  const asAny = isShellName(name) ? [`${baseName(folderOf(path))}/*`] : [];
  // A bare name, such as that of `group_vars/local`, is a common word unless the file is a program.
  const isNamed = name.includes('.') || isCostly({ path, content });
  return [
    path,
    isNamed ? name : forAnsible(name),
    ...asAny,
    ...(/makefile$/i.test(name) ? ['make', 'MAKE'] : []),
    ...packages,
    ...variables,
  ];
}

function namesIn({ path, content }: Source, known: ReadonlySet<string>): string[] {
  const words = content.match(WORD) ?? [];
  // `settings.port` names a variable, and `namespace.collection.role` a role.
  const dotted = isYamlName(path) ? words.filter((word) => word.includes('.')) : [];
  const folders = [...content.matchAll(ANY_IN_FOLDER)].map(([, folder = '']) => `${folder}/*`);
  const isAnsible = (isYamlName(path) && !isManifestFile({ path, content })) || /\{\{ ?[a-z]/.test(content);
  const inAnsible = isAnsible ? [...words, ...dotted.join('.').split('.')].map(forAnsible) : [];
  const lists = [words, folders, inAnsible, packageOf(path)];
  return [...new Set(lists.flatMap((list) => list.filter((word) => known.has(word))))];
}

/** In a kustomization, a bare name means the file beside it, and not its namesakes elsewhere. */
function pathBeside({ path, content }: Source, word: string, { repository }: Workspace): string | undefined {
  if (!isKustomization(path) || content.includes(`/${word}`)) return undefined;
  const beside = joinPath(folderOf(path), word);
  return repository.has(beside) ? beside : undefined;
}

/**
 * The entries that need not be taken apart: they have no sign of a cluster, and name no file or variable
 * that does. Another entry may still run them.
 */
export function idleEntries(workspace: Workspace): ReadonlySet<string> {
  const sources = workspace.entries.map((path) => ({ path, content: workspace.textOf(path)?.value ?? '' }));
  const signed = new Set([
    ...withSigns(sources, workspace.vocabulary),
    ...besideInstallers(sources, workspace.vocabulary),
  ]);
  const namedForNodes = signed.size > 0 ? sources.filter(({ path }) => isNamedForNodes(path)) : [];
  for (const source of namedForNodes) signed.add(source);
  const groups = groupBy(sources, (source) => signed.has(source));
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
