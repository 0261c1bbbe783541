import type { Text } from '../../text/text.js';
import {
  asString,
  choose,
  COMPUTED,
  joined,
  memberOf,
  stringOf,
  unknownAt,
  type Lazy,
  type NixValue,
} from './value.js';

/** Undefined where the arguments do not decide the result. */
type Unary = (value: NixValue, source: Text) => NixValue | undefined;
type Binary = (first: NixValue, second: NixValue, source: Text) => NixValue | undefined;

const override =
  (priority: number): Unary =>
  (value, source) => ({ kind: 'override', priority, value, source });

const listOf = (items: readonly NixValue[], source: Text): NixValue => ({ kind: 'list', items, isExact: true, source });

const itemsOf = (list: NixValue): readonly NixValue[] | undefined =>
  list.kind === 'list' && list.isExact ? list.items : undefined;

const orElse =
  (empty: (source: Text) => NixValue): Binary =>
  (test, value, source) =>
    choose(
      test,
      () => value,
      () => empty(source),
      source,
    );

const optionals = orElse((source) => listOf([], source));

const map: Binary = (change, list, source) =>
  change.kind === 'function' && list.kind === 'list' && list.isExact
    ? listOf(
        list.items.map((item) => change.call(item)),
        source,
      )
    : unknownAt(source);

const concatStringsSep: Binary = (separator, list, source) =>
  separator.kind === 'string' && !separator.text.hasHoles && list.kind === 'list'
    ? joined(list.items.map(asString), separator.text.value, source)
    : unknownAt(source);

const flatten: Unary = (list, source) => (list.kind === 'list' ? { ...list, isExact: false } : unknownAt(source));

const concatLists: Unary = (list, source) => {
  const inner = itemsOf(list)?.map(itemsOf);
  return inner?.every((items) => items !== undefined) ? listOf(inner.flat(), source) : flatten(list, source);
};

/** Undefined for a name that is not known. Each member is worked out once. */
function setOf(entries: readonly (readonly [NixValue, Lazy])[] | undefined, source: Text): NixValue | undefined {
  const members = new Map<string, Lazy>();
  for (const [name, compute] of entries ?? []) {
    if (name.kind !== 'string' || name.text.hasHoles) return undefined;
    let value: NixValue | undefined;
    if (!members.has(name.text.value)) members.set(name.text.value, () => (value ??= compute()));
  }
  return entries && { kind: 'set', members, source };
}

const applied = (change: NixValue, argument: NixValue): NixValue =>
  change.kind === 'function' ? change.call(argument) : unknownAt(change.source);

const mapAttrs: Binary = (change, set, source) => {
  if (change.kind !== 'function' || set.kind !== 'set' || set.members.has(COMPUTED)) return undefined;
  return setOf(
    [...set.members].map(([key, member]) => {
      const name = stringOf(set.source.rewritten(key));
      return [name, () => applied(change.call(name), member())];
    }),
    source,
  );
};

const genAttrs: Binary = (names, make, source) =>
  make.kind === 'function'
    ? setOf(
        itemsOf(names)?.map((name) => [name, () => make.call(name)]),
        source,
      )
    : undefined;

const listToAttrs: Unary = (list, source) =>
  setOf(
    itemsOf(list)?.map((pair) => [memberOf(pair, 'name', source), () => memberOf(pair, 'value', source)]),
    source,
  );

const UNARY = new Map<string, Unary>([
  ['toString', asString],
  ['flatten', flatten],
  ['concatLists', concatLists],
  ['listToAttrs', listToAttrs],
  ['mkForce', override(50)],
  ['mkDefault', override(1000)],
  ['mkBefore', (value) => value],
  ['mkAfter', (value) => value],
  [
    'mkMerge',
    (list, source) => (list.kind === 'list' ? { kind: 'merge', items: list.items, source } : unknownAt(source)),
  ],
]);

const BINARY = new Map<string, Binary>([
  ['map', map],
  ['mapAttrs', mapAttrs],
  ['genAttrs', genAttrs],
  ['concatStringsSep', concatStringsSep],
  ['optionals', optionals],
  ['optional', (test, item, source) => optionals(test, listOf([item], source), source)],
  ['optionalString', orElse((source) => stringOf(source.rewritten('')))],
  ['optionalAttrs', orElse((source) => ({ kind: 'set', members: new Map(), source }))],
  ['mkIf', (test, value, source) => choose(test, () => value, undefined, source)],
  [
    'mkOverride',
    (priority, value, source) =>
      priority.kind === 'number' ? override(Number(priority.source.value))(value, source) : unknownAt(source),
  ],
]);

/** Calls a function that the file does not define: one of `builtins` or `lib`, told by its name. */
export function callLibrary(name: string, args: readonly NixValue[], source: Text): NixValue {
  const [first, second, third] = args;
  const result =
    first && !third && (second ? BINARY.get(name)?.(first, second, source) : UNARY.get(name)?.(first, source));
  return typeof result === 'object' ? result : { kind: 'unknown', args, source };
}
