import type { Definition, Variables } from '../../artifacts/inventory.js';
import { KUBESPRAY } from '../../data/facts.js';
import { asString, isNull, lookup, type Data } from '../../values/data.js';
import { typeScalar } from '../../values/scalar-type.js';
import { ABSENT, convert, guessed, isKnown, known, unknown, type Value } from '../../values/value.js';
import type { ReleaseChoice } from './release-choice.js';
import type { Default } from './releases.js';

/** The variables of one host in one run, with the defaults of the release. */
export class Settings {
  readonly #variables: Variables;
  readonly #guessAbout: (name: string) => string | undefined;

  /** `guessAbout` says why the run may be given another value for a name than the one we see. */
  constructor(
    variables: Variables,
    readonly release: ReleaseChoice,
    guessAbout: (name: string) => string | undefined,
  ) {
    this.#variables = variables;
    this.#guessAbout = guessAbout;
  }

  /** The same, with `fill` to answer for the variables that cannot be told, and `add` for those that are not set. */
  filledBy(fill: (name: string) => Value<Data> | undefined, add: (name: string) => Value<Data> | undefined): Settings {
    const variables = this.#variables;
    const isOpen = (name: string): boolean =>
      variables.definition(name).state === 'unknown' && fill(name)?.state === 'absent';
    const filled: Variables = {
      definitions: () => variables.definitions(),
      definition: (name) => (isOpen(name) ? ABSENT : variables.definition(name)),
      resolve(name) {
        const value = variables.resolve(name);
        return isKnown(value) ? value : ((value.state === 'absent' ? add : fill)(name) ?? value);
      },
    };
    return new Settings(filled, this.release, this.#guessAbout);
  }

  /** The user's assignment that wins. Absent if the variable is not set. */
  definition(name: string): Value<Definition> {
    return guessed(this.#variables.definition(name), this.#guessAbout(name));
  }

  definitions(): Iterable<Definition> {
    return this.#variables.definitions();
  }

  /** What the user sets, templates evaluated, or what lies at a path in it. No default is filled in. */
  data(name: string, ...path: string[]): Value<Data> {
    const value = this.#variables.resolve(name);
    if (!isKnown(value)) return guessed(value, this.#guessAbout(name));
    if (isNull(value.value)) return unknown('set to nothing', { at: value.at });
    return guessed(lookup(value.value, ...path), this.#guessAbout(name));
  }

  /** Written as `name:` with no value, which outranks the default all the same. */
  isBlank(name: string): boolean {
    const definition = this.definition(name);
    return isKnown(definition) && isNull(definition.value.value);
  }

  /** Absent if neither the user nor the table has a value. */
  string(name: string): Value<string> {
    const data = this.data(name);
    return data.state === 'absent' ? convert(this.#default(name, data.guess), String) : asString(data);
  }

  number(name: string): Value<number> {
    return convert(this.string(name), (value) => (/^\d+$/.test(value) ? Number(value) : undefined));
  }

  /** Off unless it is set or on by default. The string `false` is unknown, since roles differ in how they take it. */
  flag(name: string): Value<boolean> {
    const data = this.data(name);
    if (data.state === 'absent') return guessed(this.release.isOnByDefault(name), data.guess);
    return convert(data, (node) => {
      const typed = node.type === 'scalar' ? typeScalar(node, 'ansible') : undefined;
      return typeof typed === 'boolean' ? typed : /^(true|yes)$/i.test(String(typed)) || undefined;
    });
  }

  /** Whether the effective value is one of these. */
  is(name: string, ...values: string[]): Value<boolean> {
    const value = this.string(name);
    if (value.state === 'absent') return known(false, { guess: value.guess });
    return convert(value, (actual) => values.includes(actual));
  }

  /** Whether the cluster gets addresses of a family. */
  hasFamily(family: 4 | 6): Value<boolean> {
    const name = `ipv${family}_stack`;
    const isRead = this.release.has(KUBESPRAY.ipStackSwitches);
    const isSet = this.data(name).state !== 'absent' && (!isKnown(isRead) || isRead.value);
    if (isSet) return this.flag(name);
    return family === 4 ? known(true) : this.flag('enable_dual_stack_networks');
  }

  #default(name: string, guess: string | undefined): Value<Default> {
    const value = guessed(this.release.defaultOf(name), guess);
    if (!isKnown(value)) return value;
    return value.value === null ? guessed(ABSENT, value.guess) : { ...value, source: 'kubespray default' };
  }
}
