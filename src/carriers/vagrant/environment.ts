import { parseEnvFile } from '../../syntax/env-file.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { isNull, scalar, type Data, type Mapping } from '../../values/data.js';
import { isImplied, type Guard } from '../../values/guard.js';
import { literal, primitive } from '../evaluated.js';
import { applyMethod } from './methods.js';
import type { RubyValue } from './scope.js';
import { nil, truthOf, unknownValue } from './value.js';

/** The vagrant-env plugin, and the gem that it is built on. */
export const LOADS_DOTENV = /\.env\.(enable|load)$|^Dotenv\.(load|overload)$/;

/** What the user may give a Vagrantfile: `ENV`, as far as the files do not fill it, and settings of their own. */
export class RubyEnvironment {
  readonly #variables = new Map<string | undefined, { readonly value: Data; readonly guards: readonly Guard[] }>();
  /** What unknown values are if the user sets no variable. */
  readonly #defaults = new WeakMap<RubyValue, Data>();
  /** The places of the copies of `ENV`, which a merge keeps. */
  readonly #copies = new Set<Span>();
  #isTakenAsEmpty = false;
  #lacksSettings = false;

  set(name: string | undefined, value: Data, guards: readonly Guard[]): void {
    this.#variables.set(name, { value, guards });
  }

  setIfUnset(name: string | undefined, find: (name: string) => Text | undefined): void {
    const value = name === undefined || this.#variables.has(name) ? undefined : find(name);
    if (value) this.set(name, scalar(value), []);
  }

  load(file: Text | undefined): void {
    for (const { name, value } of file ? parseEnvFile(file).tree.variables : []) {
      // A comment may end the line. References are expanded, which we do not follow.
      const bare = /^[^#]*\s#/.test(value.value) ? value.splitOnce('#')[0].trim() : value;
      if (!/[$#]/.test(bare.value) && !this.#variables.has(name.value)) this.set(name.value, scalar(bare), []);
    }
  }

  /** Computes something as it would be if the user set no variable. */
  asEmpty<T>(compute: () => T): T {
    const before = this.#isTakenAsEmpty;
    this.#isTakenAsEmpty = true;
    const result = compute();
    this.#isTakenAsEmpty = before;
    return result;
  }

  call(method: string, [key, fallback]: readonly Data[], guards: readonly Guard[], source: Text): Data | undefined {
    if (/^to_h(ash)?$/.test(method)) return this.#copy(guards, source);
    const name = literal(key);
    const held = name === undefined ? undefined : this.#variables.get(name);
    const isTest = /^(key|has_key|include)\?$/.test(method);
    if (!isTest && method !== '[]' && method !== 'fetch') return undefined;
    if (held) return isImplied(held.guards, guards) ? (isTest ? primitive(true, source) : held.value) : undefined;
    if (method === 'fetch') return fallback;
    return this.#unknownOr(primitive(isTest ? false : 'null', source), source);
  }

  #copy(guards: readonly Guard[], source: Text): Mapping {
    const entries = [...this.#variables].flatMap(([name, held]) =>
      name === undefined
        ? []
        : { key: source.rewritten(name), value: isImplied(held.guards, guards) ? held.value : unknownValue(source) },
    );
    const at = { ...source.at };
    this.#copies.add(at);
    return { type: 'mapping', at, entries, open: true };
  }

  /** Whether a file of settings that is not committed is there. */
  hasOwnSettings(source: Text): Data {
    this.#lacksSettings = true;
    return this.#unknownOr(primitive(false, source), source);
  }

  #unknownOr(fallback: Data, source: Text): Data {
    if (this.#isTakenAsEmpty) return fallback;
    const value = unknownValue(source);
    this.#defaults.set(value, fallback);
    return value;
  }

  /** It is a variable of the environment that the files do not set. */
  isUnset(value: RubyValue): boolean {
    const fallback = this.#defaults.get(value);
    return fallback !== undefined && isNull(fallback);
  }

  /** A value as a condition sees it while the environment is taken as empty. */
  seen(value: RubyValue): RubyValue {
    return (this.#isTakenAsEmpty ? this.#defaults.get(value) : undefined) ?? value;
  }

  /** `||` or `&&`. The environment is taken to set nothing, so that a default holds. */
  either(left: Data, isOr: boolean, right: () => Data | undefined, source: Text): Data | undefined {
    if (this.isUnset(left)) return isOr ? right() : nil(source);
    const fallback = this.#defaults.get(left);
    const truth = truthOf(fallback ?? left);
    const result = truth === undefined ? undefined : truth === isOr ? (fallback ?? left) : right();
    return fallback && result ? this.#unknownOr(this.#defaults.get(result) ?? result, source) : result;
  }

  /** Calls a method, and keeps what its result is by default. */
  apply(receiver: Data, name: string, args: readonly Data[], source: Text): Data | undefined {
    // A string that is built around the value stays as it is.
    const fallback = name === '+' ? undefined : this.#defaults.get(receiver);
    const byDefault = fallback && applyMethod(fallback, name, args, source);
    if (byDefault) return this.#unknownOr(byDefault, source);
    if (receiver.type !== 'mapping' || !/^(\[\]|fetch|dig)$/.test(name))
      return applyMethod(receiver, name, args, source);
    // Where the user's own settings would be, a key that is missing may yet be given.
    const isOpen = this.#copies.has(receiver.at) || (this.#lacksSettings && receiver.entries.length === 0);
    const result = applyMethod(isOpen ? { ...receiver, open: false } : receiver, name, args, source);
    return isOpen && result && isNull(result) ? this.#unknownOr(result, source) : result;
  }
}
