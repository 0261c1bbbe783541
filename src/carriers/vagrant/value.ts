import { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { isHole, isNull, scalar, type Data, type Scalar } from '../../values/data.js';
import { literal, primitive, textOf } from '../evaluated.js';

export const MAX_RANGE = 256;

/** A method that has no effects. It gives undefined where its result cannot be told. */
export type Method<Receiver> = (
  receiver: Receiver,
  args: readonly (Data | undefined)[],
  source: Text,
) => Data | undefined;

/** A table of methods, in which a key may hold several names. */
export function methodsBy<Receiver>(table: Record<string, Method<Receiver>>): ReadonlyMap<string, Method<Receiver>> {
  return new Map(Object.entries(table).flatMap(([names, method]) => names.split(' ').map((name) => [name, method])));
}

export function unknownValue(source: Text): Scalar {
  return scalar(
    Text.hole({ written: source.display.replace(/\n[^]*/, ' ...'), reason: 'known only when Vagrant runs' }, source.at),
  );
}

export function nil(source: Text): Data {
  return primitive('null', source);
}

/** As `to_s` gives it. */
export function rubyText(value: Data): Text {
  const text = textOf(value);
  return isNull(value) ? text.rewritten('') : text;
}

export function truthOf(value: Data): boolean | undefined {
  if (isHole(value)) return undefined;
  return !isNull(value) && !(value.type === 'scalar' && value.plain && value.text.value === 'false');
}

export function numberOf(value: Data | undefined): number | undefined {
  return value?.type === 'scalar' && value.plain && /^-?\d+$/.test(value.text.value)
    ? Number(value.text.value)
    : undefined;
}

/** Equal for two values that Ruby takes for equal. */
export function identityOf(value: Data | undefined): string | undefined {
  if (!value || value.type === 'scalar') return value && isNull(value) ? '\0' : literal(value);
  const members =
    value.type === 'list'
      ? value.items.map(identityOf)
      : value.entries.map((entry) => identityOf(listOf([scalar(entry.key), entry.value], value.at))).sort();
  return value.open || members.includes(undefined) ? undefined : `\0${value.type}${JSON.stringify(members)}`;
}

export function range(from: number, to: number, source: Text): Data | undefined {
  if (to - from > MAX_RANGE) return undefined;
  return listOf(
    Array.from({ length: to - from + 1 }, (_, index) => primitive(from + index, source)),
    source.at,
  );
}

/** The part of a list or a string that `[from, count]` or `[from..to]` picks, as the bounds of a slice. */
export function boundsOf(
  [argument, second]: readonly (Data | undefined)[],
  length: number,
  source: Text,
): readonly [number, number] | undefined {
  const place = (index: number): number => (index < 0 ? length + index : index);
  const [start, count] = [numberOf(argument), numberOf(second)];
  if (start !== undefined && count !== undefined) return [place(start), place(start) + count];
  if (argument?.type !== 'list') return undefined;
  // A range to the end, such as `1..-1`, holds no numbers, and only its text tells it.
  const [, written, dots, end] = /\[(-?\d+)(\.\.\.?)(-\d+)\]$/.exec(source.value) ?? [];
  if (written !== undefined) return [place(Number(written)), place(Number(end)) + (dots === '..' ? 1 : 0)];
  const [from, to] = [argument.items[0], argument.items.at(-1)].map(numberOf);
  return from === undefined || to === undefined || from < 0 ? undefined : [from, to + 1];
}
