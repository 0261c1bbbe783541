import type { Placement } from '../../artifacts/placement.js';
import { parseRuby } from '../../syntax/ruby/index.js';
import type { Node, Routine } from '../../syntax/ruby/tree.js';
import { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { get, isHole, isNull, itemsOrSelf, scalar, type Data } from '../../values/data.js';
import { hostChoiceOf, isImplied } from '../../values/guard.js';
import { isTooHeavy } from '../../values/weight.js';
import { literal, primitive, stepsFor } from '../evaluated.js';
import type { Unwrapper } from '../unwrapper.js';
import { truthByDefault } from './conditions.js';
import { changedInPlace, CHANGES_IN_PLACE, isLoop, itemsOfLoop, resultOfLoop, withEntry } from './collections.js';
import { LOADS_DOTENV, RubyEnvironment } from './environment.js';
import { libraryFunction } from './library.js';
import { applyMethod } from './methods.js';
import {
  holderOf,
  newRound,
  readBack,
  record,
  type Closure,
  type Recorder,
  type RubyValue,
  type Scope,
  type Setting,
} from './scope.js';
import { patternLiteral } from './strings.js';
import { MAX_RANGE, nil, rubyText, truthOf, unknownValue } from './value.js';

const MAX_STEPS = 100_000;

type Call = Extract<Node, { kind: 'call' }>;

interface Outcome {
  readonly result: RubyValue | undefined;
  readonly left: readonly Data[];
}

const MAKES_RANGE = /^(times|upto|downto|step)$/;

/** Runs a Vagrantfile in the abstract, for the settings that it makes. */
export class Interpreter {
  readonly #settings: Setting[] = [];
  /** Vagrant runs these blocks after it has loaded the file, so they see what is assigned below them. */
  readonly #configurations: (() => void)[] = [];
  readonly #functions = new Map<string, Routine>();
  readonly #classes = new Map<string, readonly Node[]>();
  readonly #globals: Scope = { variables: new Map(), guards: [], repeated: false, round: newRound() };
  readonly #environment = new RubyEnvironment();
  readonly #required = new Set<Text>();
  /** The object whose fields the `@` variables are now, and its class. */
  #self: { readonly object: Data; readonly name: string } | undefined;
  readonly #lambdas = new Map<RubyValue, Closure>();
  #steps = 0;

  constructor(
    readonly placement: Placement,
    readonly unwrapper: Unwrapper,
  ) {}

  run(program: readonly Node[]): Setting[] {
    for (const node of program) this.#evaluate(node, this.#globals);
    for (const configure of this.#configurations) configure();
    return this.#settings;
  }

  #evaluate(node: Node, scope: Scope): RubyValue {
    const value = ++this.#steps < MAX_STEPS ? this.#evaluateKind(node, scope) : undefined;
    this.#steps += value?.type === 'recorder' ? 0 : stepsFor(value);
    if (this.#steps >= MAX_STEPS)
      this.unwrapper.journal.notice(
        node.source.at.file.path,
        `more than ${MAX_STEPS} steps of Ruby; the rest was not followed`,
      );
    const isKept = value?.type === 'recorder' || (value && !isTooHeavy(value, node.source.at));
    return isKept ? value : unknownValue(node.source);
  }

  #data(node: Node, scope: Scope): Data {
    const value = this.#evaluate(node, scope);
    return value.type === 'recorder' ? unknownValue(node.source) : value;
  }

  /** Items or arguments, with those of a `*list` or a `**hash` in their place. */
  #list(nodes: readonly Node[], scope: Scope): Data[] {
    return nodes.flatMap((node) => {
      if (node.kind !== 'call' || !node.receiver || !/^\*+@$/.test(node.name)) return this.#data(node, scope);
      return itemsOrSelf(this.#data(node.receiver, scope));
    });
  }

  #body(nodes: readonly Node[], scope: Scope): RubyValue | undefined {
    const { round } = scope;
    let result: RubyValue | undefined;
    for (const node of nodes) {
      const added = round.guards.filter(
        (guard) => !scope.guards.some(({ condition }) => condition === guard.condition),
      );
      result = this.#evaluate(node, added.length > 0 ? { ...scope, guards: [...scope.guards, ...added] } : scope);
      if (round.isOver) break;
    }
    return round.isOver || round.guards.length > 0 ? undefined : result;
  }

  #evaluateKind(node: Node, scope: Scope): RubyValue | undefined {
    const { source } = node;
    switch (node.kind) {
      case 'literal':
        return source.value === 'nil' ? primitive('null', source) : scalar(source, true);
      case 'string':
        return scalar(
          Text.concat(
            node.parts.map((part) =>
              part instanceof Text ? part : rubyText(this.#data(part, scope)).usedAt(part.source.at),
            ),
            source.at,
          ),
        );
      case 'array':
        return listOf(this.#list(node.items, scope), source.at);
      case 'hash':
        return {
          type: 'mapping',
          at: source.at,
          entries: node.pairs.map(([key, value]) => ({
            key: rubyText(this.#data(key, scope)),
            value: this.#data(value, scope),
          })),
        };
      case 'call':
        return node.receiver ? this.#send(node, node.receiver, scope) : this.#call(node, scope);
      case 'assignment':
        return this.#assign(node.target, this.#evaluate(node.value, scope), scope);
      case 'if':
        return this.#branch(node, scope);
      case 'def':
        this.#functions.set(node.name, node);
        return undefined;
      case 'other':
        if (node.defines) this.#classes.set(node.defines.name, node.defines.body);
        for (const inner of node.defines?.body ?? []) if (inner.kind !== 'def') this.#evaluate(inner, scope);
        return node.runs ? this.#repeat(node.runs, scope) : patternLiteral(source);
    }
  }

  /** `begin` runs once. A `while` is followed as long as its test can be told. */
  #repeat({ body, test }: { body: readonly Node[]; test?: Node | undefined }, scope: Scope): RubyValue | undefined {
    if (!test) return this.#body(body, scope);
    if (/\bbreak\b/.test(test.source.at.file.content)) return undefined;
    for (let rounds = 0; rounds < MAX_RANGE && truthOf(this.#data(test, scope)); rounds++)
      this.#body(body, { ...scope, round: newRound() });
    return undefined;
  }

  #branch({ test, arms, source }: Extract<Node, { kind: 'if' }>, scope: Scope): RubyValue | undefined {
    const decide = (): boolean | undefined => truthOf(this.#data(test, scope));
    const truth = decide() ?? truthByDefault(test, arms, () => this.#environment.asEmpty(decide));
    if (truth !== undefined) return this.#body(arms[truth ? 0 : 1] ?? [], scope) ?? primitive('null', source);
    const condition = test.source.value;
    const selectsHost = scope.repeated || hostChoiceOf(condition);
    for (const [arm, body] of arms.entries()) {
      this.#body(body, { ...scope, guards: [...scope.guards, { condition, arm, selectsHost }] });
      if (scope.round.isOver) scope.round.guards.push({ condition, arm: 1 - arm, selectsHost });
      scope.round.isOver = false;
    }
    return undefined;
  }

  #assign(target: Node, value: RubyValue, scope: Scope): RubyValue {
    if (target.kind === 'array') {
      for (const [index, one] of target.items.entries()) {
        this.#assign(one, (value.type === 'list' ? value.items[index] : undefined) ?? unknownValue(one.source), scope);
      }
    }
    if (target.kind !== 'call') return value;
    const { name, receiver, source } = target;
    if (!receiver) {
      const holder = /^[A-Z$@]/.test(name) ? this.#globals : (holderOf(name, scope) ?? scope);
      holder.variables.set(name, { value, guards: scope.guards });
      return value;
    }
    const key = name === '[]' && target.args[0] ? this.#data(target.args[0], scope) : undefined;
    if (receiver.source.value === 'ENV') {
      if (value.type !== 'recorder') this.#environment.set(literal(key), value, scope.guards);
      return value;
    }
    const object = this.#evaluate(receiver, scope);
    if (object.type === 'mapping' && key && scope.repeated)
      this.#forgetEntry(receiver, withEntry(object, key, unknownValue(source)), scope);
    else if (object.type !== 'recorder')
      this.#change(receiver, key && value.type !== 'recorder' ? withEntry(object, key, value) : undefined, scope);
    else if (value.type !== 'recorder') record(object, { name, args: [value], source, inner: [] }, scope);
    return value;
  }

  /** A change in place is followed in a variable and its entries, unless it happens an unknown number of times. */
  #change(changed: Node, result: Data | undefined, scope: Scope): void {
    const isPlace = changed.kind === 'call' && (!changed.receiver || changed.name === '[]');
    if (result && isPlace && !scope.repeated) this.#assign(changed, result, scope);
    else this.#forget(changed, scope);
  }

  /** A loop over unknown options may set some entries of a hash, and leaves the others as they were. */
  #forgetEntry(changed: Node, rest: Data | undefined, scope: Scope): void {
    const name = changed.kind === 'call' && !changed.receiver ? changed.name : '';
    const { variables } = holderOf(name, scope) ?? scope;
    const held = variables.get(name);
    if (held && rest) variables.set(name, { ...held, value: rest });
    else this.#forget(changed, scope);
  }

  #forget(changed: Node, scope: Scope): void {
    if (changed.kind !== 'call') return;
    if (changed.receiver) this.#forget(changed.receiver, scope);
    else if (this.#evaluate(changed, scope).type !== 'recorder')
      this.#assign(changed, unknownValue(changed.source), scope);
  }

  /** Runs a block or a method. `left` is what its parameters hold at the end. */
  #run(routine: Routine, args: readonly RubyValue[], source: Text, outer: Scope): Outcome {
    const { guards } = outer;
    const last = args.at(-1);
    const valueOf = (name: string, index: number): RubyValue | undefined => {
      const { isKeyword, fallback } = routine.options?.get(name) ?? {};
      // What is not known may be a hash of keywords.
      if (isKeyword && last?.type === 'scalar' && isHole(last)) return undefined;
      const [argument, item] = routine.places?.[index] ?? [index];
      const whole = args[argument];
      const placed = item === undefined ? whole : whole?.type === 'list' ? whole.items[item] : undefined;
      const given = isKeyword ? get(last?.type === 'mapping' ? last : undefined, name) : placed;
      return given ?? (fallback && this.#evaluate(fallback, outer));
    };
    const variables = new Map(
      routine.parameters.map((name, index) => [
        name,
        { value: valueOf(name, index) ?? unknownValue(source.rewritten(name)), guards },
      ]),
    );
    const round = newRound();
    let result: RubyValue | undefined;
    this.unwrapper.nested(source.at, () => (result = this.#body(routine.body, { ...outer, variables, outer, round })));
    const left = routine.parameters.map((name) => {
      const held = variables.get(name);
      return held && held.value.type !== 'recorder' && isImplied(held.guards, guards)
        ? held.value
        : unknownValue(source);
    });
    const hasReturned = round.isOver && round.guards.length === 0 && round.results.length === 1;
    return { result: hasReturned ? round.results[0] : result, left };
  }

  #invoke(routine: Routine, args: readonly RubyValue[], source: Text, outer: Scope): RubyValue | undefined {
    return this.#run(routine, args, source, outer).result;
  }

  /** A method sees none of its caller's variables. */
  #invokeMethod(
    routine: Routine,
    args: readonly RubyValue[],
    source: Text,
    scope: Scope,
    block?: Routine,
  ): RubyValue | undefined {
    const yields = block && { routine: block, scope };
    return this.#invoke(routine, args, source, {
      ...scope,
      variables: this.#globals.variables,
      outer: undefined,
      yields,
    });
  }

  /** A block keeps its variables, and runs under the conditions of its caller. */
  #enter({ routine, scope }: Closure, args: readonly Node[], source: Text, caller: Scope): RubyValue | undefined {
    const values = args.map((argument) => this.#evaluate(argument, caller));
    return this.#invoke(routine, values, source, { ...scope, guards: caller.guards, repeated: caller.repeated });
  }

  #methodOf(owner: string | undefined, name: string): Routine | undefined {
    return this.#classes
      .get(owner ?? '')
      ?.filter((node) => node.kind === 'def')
      .find((node) => node.name.replace(/^\w+\./, '') === name);
  }

  #call({ name, args, source, block }: Call, scope: Scope): RubyValue | undefined {
    if (name === 'yield') return scope.yields && this.#enter(scope.yields, args, source, scope);
    // As with `||=`, only the files that were read may have set a constant or a global.
    const asked = name === 'defined?' ? /^(\$\w+|[A-Z][A-Z\d_]*)$/.exec(args[0]?.source.value ?? '')?.[0] : undefined;
    if (asked !== undefined && !holderOf(asked, scope)) return nil(source);
    if (name === 'block_given?') return primitive(scope.yields !== undefined, source);
    if (block && (name === 'lambda' || name === 'proc')) {
      const handle = unknownValue(source);
      this.#lambdas.set(handle, { routine: block, scope });
      return handle;
    }
    const variable = holderOf(name, scope)?.variables.get(name);
    if (variable) return isImplied(variable.guards, scope.guards) ? this.#environment.seen(variable.value) : undefined;
    const routine = this.#methodOf(this.#self?.name, name) ?? this.#functions.get(name);
    const values = args.map((argument) => this.#evaluate(argument, scope));
    if (name === 'next' || name === 'return') scope.round.isOver = true;
    if (name === 'return') scope.round.results.push(values.length === 1 ? values[0] : undefined);
    if (routine) return this.#invokeMethod(routine, values, source, scope, block);
    if (/^(require(_relative)?|load)$/.test(name) && scope.guards.length === 0) this.#require(values[0], source);
    const [first, ...rest] = values.map((value) => (value.type === 'recorder' ? unknownValue(source) : value));
    if (!first) return undefined;
    if (name === 'format' || name === 'sprintf')
      return applyMethod(first, '%', rest[0]?.type === 'mapping' ? rest : [listOf(rest, source.at)], source);
    if (name === 'Array' && !isHole(first)) return listOf(isNull(first) ? [] : itemsOrSelf(first), source.at);
    return name === 'Integer' ? applyMethod(first, 'to_i', [], source) : undefined;
  }

  /** A file of the repository shares its constants, globals and functions, and keeps its other variables. */
  #require(path: RubyValue | undefined, source: Text): void {
    // `load` takes the name as it is.
    const ending = source.value.startsWith('load') ? '$&' : '.rb';
    const written = path?.type === 'scalar' ? path.text.value.replace(/(\.rb)?$/, ending) : undefined;
    const isLibrary = source.value.startsWith('require ') && !written?.includes('/');
    const file = written === undefined || isLibrary ? undefined : this.unwrapper.open(written, this.placement);
    if (!file || this.#required.has(file.text)) return;
    this.#required.add(file.text);
    const scope = { ...this.#globals, variables: new Map(), outer: this.#globals };
    for (const node of parseRuby(file.text).tree) this.#evaluate(node, scope);
  }

  #send(call: Call, receiverNode: Node, scope: Scope): RubyValue | undefined {
    const { name, source, block } = call;
    const args = (): Data[] => this.#list(call.args, scope);
    const owner = receiverNode.source.value;
    if (owner === 'Vagrant' && block) {
      const config: Recorder = { type: 'recorder', settings: this.#settings, prefix: '' };
      this.#configurations.push(() => this.#invoke(block, [config], source, scope));
      return undefined;
    }
    if (owner === 'ENV') {
      const fallback = block && name === 'fetch' ? block.body.slice(-1).map((node) => this.#data(node, scope)) : [];
      return this.#environment.call(name, [...args(), ...fallback], scope.guards, source);
    }
    if (LOADS_DOTENV.test(`${owner}.${name}`))
      this.#environment.load(this.unwrapper.open(literal(args()[0]) ?? '.env', this.placement)?.text);
    if (owner === 'Array' && name === 'new' && block) {
      const rounds = applyMethod(args()[0] ?? unknownValue(source), 'times', [], source);
      return this.#loop(rounds, { ...call, name: 'map' }, block, scope);
    }
    if (owner === 'Struct' && name === 'new' && !block) return listOf(args(), source.at);
    if (name === 'new' && this.#classes.has(owner)) return this.#construct(owner, args(), source, scope);
    if (owner === 'self') return this.#call(call, scope);
    const ofLibrary = libraryFunction(owner, name);
    if (ofLibrary) return ofLibrary(args(), source, this);
    const receiver = this.#evaluate(receiverNode, scope);
    const method = this.#methodOf(receiver === this.#self?.object ? this.#self.name : owner, name);
    if (method) {
      const values = call.args.map((argument) => this.#evaluate(argument, scope));
      return this.#invokeMethod(method, values, source, scope, block);
    }
    const lambda = name === 'call' || name === '[]' ? this.#lambdas.get(receiver) : undefined;
    if (lambda) return this.#enter(lambda, call.args, source, scope);
    if (receiver.type === 'recorder') {
      if (call.args.length === 0 && !block)
        return readBack(receiver, name, scope) ?? { ...receiver, prefix: `${receiver.prefix}${name}.` };
      const inner: Recorder = { type: 'recorder', settings: [], prefix: '' };
      record(receiver, { name, args: args(), source, inner: inner.settings }, scope);
      if (block) this.#invoke(block, [inner], source, scope);
      return undefined;
    }
    if (/^(\|\||or|&&|and)$/.test(name)) {
      const isOr = name === '||' || name === 'or';
      // The environment is taken to set nothing, so that the default holds.
      const isNil = this.#environment.isUnset(receiver) || (isOr && this.#isUnassigned(receiverNode, source, scope));
      if (isNil && !isOr) return nil(source);
      const truth = isNil ? false : truthOf(receiver);
      return truth === undefined ? undefined : truth === isOr ? receiver : args()[0];
    }
    if (name === 'shift' && receiver.type === 'list' && receiverNode.kind === 'call' && !receiverNode.receiver) {
      this.#assign(receiverNode, { ...receiver, items: receiver.items.slice(1) }, scope);
      return receiver.items[0];
    }
    if (CHANGES_IN_PLACE.test(name)) {
      const changed = changedInPlace(receiver, name, args, source);
      this.#change(receiverNode, changed, scope);
      return changed;
    }
    if (!block) {
      const given = args();
      // A string that is built around the value stays as it is.
      if (name === '+') return applyMethod(receiver, name, given, source);
      return this.#environment.through(receiver, (held) => applyMethod(held, name, given, source), source);
    }
    if (name === 'tap') return this.#run(block, [receiver], source, scope).left[0];
    if (!isLoop(name)) return undefined;
    if (name === 'each_with_object') return this.#gather(receiver, args()[0], block, source, scope);
    if (name === 'with_index') {
      const loop = receiverNode.kind === 'call' ? receiverNode.name : '';
      return this.#loop(receiver, { ...call, name: loop }, block, scope, args()[0] ?? primitive(0, source));
    }
    const items =
      MAKES_RANGE.test(name) || name === 'reverse_each' ? applyMethod(receiver, name, args(), source) : receiver;
    return this.#loop(items, call, block, scope, name === 'each_with_index' ? primitive(0, source) : undefined);
  }

  /** An object is kept as a hash of the fields that its constructor sets, if no other method may change them. */
  #construct(name: string, args: readonly Data[], source: Text, scope: Scope): Data {
    const routine = this.#methodOf(name, 'initialize');
    this.#self = { object: unknownValue(source), name };
    if (routine) this.#invokeMethod(routine, args, source, scope);
    if (!routine || this.#classes.get(name)?.some((node) => node.kind === 'def' && node !== routine))
      return this.#self.object;
    const entries = routine.body.flatMap((node) => {
      const field = node.kind === 'assignment' && /^@\w+$/.test(node.target.source.value) ? node.target : undefined;
      return field ? { key: field.source.slice(1), value: this.#data(field, scope) } : [];
    });
    return { type: 'mapping', at: source.at, entries, open: true };
  }

  /** `each_with_object` */
  #gather(collection: Data, start: Data | undefined, block: Routine, source: Text, scope: Scope): Data | undefined {
    if (collection.type === 'scalar') return undefined;
    return itemsOfLoop('each', collection).reduce(
      (memo, item) => memo && this.#run(block, [item, memo], source, scope).left.at(-1),
      start,
    );
  }

  /** `$count ||= 3` gives the default, unless a file that was read has set it. */
  #isUnassigned({ source: { value: name } }: Node, whole: Text, scope: Scope): boolean {
    return /^[$@]?\w+ *\|\|=/.test(whole.value) && !holderOf(name, scope);
  }

  #loop(
    collection: Data | undefined,
    { name, source, receiver }: Call,
    block: Routine,
    scope: Scope,
    start?: Data,
  ): Data | undefined {
    if (!collection || collection.type === 'scalar') {
      this.#invoke(block, [], source, { ...scope, repeated: true });
      return undefined;
    }
    const items = itemsOfLoop(name, collection);
    const width = (block.places?.at(-1)?.[0] ?? block.parameters.length - 1) + 1;
    const outcomes = items.map((item, index) => {
      const isSpread = item.type === 'list' && width > (start ? 2 : 1);
      const number = applyMethod(primitive(index, source), '+', start ? [start] : [], source) ?? unknownValue(source);
      return this.#run(block, [...(isSpread ? item.items : [item]), number], source, scope);
    });
    // A block may fill in the rows that it is given.
    const rows = items.map((item, index) => {
      const left = outcomes[index]?.left[0];
      return item.type === 'mapping' && left?.type === 'mapping' ? left : item;
    });
    if (receiver && collection.type === 'list' && rows.some((row, index) => row !== items[index]))
      this.#change(receiver, { ...collection, items: rows }, scope);
    const results = outcomes.map(({ result }) =>
      result && result.type !== 'recorder' ? result : unknownValue(source),
    );
    return resultOfLoop(name, collection, items, results, source);
  }
}
