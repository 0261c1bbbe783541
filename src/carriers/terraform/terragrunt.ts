import { parseHcl } from '../../syntax/hcl/index.js';
import { baseName, folderOf, foldersUpFrom, joinPath } from '../../text/paths.js';
import { HOLE, type Text } from '../../text/text.js';
import { groupBy, only } from '../../values/collections.js';
import { get, getText, scalar, type Data } from '../../values/data.js';
import { literal } from '../evaluated.js';
import type { Workspace } from '../workspace.js';
import type { Context, Scope } from './evaluate.js';
import { attributeOf } from './module.js';
import { sketched, unknownValue } from './value.js';

/** One file of Terragrunt's, as it is read for the unit in `home`. What other units put out is not followed. */
class Config implements Context {
  readonly id: string;
  readonly #scope: Scope = { context: this, bindings: new Map() };
  readonly #locals = new Map<string, Data | undefined>();

  constructor(
    private readonly text: Text,
    private readonly workspace: Workspace,
    readonly spend: Context['spend'],
    private readonly home = folderOf(text.at.file.path),
    /** The files that are being read for it. */
    private readonly readers: readonly Text[] = [],
  ) {
    this.id = `terragrunt:${home}:${text.at.file.path}`;
  }

  /** The attribute in each block of a type. */
  settings(type: string, name: string): Data[] {
    const blocks = parseHcl(this.text).tree.blocks.filter((block) => block.type === type);
    return blocks.flatMap((block) => attributeOf(block, name, this.#scope) ?? []);
  }

  input(name: string): Data | undefined {
    const own = attributeOf(parseHcl(this.text).tree, 'inputs', this.#scope);
    if (get(own, name) ?? (own && (own.type !== 'mapping' || own.open))) return get(own, name);
    return this.settings('include', 'path')
      .map((path) => this.#open(path)?.input(name))
      .findLast(Boolean);
  }

  resolve([root, name = '']: readonly string[], source: Text): ReturnType<Context['resolve']> {
    return { value: (root === 'local' ? this.#local(name) : undefined) ?? unknownValue(source), length: 2 };
  }

  callOnFile(name: string, [given]: readonly Data[], source: Text): Data | undefined {
    if (name === 'find_in_parent_folders') {
      const found = foldersUpFrom(this.home)
        .slice(1)
        .map((folder) => joinPath(folder, given ? (literal(given) ?? '') : 'terragrunt.hcl'))
        .find((path) => this.workspace.repository.exists(path));
      return found === undefined
        ? undefined
        : scalar(source.rewritten('../'.repeat(this.home.split('/').length) + found));
    }
    const file = name === 'file' ? this.#textAt(given) : undefined;
    if (file) return scalar(file);
    const other = name === 'read_terragrunt_config' ? this.#open(given) : undefined;
    const table = (fields: (field: string) => Data | undefined): Data => sketched(unknownValue(source), { fields });
    return other && table((part) => table((key) => (part === 'locals' ? other.#local(key) : other.input(key))));
  }

  #local(name: string): Data | undefined {
    if (!this.#locals.has(name)) {
      // A local that refers to itself finds this.
      this.#locals.set(name, undefined);
      this.#locals.set(name, this.settings('locals', name)[0]);
    }
    return this.#locals.get(name);
  }

  #textAt(path: Data | undefined): Text | undefined {
    const written = literal(path);
    return written === undefined ? undefined : this.workspace.textOf(joinPath(this.home, written));
  }

  #open(path: Data | undefined): Config | undefined {
    const [text, readers] = [this.#textAt(path), [...this.readers, this.text]];
    return text && !readers.includes(text)
      ? new Config(text, this.workspace, this.spend, this.home, readers)
      : undefined;
  }
}

/** The folder of the repository that a unit applies. A function at the start of its source gives some folder above. */
function moduleOf(unit: Text, workspace: Workspace): string | undefined {
  const home = folderOf(unit.at.file.path);
  let steps = 0;
  const [given] = new Config(unit, workspace, () => ++steps < 100).settings('terraform', 'source');
  if (!given) return home;
  const source = getText(given)?.value ?? '';
  if (!source.startsWith(HOLE)) return source.startsWith('.') ? joinPath(home, source) : undefined;
  return only(
    foldersUpFrom(home)
      .map((folder) => joinPath(folder, `.${source.slice(1)}`))
      .filter((folder) => workspace.repository.isFolder(folder)),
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

export function inputOf(unit: Text, name: string, workspace: Workspace, spend: Context['spend']): Data | undefined {
  return new Config(unit, workspace, spend).input(name);
}
