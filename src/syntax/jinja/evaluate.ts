import { scalar, type Data } from '../../values/data.js';
import { TOO_LONG } from '../../values/weight.js';
import type { Call } from './call.js';
import { combine } from './filters/collection.js';
import { applyFilter, applyMethod } from './filters/index.js';
import type { Frame } from './frame.js';
import { callFunction } from './functions.js';
import { memberOf, variableOf } from './members.js';
import { allOf, constant, dataOf, listOf, mappingOf, negate, numberOf, stringOf, truthOf } from './operand.js';
import type { Operand, Truth } from './operand.js';
import { operate } from './operators.js';
import { print } from './print.js';
import { applyTest } from './tests.js';
import { namesIn, type Arguments, type Expression, type Place } from './tree.js';
import { printsOneWord, unknownAt, unknownResult } from './unknown.js';

/** Texts and lists can double with every step, so each has a ceiling. */
export const MAX_VALUE_LENGTH = 200_000;

const MUTATORS = /^(append|extend|update|insert|pop|remove|clear|setdefault|sort|reverse)$/;

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export function evaluate(expression: Expression, frame: Frame): Operand {
  frame.rendering.steps++;
  const value = evaluateShape(expression, frame);
  const length = value.type === 'scalar' ? value.text.weight : value.type === 'list' ? value.items.length : 0;
  if (length <= MAX_VALUE_LENGTH) return value;
  expression.at.file.limitsMet.add(TOO_LONG);
  return unknownAt(expression, { reason: 'too long' });
}

function evaluateShape(expression: Expression, frame: Frame): Operand {
  const valueOf = (inner: Expression): Operand => evaluate(inner, frame);
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'name':
      return frame.get(expression.name) ?? variableOf(frame.rendering.scope, expression.name, expression);
    case 'list':
      return listOf(expression.items.map(valueOf).map(dataOf), expression);
    case 'dict':
      return mappingOf(
        expression.pairs.map(([key, value]) => ({ key: print(valueOf(key)), value: dataOf(valueOf(value)) })),
        expression,
      );
    case 'member':
      return memberOf(valueOf(expression.of), valueOf(expression.key), expression);
    case 'slice':
      return evaluateSlice(expression, frame);
    case 'call':
      return evaluateCall(expression, frame);
    case 'filter':
      return applyFilter(expression.name, valueOf(expression.of), callOf(expression.args, expression, frame));
    case 'test':
      return booleanOf(
        applyTest(expression.name, valueOf(expression.of), callOf(expression.args, expression, frame)),
        expression,
      );
    case 'not':
      return booleanOf(negate(decide(expression.of, frame)), expression);
    case 'binary':
      return evaluateBinary(expression, frame);
    case 'if':
      return evaluateIf(expression, frame);
    case 'unparsed':
      return unknownAt(expression);
  }
}

/** The truth of an expression, which may be known where its value is not: `unknown and false` is false. */
export function decide(expression: Expression, frame: Frame): Truth {
  if (expression.kind !== 'binary' || !/^(and|or)$/.test(expression.operator))
    return truthOf(evaluate(expression, frame));
  const decisive = expression.operator === 'or';
  const left = decide(expression.left, frame);
  if (left === decisive) return decisive;
  const right = decide(expression.right, frame);
  return right === decisive || left !== undefined ? right : undefined;
}

function booleanOf(truth: Truth, place: Place): Data {
  return truth === undefined
    ? unknownAt(place, { reason: 'depends on a condition', single: true })
    : constant(truth, place);
}

function callOf({ positional, named }: Arguments<Expression>, place: Place, frame: Frame): Call {
  return {
    place,
    positional: positional.map((value) => evaluate(value, frame)),
    named: new Map([...named].map(([name, value]) => [name, evaluate(value, frame)])),
  };
}

function evaluateBinary(expression: Of<'binary'>, frame: Frame): Operand {
  const { operator } = expression;
  const left = evaluate(expression.left, frame);
  const isLogical = operator === 'and' || operator === 'or';
  const isUnset = left.type === 'undefined' && left.isProved && frame.rendering.scope.hasBareEnvironment;
  const truth = isUnset ? false : truthOf(left);
  if (isLogical && truth !== undefined) return truth === (operator === 'or') ? left : evaluate(expression.right, frame);
  const right = evaluate(expression.right, frame);
  if (isLogical) return unknownResult(expression, operator, [left, right], [left, right].every(printsOneWord));
  return (
    operate(operator, left, right, expression) ?? unknownResult(expression, operator, [left, right], operator !== '+')
  );
}

function evaluateIf(expression: Of<'if'>, frame: Frame): Operand {
  const { test, yes, no } = expression;
  const otherwise = (inner: Frame): Operand => (no ? evaluate(no, inner) : constant('', expression));
  const truth = decide(test, frame);
  if (truth !== undefined) return truth ? evaluate(yes, frame) : otherwise(frame);
  const arms = [evaluate(yes, frame.child(true)), otherwise(frame.child(true))];
  const operation = `${frame.rendering.scope.id}:if ${test.written}`;
  return unknownResult(expression, operation, arms, arms.every(printsOneWord));
}

function evaluateSlice(expression: Of<'slice'>, frame: Frame): Operand {
  const owner = evaluate(expression.of, frame);
  const bounds = expression.bounds.map((bound, index) => {
    return bound ? evaluate(bound, frame) : constant([0, Number.MAX_SAFE_INTEGER, 1][index] ?? 0, expression);
  });
  const [start, end, step = 1] = allOf(bounds.map(numberOf)) ?? [];
  if (start !== undefined && end !== undefined && step === 1) {
    if (owner.type === 'list' && !owner.open) return listOf(owner.items.slice(start, end), expression);
    if (owner.type === 'scalar' && stringOf(owner) !== undefined) {
      const offset = (bound: number): number => (bound < 0 ? owner.text.length + bound : bound);
      return scalar(owner.text.slice(offset(start), offset(end)));
    }
  }
  return unknownResult(expression, 'slice', [owner, ...bounds], printsOneWord(owner));
}

function evaluateCall(expression: Of<'call'>, frame: Frame): Operand {
  const { callee } = expression;
  const call = callOf(expression.args, expression, frame);
  if (callee.kind === 'name') return callFunction(callee.name, call, frame);
  if (callee.kind !== 'member') return unknownAt(expression);
  const [owner, method] = [evaluate(callee.of, frame), print(evaluate(callee.key, frame)).value];
  if (!MUTATORS.test(method)) return applyMethod(method, owner, call);
  const changed = callee.of.kind === 'name' ? mutated(dataOf(owner), method, call) : undefined;
  const [name] = namesIn(callee.of);
  if (name !== undefined) frame.mutate(name, changed ?? unknownAt(callee.of), expression);
  return /^(pop|setdefault)$/.test(method) ? unknownAt(expression) : constant(null, expression);
}

function mutated(owner: Data, method: string, { positional: [given], place }: Call): Data | undefined {
  if (!given) return undefined;
  if (method === 'update') return combine(owner, dataOf(given), false);
  if (method === 'append') return operate('+', owner, listOf([dataOf(given)], place), place);
  return method === 'extend' ? operate('+', owner, given, place) : undefined;
}
