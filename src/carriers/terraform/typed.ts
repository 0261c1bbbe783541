import type { Expression } from '../../syntax/hcl/tree.js';
import { entryOf, isNull, type Data } from '../../values/data.js';
import { primitive, textOf } from '../evaluated.js';
import { evaluate, type Scope } from './evaluate.js';

/** A variable's value with the attributes that its type calls `optional` filled in. */
export function withOptionals(value: Data, type: Expression | undefined, scope: Scope): Data {
  if (type?.kind !== 'call' || !type.source.value.includes('optional') || value.type === 'scalar') return value;
  const [inner] = type.args;
  if (type.name === 'optional') return withOptionals(value, inner, scope);
  if (value.type === 'list') return { ...value, items: value.items.map((item) => withOptionals(item, inner, scope)) };
  if (inner?.kind !== 'object')
    return {
      ...value,
      entries: value.entries.map((entry) => ({ ...entry, value: withOptionals(entry.value, inner, scope) })),
    };
  const entries = inner.items.flatMap(({ key: written, value: form }) => {
    const key = textOf(evaluate(written, scope));
    const given = entryOf(value, key.value);
    const isLeftOut = given ? isNull(given.value) : !value.open;
    const [, fallback] = form.kind === 'call' && form.name === 'optional' ? form.args : [];
    const held = !isLeftOut ? given?.value : fallback ? evaluate(fallback, scope) : primitive('null', form.source);
    return held ? { key: given?.key ?? key, value: withOptionals(held, form, scope) } : [];
  });
  return { ...value, entries };
}
