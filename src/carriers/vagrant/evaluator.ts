import type { Placement } from '../../artifacts/placement.js';
import type { Node } from '../../syntax/ruby/tree.js';
import type { Data } from '../../values/data.js';
import type { Unwrapper } from '../unwrapper.js';
import type { RubyEnvironment } from './environment.js';
import type { RubyValue, Scope } from './scope.js';

export type Call = Extract<Node, { kind: 'call' }>;

/** What the parts of the interpreter ask of the whole. */
export interface Evaluator {
  readonly placement: Placement;
  readonly unwrapper: Unwrapper;
  readonly environment: RubyEnvironment;
  /** Constants and the variables that start with `$`. */
  readonly globals: Scope;
  evaluate(node: Node, scope: Scope): RubyValue;
  /** A value that is none of Vagrant's objects. */
  data(node: Node, scope: Scope): Data;
  /** Items or arguments, with those of a `*list` or a `**hash` in their place. */
  list(nodes: readonly Node[], scope: Scope): Data[];
  body(nodes: readonly Node[], scope: Scope): RubyValue | undefined;
}
