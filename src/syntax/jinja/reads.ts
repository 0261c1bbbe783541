import type { Span } from '../../text/span.js';
import { childrenOf, type Expression, type ForNode, type Node } from './tree.js';

/** A variable that a template reads. */
export interface Read {
  readonly name: string;
  /** The members that are taken from it, as far as they are literal. Undefined stands for one that is not. */
  readonly members: readonly (string | undefined)[];
  readonly at: Span;
  readonly expression: Expression;
  /** Only some renderings get this far. */
  readonly isConditional: boolean;
  /** `default` or `is defined` deals with its absence. */
  readonly isOptional: boolean;
  /** It is all that a `{{ }}` prints. */
  readonly isPrinted: boolean;
  /** It is the argument of a `default` for this variable. */
  readonly fallbackOf?: string | undefined;
  /** A loop of the same template has this name, and the read is outside it. */
  readonly isOfOtherLoop?: boolean;
}

export interface Uses {
  readonly reads: Read[];
  /** Its expressions at every depth, apart from the inner links of a chain of members. */
  readonly parts: Expression[];
  /** Those that a `{{ }}` prints. */
  readonly printed: Expression[];
  /** Those whose absence `default` or `is defined` deals with. */
  readonly tolerated: Set<Expression>;
  /** The names that it binds itself, each with the list that it loops over if that is all that it does. */
  readonly bound: Map<string, Expression | undefined>;
  readonly loops: ForNode[];
}

function noUses(): Uses {
  return { reads: [], parts: [], printed: [], tolerated: new Set(), bound: new Map(), loops: [] };
}

interface Position {
  readonly isConditional: boolean;
  readonly isOptional?: boolean;
  readonly isPrinted?: boolean;
  readonly fallbackOf?: string | undefined;
}

const TOLERATES_ABSENCE = /^(d|default|(un)?defined|mandatory|type_debug)$/;
const OF_HOSTS = /^groups(\.\w+|\[[^\]]+\])$/;
const BINDING_TAG = /\{%[-+]?\s*(?:(?:import|from|macro|with|call)\b[^%]*|set\s[^=%]*|for\s[^%]*?\sin\b)/g;

function walk(expression: Expression, position: Position, uses: Uses): void {
  const { isConditional, isOptional = false, isPrinted = false } = position;
  const into = (inner: Expression | undefined, changes: Partial<Position> = {}): void => {
    if (inner) walk(inner, { isConditional, ...changes }, uses);
  };
  uses.parts.push(expression);
  if (isOptional) uses.tolerated.add(expression);
  if (isPrinted) uses.printed.push(expression);
  if (expression.kind === 'name' || expression.kind === 'member') {
    const members: (string | undefined)[] = [];
    let root: Expression = expression;
    for (; root.kind === 'member'; root = root.of) {
      members.unshift(root.key.kind === 'literal' ? root.key.value.text.value : undefined);
      into(root.key, { isOptional });
    }
    if (root.kind === 'name')
      uses.reads.push({
        name: root.name,
        members,
        at: expression.at,
        expression,
        isConditional,
        isOptional,
        isPrinted,
        fallbackOf: position.fallbackOf,
      });
    else into(root, { isOptional });
  } else if (expression.kind === 'call') {
    const [callee, ...args] = childrenOf(expression);
    if (callee?.kind === 'member') into(callee.of, { isOptional });
    for (const argument of args) into(argument, { isOptional });
  } else if (expression.kind === 'filter' || expression.kind === 'test') {
    const [input, ...args] = childrenOf(expression);

    into(input, { isOptional: isOptional || TOLERATES_ABSENCE.test(expression.name) });
    const isDefault = /^(d|default)$/.test(expression.name) && args.length === 1;
    const fallbackOf = isDefault && input?.kind === 'name' ? input.name : undefined;
    for (const argument of args)
      into(argument, {
        isOptional,
        fallbackOf,
        isConditional: isConditional || /^(d|default|ternary)$/.test(expression.name),
      });
  } else if (expression.kind === 'if') {
    into(expression.test);
    for (const arm of [expression.yes, expression.no]) into(arm, { isConditional: true, isOptional });
  } else if (expression.kind === 'binary' && /^(and|or)$/.test(expression.operator)) {
    into(expression.left, { isOptional });
    into(expression.right, { isConditional: true, isOptional });
  } else for (const child of childrenOf(expression)) into(child, { isOptional });
}

function walkNodes(nodes: readonly Node[], isConditional: boolean, uses: Uses): void {
  for (const node of nodes) {
    if (node.kind === 'output') walk(node.value, { isConditional, isPrinted: true }, uses);
    else if (node.kind === 'set') walk(node.value, { isConditional: true }, uses);
    else if (node.kind === 'capture') walkNodes(node.body, isConditional, uses);
    else if (node.kind === 'if') {
      walk(node.test, { isConditional }, uses);
      walkNodes([...node.yes, ...node.no], true, uses);
    } else if (node.kind === 'for') {
      walk(node.items, { isConditional }, uses);
      uses.loops.push(node);
      const [name = '', second] = node.names;
      const isOnlyList = !uses.bound.has(name) || uses.bound.get(name)?.written === node.items.written;
      for (const each of node.names) uses.bound.set(each, isOnlyList && second === undefined ? node.items : undefined);
      const earlier = uses.reads.length;
      // A template is rendered for the sake of the hosts that it lists.
      walkNodes(node.body, isConditional || node.filter !== undefined || !OF_HOSTS.test(node.items.written), uses);
      uses.reads.push(...uses.reads.splice(earlier).filter((read) => !node.names.includes(read.name)));
      walkNodes(node.otherwise, true, uses);
    }
  }
}

/** What a template takes from outside, on all of its branches. */
export function usesOfTemplate(nodes: readonly Node[], source: string): Uses {
  const uses = noUses();
  walkNodes(nodes, false, uses);
  const everywhere = new Set<string>();
  for (const tag of source.match(BINDING_TAG) ?? [])
    for (const name of tag.match(/\w+/g) ?? []) {
      if (uses.bound.has(name) && /^\W*for\s/.test(tag)) continue;
      uses.bound.set(name, undefined);
      everywhere.add(name);
    }
  const reads = uses.reads
    .filter(({ name }) => !everywhere.has(name))
    .map((read) => (uses.bound.has(read.name) ? { ...read, isOfOtherLoop: true } : read));
  return { ...uses, reads };
}

export function usesOfExpression(expression: Expression, isConditional: boolean): Uses {
  const uses = noUses();
  walk(expression, { isConditional }, uses);
  return uses;
}

/** The read that an expression is, if it is nothing else. */
export function readOf(expression: Expression): Read | undefined {
  return usesOfExpression(expression, false).reads.find((read) => read.expression === expression);
}
