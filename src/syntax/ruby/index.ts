import type { Text } from '../../text/text.js';
import { only } from '../../values/collections.js';
import { defineSyntax } from '../define-syntax.js';
import { Scanner } from '../scanner.js';
import { Heredocs, readParts } from './strings.js';
import type { Node, Routine } from './tree.js';

const BLANKS = /(?:[ \t]|\\\n)*/y;
const NAME = /\$\d|(?!(?:end|else|elsif|when|do|then)\b)[$@]?[A-Za-z_]\w*(?:::[A-Z]\w*)*(?:[?!](?!=))?/y;
const ENDS_BODY = /(?:end|else|elsif|when)\b|[})]/y;
const STARTS_ARGUMENT =
  / +(?!(?:do|if|unless|then|end|and|or|while|until|rescue|in)\b)(?=[\w"'$@[(]|:[\w"']|<<[-~A-Z]|%[wxqQ])/y;
const OPERATORS = [
  /\|\|(?!=)|or\b/y,
  /&&|and\b/y,
  /\.\.\.?/y,
  /[=!][=~]|<=|>=|<(?!<)|>/y,
  /\|(?= *[(\d])/y,
  /<<(?= )/y,
  /[-+](?!=)/y,
  /[*/%](?!=)/y,
];
const STEP = /\[|(?:(?:[ \t]*(?:#.*)?\n)+[ \t]*)?&?\.\w+[?!]?|::[a-z_]\w*[?!]?/y;
const ENDS_STATEMENT = /[ \t]*(?:[\n;#})]|$|(?:end|else|elsif|when)\b)/y;
const GLUED_WORD = /(?!(?:if|unless|do|then|end|and|or|while|until|rescue|in|else)\b)\w/y;
const MULTIPLE_TARGETS = /[*$@]?\w+(?:, *[*$@]?\w+)+ *=(?![=>~])/y;
const OTHER =
  /`[^`]*`|%[xr](?:\{(?:[^{}]|\{[^{}]*\})*\}|\((?:[^()]|\([^()]*\))*\))|\/(?:[^/\\\n]|\\.)*\/[a-z]*|&:\w+\??/y;
const PARAMETER = /(?:\[[^[\]]*\]|\{[^{}]*\}|[^,])+/;
const PERCENT_STRING = /%[qQ]\[[^[\]]*\]|%[qQ](?:\{(?:[^{}]|\{[^{}]*\})*\}|\((?:[^()]|\([^()]*\))*\))/y;

function placesOf(parameters: readonly Text[]): Routine['places'] {
  let argument = -1;
  let item: number | undefined;
  return parameters.map(({ value }) => {
    if (item === undefined) argument++;
    item = item === undefined ? (value.includes('(') ? 0 : undefined) : item + 1;
    const place = item === undefined ? ([argument] as const) : ([argument, item] as const);
    if (value.includes(')')) item = undefined;
    return place;
  });
}

/** What runs if nothing fails. */
function untilRescue(body: Node[]): Node[] {
  const rescue = body.findIndex((node) => /^rescue\b/.test(node.source.value));
  return rescue === -1 ? body : body.slice(0, rescue);
}

/** The block that `&:name` stands for. */
function blockOf(argument: Node | undefined): Routine | undefined {
  if (argument?.kind !== 'other' || !argument.source.value.startsWith('&:')) return undefined;
  const { source } = argument;
  const receiver: Node = { kind: 'call', name: 'it', args: [], source };
  return { parameters: ['it'], body: [{ kind: 'call', receiver, name: source.value.slice(2), args: [], source }] };
}

/** As much of Ruby as Vagrantfiles use. Whatever else it meets is skipped to the end of its line. */
class Parser {
  readonly #heredocs = new Heredocs();
  /** In the head of a loop, `do` belongs to the loop; after arguments without brackets, to the outermost call. */
  #takesBlock = true;
  /** Something was skipped, so a block that seems open may be closed in a way that we do not know. */
  #hasSkipped = false;

  constructor(readonly scanner: Scanner) {}

  program(): Node[] {
    const bodies = [this.#body()];
    while (this.scanner.take(ENDS_BODY)) {
      this.#refuse('this closes no block', this.scanner.offset - 1);
      bodies.push(this.#body());
    }
    return bodies.flat();
  }

  #refuse(message: string, start = this.scanner.offset): void {
    this.scanner.refuse(message, start, !this.#hasSkipped);
  }

  /** Takes the word or bracket that ends what began at `start`. */
  #close(closing: RegExp, start: number): string | undefined {
    const taken = this.scanner.take(closing);
    if (taken === undefined) this.#refuse('this is never closed', start);
    return taken;
  }

  #accept(token: RegExp): string | undefined {
    const before = this.scanner.offset;
    this.scanner.take(BLANKS);
    const taken = this.scanner.take(token);
    if (taken === undefined) this.scanner.offset = before;
    return taken;
  }

  #skipLines(): number {
    this.#heredocs.skipLines(this.scanner);
    return this.scanner.offset;
  }

  #body(closing?: RegExp): Node[] {
    const { scanner } = this;
    const nodes: Node[] = [];
    const opening = scanner.offset;
    for (let start = this.#skipLines(); !scanner.isDone && !scanner.peek(ENDS_BODY); start = this.#skipLines()) {
      nodes.push(this.#statement());
      if (scanner.offset === start || !scanner.peek(ENDS_STATEMENT)) this.#hasSkipped = true;
      if (scanner.offset === start) scanner.take(/[^][^\n]*?(?= do\b|\n|$)/y);
      // The block of something that was not understood still has an `end`.
      if (this.#accept(/do\b/y)) this.#routine(/end\b/y);
    }
    if (closing) this.#close(closing, opening - 1);
    return nodes;
  }

  #statement(): Node {
    const node = this.scanner.peek(MULTIPLE_TARGETS) ? this.#multipleAssignment() : this.#expression();
    if (this.#accept(/rescue\b/y)) this.#expression();
    const modifier = this.#accept(/(?:if|unless|while|until)\b/y);
    if (!modifier) return node;
    return {
      kind: 'if',
      test: this.#expression(),
      arms: /^(if|while)$/.test(modifier) ? [[node], []] : [[], [node]],
      source: node.source,
    };
  }

  /** `a, b = b, a` */
  #multipleAssignment(): Node {
    const { scanner } = this;
    const start = scanner.offset;
    const names = scanner.takeText(MULTIPLE_TARGETS)?.matchAll(/[*$@]?\w+/) ?? [];
    const targets = names.map(({ whole }): Node => ({
      kind: 'call',
      name: whole.value.replace('*', ''),
      args: [],
      source: whole,
    }));
    const items = this.#list();
    const source = scanner.since(start);
    const value = only(items) ?? { kind: 'array', items, source };
    return { kind: 'assignment', target: { kind: 'array', items: targets, source }, value, source };
  }

  #expression(): Node {
    const start = this.#skipLines();
    const target = this.#operation(0);
    if (this.#accept(/\?/y)) {
      const yes = this.#expression();
      this.#accept(/:/y);
      return { kind: 'if', test: target, arms: [[yes], [this.#expression()]], source: this.scanner.since(start) };
    }
    const operator = this.#accept(/(?:\|\||[-+*])?=(?![>~])/y)?.slice(0, -1);
    if (operator === undefined) return target;
    const given = this.#expression();
    const source = this.scanner.since(start);
    const value: Node =
      operator === '' ? given : { kind: 'call', receiver: target, name: operator, args: [given], source };
    return { kind: 'assignment', target, value, source };
  }

  #operation(level: number): Node {
    const operators = OPERATORS[level];
    if (!operators) return this.#chain();
    const start = this.#skipLines();
    let receiver = this.#operation(level + 1);
    for (let name = this.#accept(operators); name; name = this.#accept(operators)) {
      receiver = {
        kind: 'call',
        receiver,
        name,
        args: [this.#operation(level + 1)],
        source: this.scanner.since(start),
      };
    }
    return receiver;
  }

  #chain(): Node {
    const { scanner } = this;
    const start = this.#skipLines();
    if (scanner.take(/!|not\b/y))
      return { kind: 'call', receiver: this.#chain(), name: '!', args: [], source: scanner.since(start) };
    const splat = scanner.take(/\*\*?(?=[\w$@{[(])/y);
    if (splat)
      return { kind: 'call', receiver: this.#chain(), name: `${splat}@`, args: [], source: scanner.since(start) };
    let receiver = this.#term();
    for (let step = scanner.take(STEP); step; step = scanner.take(STEP)) {
      receiver =
        step === '['
          ? { kind: 'call', receiver, name: '[]', args: this.#list(/\]/y), source: scanner.since(start) }
          : this.#call(step.slice(Math.max(step.lastIndexOf('.'), step.lastIndexOf(':')) + 1), start, receiver);
    }
    return receiver;
  }

  #call(name: string, start: number, receiver?: Node): Node {
    const { scanner } = this;
    const args = scanner.take(/\(/y)
      ? this.#list(/\)/y)
      : scanner.peek(STARTS_ARGUMENT) || (name === 'return' && scanner.peek(/ +\{/y))
        ? this.#withoutBlock(() => this.#list())
        : [];
    const source = scanner.since(start);
    const opening = this.#accept(this.#takesBlock ? /do\b|\{/y : /\{/y);
    const short = blockOf(args.at(-1));
    const block = opening ? this.#routine(opening === '{' ? /\}/y : /end\b/y) : short;
    return { kind: 'call', receiver, name, args: short ? args.slice(0, -1) : args, source, block };
  }

  #withoutBlock<T>(read: () => T): T {
    const before = this.#takesBlock;
    this.#takesBlock = false;
    const result = read();
    this.#takesBlock = before;
    return result;
  }

  #routine(closing: RegExp, head = /\|[^|\n]*\|/y): Routine {
    // A default value may hold anything.
    if (this.scanner.peek(/[ \t]*[(|][^\n)|]*=/y)) this.#hasSkipped = true;
    const start = this.scanner.offset;
    const written =
      this.#accept(head) === undefined
        ? []
        : this.scanner
            .since(start)
            .matchAll(PARAMETER)
            .map(({ whole }) => whole);
    const options = written.flatMap((parameter) => {
      const [, name, sign, rest] = parameter.match(/(\w+) *([=:]) *(.*?)[)|]?$/)?.groups ?? [];
      const fallback = rest?.length ? new Parser(new Scanner(rest)).#expression() : undefined;
      const [, kind = sign?.value, gathering = name?.value] = /^[\s(|]*(\*\*?|&)(\w+)/.exec(parameter.value) ?? [];
      return gathering && kind ? [[gathering, { kind, fallback }] as const] : [];
    });
    const parameters = written.map(({ value }) => /\w+/.exec(value)?.[0] ?? '');
    const isNested = options.length === 0 && /^\s*\|.*\(/.test(this.scanner.since(start).value);
    return {
      parameters,
      options: new Map(options),
      places: isNested ? placesOf(written) : undefined,
      body: untilRescue(this.#body(closing)),
    };
  }

  /** Arguments or items. Pairs among them become one hash at the end. */
  #list(closing?: RegExp): Node[] {
    const { scanner } = this;
    const start = scanner.offset;
    const items: Node[] = [];
    const pairs: [Node, Node][] = [];
    do {
      this.#skipLines();
      if (closing && scanner.peek(closing)) break;
      const label = scanner.takeText(/\w+(?=:(?!:))/y);
      const item: Node = label ? { kind: 'string', parts: [label], source: label } : this.#expression();
      if (this.#accept(/=>|:/y)) pairs.push([item, this.#expression()]);
      else if (item.kind === 'call' && item.name === '**@') pairs.push([item, item]);
      else items.push(item);
    } while (this.#accept(/,/y));
    if (closing) {
      this.#skipLines();
      if (!scanner.peek(closing) && !scanner.peek(/end\b|$/y)) this.#hasSkipped = true;
      this.#close(closing, start - 1);
    }
    return pairs.length > 0 ? [...items, { kind: 'hash', pairs, source: scanner.since(start) }] : items;
  }

  #term(): Node {
    const { scanner } = this;
    const start = scanner.offset;
    const parts = this.#string();
    if (parts) return { kind: 'string', parts, source: scanner.since(start) };
    if (scanner.take(/-?\d+(?:_\d+)*(?:\.\d+)?|(?:true|false|nil)\b/y))
      return { kind: 'literal', source: scanner.since(start) };
    const arrow = scanner.take(/-> *(?:\([\w, ]*\) *)?(?:\{|do\b)/y);
    if (arrow !== undefined) {
      const parameters = /\(.*\)/.exec(arrow)?.[0].match(/\w+/g) ?? [];
      const block = { parameters, body: this.#body(arrow.endsWith('{') ? /\}/y : /end\b/y) };
      return { kind: 'call', name: 'lambda', args: [], block, source: scanner.since(start) };
    }
    const words = scanner.takeText(/%[wi](?:[[(][^\])]*[\])]|\{[^}]*\})/y);
    if (words) {
      const items = words
        .slice(3, words.length - 1)
        .words()
        .map((word): Node => ({ kind: 'string', parts: [word], source: word }));
      return { kind: 'array', items, source: words };
    }
    if (scanner.take(/\[/y)) return { kind: 'array', items: this.#list(/\]/y), source: scanner.since(start) };
    if (scanner.take(/\{/y))
      return this.#list(/\}/y).at(-1) ?? { kind: 'hash', pairs: [], source: scanner.since(start) };
    const inner = scanner.take(/\(/y) ? this.#body(/\)/y).at(-1) : undefined;
    const name = inner || scanner.take(OTHER) ? undefined : scanner.take(NAME);
    if (name !== undefined) return this.#construct(name, start) ?? this.#call(name, start);
    if (!inner && !scanner.since(start).value.startsWith('&')) this.#hasSkipped = true;
    return inner ?? { kind: 'other', source: scanner.since(start) };
  }

  #string(): (Text | Node)[] | undefined {
    const { scanner } = this;
    const symbol = scanner.takeText(/:\w+/y);
    if (symbol) return [symbol.slice(1)];
    const readCode = (inner: Scanner): Node => new Parser(inner).#expression();
    const percent = scanner.takeText(PERCENT_STRING);
    if (percent) {
      const inner = percent.slice(3, percent.length - 1);
      return percent.value.startsWith('%q') ? [inner] : readParts(new Scanner(inner), false, readCode);
    }
    if (!scanner.peek(/:?["']/y)) return this.#heredocs.read(scanner, readCode);
    const parts: (Text | Node)[] = [];
    // Strings that touch, also across a continued line, are one string.
    for (let start = scanner.offset, quote; (quote = scanner.take(/:?["']/y)); start = scanner.offset) {
      const raw = quote.endsWith("'") ? scanner.takeText(/(?:[^'\\]|\\[^])*/y) : undefined;
      if (raw) parts.push(raw.replaceAll(/\\['\\]/, ({ whole }) => whole.slice(1)));
      else parts.push(...readParts(scanner, true, readCode));
      this.#close(raw ? /'/y : /"/y, start);
      if (scanner.peek(GLUED_WORD)) this.#refuse('a quote is missing in this string, or one needs a backslash', start);
      scanner.take(/[ \t]*(?:\\\n[ \t]*)?(?=["'])/y);
    }
    return parts;
  }

  #construct(keyword: string, start: number): Node | undefined {
    const source = this.scanner.since(start);
    if (keyword === 'if' || keyword === 'unless') return this.#conditional(keyword === 'unless', source);
    if (keyword === 'def')
      return {
        kind: 'def',
        name: this.#accept(/[\w.?!]+/y) ?? '',
        ...this.#routine(/end\b/y, /\([^)]*\)|\w.*/y),
        source,
      };
    if (keyword === 'case') return this.#case(source);
    if (!/^(for|while|until|begin|class|module)$/.test(keyword)) return undefined;
    const opening = this.scanner.offset - 1;
    if (keyword === 'class' || keyword === 'module') this.#hasSkipped = true;
    const variables =
      keyword === 'for'
        ? this.#accept(/\w+(?:, *\w+)* +in\b/y)
            ?.match(/\w+/g)
            ?.slice(0, -1)
        : undefined;
    const receiver = keyword === 'begin' ? undefined : this.#withoutBlock(() => this.#expression());
    this.#accept(/do\b/y);
    const body = this.#body();
    if (this.scanner.take(/else\b/y)) this.#body();
    this.#close(/end\b/y, opening);
    if ((keyword === 'class' || keyword === 'module') && receiver)
      return { kind: 'other', defines: { name: receiver.source.value, body }, source };
    if (variables)
      return { kind: 'call', receiver, name: 'each', args: [], block: { parameters: variables, body }, source };
    if (keyword === 'for') return { kind: 'other', source };
    const test: Node | undefined =
      keyword === 'until' ? { kind: 'call', receiver, name: '!', args: [], source } : receiver;
    return { kind: 'other', runs: { body: untilRescue(body), test }, source };
  }

  #case(source: Text): Node {
    const subject = this.#accept(/(?=[^\s#])/y) === undefined ? undefined : this.#expression();
    this.#body();
    return this.#when(subject)[0] ?? { kind: 'other', source };
  }

  /** The remaining arms of a `case`, as a chain of conditions. */
  #when(subject: Node | undefined): Node[] {
    const { scanner } = this;
    const next = this.#close(/(?:when|else|end)\b/y, scanner.offset);
    if (next !== 'when') return next === 'else' ? this.#body(/end\b/y) : [];
    const start = scanner.offset;
    const values = this.#list();
    const source = scanner.since(start);
    const test = values
      .map((value): Node => (subject ? { kind: 'call', receiver: subject, name: '===', args: [value], source } : value))
      .reduce((receiver, other) => ({ kind: 'call', receiver, name: '||', args: [other], source }), {
        kind: 'literal',
        source: source.rewritten('false'),
      });
    this.#accept(/then\b/y);
    return [{ kind: 'if', test, arms: [this.#body(), this.#when(subject)], source }];
  }

  #conditional(isNegated: boolean, source: Text): Node {
    const test = this.#expression();
    this.#accept(/then\b/y);
    const opening = this.scanner.offset - 1;
    const yes = this.#body();
    const next = this.#close(/(?:elsif|else|end)\b/y, opening);
    const no = next === 'elsif' ? [this.#conditional(false, source)] : next === 'else' ? this.#body(/end\b/y) : [];
    return { kind: 'if', test, arms: isNegated ? [no, yes] : [yes, no], source };
  }
}

export const parseRuby = defineSyntax<readonly Node[]>({
  name: 'Ruby',
  parse: (text, report) => new Parser(new Scanner(text, report)).program(),
  empty: () => [],
});
