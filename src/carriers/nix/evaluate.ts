import type { Binding, Expression } from '../../syntax/nix/tree.js';
import { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import { callLibrary } from './library.js';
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

const MAX_STEPS = 50_000;
const MAX_DEPTH = 200;

type Scope = (name: string) => Lazy | undefined;
type Of<Kind> = Extract<Expression, { kind: Kind }>;

/** Evaluates one file as far as it decides its own values. Past a limit, all is unknown. */
export class Evaluator {
  #steps = 0;
  #depth = 0;

  get isSpent(): boolean {
    return this.#steps > MAX_STEPS;
  }

  /** Counts work, and says whether it may go on. */
  spend(steps = 1): boolean {
    this.#steps += steps;
    return !this.isSpent;
  }

  evaluate(expression: Expression, scope: Scope = () => undefined): NixValue {
    if (this.#depth >= MAX_DEPTH || !this.spend()) return unknownAt(expression.source);
    this.#depth++;
    const value = this.#compute(expression, scope);
    this.#depth--;
    this.spend(value.kind === 'list' ? value.items.length : value.kind === 'string' ? value.text.weight / 100 : 0);
    return value;
  }

  #compute(expression: Expression, scope: Scope): NixValue {
    const { source } = expression;
    const valueOf = (inner: Expression): NixValue => this.evaluate(inner, scope);
    switch (expression.kind) {
      case 'name':
        return scope(source.value)?.() ?? constant(source);
      case 'path':
      case 'number':
        return { kind: expression.kind, source };
      case 'other':
        return unknownAt(source);
      case 'string': {
        const parts = expression.parts.map((part) => (part instanceof Text ? stringOf(part) : asString(valueOf(part))));
        return joined(parts, '', source);
      }
      case 'list':
        return { kind: 'list', items: expression.items.map(valueOf), isExact: true, source };
      case 'set':
        return { kind: 'set', members: this.#bind(expression.bindings, scope, expression.isRecursive), source };
      case 'let':
        return this.evaluate(expression.body, within(this.#bind(expression.bindings, scope, true), scope));
      case 'select':
        return memberOf(valueOf(expression.from), expression.name, source);
      case 'call':
        return call(valueOf(expression.callee), expression.args.map(valueOf), source);
      case 'if':
        return choose(
          valueOf(expression.test),
          () => valueOf(expression.yes),
          () => valueOf(expression.no),
          source,
        );
      case 'not': {
        const operand = valueOf(expression.operand);
        return operand.kind === 'bool' ? { kind: 'bool', value: !operand.value, source } : unknownAt(source);
      }
      case 'binary':
        return this.#operate(expression.operator, valueOf(expression.left), valueOf(expression.right), source);
      case 'function':
        return { kind: 'function', call: (argument) => this.#apply(expression, argument, scope), source };
    }
  }

  #apply({ parameter, fields, body, source }: Of<'function'>, argument: NixValue, scope: Scope): NixValue {
    const members = new Map(
      fields.map((name): [string, Lazy] => [name, () => memberOf(argument, name, source.rewritten(name))]),
    );
    if (parameter !== undefined) members.set(parameter, () => argument);
    return this.evaluate(body, within(members, scope));
  }

  #bind(bindings: readonly Binding[], outer: Scope, isRecursive: boolean): Map<string, Lazy> {
    const members = new Map<string, Lazy>();
    const inner = isRecursive ? within(members, outer) : outer;
    for (const [name, [first, ...others]] of groupBy(bindings, (binding) => binding.name)) {
      if (!first) continue;
      const expression = others.length === 0 ? first.value : together([first, ...others], first.value.source);
      let value: NixValue | undefined;
      members.set(name ?? COMPUTED, () => {
        if (value) return value;
        // A value that needs itself meets this.
        value = unknownAt(expression.source);
        value = this.evaluate(expression, first.isInherited ? outer : inner);
        return value;
      });
    }
    return members;
  }

  #operate(operator: string, left: NixValue, right: NixValue, source: Text): NixValue {
    if (operator === '//') return this.#update(left, right, source);
    if (operator === '+' && (left.kind === 'string' || right.kind === 'string'))
      return joined([asString(left), asString(right)], '', source);
    if (operator === '++') {
      const items = [left, right].flatMap((side) => (side.kind === 'list' ? side.items : side));
      return {
        kind: 'list',
        items,
        isExact: [left, right].every((side) => side.kind === 'list' && side.isExact),
        source,
      };
    }
    const value = decide(operator, literalOf(left), literalOf(right));
    return value === undefined ? unknownAt(source) : { kind: 'bool', value, source };
  }

  #update(left: NixValue, right: NixValue, source: Text): NixValue {
    if (!this.spend(left.kind === 'set' ? left.members.size + 1 : 1)) return unknownAt(source);
    if (right.kind === 'choice' && right.no)
      return { ...right, yes: this.#update(left, right.yes, source), no: this.#update(left, right.no, source) };
    if (left.kind === 'choice' && left.no)
      return { ...left, yes: this.#update(left.yes, right, source), no: this.#update(left.no, right, source) };
    if (left.kind !== 'set' || right.kind !== 'set')
      return {
        kind: 'unknown',
        source,
        ...(right.kind === 'set' && right.members.has('nixosConfigurations') && { args: [right] }),
      };
    return { kind: 'set', members: new Map([...left.members, ...right.members]), source };
  }
}

function within(members: ReadonlyMap<string, Lazy>, outer: Scope): Scope {
  return (name) => members.get(name) ?? outer(name);
}

function constant(source: Text): NixValue {
  const name = source.value;
  if (name === 'true' || name === 'false') return { kind: 'bool', value: name === 'true', source };
  return name === 'null' ? { kind: 'null', source } : { kind: 'unknown', name, source };
}

/** `a.b = 1; a = { c = 2; };` is one set. */
function together(bindings: readonly Binding[], source: Text): Expression {
  const sets = bindings.flatMap(({ value }) => (value.kind === 'set' ? value : []));
  if (sets.length < bindings.length || bindings[0]?.name === undefined)
    return { kind: 'list', items: bindings.map(({ value }) => value), source };
  return {
    kind: 'set',
    bindings: sets.flatMap((set) => set.bindings),
    isRecursive: sets[0]?.isRecursive === true,
    source,
  };
}

function call(callee: NixValue, args: readonly NixValue[], source: Text): NixValue {
  const [first, ...rest] = args;
  if (!first) return callee;
  if (callee.kind === 'function') return call(callee.call(first), rest, source);
  return callee.kind === 'unknown' ? callLibrary(callee.name ?? '', args, source) : unknownAt(source);
}

type Literal = string | number | boolean | null | undefined;

function literalOf(value: NixValue): Literal {
  if (value.kind === 'string') return value.text.hasHoles ? undefined : value.text.value;
  if (value.kind === 'number') return Number(value.source.value);
  if (value.kind === 'bool') return value.value;
  return value.kind === 'null' ? null : undefined;
}

function decide(operator: string, left: Literal, right: Literal): boolean | undefined {
  const isKnown = left !== undefined && right !== undefined;
  if (operator === '==' || operator === '!=') return isKnown ? (left === right) === (operator === '==') : undefined;
  if (operator !== '&&' && operator !== '||') return undefined;
  const decisive = operator === '||';
  if (left === decisive || right === decisive) return decisive;
  return isKnown ? !decisive : undefined;
}
