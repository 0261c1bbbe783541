import type { Text } from '../../text/text.js';

export interface Routine {
  readonly parameters: readonly string[];
  /** By the name of the parameter. Its kind is `=`, `:`, `*`, `**` or `&`, and a keyword may have no default. */
  readonly options?: ReadonlyMap<string, { readonly kind: string; readonly fallback: Node | undefined }>;
  /** Where each parameter finds its value, if some are in brackets: `|name, (count, first)|`. */
  readonly places?: readonly (readonly [argument: number, item?: number])[] | undefined;
  readonly body: readonly Node[];
}

export type Node = { readonly source: Text } & (
  | { readonly kind: 'literal' }
  | { readonly kind: 'string'; readonly parts: readonly (Text | Node)[] }
  | { readonly kind: 'array'; readonly items: readonly Node[] }
  /** A `**hash` is both the key and the value of its pair. */
  | { readonly kind: 'hash'; readonly pairs: readonly (readonly [Node, Node])[] }
  /** Also a variable, an index (`[]`) and an operator. */
  | {
      readonly kind: 'call';
      readonly receiver?: Node;
      readonly name: string;
      readonly args: readonly Node[];
      readonly block?: Routine;
    }
  | { readonly kind: 'assignment'; readonly target: Node; readonly value: Node }
  | { readonly kind: 'if'; readonly test: Node; readonly arms: readonly (readonly Node[])[] }
  | ({ readonly kind: 'def'; readonly name: string } & Routine)
  | {
      readonly kind: 'other';
      /** Of a class or a module, its name and what it defines. */
      readonly defines?: { readonly name: string; readonly body: readonly Node[] };
      /** Of `begin`, what it runs if nothing fails. Of `while` and `until`, also the test for another round. */
      readonly runs?: { readonly body: readonly Node[]; readonly test?: Node | undefined };
    }
);
