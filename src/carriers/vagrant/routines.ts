import type { Node, Routine } from '../../syntax/ruby/tree.js';
import type { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { get, isHole, type Data } from '../../values/data.js';
import { isImplied } from '../../values/guard.js';
import type { Call, Evaluator } from './evaluator.js';
import { holderOf, newRound, type Closure, type Instance, type Round, type RubyValue, type Scope } from './scope.js';
import { unknownValue } from './value.js';
import { change } from './variables.js';

interface Outcome {
  readonly result: RubyValue | undefined;
  /** The arguments, as changes in place have left them. */
  readonly left: readonly Data[];
  readonly round: Round;
}

function argumentFor(routine: Routine, index: number, args: readonly RubyValue[], source: Text): RubyValue | undefined {
  const name = routine.parameters[index] ?? '';
  const last = args.at(-1);
  const keywords = last?.type === 'mapping' ? last : undefined;
  const kind = routine.options?.get(name)?.kind;
  // What is not known may be a hash of keywords.
  if ((kind === ':' || kind === '**') && last?.type === 'scalar' && isHole(last)) return unknownValue(source);
  if (kind === ':') return get(keywords, name);
  if (kind === '**') return keywords ?? { type: 'mapping', at: source.at, entries: [] };
  if (kind === '*')
    return listOf(
      args.slice(index).map((one) => (one.type === 'recorder' ? unknownValue(source) : one)),
      source.at,
    );
  const [argument, item] = routine.places?.[index] ?? [index];
  const whole = args[argument];
  return item === undefined ? whole : whole?.type === 'list' ? whole.items[item] : undefined;
}

/** Runs a block or a method. */
export function run(
  ruby: Evaluator,
  routine: Routine,
  args: readonly RubyValue[],
  source: Text,
  outer: Scope,
): Outcome {
  const { guards } = outer;
  const round = newRound();
  const scope: Scope = { ...outer, variables: new Map(), outer, round };
  for (const [index, name] of routine.parameters.entries()) {
    const fallback = routine.options?.get(name)?.fallback;
    const given = argumentFor(routine, index, args, source) ?? (fallback && ruby.evaluate(fallback, scope));
    scope.variables.set(name, { value: given ?? unknownValue(source.rewritten(name)), guards, isGiven: true });
  }
  const given = new Map(scope.variables);
  let last: RubyValue | undefined;
  ruby.unwrapper.nested(source.at, () => (last = ruby.body(routine.body, scope)));
  const left = routine.parameters.map((name) => {
    const held = (scope.variables.get(name)?.isGiven ? scope.variables : given).get(name);
    return held && held.value.type !== 'recorder' && isImplied(held.guards, guards) ? held.value : unknownValue(source);
  });
  const isSure = round.exit !== undefined && round.guards.length === 0 && round.results.length === 1;
  return { result: isSure ? round.results[0] : round.results.length === 0 ? last : undefined, left, round };
}

/** The methods, classes, objects and lambdas that a Vagrantfile has made. */
export class Definitions {
  readonly #functions = new Map<string, Routine>();
  readonly #classes = new Map<string, readonly Node[]>();
  readonly #objects = new Map<RubyValue, Instance>();
  readonly #lambdas = new Map<RubyValue, Closure>();

  constructor(private readonly ruby: Evaluator) {}

  addFunction(name: string, routine: Routine): void {
    this.#functions.set(name, routine);
  }

  addClass(name: string, body: readonly Node[], scope: Scope): void {
    this.#classes.set(name, body);
    for (const node of body) if (node.kind !== 'def') this.ruby.evaluate(node, scope);
  }

  addLambda(routine: Routine, source: Text, scope: Scope): Data {
    const handle = unknownValue(source);
    this.#lambdas.set(handle, { routine, scope });
    return handle;
  }

  /** What carries out a call without a receiver, if the files define it. */
  function(call: Call, scope: Scope): (() => RubyValue | undefined) | undefined {
    const { yields, self } = scope;
    if (call.name === 'yield') return yields && (() => this.#enter(yields, call, scope));
    const routine = this.#methodOf(self?.name, call.name) ?? this.#functions.get(call.name);
    return routine && (() => this.#invoke(routine, call, scope, self));
  }

  /** The same for a call on a class, an object or a lambda. `owner` is the receiver as it is written. */
  method(receiver: RubyValue, owner: string, call: Call, scope: Scope): (() => RubyValue | undefined) | undefined {
    const { name } = call;
    const lambda = name === 'call' || name === '[]' ? this.#lambdas.get(receiver) : undefined;
    if (lambda) return () => this.#enter(lambda, call, scope);
    const object = this.#objects.get(receiver);
    const ofClass = this.#classes.has(owner) ? { name: owner, fields: this.ruby.globals } : undefined;
    if (ofClass && name === 'new') return () => this.#construct(owner, call, scope);
    const routine = this.#methodOf((object ?? ofClass)?.name, name);
    if (routine) return () => this.#invoke(routine, call, scope, object ?? ofClass);
    const field = holderOf(`@${name}`, object?.fields)?.variables.get(`@${name}`);
    return field && (() => (isImplied(field.guards, scope.guards) ? field.value : undefined));
  }

  #methodOf(owner: string | undefined, name: string): Routine | undefined {
    return this.#classes
      .get(owner ?? '')
      ?.filter((node) => node.kind === 'def')
      .find((node) => node.name.replace(/^\w+\./, '') === name);
  }

  #construct(name: string, call: Call, scope: Scope): Data {
    const { globals } = this.ruby;
    const object = { name, fields: { ...globals, variables: new Map(), outer: globals } };
    const handle = unknownValue(call.source);
    this.#objects.set(handle, object);
    const routine = this.#methodOf(name, 'initialize');
    if (routine) this.#invoke(routine, call, scope, object);
    return handle;
  }

  /** A method sees none of its caller's variables, but may fill the lists and hashes that it is given. */
  #invoke(routine: Routine, call: Call, scope: Scope, self: Instance | undefined): RubyValue | undefined {
    const { ruby } = this;
    const { source, block } = call;
    const args = call.args.map((argument) => ruby.evaluate(argument, scope));
    const handed = routine.parameters.findIndex((name) => routine.options?.get(name)?.kind === '&');
    const given = block && handed === args.length ? [...args, this.addLambda(block, source, scope)] : args;
    const { variables, outer } = self?.fields ?? ruby.globals;
    const yields = block && { routine: block, scope };
    const { result, left } = run(ruby, routine, given, source, { ...scope, variables, outer, self, yields });
    for (const [index, node] of call.args.entries()) {
      const isPlain = routine.options?.get(routine.parameters[index] ?? '')?.kind ?? '=';
      const isChanged = /list|mapping/.test(args[index]?.type ?? '') && left[index] && left[index] !== args[index];
      if (isChanged && isPlain === '=') change(ruby, node, left[index], scope);
    }
    return result;
  }

  /** A block keeps its variables, and runs under the conditions of its caller. */
  #enter({ routine, scope }: Closure, { args, source }: Call, caller: Scope): RubyValue | undefined {
    const values = args.map((argument) => this.ruby.evaluate(argument, caller));
    const { guards, repeated } = caller;
    return run(this.ruby, routine, values, source, { ...scope, guards, repeated }).result;
  }
}
