import type { Definition, VariableLayer, Variables } from '../../artifacts/inventory.js';
import { definitionIn } from '../../artifacts/variable-layer.js';
import { isTemplated, renderData, type JinjaScope } from '../../syntax/jinja/index.js';
import type { Data } from '../../values/data.js';
import { guessed, isKnown, known, unknown, type Value } from '../../values/value.js';
import type { VariableChain } from '../variable-chain.js';

/** How many variables may refer to one another in a row. */
const MAX_REFERENCE_DEPTH = 50;

export interface VariableSource {
  /** Names the host, so that its facts equal only its own. */
  readonly id: string;
  /** Weakest first. */
  layers(): readonly VariableLayer[];
  /** What Ansible itself defines. */
  magic(name: string): Value<Data> | undefined;
  host(name: string): JinjaScope | undefined;
  /** Whether nothing outside the inventory sets a name. Without it, a role or a play may set any. */
  isUndefined?(name: string): boolean;
}

export class LayeredVariables implements Variables {
  readonly #source: VariableSource;
  /** References may lead from host to host through `hostvars`, so a whole inventory shares one. */
  readonly #chain: VariableChain;
  #layers: readonly VariableLayer[] | undefined;
  #rendered: Map<string, Value<Data>> | undefined;

  constructor(source: VariableSource, chain: VariableChain) {
    this.#source = source;
    this.#chain = chain;
  }

  definition(name: string): Value<Definition> {
    return definitionIn((this.#layers ??= this.#source.layers()), name);
  }

  definitions(): Iterable<Definition> {
    return new Map((this.#layers ??= this.#source.layers()).flatMap(({ definitions }) => [...definitions])).values();
  }

  resolve(name: string): Value<Data> {
    const definition = this.definition(name);
    if (!isKnown(definition)) return definition;
    const { value } = definition.value;
    if (!isTemplated(value)) return known(value, { at: value.at, guess: definition.guess });
    const rendered = (this.#rendered ??= new Map<string, Value<Data>>());
    this.#chain.noteCycle(`${this.#source.id} ${name}`);
    return guessed(rendered.get(name) ?? this.#render(name, value, rendered), definition.guess);
  }

  #render(name: string, value: Data, rendered: Map<string, Value<Data>>): Value<Data> {
    if (this.#chain.length >= MAX_REFERENCE_DEPTH)
      return unknown('variables refer to each other too deeply', { at: value.at });
    rendered.set(name, unknown('it refers to itself', { at: value.at }));
    return this.#chain.follow(`${this.#source.id} ${name}`, value.at, () => {
      const data = renderData(value, {
        id: this.#source.id,
        lookup: (other) => this.#lookup(other),
        host: (other) => this.#source.host(other),
      });
      const result = known(data, { at: data.at });
      rendered.set(name, result);
      return result;
    });
  }

  #lookup(name: string): Value<Data> {
    const value = this.#source.magic(name) ?? this.resolve(name);
    const isOpen = value.state === 'absent' && (value.guess !== undefined || !this.#source.isUndefined?.(name));
    return isOpen ? unknown('a fact, or set outside the inventory') : value;
  }
}
