import type { Variable } from '../../artifacts/command.js';
import type { MakeStatement } from '../../syntax/makefile.js';
import { Text } from '../../text/text.js';
import { areExclusive, isImplied, type Guard } from '../../values/guard.js';
import type { Unwrapper } from '../unwrapper.js';

const MAX_EXPANSIONS = 50_000;
const REFERENCE = /\$(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\{[^{}]*\}|[^({])/;

interface Definition extends Variable {
  /** The value still holds references. */
  readonly isDeferred: boolean;
  readonly isDefault: boolean;
  readonly guards: readonly Guard[];
}

/** The variables of one Makefile. One that it does not set may come from the caller, and is a hole. */
export class MakeVariables {
  readonly exported = new Set<string>();
  exportsAll = false;
  readonly #definitions = new Map<string, Definition[]>();
  readonly #expanding = new Set<string>();
  #expansions = 0;

  constructor(readonly unwrapper: Unwrapper) {}

  assign(
    { name, operator, value, exported }: Extract<MakeStatement, { kind: 'assignment' }>,
    guards: readonly Guard[],
  ): void {
    const earlier = this.#definitions.get(name.value) ?? [];
    if (exported) this.exported.add(name.value);
    // An empty default only announces a variable that the caller sets.
    if (operator === '?=' && (earlier.length > 0 || value.length === 0)) return;
    const isDeferred = operator === '=' || operator === '?=';
    let given = isDeferred ? value : operator === '!=' ? holeFor(value) : this.expand(value, guards);
    if (operator === '+=' && earlier.length > 0)
      given = Text.concat([this.#valueOf(name.value, name, guards), ' ', given]);
    earlier.push({ name, value: given, isDeferred, isDefault: operator === '?=', guards });
    this.#definitions.set(name.value, earlier);
  }

  /** `given` holds automatic variables, and those of the command line. */
  expand(text: Text, guards: readonly Guard[], given: ReadonlyMap<string, Text> = new Map()): Text {
    return text.replaceAll(REFERENCE, ({ whole }) => {
      if (whole.value === '$$') return whole.slice(1);
      const name = whole.length === 2 ? whole.value.slice(1) : whole.value.slice(2, -1);
      if (name === 'MAKE') return 'make';
      if (name === 'CURDIR' || name === 'PWD') return '.';
      return given.get(name)?.usedAt(whole.at) ?? this.#valueOf(name, whole, guards, given);
    });
  }

  environment(guards: readonly Guard[]): Variable[] {
    return [...(this.exportsAll ? this.#definitions.keys() : this.exported)].flatMap((key) => {
      const name = this.#definitions.get(key)?.at(-1)?.name;
      return name ? [{ name, value: this.#valueOf(key, name, guards) }] : [];
    });
  }

  /** Those that are set for sure and stay within make. A default (`?=`) waits for the caller, whose value is exported. */
  unexported(guards: readonly Guard[]): Variable[] {
    if (this.exportsAll || [...this.exported].some((word) => word.includes('$'))) return [];
    return [...this.#definitions].flatMap(([key, definitions]) => {
      const last = definitions.at(-1);
      return last && !last.isDefault && !this.exported.has(key) && isImplied(last.guards, guards) ? [last] : [];
    });
  }

  #valueOf(name: string, reference: Text, guards: readonly Guard[], given?: ReadonlyMap<string, Text>): Text {
    const definition = this.#definitions.get(name)?.findLast((candidate) => !areExclusive(candidate.guards, guards));
    if (!definition || !isImplied(definition.guards, guards) || this.#expanding.has(name)) return holeFor(reference);
    this.#expansions += 1 + definition.value.weight / 20;
    if (this.#expansions > MAX_EXPANSIONS) {
      this.unwrapper.journal.notice(
        reference.at.file.path,
        `variables take more than ${MAX_EXPANSIONS} steps to expand; the rest are unknown`,
      );
      return holeFor(reference);
    }
    let value = definition.isDeferred ? holeFor(reference) : definition.value;
    if (definition.isDeferred) {
      this.#expanding.add(name);
      this.unwrapper.nested(reference.at, () => (value = this.expand(definition.value, guards, given)));
      this.#expanding.delete(name);
    }
    return value.usedAt(reference.at);
  }
}

function holeFor(reference: Text): Text {
  const { at, display: written } = reference;
  const symbol = /^\$[({]\w+.$/.test(written) ? `make:${at.file.path}:${written.slice(2, -1)}` : undefined;
  return Text.hole({ written, symbol, reason: 'set when make runs' }, at);
}
