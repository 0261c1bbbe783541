import type { Repository } from '../source/repository.js';
import { baseName, commonFolder, folderOf, foldersUpFrom, joinPath, segmentsOf } from '../text/paths.js';
import type { SourceFile } from '../text/source-file.js';
import { getOrCreate } from '../values/collections.js';
import { impliedDestination } from './file.js';
import type { Placed } from './placement.js';

const ENVIRONMENT_NAME =
  /(^|[-_.])(prod|production|prd|staging|stage|stg|dev|development|test|testing|qa|uat|sandbox|preprod|lab-?\d+)($|[-_.])/i;
const TRIAL_NAME = /^(dev|development|test|testing|sandbox)$/;
const HOLDS_ENVIRONMENTS =
  /^(envs?|environments?|clusters|inventory|inventories|sites|workspaces|overlays|examples?)$/i;
const HOLDS_ONE_KIND = /^(scripts?|bin|files|units|systemd|conf|configs?|manifests|templates|[\w-]+\.service\.d)$/;

const homes = new WeakMap<SourceFile, string>();

/** The folder that something belongs to: for `hosts/a/etc/x/y`, that is `hosts/a`. */
export function homeOf({ at: { file } }: Pick<Placed, 'at'>): string {
  return getOrCreate(homes, file, () => impliedDestination(file.path).tree ?? folderOf(file.path));
}

/** A folder without the ones at its end that only sort one set-up's files by their kind. */
export function projectAt(home: string): string {
  const segments = segmentsOf(home);
  return segments.slice(0, segments.findLastIndex((name) => !HOLDS_ONE_KIND.test(name)) + 1).join('/');
}

export function projectOf(part: Pick<Placed, 'at'>): string {
  return projectAt(homeOf(part));
}

function isEnvironment(name: string, index: number, segments: readonly string[]): boolean {
  const isHeld = HOLDS_ENVIRONMENTS.test(segments[index - 1] ?? '') && !isInventoryVarsPath(`${name}/`);
  return isHeld || ENVIRONMENT_NAME.test(name);
}

/** The environments that the folders from `top` down to `folder` are named for. */
function environmentsBelow(top: string, folder: string): string[] {
  const skipped = segmentsOf(top).length;
  return segmentsOf(folder)
    .filter((name, index, segments) => index >= skipped && isEnvironment(name, index, segments))
    .map((name) => name.toLowerCase());
}

/** The innermost environment that holds a folder. All folders in it relate alike to any other. */
export function environmentFolderOf(folder: string): string {
  const segments = segmentsOf(folder);
  return segments.slice(0, segments.findLastIndex(isEnvironment) + 1).join('/');
}

/** `apart`: each is in an environment of its own. `doubtful`: only the first is. */
export function relateFolders(a: string, b: string): 'together' | 'doubtful' | 'apart' {
  const top = commonFolder(a, b);
  const [ours, theirs] = [environmentsBelow(top, a), environmentsBelow(top, b)];
  if (ours.length === 0 || ours.some((name) => theirs.includes(name))) return 'together';
  return theirs.length === 0 ? 'doubtful' : 'apart';
}

/** Whether a folder is set aside for trying things out, as `dev/` is, and `other` lies outside it. */
export function isTrialBeside(folder: string, other: string): boolean {
  return environmentsBelow(commonFolder(folder, other), folder).some((name) => TRIAL_NAME.test(name));
}

/** A name for the cluster that these folders hold. */
export function nameAfterFolders(folders: readonly string[], fallback: string): string {
  const top = folders.reduce(commonFolder, folders[0] ?? '');
  return baseName(top) === '' ? fallback : top;
}

const PART_OF_A_SITE =
  /(^|\/)(roles|playbooks|plays|modules|tasks|templates|files|scripts?|user[-_]?data|cloud[-_]?init)(\/.*)?$/;

/** The folder of the set-up that a role, a playbook, a module or a script is a part of. */
export function siteOf(part: Pick<Placed, 'at'>): string {
  return siteAt(homeOf(part));
}

export function siteAt(folder: string): string {
  return folder.replace(PART_OF_A_SITE, '');
}

const ROLE_PART = '(?:tasks|handlers|templates|files|defaults|vars|meta)';
const UNDER_ROLES = new RegExp(String.raw`^(.*\broles/.+?)/${ROLE_PART}/`);
const PART_OF_A_ROLE = new RegExp(`(^|/)${ROLE_PART}$`);

/** The folder of the role that a file is a part of. One that is not under `roles/` shows only in a repository. */
export function roleFolderOf(path: string, repository?: Repository): string | undefined {
  const listed = UNDER_ROLES.exec(path)?.[1];
  if (listed !== undefined || !repository) return listed;
  // Exercises and jobs lie in folders named `tasks` too.
  const hasStart = (folder: string): boolean =>
    repository.children(joinPath(folder, 'tasks')).some((child) => /\/main(\.ya?ml)?$/.test(child));
  return foldersUpFrom(folderOf(path))
    .filter((folder) => PART_OF_A_ROLE.test(folder))
    .map(folderOf)
    .find(hasStart);
}

export function isInTestFolder(path: string): boolean {
  return /(^|\/)(tests?|molecule)\//.test(path);
}

export function isInventoryVarsPath(path: string): boolean {
  return /(^|\/)(group|host)_vars\//.test(path);
}

/** A folder such as `test` or `demo` is a cluster like any other where it lies among environments. */
export function isAmongEnvironments(folder: string, siblings: readonly string[]): boolean {
  return (
    HOLDS_ENVIRONMENTS.test(baseName(folderOf(folder))) ||
    siblings.some((sibling) => /^(prod|production|staging)$/.test(baseName(sibling)))
  );
}
