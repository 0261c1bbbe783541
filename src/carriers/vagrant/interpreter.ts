import type { Placement } from '../../artifacts/placement.js';
import { parseRuby } from '../../syntax/ruby/index.js';
import type { Node } from '../../syntax/ruby/tree.js';
import { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { getEntries, isHole, isNull, itemsOrSelf, scalar, type Data } from '../../values/data.js';
import { hostChoiceOf, isImplied } from '../../values/guard.js';
import { isTooHeavy } from '../../values/weight.js';
import { literal, primitive, stepsFor } from '../evaluated.js';
import type { Unwrapper } from '../unwrapper.js';
import { changedInPlace, CHANGES_IN_PLACE } from './collections.js';
import { truthByDefault } from './conditions.js';
import { LOADS_DOTENV, RubyEnvironment } from './environment.js';
import type { Call, Evaluator } from './evaluator.js';
import { exportedBeside, libraryFunction } from './library.js';
import { loop, repeat, withBlock } from './loops.js';
import { applyMethod } from './methods.js';
import { Definitions, run } from './routines.js';
import {
  claimHostname,
  holderOf,
  newRound,
  readBack,
  record,
  runInTrigger,
  type Recorder,
  type RubyValue,
  type Scope,
  type Setting,
} from './scope.js';
import { patternLiteral } from './strings.js';
import { nil, rubyText, truthOf, unknownValue } from './value.js';
import { assign, change } from './variables.js';

const MAX_STEPS = 100_000;

/** Runs a Vagrantfile in the abstract, for the settings that it makes. */
export class Interpreter implements Evaluator {
  readonly globals: Scope = { variables: new Map(), guards: [], repeated: false, round: newRound() };
  readonly environment = new RubyEnvironment();
  readonly #settings: Setting[] = [];
  /** Vagrant runs these blocks after it has loaded the file, so they see what is assigned below them. */
  readonly #configurations: (() => void)[] = [];
  readonly #definitions: Definitions = new Definitions(this);
  readonly #required = new Set<Text>();
  #steps = 0;

  constructor(
    readonly placement: Placement,
    readonly unwrapper: Unwrapper,
  ) {}

  run(program: readonly Node[]): Setting[] {
    this.#load(program);
    for (const configure of this.#configurations) configure();
    return this.#settings;
  }

  /** A file shares its constants, globals and functions, and keeps its other variables. */
  #load(program: readonly Node[]): void {
    const scope = { ...this.globals, variables: new Map(), outer: this.globals };
    for (const node of program) this.evaluate(node, { ...scope, round: newRound() });
  }

  evaluate(node: Node, scope: Scope): RubyValue {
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

  data(node: Node, scope: Scope): Data {
    const value = this.evaluate(node, scope);
    return value.type === 'recorder' ? unknownValue(node.source) : value;
  }

  list(nodes: readonly Node[], scope: Scope): Data[] {
    return nodes.flatMap((node) => {
      if (node.kind !== 'call' || !node.receiver || !/^\*+@$/.test(node.name)) return this.data(node, scope);
      return itemsOrSelf(this.data(node.receiver, scope));
    });
  }

  body(nodes: readonly Node[], scope: Scope): RubyValue | undefined {
    const { round } = scope;
    let result: RubyValue | undefined;
    for (const node of nodes) {
      const added = round.guards.filter(
        (guard) => !scope.guards.some(({ condition }) => condition === guard.condition),
      );
      result = this.evaluate(node, added.length > 0 ? { ...scope, guards: [...scope.guards, ...added] } : scope);
      if (round.exit) break;
    }
    return round.exit || round.guards.length > 0 ? undefined : result;
  }

  #evaluateKind(node: Node, scope: Scope): RubyValue | undefined {
    const { source } = node;
    switch (node.kind) {
      case 'literal':
        if (source.value.includes('_')) return primitive(source.value.replaceAll('_', ''), source);
        return source.value === 'nil' ? nil(source) : scalar(source, true);
      case 'string':
        return scalar(
          Text.concat(
            node.parts.map((part) =>
              part instanceof Text ? part : rubyText(this.data(part, scope)).usedAt(part.source.at),
            ),
            source.at,
          ),
        );
      case 'array':
        return listOf(this.list(node.items, scope), source.at);
      case 'hash':
        return this.#hash(node, scope);
      case 'call':
        return node.receiver ? this.#send(node, node.receiver, scope) : this.#call(node, scope);
      case 'assignment':
        return assign(this, node.target, this.evaluate(node.value, scope), scope);
      case 'if':
        return this.#branch(node, scope);
      case 'def':
        this.#definitions.addFunction(node.name, node);
        return undefined;
      case 'other':
        if (node.defines) this.#definitions.addClass(node.defines.name, node.defines.body, scope);
        if (node.runs?.test) repeat(this, node.runs.body, node.runs.test, scope);
        return node.runs && !node.runs.test ? this.body(node.runs.body, scope) : patternLiteral(source);
    }
  }

  #hash({ pairs, source }: Extract<Node, { kind: 'hash' }>, scope: Scope): Data {
    let open: true | undefined;
    const entries = pairs.flatMap(([key, given]) => {
      if (key !== given) return { key: rubyText(this.data(key, scope)), value: this.data(given, scope) };
      const [spread] = this.list([given], scope);
      if (spread?.type !== 'mapping' || spread.open) open = true;
      return getEntries(spread);
    });
    return { type: 'mapping', at: source.at, entries, open };
  }

  #branch({ test, arms, source }: Extract<Node, { kind: 'if' }>, scope: Scope): RubyValue | undefined {
    const decide = (): boolean | undefined => truthOf(this.data(test, scope));
    const truth =
      decide() ??
      truthByDefault(test, arms, () => this.environment.asEmpty(decide), this.unwrapper.workspace.takesDefaults);
    if (truth !== undefined) {
      const taken = arms[truth ? 0 : 1] ?? [];
      return taken.length > 0 ? this.body(taken, scope) : nil(source);
    }
    const condition = test.source.value;
    const selectsHost = scope.repeated || hostChoiceOf(condition);
    for (const [arm, body] of arms.entries()) {
      this.body(body, { ...scope, guards: [...scope.guards, { condition, arm, selectsHost }] });
      if (scope.round.exit) scope.round.guards.push({ condition, arm: 1 - arm, selectsHost });
      scope.round.exit = undefined;
    }
    return undefined;
  }

  #call(call: Call, scope: Scope): RubyValue | undefined {
    const { name, args, source, block } = call;
    // As with `||=`, only the files that were read may have set a constant or a global.
    const asked = name === 'defined?' ? /^(\$\w+|[A-Z][A-Z\d_]*)$/.exec(args[0]?.source.value ?? '')?.[0] : undefined;
    if (asked !== undefined && !holderOf(asked, scope)) return nil(source);
    if (name === 'block_given?') return primitive(scope.yields !== undefined, source);
    if (block && (name === 'lambda' || name === 'proc')) return this.#definitions.addLambda(block, source, scope);
    // The constants of all modules are kept together.
    const bare = name.replace(/^.*::/, '');
    const variable = args.length === 0 ? holderOf(bare, scope)?.variables.get(bare) : undefined;
    if (variable) return isImplied(variable.guards, scope.guards) ? this.environment.seen(variable.value) : undefined;
    const sent = name === 'send' && args[0] ? literal(this.data(args[0], scope)) : undefined;
    const defined = this.#definitions.function(sent ? { ...call, name: sent, args: args.slice(1) } : call, scope);
    if (defined) return defined();
    if (block && name === 'loop') repeat(this, block.body, undefined, scope);
    const values = args.map((argument) => this.evaluate(argument, scope));
    if (name === 'next' || name === 'break' || name === 'return') {
      scope.round.exit = name;
      scope.round.mayReturn ||= name === 'return';
      scope.round.results.push(values.length === 0 ? nil(source) : values.length === 1 ? values[0] : undefined);
    }
    const [first, ...rest] = values.map((value) => (value.type === 'recorder' ? unknownValue(source) : value));
    if (!first) return undefined;
    if (/^(require(_relative)?|load)$/.test(name) && scope.guards.length === 0) this.#require(first, source);
    if (name === 'system' && rest.length === 0) runInTrigger(first, source, scope);
    if (/^(instance_)?eval$/.test(name)) return this.#evaluateText(first, source, scope);
    if (name === 'format' || name === 'sprintf')
      return applyMethod(first, '%', rest[0]?.type === 'mapping' ? rest : [listOf(rest, source.at)], source);
    if (name === 'Array' && !isHole(first)) return listOf(isNull(first) ? [] : itemsOrSelf(first), source.at);
    if (name === 'String') return applyMethod(first, 'to_s', [], source);
    return name === 'Integer' ? this.environment.apply(first, 'to_i', [], source) : undefined;
  }

  /** The code sees the variables of its caller. */
  #evaluateText(code: Data, source: Text, scope: Scope): RubyValue | undefined {
    if (code.type !== 'scalar' || code.text.hasHoles) return undefined;
    return run(this, { parameters: [], body: parseRuby(code.text).tree }, [], source, scope).result;
  }

  #require(path: Data, source: Text): void {
    // `load` takes the name as it is.
    const ending = source.value.startsWith('load') ? '$&' : '.rb';
    const written = path.type === 'scalar' ? path.text.value.replace(/(\.rb)?$/, ending) : undefined;
    const isLibrary = source.value.startsWith('require ') && !written?.includes('/');
    const file = written === undefined || isLibrary ? undefined : this.unwrapper.open(written, this.placement);
    if (!file || this.#required.has(file.text)) return;
    this.#required.add(file.text);
    this.#load(parseRuby(file.text).tree);
  }

  /** A call on a class or a module that comes with Ruby or Vagrant is known by the receiver's name. */
  #send(call: Call, receiverNode: Node, scope: Scope): RubyValue | undefined {
    const { name, source, block } = call;
    const args = (): Data[] => this.list(call.args, scope);
    const owner = receiverNode.source.value;
    if (owner === 'Vagrant' && block) {
      const config: Recorder = { type: 'recorder', settings: this.#settings, prefix: '' };
      this.#configurations.push(() => run(this, block, [config], source, scope));
      return undefined;
    }
    if (owner === 'ENV') {
      const fallback = block && name === 'fetch' ? block.body.slice(-1).map((node) => this.data(node, scope)) : [];
      const [key] = name === '[]' || (name === 'fetch' && call.args.length === 1) ? args() : [];
      if (this.unwrapper.workspace.takesDefaults)
        this.environment.setIfUnset(literal(key), (wanted) => exportedBeside(wanted, this));
      return this.environment.call(name, [...args(), ...fallback], scope.guards, source);
    }
    if (LOADS_DOTENV.test(`${owner}.${name}`))
      this.environment.load(this.unwrapper.open(literal(args()[0]) ?? '.env', this.placement)?.text);
    if (owner === 'Array' && name === 'new' && block) {
      const rounds = applyMethod(args()[0] ?? unknownValue(source), 'times', [], source);
      return loop(this, rounds, { ...call, name: 'map' }, block, scope);
    }
    if (owner === 'Open3' && call.args.length === 1) runInTrigger(args()[0], source, scope);
    if (owner === 'self') return this.#call(call, scope);
    const ofLibrary = libraryFunction(owner, name);
    if (!ofLibrary) return this.#sendTo(this.evaluate(receiverNode, scope), call, receiverNode, scope);
    const result = ofLibrary(args(), source, this);
    if (block && name === 'foreach') return loop(this, result, { ...call, name: 'each' }, block, scope);
    if (block && name === 'open') return result && run(this, block, [result], source, scope).result;
    return block ? undefined : result;
  }

  #sendTo(receiver: RubyValue, call: Call, receiverNode: Node, scope: Scope): RubyValue | undefined {
    const { name, source, block } = call;
    const args = (): Data[] => this.list(call.args, scope);
    const defined = this.#definitions.method(receiver, receiverNode.source.value, call, scope);
    if (defined) return defined();
    if (receiver.type === 'recorder') {
      if (call.args.length === 0 && !block)
        return readBack(receiver, name, scope) ?? { ...receiver, prefix: `${receiver.prefix}${name}.` };
      const inner: Recorder = { type: 'recorder', settings: [], prefix: '' };
      record(receiver, { name, args: args(), source, inner: inner.settings }, scope);
      const before = receiver.settings.length;
      // A provider's block gets the machine too, for what it overrides.
      const given = name === 'provider' ? [inner, inner] : [inner];
      if (block) run(this, block, given, source, name === 'ruby' ? { ...scope, trigger: receiver } : scope);
      if (name === 'define') claimHostname(inner, receiver, before);
      return undefined;
    }
    if (/^(\|\||or|&&|and)$/.test(name)) {
      const isOr = name === '||' || name === 'or';
      // `$count ||= 3` gives the default, unless a file that was read has set it.
      const isNew = /^[$@]?\w+ *\|\|=/.test(source.value) && !holderOf(receiverNode.source.value, scope);
      return isNew ? args()[0] : this.environment.either(receiver, isOr, () => args()[0], source);
    }
    if (source.value.startsWith('&.', receiverNode.source.length)) {
      if (isNull(receiver) || this.environment.isUnset(receiver)) return receiver;
    }
    if (CHANGES_IN_PLACE.test(name)) {
      const plain = { ...call, name: name.replace('!', '') };
      const copy = (): RubyValue | undefined => this.#sendTo(receiver, plain, receiverNode, scope);
      const { changed, result = changed } = changedInPlace(receiver, name, args, copy, source);
      change(this, receiverNode, changed, scope);
      return result;
    }
    if (block) return withBlock(this, receiver, call, block, scope);
    const result = this.environment.apply(receiver, name, args(), source);
    // `$1` and its like hold the groups of the last match.
    if (/^(=~|match)$/.test(name))
      for (let index = 1; index <= 9; index++) {
        const value = (result?.type === 'list' ? result.items[index] : undefined) ?? unknownValue(source);
        this.globals.variables.set(`$${index}`, { value, guards: scope.guards });
      }
    return result;
  }
}
