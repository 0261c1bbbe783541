import { parseEnvFile } from '../../syntax/env-file.js';
import type { Text } from '../../text/text.js';
import { isNull, scalar, type Data } from '../../values/data.js';
import { isImplied, type Guard } from '../../values/guard.js';
import { literal, primitive } from '../evaluated.js';
import type { RubyValue } from './scope.js';
import { nil, unknownValue } from './value.js';

/** The vagrant-env plugin, and the gem that it is built on. */
export const LOADS_DOTENV = /\.env\.(enable|load)$|^Dotenv\.(load|overload)$/;

/** Ruby's `ENV`, as far as the Vagrantfile fills it. */
export class RubyEnvironment {
  readonly #variables = new Map<string | undefined, { readonly value: Data; readonly guards: readonly Guard[] }>();
  /** What unknown values are if the user sets no variable. */
  readonly #defaults = new WeakMap<RubyValue, Data>();
  #isTakenAsEmpty = false;

  set(name: string | undefined, value: Data, guards: readonly Guard[]): void {
    this.#variables.set(name, { value, guards });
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
    const name = literal(key);
    const held = name === undefined ? undefined : this.#variables.get(name);
    const isTest = /^(key|has_key|include)\?$/.test(method);
    if (!isTest && method !== '[]' && method !== 'fetch') return undefined;
    if (held) return isImplied(held.guards, guards) ? (isTest ? primitive(true, source) : held.value) : undefined;
    if (method === 'fetch') return fallback;
    if (this.#isTakenAsEmpty) return primitive(isTest ? false : 'null', source);
    return isTest ? undefined : this.#unknownOr(nil(source), source);
  }

  #unknownOr(fallback: Data, source: Text): Data {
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

  /** Calls a method, and keeps what its result is by default. */
  through(receiver: Data, method: (receiver: Data) => Data | undefined, source: Text): Data | undefined {
    const fallback = this.#defaults.get(receiver);
    const result = fallback && method(fallback);
    return result ? this.#unknownOr(result, source) : method(receiver);
  }
}
