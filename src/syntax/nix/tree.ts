import type { Text } from '../../text/text.js';

/** `a.b = 1;` appears as `a = { b = 1; };`, so one name may be bound several times. */
export interface Binding {
  /** Undefined if it is computed. */
  readonly name: string | undefined;
  readonly value: Expression;
  /** From a plain `inherit`, which looks past the bindings beside it. */
  readonly isInherited?: boolean;
}

export type Form =
  | { readonly kind: 'name' | 'path' | 'number' | 'other' }
  | { readonly kind: 'string'; readonly parts: readonly (Text | Expression)[] }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'set'; readonly bindings: readonly Binding[]; readonly isRecursive: boolean }
  | { readonly kind: 'let'; readonly bindings: readonly Binding[]; readonly body: Expression }
  | { readonly kind: 'select'; readonly from: Expression; readonly name: string | undefined }
  | { readonly kind: 'call'; readonly callee: Expression; readonly args: readonly Expression[] }
  | { readonly kind: 'if'; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly kind: 'not'; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | {
      readonly kind: 'function';
      /** The name of the whole argument, and those taken out of it. */
      readonly parameter: string | undefined;
      readonly fields: readonly string[];
      readonly body: Expression;
    };

export type Expression = Form & { readonly source: Text };
