import type { Entry } from '../values/data.js';
import { ABSENT, known, unknown, type Value } from '../values/value.js';
import type { Definition, VariableLayer, VariableScope } from './inventory.js';

export function layerOf(entries: readonly Entry[], scope: VariableScope): VariableLayer {
  return { definitions: new Map(entries.map(({ key: name, value }) => [name.value, { name, value, scope }])) };
}

/** The assignment that wins among layers, which are given weakest first. */
export function definitionIn(layers: readonly VariableLayer[], name: string): Value<Definition> {
  const layer = layers.findLast(({ definitions, openBecause }) => definitions.has(name) || openBecause !== undefined);
  const definition = layer?.definitions.get(name);
  if (definition) return known(definition, { at: definition.name.at });
  return layer?.openBecause === undefined ? ABSENT : unknown(layer.openBecause);
}
