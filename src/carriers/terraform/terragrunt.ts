import { parseHcl } from '../../syntax/hcl/index.js';
import { baseName, folderOf, foldersUpFrom, joinPath } from '../../text/paths.js';
import { HOLE, type Text } from '../../text/text.js';
import { groupBy, only } from '../../values/collections.js';
import { get, getText, type Data } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context, Scope } from './evaluate.js';
import { attributeOf } from './module.js';
import { unknownValue } from './value.js';

/** Of what a unit may name, only its own locals are followed. */
function scopeOf(unit: Text, spend: Context['spend']): Scope {
  const locals = parseHcl(unit).tree.blocks.find(({ type }) => type === 'locals');
  const values = new Map<string, Data | undefined>();
  const resolve: Context['resolve'] = ([root, name = ''], source) => {
    if (root === 'local' && locals && !values.has(name)) {
      // A local that refers to itself finds this.
      values.set(name, undefined);
      values.set(name, attributeOf(locals, name, scope));
    }
    return { value: (root === 'local' ? values.get(name) : undefined) ?? unknownValue(source), length: 2 };
  };
  const scope: Scope = {
    context: { id: `terragrunt:${unit.at.file.path}`, resolve, callOnFile: () => undefined, spend },
    bindings: new Map(),
  };
  return scope;
}

/** The folder of the repository that a unit applies. A function at the start of its source gives some folder above. */
function moduleOf(unit: Text, { repository }: Workspace): string | undefined {
  const home = folderOf(unit.at.file.path);
  const settings = parseHcl(unit).tree.blocks.find(({ type }) => type === 'terraform');
  if (!settings?.attributes.has('source')) return home;
  let steps = 0;
  const source =
    getText(
      attributeOf(
        settings,
        'source',
        scopeOf(unit, () => ++steps < 100),
      ),
    )?.value ?? '';
  if (!source.startsWith(HOLE)) return source.startsWith('.') ? joinPath(home, source) : undefined;
  return only(
    foldersUpFrom(home)
      .map((folder) => joinPath(folder, `.${source.slice(1)}`))
      .filter((folder) => repository.isFolder(folder)),
  );
}

/** The paths of Terragrunt's units, by the module that each applies. */
export function unitsByModule(workspace: Workspace): ReadonlyMap<string | undefined, readonly string[]> {
  return groupBy(
    workspace.entries.filter((path) => baseName(path) === 'terragrunt.hcl'),
    (path) => {
      const unit = workspace.textOf(path);
      return unit && moduleOf(unit, workspace);
    },
  );
}

export function inputOf(unit: Text, name: string, spend: Context['spend']): Data | undefined {
  return get(attributeOf(parseHcl(unit).tree, 'inputs', scopeOf(unit, spend)), name);
}
