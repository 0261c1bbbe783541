import { parseEnvFile } from '../../syntax/env-file.js';
import type { Text } from '../../text/text.js';
import { scalar, type Data } from '../../values/data.js';
import { isImplied, type Guard } from '../../values/guard.js';
import { literal, primitive } from '../evaluated.js';

/** The vagrant-env plugin, and the gem that it is built on. */
export const LOADS_DOTENV = /\.env\.(enable|load)$|^Dotenv\.(load|overload)$/;

/** Ruby's `ENV`, as far as the Vagrantfile fills it. */
export class RubyEnvironment {
  readonly #variables = new Map<string | undefined, { readonly value: Data; readonly guards: readonly Guard[] }>();
  #isTakenAsEmpty = false;

  has(name: string): boolean {
    return this.#variables.has(name);
  }

  set(name: string | undefined, value: Data, guards: readonly Guard[]): void {
    this.#variables.set(name, { value, guards });
  }

  load(file: Text | undefined): void {
    for (const { name, value } of file ? parseEnvFile(file).tree.variables : []) {
      // A comment may end the line. References are expanded, which we do not follow.
      const bare = /^[^#]*\s#/.test(value.value) ? value.splitOnce('#')[0].trim() : value;
      if (!/[$#]/.test(bare.value) && !this.has(name.value)) this.set(name.value, scalar(bare), []);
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
    return this.#isTakenAsEmpty ? primitive(isTest ? false : 'null', source) : undefined;
  }
}
