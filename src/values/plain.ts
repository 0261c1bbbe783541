import type { Data } from './data.js';
import { typeScalar, type Dialect, type Typed } from './scalar-type.js';

export type Plain = Typed | readonly Plain[] | { readonly [key: string]: Plain };

/** The value without its positions, typed as its consumer would. */
export function toPlain(data: Data, dialect: Dialect): Plain {
  if (data.type === 'scalar') return typeScalar(data, dialect);
  if (data.type === 'list') return data.items.map((item) => toPlain(item, dialect));
  return Object.fromEntries(data.entries.map(({ key, value }) => [key.value, toPlain(value, dialect)]));
}
