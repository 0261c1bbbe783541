import type { Node } from '../../syntax/ruby/tree.js';
import { listOf } from '../../values/data-tree.js';
import type { Data } from '../../values/data.js';
import { literal } from '../evaluated.js';
import { withEntry } from './collections.js';
import type { Evaluator } from './evaluator.js';
import { holderOf, record, type RubyValue, type Scope } from './scope.js';
import { nil, unknownValue } from './value.js';

function homeOf(ruby: Evaluator, name: string, scope: Scope): Scope {
  if (name.startsWith('@')) return scope.self?.fields ?? ruby.globals;
  return /^[A-Z$]/.test(name) ? ruby.globals : (holderOf(name, scope) ?? scope);
}

/** `a, *b = list` */
function assignEach(ruby: Evaluator, targets: readonly Node[], value: RubyValue, scope: Scope): void {
  const items = value.type === 'list' ? [...value.items] : undefined;
  for (const [index, target] of targets.entries()) {
    const rest = (all: Data[]): Data =>
      listOf(all.splice(0, all.length + index + 1 - targets.length), target.source.at);
    const taken = items && (target.source.value.startsWith('*') ? rest(items) : (items.shift() ?? nil(target.source)));
    assign(ruby, target, taken ?? unknownValue(target.source), scope);
  }
}

export function assign(ruby: Evaluator, target: Node, value: RubyValue, scope: Scope, isInPlace = false): RubyValue {
  if (target.kind === 'array') assignEach(ruby, target.items, value, scope);
  if (target.kind !== 'call') return value;
  const { name, receiver, source } = target;
  if (!receiver) {
    const { variables } = homeOf(ruby, name, scope);
    const isGiven = isInPlace && variables.get(name)?.isGiven;
    variables.set(name, { value, guards: scope.guards, isGiven });
    return value;
  }
  const key = name === '[]' && target.args[0] ? ruby.data(target.args[0], scope) : undefined;
  if (receiver.source.value === 'ENV') {
    if (value.type !== 'recorder') ruby.environment.set(literal(key), value, scope.guards);
    return value;
  }
  const object = ruby.evaluate(receiver, scope);
  if (object.type === 'mapping' && key && scope.repeated)
    forgetEntry(ruby, receiver, withEntry(object, key, unknownValue(source)), scope);
  else if (object.type !== 'recorder')
    change(ruby, receiver, key && value.type !== 'recorder' ? withEntry(object, key, value) : undefined, scope);
  else if (value.type !== 'recorder') record(object, { name, args: [value], source, inner: [] }, scope);
  return value;
}

/** A change in place is followed in a variable and its entries, unless it happens an unknown number of times. */
export function change(ruby: Evaluator, node: Node, result: Data | undefined, scope: Scope): void {
  const changed = node.kind === 'assignment' ? node.target : node;
  const isPlace = changed.kind === 'call' && (!changed.receiver || changed.name === '[]');
  if (result && isPlace && !scope.repeated) assign(ruby, changed, result, scope, true);
  else forget(ruby, changed, scope);
}

/** A loop over unknown options may set some entries of a hash, and leaves the others as they were. */
function forgetEntry(ruby: Evaluator, changed: Node, rest: Data | undefined, scope: Scope): void {
  const name = changed.kind === 'call' && !changed.receiver ? changed.name : '';
  const { variables } = holderOf(name, scope) ?? scope;
  const held = variables.get(name);
  if (held && rest) variables.set(name, { ...held, value: rest });
  else forget(ruby, changed, scope);
}

function forget(ruby: Evaluator, changed: Node, scope: Scope): void {
  if (changed.kind !== 'call') return;
  if (changed.receiver) forget(ruby, changed.receiver, scope);
  else if (ruby.evaluate(changed, scope).type !== 'recorder')
    assign(ruby, changed, unknownValue(changed.source), scope, true);
}
