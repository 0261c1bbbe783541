import { isNamedAsSample } from '../../source/look-alikes.js';
import { folderOf, foldersUpFrom, isInside, joinPath } from '../../text/paths.js';
import { groupBy } from '../../values/collections.js';
import type { Workspace } from '../workspace.js';

export const LOADED_ALWAYS = /((^|\/)terraform|\.auto)\.tfvars(\.json)?$/;

export function terraformFolders({ entries }: Workspace): Map<string, string[]> {
  return groupBy(
    entries.filter((path) => path.endsWith('.tf')),
    folderOf,
  );
}

function namesSetBy(path: string, workspace: Workspace): string[] {
  return workspace.textOf(path)?.value.match(/^[\w-]+(?= *=)/gm) ?? [];
}

/** A file of variables in a folder without a module is for the nearest one that declares most of them. */
function keptApart(workspace: Workspace): ReadonlyMap<string | undefined, readonly string[]> {
  const modules = workspace.shared(terraformFolders);
  const strays = workspace.repository.paths.filter(
    (path) => path.endsWith('.tfvars') && !modules.has(folderOf(path)) && !isNamedAsSample(path),
  );
  const roots = (strays.length > 0 ? [...modules] : [])
    .filter(([folder]) => !/(^|\/)modules\//.test(folder))
    .sort(([a], [b]) => a.length - b.length)
    .map(([folder, paths]) => {
      const sources = paths.map((path) => workspace.textOf(path)?.value).join('\n');
      return { folder, declared: new Set(sources.match(/(?<=^variable "?)[\w-]+/gm)) };
    });
  return groupBy(strays, (path) => {
    const names = namesSetBy(path, workspace);
    const fitting = roots.filter(
      ({ declared }) => names.filter((name) => declared.has(name)).length > names.length * 0.75,
    );
    return foldersUpFrom(folderOf(path)).flatMap((above) => fitting.filter(({ folder }) => isInside(folder, above)))[0]
      ?.folder;
  });
}

/** The files that a user may pass with `-var-file`, by run. Those of a folder that set no variable twice go together. */
export function chosenFilesOf(folder: string, workspace: Workspace): string[][] {
  const beside = workspace.repository
    .children(folder)
    .filter((path) => path.endsWith('.tfvars') && !LOADED_ALWAYS.test(path));
  // The copy of a sample that lies apart is another way to set the module up than its own `terraform.tfvars`.
  const isSpare = (path: string): boolean =>
    workspace.textOf(path)?.at.file.path !== path && workspace.repository.exists(joinPath(folder, 'terraform.tfvars'));
  const paths = [...beside, ...(workspace.shared(keptApart).get(folder) ?? []).filter((path) => !isSpare(path))];
  return [...groupBy(paths, folderOf).values()].flatMap((together) => {
    const names = together.flatMap((path) => namesSetBy(path, workspace));
    return new Set(names).size === names.length ? [together] : together.map((path) => [path]);
  });
}
