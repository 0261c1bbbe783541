import type { Scanner } from '../scanner.js';
import { readHeredoc, readQuoted } from './template.js';
import type { Expression, Loop } from './tree.js';

export const NAME = /[\p{L}_][\p{L}\p{N}_-]*(?:::[\w-]+)*/uy;
const STEP = /\s*\.(?!\.)|[ \t]*\[/y;
/** What may follow an attribute. Terraform once allowed a comma. */
export const END_OF_ATTRIBUTE = /[ \t\r]*(?:[\n#},]|\/[/*]|$)/y;
const SPACE = /(?:\s+|#.*|\/\/.*|\/\*[^]*?(?:\*\/|$))*/y;
const OPERATORS = [/\|\|/y, /&&/y, /==|!=/y, /<=|>=|<(?!<)|>/y, /[-+]/y, /\*|\/|%(?!\{)/y];

export function skipSpace(scanner: Scanner): number {
  scanner.take(SPACE);
  return scanner.offset;
}

/** Takes the next token if it matches, and otherwise stays put. */
export function accept(scanner: Scanner, token: RegExp): string | undefined {
  const before = scanner.offset;
  skipSpace(scanner);
  const taken = scanner.take(token);
  if (taken === undefined) scanner.offset = before;
  return taken;
}

function expect(scanner: Scanner, token: RegExp, name: string): void {
  if (!accept(scanner, token)) scanner.refuse(`expected ${name}`);
}

/** Always gives an expression; where there is none, it is `other` and empty. */
export function readExpression(scanner: Scanner): Expression {
  const start = skipSpace(scanner);
  const test = readOperation(scanner, 0);
  if (!accept(scanner, /\?/y)) return test;
  const yes = readExpression(scanner);
  expect(scanner, /:/y, '`:`');
  const no = readExpression(scanner);
  return { kind: 'conditional', test, yes, no, source: scanner.since(start) };
}

function readOperation(scanner: Scanner, level: number): Expression {
  const operators = OPERATORS[level];
  if (!operators) return readUnary(scanner);
  const start = skipSpace(scanner);
  let left = readOperation(scanner, level + 1);
  for (let operator = accept(scanner, operators); operator; operator = accept(scanner, operators)) {
    const operands = [left, readOperation(scanner, level + 1)];
    left = { kind: 'operation', operator, operands, source: scanner.since(start) };
  }
  return left;
}

function readUnary(scanner: Scanner): Expression {
  const start = skipSpace(scanner);
  const operator = scanner.take(/!|-(?!\d)/y);
  if (operator) return { kind: 'operation', operator, operands: [readUnary(scanner)], source: scanner.since(start) };
  let target = readTerm(scanner);
  for (let step = scanner.take(STEP)?.trim(); step; step = scanner.take(STEP)?.trim()) {
    const key = accept(scanner, /\*/y) ? undefined : step === '[' ? readExpression(scanner) : readWord(scanner);
    if (step === '[') expect(scanner, /\]/y, '`]`');
    const source = scanner.since(start);
    target = key ? { kind: 'index', target, key, source } : { kind: 'other', splat: target, source };
  }
  return target;
}

/** A bare name that stands for itself, as after a dot. */
function readWord(scanner: Scanner): Expression {
  const start = skipSpace(scanner);
  if (!scanner.take(/[\p{L}\p{N}_-]+/uy)) scanner.refuse('expected a name');
  const source = scanner.since(start);
  return { kind: 'template', parts: [{ kind: 'text', text: source }], source };
}

function readTerm(scanner: Scanner): Expression {
  const start = scanner.offset;
  const literal = scanner.takeText(/-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:true|false|null)(?![\w-])/y);
  if (literal) return { kind: 'literal', source: literal };
  const parts = readQuoted(scanner) ?? readHeredoc(scanner);
  if (parts) return { kind: 'template', parts, source: scanner.since(start) };
  const opening = scanner.take(/[([{]/y);
  if (opening === '(') {
    const inner = readExpression(scanner);
    expect(scanner, /\)/y, '`)`');
    return inner;
  }
  if (opening) return readCollection(scanner, opening, start);
  const name = scanner.take(NAME);
  if (name === undefined) {
    scanner.refuse(scanner.peek(/'/y) ? 'strings need double quotes' : 'expected a value');
    return { kind: 'other', source: scanner.since(start) };
  }
  if (!scanner.take(/[ \t]*\(/y)) return { kind: 'name', source: scanner.since(start) };
  const args = readItems(scanner, /\)/y, () => readArgument(scanner));
  return { kind: 'call', name, args, source: scanner.since(start) };
}

function readArgument(scanner: Scanner): Expression {
  const argument = readExpression(scanner);
  return accept(scanner, /\.\.\./y) ? { kind: 'other', spread: argument, source: argument.source } : argument;
}

function readItems<T>(scanner: Scanner, closing: RegExp, readItem: () => T): T[] {
  const items: T[] = [];
  while (!accept(scanner, closing)) {
    const before = skipSpace(scanner);
    const item = readItem();
    const end = scanner.offset;
    const isEnded = closing.source === '\\}' && scanner.peek(END_OF_ATTRIBUTE) !== undefined;
    const hasComma = accept(scanner, /,/y) !== undefined;
    skipSpace(scanner);
    // On a new line, a bracket is an index of the item before it.
    if (!hasComma && !isEnded && !scanner.peek(closing) && !scanner.peek(/\[/y))
      scanner.refuse(`expected \`,\` or \`${closing.source.slice(1)}\``, Math.max(end - 1, before));
    if (scanner.offset === before) break;
    items.push(item);
  }
  return items;
}

function readCollection(scanner: Scanner, opening: string, start: number): Expression {
  const closing = opening === '[' ? /\]/y : /\}/y;
  if (accept(scanner, /for\s+(?=\w)/y)) return readComprehension(scanner, closing, start);
  if (opening === '[') {
    return {
      kind: 'tuple',
      items: readItems(scanner, closing, () => readExpression(scanner)),
      source: scanner.since(start),
    };
  }
  const items = readItems(scanner, closing, () => {
    const key = scanner.peek(/[A-Za-z_][\w-]*\s*[=:{](?![=:])/y) ? readWord(scanner) : readExpression(scanner);
    expect(scanner, /[=:]/y, scanner.peek(/[ \t]*\{/y) ? '`=` before `{`' : '`=`');
    return { key, value: readExpression(scanner) };
  });
  return { kind: 'object', items, source: scanner.since(start) };
}

/** `k, v in collection`, after `for`. */
export function readLoop(scanner: Scanner): Loop {
  const names = [accept(scanner, NAME) ?? ''];
  if (accept(scanner, /,/y)) names.push(accept(scanner, NAME) ?? '');
  expect(scanner, /in\b/y, '`in`');
  return { names, collection: readExpression(scanner) };
}

function readComprehension(scanner: Scanner, closing: RegExp, start: number): Expression {
  const loop = readLoop(scanner);
  expect(scanner, /:/y, '`:`');
  const first = readExpression(scanner);
  const second = accept(scanner, /=>/y) ? readArgument(scanner) : undefined;
  const filter = accept(scanner, /if\b/y) ? readExpression(scanner) : undefined;
  expect(scanner, closing, 'a closing bracket');
  return { kind: 'for', ...loop, key: second && first, value: second ?? first, filter, source: scanner.since(start) };
}
