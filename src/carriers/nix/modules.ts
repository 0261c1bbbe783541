import { parseNix } from '../../syntax/nix/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import type { Workspace } from '../workspace.js';
import { Evaluator } from './evaluate.js';
import { COMPUTED, unknownAt, type NixValue } from './value.js';

/** One value that a module gives to an option. */
export interface Definition {
  readonly value: NixValue;
  /** The lowest number wins. */
  readonly priority: number;
  /** The undecided conditions that it needs. */
  readonly conditions: readonly string[];
  /** A set above the option is not known, so it may hold any value, or none. */
  readonly isVague?: boolean;
}

export interface Import extends Definition {
  /** If it is written in place. */
  readonly inline: Module | undefined;
}

export interface Module {
  readonly file: NixFile;
  /** The sets that hold its options. */
  readonly config: readonly Definition[];
  readonly imports: readonly Import[];
  /** It is a call of `nixosSystem`, which lists all the modules of a machine. */
  readonly isSystem: boolean;
  /** The name that it stands under, as a system does in `nixosConfigurations`. */
  readonly key?: string | undefined;
  /** What a system passes to its modules. */
  readonly args?: (() => NixValue) | undefined;
}

export const PLAIN = { priority: 100, conditions: [] };
const MAX_DEPTH = 40;
/** A set with one of these is a module. */
const OPTIONS = new Set(['services', 'networking', 'boot', 'environment', 'system', 'swapDevices', 'zramSwap']);
/** Under these, `services.NAME` is a unit, a container or a declaration. */
const NOT_MODULES = new Set(['systemd', 'options', 'virtualisation', 'home-manager']);
const HOLD_GUESTS = new Set(['containers', 'microvm', 'specialisation']);
const MAKES_SYSTEM = /^[^{]*(\bnixosSystem\b|\{[^{]*eval-config\.nix)/;

/** The modules of one file: the file itself, and those inside it, as in a flake or a test. */
export class NixFile {
  readonly modules: Module[] = [];
  /** What an import of its path gives. */
  readonly main: Module;
  readonly #evaluator = new Evaluator();
  readonly #found = new Map<NixValue, Module | undefined>();
  readonly #syntaxProblem: string | undefined;

  constructor(
    readonly path: string,
    readonly text: Text,
    /** Sets its conditions apart, since `cfg.enable` means another thing in each file. */
    private readonly ordinal: number,
  ) {
    const { tree, problems } = parseNix(text);
    // A name that nothing binds is a finding of its own, and the rest of the file still tells of its machine.
    this.#syntaxProblem = tree ? undefined : problems[0]?.message;
    this.main = this.#add(this.#called(tree ? this.#evaluator.evaluate(tree) : unknownAt(text)), 0);
  }

  /** Why it could not be read, as far as it has been asked. */
  get problem(): string | undefined {
    return this.#evaluator.isSpent ? 'it takes too many steps to evaluate' : this.#syntaxProblem;
  }

  /** What some sets hold under a name. */
  at(sets: readonly Definition[], name: string): Definition[] {
    return sets.flatMap((set) => {
      const vague = { ...set, value: unknownAt(set.value.source), priority: 0, isVague: true };
      if (set.value.kind !== 'set') return /^(unknown|list|function)$/.test(set.value.kind) ? vague : [];
      const value = set.value.members.get(name)?.();
      const found = value ? this.#alternatives({ ...set, value }) : [];
      const mayHoldMore = this.#evaluator.isSpent || (name !== COMPUTED && set.value.members.has(COMPUTED));
      return mayHoldMore ? [...found, vague] : found;
    });
  }

  #written(sets: readonly Definition[], name: string): Definition[] {
    return this.at(sets, name).filter(({ isVague }) => !isVague);
  }

  /** A module's arguments are not known. */
  #called(value: NixValue, depth = 0): NixValue {
    if (value.kind !== 'function' || depth > MAX_DEPTH) return value;
    return this.#called(value.call(unknownAt(value.source.slice(0, 0))), depth + 1);
  }

  #search(written: NixValue, depth: number, key?: string): void {
    if (this.#found.has(written) || depth > MAX_DEPTH || !this.#evaluator.spend()) return;
    const value = this.#called(written);
    const isModule = this.#configOf(value).some(
      ({ value: set }) =>
        set.kind === 'set' && [...set.members.keys()].some((name) => OPTIONS.has(name) || name === 'imports'),
    );
    this.#found.set(written, undefined);
    if (isModule || isSystem(value)) this.#found.set(written, this.#add(value, depth, key));
    else if (value.kind === 'set')
      for (const [name, member] of value.members) {
        if (!NOT_MODULES.has(name)) this.#search(member(), depth + 1, name);
      }
    else for (const part of partsOf(value)) this.#search(part, depth + 1);
  }

  #configOf(value: NixValue): Definition[] {
    const top = this.#alternatives({ value, ...PLAIN });
    return [...top, ...this.#written(top, 'config')];
  }

  #add(value: NixValue, depth: number, key?: string): Module {
    const [settings] = isSystem(value) ? partsOf(value).slice(-1) : [];
    const config = settings ? [] : this.#configOf(value);
    const lists = settings ? this.at([{ value: settings, ...PLAIN }], 'modules') : this.#written(config, 'imports');
    const imports: Import[] = [];
    const args = settings?.kind === 'set' ? settings.members.get('specialArgs') : undefined;
    const module = { file: this, config, imports, isSystem: settings !== undefined, key, args };
    this.modules.push(module);
    for (const item of lists.flatMap((list) => this.#itemsOf(list))) {
      const isInline = /^(set|function)$/.test(item.value.kind) && depth < MAX_DEPTH && this.#evaluator.spend();
      const inline = isInline
        ? (this.#found.get(item.value) ?? this.#add(this.#called(item.value), depth + 1))
        : undefined;
      if (inline) this.#found.set(item.value, inline);
      imports.push({ ...item, inline });
    }
    // What a machine's module has under another name, as in `own.services.k3s`, is an option that somebody declared.
    const isOfMachine = namesIn(config).some((name) => OPTIONS.has(name) && name !== 'system');
    const isSearched = (name: string): boolean =>
      isOfMachine ? HOLD_GUESTS.has(name) : name !== 'imports' && name !== 'config';
    for (const { value: set } of config) {
      for (const part of partsOf(set, isSearched)) this.#search(part, depth + 1);
    }
    return module;
  }

  #itemsOf(list: Definition): Definition[] {
    if (list.value.kind !== 'list') return [list];
    return list.value.items
      .flatMap((value) => this.#alternatives({ ...list, value }))
      .flatMap((item) => this.#itemsOf(item));
  }

  /** Takes `mkIf`, `mkMerge` and priorities off a value. */
  #alternatives(found: Definition): Definition[] {
    const { value, conditions } = found;
    if (!this.#evaluator.spend()) return [{ ...found, value: unknownAt(value.source) }];
    if (value.kind === 'override')
      return this.#alternatives({ ...found, value: value.value, priority: value.priority });
    if (value.kind === 'merge') return value.items.flatMap((item) => this.#alternatives({ ...found, value: item }));
    if (value.kind !== 'choice') return [found];
    const arm = (inner: NixValue | undefined, test: string): Definition[] =>
      inner && !conditions.includes(opposite(test))
        ? this.#alternatives({ ...found, value: inner, conditions: [...conditions, test] })
        : [];
    const test = `${value.test} (${this.ordinal})`;
    return [...arm(value.yes, test), ...arm(value.no, opposite(test))];
  }
}

function isSystem(value: NixValue): boolean {
  return value.kind === 'unknown' && value.args !== undefined && MAKES_SYSTEM.test(value.source.value);
}

export function opposite(condition: string): string {
  return condition.startsWith('not ') ? condition.slice('not '.length) : `not ${condition}`;
}

function partsOf(value: NixValue, isSearched: (name: string) => boolean = () => true): readonly NixValue[] {
  if (value.kind === 'set')
    return [...value.members].flatMap(([name, member]) => (NOT_MODULES.has(name) || !isSearched(name) ? [] : member()));
  if (value.kind === 'list' || value.kind === 'merge') return value.items;
  if (value.kind === 'choice') return value.no ? [value.yes, value.no] : [value.yes];
  if (value.kind === 'function') return [value];
  return value.kind === 'unknown' ? (value.args ?? []) : [];
}

const cache = (): Map<string, NixFile | undefined> => new Map();

export function nixFileAt(workspace: Workspace, path: string): NixFile | undefined {
  const files = workspace.shared(cache);
  return getOrCreate(files, path, () => {
    const text = workspace.textOf(path);
    return text && new NixFile(path, text, files.size);
  });
}

/** What a module itself gives to an option. */
export function definitionsAt({ file, config }: Module, path: readonly string[]): Definition[] {
  return path.reduce((sets, name) => file.at(sets, name), [...config]);
}

/** The names in some sets, each once. */
export function namesIn(sets: readonly Definition[]): string[] {
  return [...new Set(sets.flatMap(({ value }) => (value.kind === 'set' ? [...value.members.keys()] : COMPUTED)))];
}

/** A path in a file of the repository, as one from its root. */
export function pathOf({ source }: NixValue): string {
  return joinPath(folderOf(source.at.file.path), source.value);
}

/** Undefined if the import cannot be followed. */
export function importedBy(workspace: Workspace, { value, inline }: Import): Module | undefined {
  if (value.kind !== 'path' || /^[/~]/.test(value.source.value)) return inline;
  const path = pathOf(value);
  const file = path.endsWith('.nix') ? path : joinPath(path, 'default.nix');
  return workspace.repository.has(file) ? nixFileAt(workspace, file)?.main : undefined;
}

/** Modules, each with the conditions under which it is imported. */
export type Members = ReadonlyMap<Module, readonly string[]>;

const closures = new WeakMap<Module, Members>();

/** A module and all that it imports. */
export function withImports(workspace: Workspace, module: Module): Members {
  return getOrCreate(closures, module, () => {
    const members = new Map<Module, readonly string[]>([[module, []]]);
    for (const [member, conditions] of members) {
      for (const item of member.imports) {
        const next = importedBy(workspace, item);
        if (next && !members.has(next)) members.set(next, [...conditions, ...item.conditions]);
      }
    }
    return members;
  });
}
