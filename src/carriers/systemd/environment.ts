import type { Environment, Variable } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { parseEnvFile } from '../../syntax/env-file.js';
import { splitUnitWords } from '../../syntax/systemd-unit.js';
import { maskTemplates } from '../../syntax/template-mask.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { read } from '../commands/files.js';
import type { Unwrapper } from '../unwrapper.js';

/** What files set overrides `Environment=`, whatever their order. */
export function environmentOf(
  assignments: readonly Text[],
  paths: readonly Text[],
  unit: FileArtifact,
  unwrapper: Unwrapper,
): Environment {
  const variables = new Map<string, Variable>();
  let isComplete = true;
  for (const word of assignments.flatMap(splitUnitWords)) {
    const [name, value] = word.splitOnce('=');
    if (name.hasHoles) isComplete = false;
    else if (value) variables.set(name.value, { name, value });
  }
  for (const path of paths) {
    const text = findEnvFile(path.slice(path.value.startsWith('-') ? 1 : 0), unit, unwrapper);
    const file = text && parseEnvFile(maskTemplates(text)).tree;
    if (!file || file.open) isComplete = false;
    for (const variable of file?.variables ?? []) variables.set(variable.name.value, variable);
  }
  return { variables, rest: isComplete ? 'nothing' : 'unseen', lost: [] };
}

/** One that the flow wrote, one in the same mirrored tree, or one of that name beside the unit. */
function findEnvFile(
  path: Text,
  { placement, tree, path: unitPath }: FileArtifact,
  unwrapper: Unwrapper,
): Text | undefined {
  if (unwrapper.written(path.value, placement).length > 0) return read(unwrapper, path, placement).text;
  if (unitPath === undefined || placement.flow.isolated) return undefined;
  const folder = folderOf(unitPath).replace(/(^|\/)[^/]+\.service\.d$/, '');
  const candidates = [
    ...(tree === undefined ? [] : [joinPath(tree, `.${path.value}`)]),
    joinPath(folder, baseName(path.value)),
  ];
  const found = candidates.find((candidate) => unwrapper.workspace.textOf(candidate)?.value.startsWith('#!') === false);
  return found === undefined ? undefined : unwrapper.include(found, placement)?.text;
}
