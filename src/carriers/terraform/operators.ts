import type { Text } from '../../text/text.js';
import { isHole, isNull, type Data } from '../../values/data.js';
import { literal, primitive } from '../evaluated.js';
import { numberOf, truthOf } from './value.js';

const ON_NUMBERS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
};

/** Undefined where the operands do not decide the result. */
export function operate(operator: string, operands: readonly Data[], source: Text): Data | undefined {
  const result = compute(operator, operands);
  return result === undefined ? undefined : primitive(result, source);
}

function compute(operator: string, [left, right]: readonly Data[]): number | boolean | undefined {
  const truths = [truthOf(left), truthOf(right)];
  if (operator === '!') return truths[0] === undefined ? undefined : !truths[0];
  if (operator === '&&' || operator === '||') {
    const decisive = operator === '||';
    return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
  }
  if (left && right && (operator === '==' || operator === '!=')) {
    const equal = areEqual(left, right);
    return equal === undefined ? undefined : equal === (operator === '==');
  }
  const [a, b] = operator === '-' && !right ? [0, numberOf(left)] : [numberOf(left), numberOf(right)];
  return a === undefined || b === undefined ? undefined : ON_NUMBERS[operator]?.(a, b);
}

function areEqual(left: Data, right: Data): boolean | undefined {
  if (isHole(left) || isHole(right)) return undefined;
  if (isNull(left) || isNull(right)) return isNull(left) && isNull(right);
  const [a, b] = [literal(left), literal(right)];
  return a === undefined || b === undefined ? undefined : a === b;
}
