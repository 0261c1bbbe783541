import { roleFolderOf } from '../../artifacts/folders.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { isPlaybookLike } from '../ansible/unparsed.js';
import { leadOf, type Mention } from './path-mentions.js';

/** The paths that start in the folder of their own file: by the file's name, and by what stands before them. */
const FROM_OWN_FOLDER: readonly { file: RegExp; lead: RegExp; unless?: RegExp }[] = [
  { file: /\.nix$/, lead: /(^|[\s=[({])$/ },
  { file: /^[^/]+\.tf$/, lead: /"\$\{path\.(cwd|root)\}$/ },
  { file: /\.tf$/, lead: /["\s/]\$\{path\.module\}$/ },
  { file: /\.pkr\.hcl$/, lead: /"\$\{path\.root\}$/ },
  {
    file: /[Vv]agrantfile$/,
    lead: /(provision.*(path|source|playbook)(:| *=>)|\.(path|source|playbook|\w+_file) *=|(load_file|File\.read|require_relative|synced_folder)\(?) *["']$/,
    unless: /provisioning_path|chdir/,
  },
  {
    file: /(^|\/)[Mm]akefile$/,
    lead: /^\t[@-]?(sudo )?((ba)?sh |(ansible-playbook|kubectl (apply|create)|helm) [^;&|]*\s)?$/,
    unless: /\.ONESHELL/,
  },
];

/** Where Vagrant's default share leads, unless a Vagrantfile has mounted something else there. */
function vagrantFolders({ repository }: Model): string[] {
  const files = ['Vagrantfile', 'vagrantfile'].flatMap((name) => repository.named(name));
  const isMoved = files.some((path) =>
    /^[^#\n]*(synced_folder(?![ (]+["']\.\/?["'], *["']\/vagrant\/?["'])|destination).*["']\/vagrant\b/m.test(
      repository.read(path)?.content ?? '',
    ),
  );
  return isMoved ? [] : files.map(folderOf);
}

/** The places in the repository that a path may mean, where its language says what it starts from. Otherwise none. */
export function placesOf(model: Model, mention: Mention): string[] {
  const { path, isOpen } = mention;
  const { file } = mention.at;
  if (!isOpen && path.startsWith('/vagrant/'))
    return model.of(vagrantFolders).map((folder) => joinPath(folder, path.slice('/vagrant/'.length)));
  if (isOpen ? !path.startsWith('/') : /^[/~]/.test(path)) return [];
  const lead = leadOf(mention);
  const role = /\{\{ *role_path *\}\}$/.test(lead) ? roleFolderOf(file.path, model.repository) : undefined;
  const isOwn =
    (/\{\{ *playbook_dir *\}\}$/.test(lead) && isPlaybookLike(file)) ||
    FROM_OWN_FOLDER.some(
      (form) => form.file.test(file.path) && form.lead.test(lead) && form.unless?.test(file.content) !== true,
    );
  // Terraform may run in any folder above a module, and from none does such a path lead back in.
  if (
    file.path.endsWith('.tf') &&
    /(file\(|\b(source|script|program) *= *\[?)"$/.test(lead) &&
    joinPath(folderOf(file.path), path).startsWith('..')
  )
    return [joinPath(folderOf(file.path), path)];
  // Tasks at the top of a repository may be included by any role.
  if (role === '') return [];
  const start = role ?? (isOwn ? folderOf(file.path) : undefined);
  return start === undefined ? [] : [joinPath(start, `./${path}`)];
}

type Written = Pick<Mention, 'path' | 'isOpen'>;

export function isOnMachine({ path, isOpen }: Written): boolean {
  return !isOpen && /^[/~]/.test(path);
}

/** The part of a path that holds wherever it starts. */
export function tailOf({ path, isOpen }: Written): string {
  const known = isOpen ? path.replace(/^[^/]*\//, '') : path;
  return joinPath(known.replace(/^(\/vagrant\/|~\/|\/)/, '')).replace(/^(\.\.\/)+/, '');
}

export function lastFolderOf(mention: Written): string {
  return baseName(folderOf(tailOf(mention)));
}

export function mayLeadTo(mention: Mention, path: string): boolean {
  const tail = tailOf(mention);
  return `/${path}`.endsWith(`/${tail}`) || (/^[/~]/.test(mention.path) && `/${tail}`.endsWith(`/${path}`));
}
