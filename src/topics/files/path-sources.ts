import { isNamedInGitignore } from '../../artifacts/ignored.js';
import { codeOf } from '../../artifacts/references.js';
import { timelines } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, segmentsOf } from '../../text/paths.js';
import { escapeRegExp } from '../../text/text.js';
import { codeFiles, leadOf, mentionsByName, purposeOf, type Mention } from './path-mentions.js';
import { isOnMachine, lastFolderOf, tailOf } from './path-starts.js';

const SAMPLE_MARK =
  /[._-](example|sample|dist|template|tmpl|tpl|tftpl|j2|in|erb|enc|gpg|age)\b|^(example|sample)[._-]/gi;
const FILLS_FOLDER = String.raw`\b(clone|repo|mkdir|cp|mv|scp|rsync|ln|tar|unzip|dest\w*|synced_folder|path|mount|https?|pull|venv)\b`;

function isSaidInCode(model: Model, word: string, pattern: RegExp): boolean {
  return model.of(codeFiles).some(({ content }) => content.includes(word) && pattern.test(codeOf(content)));
}

/** A path that is kept in a variable is written wherever that variable is. */
function isWrittenThroughVariable(model: Model, mention: Mention): boolean {
  const variable = /(\w+)["']? *[:?]?[:=] *(\{\{.*\}\}|"\{\{.*\}\}|\S)*$/.exec(leadOf(mention))?.[1];
  if (variable === undefined || /^(src|source|file|script|playbook|path|cmd|command|shell)$/.test(variable))
    return false;
  const writes = String.raw`(>|\btee |-[oO] |dest|filename|path|(\[|test|!) -[efs] |\b(cp|mv|scp|touch) \S+ ).*[$({. ]${variable}\b`;
  return isSaidInCode(model, variable, new RegExp(writes));
}

/** The names that the repository's samples and templates stand for. */
function namesOfSamples({ repository }: Model): ReadonlySet<string> {
  const names = repository.paths.map(baseName);
  return new Set(names.flatMap((name) => (name.search(SAMPLE_MARK) === -1 ? [] : name.replace(SAMPLE_MARK, ''))));
}

/** Whether any file may make what the mention names, hand it to the user to make, or allow for its absence. */
export function mayBeProvided(model: Model, mention: Mention, isInRepository: boolean): boolean {
  const { repository } = model;
  const { name } = mention;
  const folder = lastFolderOf(mention);
  const isStored = repository.named(name).length > 0;
  // A copy on a machine is no excuse for a wrong path to the original.
  const mayBeSame = (other: Pick<Mention, 'path' | 'isOpen'>): boolean =>
    lastFolderOf(other) === folder ||
    (!isStored && !(isInRepository && isOnMachine(other) && !other.path.startsWith('/vagrant'))) ||
    (!isInRepository && (lastFolderOf(other) === '' || folder === ''));
  const provides = (other: Mention): boolean =>
    mayBeSame(other) && (/^(provides|probes)$/.test(purposeOf(other)) || isWrittenThroughVariable(model, other));
  return (
    (model.of(mentionsByName).get(name) ?? []).some(provides) ||
    model.of(timelines).destinations.some((path) => baseName(path) === name && mayBeSame({ path, isOpen: false })) ||
    model.of(namesOfSamples).has(name) ||
    isNamedInGitignore(repository, name)
  );
}

/** Whether a step may fill a folder on the way. Those of the repository count only on a machine. */
export function mayBeFilled(model: Model, mention: Mention, isPlaced: boolean): boolean {
  const isAway = !isPlaced && isOnMachine(mention);
  const folders = segmentsOf(folderOf(tailOf(mention)));
  if (isAway && /^(tmp|root|opt|home\/[^/]+|)$/.test(folders.join('/'))) return true;
  return (isAway ? folders.slice(folders[0] === 'home' ? 2 : 1) : folders).some((name) => {
    if (model.repository.hasFolderNamed(name)) return isAway;
    const [folder, file] = [name, mention.name].map(escapeRegExp);
    return isSaidInCode(
      model,
      name,
      new RegExp(String.raw`${FILLS_FOLDER}.*(?<![\w-])${folder}(?!\w|/[\w./-]*${file})`),
    );
  });
}
