import type { Text } from '../../text/text.js';

export type Expression = { readonly source: Text } & (
  | { readonly kind: 'literal' }
  | { readonly kind: 'template'; readonly parts: readonly TemplatePart[] }
  | { readonly kind: 'name' }
  | { readonly kind: 'index'; readonly target: Expression; readonly key: Expression }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: 'tuple'; readonly items: readonly Expression[] }
  | { readonly kind: 'object'; readonly items: readonly { key: Expression; value: Expression }[] }
  | { readonly kind: 'operation'; readonly operator: string; readonly operands: readonly Expression[] }
  | { readonly kind: 'conditional'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | ({ readonly kind: 'for' } & Loop & Comprehension)
  /** The splat `splat[*]`, the argument `spread...`, or something that is no expression. */
  | { readonly kind: 'other'; readonly splat?: Expression; readonly spread?: Expression }
);

export interface Loop {
  /** The value's name, after the key's if there are two. */
  readonly names: readonly string[];
  readonly collection: Expression;
}

export interface Comprehension {
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly filter: Expression | undefined;
}

export type TemplatePart =
  | { readonly kind: 'text'; readonly text: Text }
  | { readonly kind: 'interpolation'; readonly source: Text; readonly expression: Expression }
  | { readonly kind: 'if'; readonly test: Expression; readonly arms: readonly (readonly TemplatePart[])[] }
  | ({ readonly kind: 'for'; readonly body: readonly TemplatePart[] } & Loop);

export interface Attribute {
  readonly name: Text;
  readonly value: Expression;
}

export interface Body {
  readonly attributes: ReadonlyMap<string, Attribute>;
  readonly blocks: readonly Block[];
  /** The names of the attributes that are written a second time. */
  readonly repeated: readonly Text[];
}

export interface Block extends Body {
  readonly type: string;
  readonly labels: readonly string[];
  readonly header: Text;
}

/** It may have several instances, or none. */
export function isRepeated({ attributes }: Block): boolean {
  return attributes.has('count') || attributes.has('for_each');
}

/** Whether it reads an attribute or an instance of the block at an address. */
export function refersTo({ attributes, blocks }: Body, address: string): boolean {
  return (
    [...attributes.values()].some(({ value }) =>
      ['.', '['].some((next) => value.source.value.includes(address + next)),
    ) || blocks.some((inner) => refersTo(inner, address))
  );
}

/** A body, and the blocks of some types within it. */
export function bodiesIn(body: Body, types: RegExp): Body[] {
  return [body, ...body.blocks.filter(({ type }) => types.test(type)).flatMap((inner) => bodiesIn(inner, types))];
}
