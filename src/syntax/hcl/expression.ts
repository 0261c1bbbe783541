import type { Scanner } from '../scanner.js';
import { readHeredoc, readQuoted } from './template.js';
import type { Expression, Loop } from './tree.js';

export const NAME = /[A-Za-z_][\w-]*/y;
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

/** Always gives an expression; where there is none, it is `other` and empty. */
export function readExpression(scanner: Scanner): Expression {
  const start = skipSpace(scanner);
  const test = readOperation(scanner, 0);
  if (!accept(scanner, /\?/y)) return test;
  const yes = readExpression(scanner);
  accept(scanner, /:/y);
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
  for (let step = scanner.take(/\.(?!\.)|\[/y); step; step = scanner.take(/\.(?!\.)|\[/y)) {
    const key = scanner.take(/\*/y) ? undefined : step === '[' ? readExpression(scanner) : readWord(scanner);
    if (step === '[') accept(scanner, /\]/y);
    const source = scanner.since(start);
    target = key ? { kind: 'index', target, key, source } : { kind: 'other', source };
  }
  return target;
}

/** A bare name that stands for itself, as after a dot. */
function readWord(scanner: Scanner): Expression {
  const start = scanner.offset;
  scanner.take(/[\w-]+/y);
  const source = scanner.since(start);
  return { kind: 'template', parts: [{ kind: 'text', text: source }], source };
}

function readTerm(scanner: Scanner): Expression {
  const start = scanner.offset;
  const literal = scanner.takeText(/-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|(?:true|false|null)(?![\w-])/y);
  if (literal) return { kind: 'literal', source: literal };
  const parts = readQuoted(scanner) ?? readHeredoc(scanner);
  if (parts) return { kind: 'template', parts, source: scanner.since(start) };
  const opening = scanner.take(/[([{]/y);
  if (opening === '(') {
    const inner = readExpression(scanner);
    accept(scanner, /\)/y);
    return inner;
  }
  if (opening) return readCollection(scanner, opening, start);
  const name = scanner.take(NAME);
  if (name === undefined) return { kind: 'other', source: scanner.since(start) };
  if (!scanner.take(/\(/y)) return { kind: 'name', source: scanner.since(start) };
  const args = readItems(scanner, /\)/y, () => readArgument(scanner));
  return { kind: 'call', name, args, source: scanner.since(start) };
}

function readArgument(scanner: Scanner): Expression {
  const argument = readExpression(scanner);
  return accept(scanner, /\.\.\./y) ? { kind: 'other', source: argument.source } : argument;
}

function readItems<T>(scanner: Scanner, closing: RegExp, readItem: () => T): T[] {
  const items: T[] = [];
  while (!accept(scanner, closing)) {
    const before = skipSpace(scanner);
    const item = readItem();
    accept(scanner, /,/y);
    if (skipSpace(scanner) === before) break;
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
    const key = scanner.peek(/[A-Za-z_][\w-]*\s*[=:]/y) ? readWord(scanner) : readExpression(scanner);
    accept(scanner, /[=:]/y);
    return { key, value: readExpression(scanner) };
  });
  return { kind: 'object', items, source: scanner.since(start) };
}

/** `k, v in collection`, after `for`. */
export function readLoop(scanner: Scanner): Loop {
  const names = [accept(scanner, NAME) ?? ''];
  if (accept(scanner, /,/y)) names.push(accept(scanner, NAME) ?? '');
  accept(scanner, /in\b/y);
  return { names, collection: readExpression(scanner) };
}

function readComprehension(scanner: Scanner, closing: RegExp, start: number): Expression {
  const loop = readLoop(scanner);
  accept(scanner, /:/y);
  const first = readExpression(scanner);
  const second = accept(scanner, /=>/y) ? readArgument(scanner) : undefined;
  const filter = accept(scanner, /if\b/y) ? readExpression(scanner) : undefined;
  accept(scanner, closing);
  return { kind: 'for', ...loop, key: second && first, value: second ?? first, filter, source: scanner.since(start) };
}
