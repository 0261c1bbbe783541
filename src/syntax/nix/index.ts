import { Text } from '../../text/text.js';
import { defineSyntax } from '../define-syntax.js';
import { Tokens, Unexpected } from './tokens.js';
import type { Binding, Expression, Form } from './tree.js';

/** Loosest first. Operators that are not evaluated share a level with their neighbours. */
const OPERATORS = [
  /->|\|>|<\|/y,
  /\|\|/y,
  /&&/y,
  /[=!]=/y,
  /[<>]=?/y,
  /\/\//y,
  /\+(?!\+)|-(?!>)/y,
  /\*|\/(?!\/)/y,
  /\+\+/y,
];
/** `!` binds more tightly than `//`. */
const NOT_LEVEL = 6;
const PATH = /(?:[\w.+-]{0,255}|~)\/(?:[\w.+-]|(?=\$\{))[\w.+/-]*/y;
const SEARCH_PATH_OR_URL = /<[\w.+/-]+>|[a-z][\w+.-]{0,30}:[\w%/?:@&=+$,.!~*'-]+/iy;

const BUILT_IN =
  /^(__\w+|builtins|true|false|null|import|scopedImport|throw|abort|break|map|toString|baseNameOf|dirOf|derivation\w*|isNull|removeAttrs|fetch(Tarball|Git|Mercurial|Tree|Closure|FinalTree)|fromTOML|placeholder|or|let)$/;

class Parser {
  /** The names that are read outside any `with`, and those that anything in the file binds. */
  readonly #read: Text[] = [];
  readonly #bound = new Set<string | undefined>();
  #withs = 0;

  constructor(private readonly tokens: Tokens) {}

  readonly expression = (): Expression => {
    const { tokens } = this;
    const start = tokens.start();
    const head = this.#functionHead();
    if (head) {
      for (const name of [head.parameter, ...head.fields]) this.#bound.add(name);
      return this.#node(start, { kind: 'function', ...head, body: this.expression() });
    }
    if (tokens.accept('let'))
      return this.#node(start, { kind: 'let', bindings: this.#inScope(this.#bindings('in')), body: this.expression() });
    // Names that `with` brings in never hide others, so they can stay unknown.
    const isWith = tokens.accept('with');
    if (isWith || tokens.accept('assert')) {
      this.#before(';');
      this.#withs += Number(isWith);
      const body = this.expression();
      this.#withs -= Number(isWith);
      return body;
    }
    if (!tokens.accept('if')) return this.#operation(0);
    return this.#node(start, {
      kind: 'if',
      test: this.#before('then'),
      yes: this.#before('else'),
      no: this.expression(),
    });
  };

  /** Nix looks for these before it evaluates anything. */
  get unbound(): Text | undefined {
    return this.#read.find(({ value }) => !this.#bound.has(value) && !BUILT_IN.test(value));
  }

  #inScope(bindings: Binding[]): Binding[] {
    for (const { name } of bindings) this.#bound.add(name);
    return bindings;
  }

  #node(start: number, form: Form): Expression {
    return { ...form, source: this.tokens.text.slice(start, this.tokens.end) };
  }

  #before(token: string): Expression {
    const expression = this.expression();
    this.tokens.expect(token);
    return expression;
  }

  #functionHead(): { parameter: string | undefined; fields: string[] } | undefined {
    const { tokens } = this;
    const { offset, end } = tokens;
    let parameter = tokens.sees(SEARCH_PATH_OR_URL) ? undefined : tokens.name();
    if (parameter !== undefined && tokens.accept(':')) return { parameter, fields: [] };
    if ((parameter === undefined || tokens.accept('@')) && tokens.accept('{')) {
      const fields: string[] = [];
      let hasDefault = false;
      for (let name = tokens.name(); name !== undefined; name = tokens.accept(',') ? tokens.name() : undefined) {
        fields.push(name);
        if (!tokens.accept('?')) continue;
        this.expression();
        hasDefault = true;
      }
      tokens.accept('...');
      if (tokens.accept('}')) {
        if (tokens.accept('@')) parameter = tokens.name();
        if (tokens.accept(':')) return { parameter, fields };
      }
      if (hasDefault) throw new Unexpected('expected `:`');
    }
    Object.assign(tokens, { offset, end });
    return undefined;
  }

  #operation(level: number): Expression {
    const { tokens } = this;
    const start = tokens.start();
    if (tokens.accept('!')) {
      const operand = this.#operation(Math.max(level, NOT_LEVEL));
      return this.#operators(start, this.#node(start, { kind: 'not', operand }), level);
    }
    return this.#operators(start, this.#call(), level);
  }

  #operators(start: number, first: Expression, level: number): Expression {
    for (let left = first; ;) {
      const found = OPERATORS.findIndex((pattern) => this.tokens.sees(pattern));
      const pattern = found >= level ? OPERATORS[found] : undefined;
      const operator = pattern && this.tokens.next(pattern);
      if (operator === undefined) return left;
      left = this.#node(start, { kind: 'binary', operator, left, right: this.#operation(found + 1) });
    }
  }

  #call(): Expression {
    const { tokens } = this;
    const start = tokens.start();
    const isNegated = tokens.accept('-');
    const [callee, ...args] = this.#operands();
    if (!callee) throw new Unexpected('expected an expression');
    const isTest = tokens.accept('?') && this.#names().length > 0;
    if (isNegated || isTest) return this.#node(start, { kind: 'other' });
    return args.length === 0 ? callee : this.#node(start, { kind: 'call', callee, args });
  }

  #operands(): Expression[] {
    const operands: Expression[] = [];
    for (let operand = this.#selection(); operand; operand = this.#selection()) operands.push(operand);
    return operands;
  }

  #selection(): Expression | undefined {
    const { tokens } = this;
    const start = tokens.start();
    const atom = this.#atom(start);
    if (!atom || !this.#dot()) return atom;
    const selected = this.#names().reduce((from, name) => this.#node(start, { kind: 'select', from, name }), atom);
    // What is missing from a set is unknown, so the fallback is never needed.
    if (tokens.accept('or')) this.#selection();
    return selected;
  }

  #atom(start: number): Expression | undefined {
    const { tokens } = this;
    const parts = tokens.string(this.expression);
    if (parts) return this.#node(start, { kind: 'string', parts });
    if (tokens.next(PATH) !== undefined) return this.#restOfPath(start);
    if (tokens.next(SEARCH_PATH_OR_URL) !== undefined) return this.#node(start, { kind: 'other' });
    if (tokens.next(/\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy) !== undefined) return this.#node(start, { kind: 'number' });
    if (tokens.accept('(')) return this.#before(')');
    if (tokens.accept('[')) {
      const items = this.#operands();
      tokens.expect(']');
      return this.#node(start, { kind: 'list', items });
    }
    const isRecursive = tokens.accept('rec');
    if (tokens.accept('{')) {
      const bindings = this.#bindings('}');
      return this.#node(start, {
        kind: 'set',
        isRecursive,
        bindings: isRecursive ? this.#inScope(bindings) : bindings,
      });
    }
    if (tokens.name() === undefined) return undefined;
    const name = this.#node(start, { kind: 'name' });
    if (this.#withs === 0) this.#read.push(name.source);
    return name;
  }

  #restOfPath(start: number): Expression {
    let kind: 'path' | 'other' = 'path';
    while (this.tokens.take(/\$\{/y) !== undefined) {
      this.#before('}');
      this.tokens.take(/[\w.+/-]*/y);
      kind = 'other';
    }
    return this.#node(start, { kind });
  }

  /** A dot that selects, as opposed to one that starts a path. */
  #dot(): boolean {
    return !this.tokens.sees(PATH) && this.tokens.accept('.');
  }

  #name(): string | undefined {
    const { tokens } = this;
    const parts = tokens.accept('${') ? [this.#before('}')] : tokens.string(this.expression);
    if (parts)
      return parts.every((part) => part instanceof Text) ? parts.map(({ value }) => value).join('') : undefined;
    const name = tokens.name() ?? (tokens.accept('or') ? 'or' : undefined);
    if (name === undefined) throw new Unexpected('expected a name');
    return name;
  }

  #names(): (string | undefined)[] {
    const names = [this.#name()];
    while (this.#dot()) names.push(this.#name());
    return names;
  }

  #bindings(closer: string): Binding[] {
    const { tokens } = this;
    const bindings: Binding[] = [];
    while (!tokens.accept(closer)) {
      if (tokens.accept('inherit')) {
        bindings.push(...this.#inherited());
        continue;
      }
      const start = tokens.start();
      const [name, ...inner] = this.#names();
      tokens.expect('=');
      const value = inner.reduceRight(
        (held, key) => this.#node(start, { kind: 'set', isRecursive: false, bindings: [{ name: key, value: held }] }),
        this.#before(';'),
      );
      bindings.push({ name, value });
    }
    return bindings;
  }

  #inherited(): Binding[] {
    const { tokens } = this;
    const from = tokens.accept('(') ? this.#before(')') : undefined;
    const bindings: Binding[] = [];
    while (!tokens.accept(';')) {
      const start = tokens.start();
      const name = this.#name();
      const value = this.#node(start, from ? { kind: 'select', from, name } : { kind: 'name' });
      bindings.push({ name, value, isInherited: !from });
    }
    return bindings;
  }
}

/** The expression of a Nix file, or nothing if any of it cannot be read. */
export const parseNix = defineSyntax<Expression | undefined>({
  name: 'Nix',
  empty: () => undefined,
  parse(text, report) {
    const tokens = new Tokens(text);
    try {
      const parser = new Parser(tokens);
      const expression = parser.expression();
      if (tokens.start() < text.length) throw new Unexpected('expected the end of the file');
      const { unbound } = parser;
      if (unbound) report(`\`${unbound.value}\` is not defined`, unbound.at);
      return expression;
    } catch (error) {
      if (!(error instanceof Unexpected)) throw error;
      report(error.message, text.slice(Math.min(tokens.offset, text.length - 1), tokens.offset + 1).at);
      return undefined;
    }
  },
});
