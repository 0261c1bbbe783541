import type { Text } from '../../text/text.js';
import { asString, choose, joined, stringOf, unknownAt, type NixValue } from './value.js';

type Unary = (value: NixValue, source: Text) => NixValue;
type Binary = (first: NixValue, second: NixValue, source: Text) => NixValue;

const override =
  (priority: number): Unary =>
  (value, source) => ({ kind: 'override', priority, value, source });

const listOf = (items: readonly NixValue[], source: Text): NixValue => ({ kind: 'list', items, isExact: true, source });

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

const UNARY = new Map<string, Unary>([
  ['toString', asString],
  ['flatten', flatten],
  ['concatLists', flatten],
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
