import type { Operand } from './operand.js';
import type { Arguments, Place } from './tree.js';

/** One use of a filter, test, method or function, with its arguments evaluated. */
export interface Call extends Arguments<Operand> {
  readonly place: Place;
}

/** Gives undefined where the result cannot be told. */
export type Filter = (input: Operand, call: Call) => Operand | undefined;

export type Filters = Readonly<Record<string, Filter>>;

export function argument(call: Call, index: number, name = ''): Operand | undefined {
  return call.positional[index] ?? call.named.get(name);
}
