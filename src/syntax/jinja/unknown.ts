import { HOLE, Text, type Hole } from '../../text/text.js';
import { scalar, type Scalar } from '../../values/data.js';
import { allOf, dataOf, isUnknown, type Operand } from './operand.js';
import type { Place } from './tree.js';

const MAX_SYMBOL_LENGTH = 500;

const MANY_WORDS =
  /(^|[^a-z])(args?|arguments|flags?|opts?|options?|params?|parameters|extras?|cmd|command|exec|config|content|env|labels|taints|sans|list|stdout|line)[^a-z]*$/i;
const ONE_WORD =
  /(ip(v?[46])?|addr(ess)?|host(name)?|fqdn|token|password|secret|key|version|release|channel|port|name|ur[li]|endpoint|cidr|subnet|network|range|iface|interface|path|dir|file|location|domain|user|home|mode|arch(itecture)?|socket|hash|id|dns|tag|image|repo(sitory)?|short)[^a-z]*$/i;

export const NAME_OF_ONE_HOST = "the machine's own name, which Ansible gathers at run time";

/** Templates tell the first host from the others by comparing their names, which differ in any working cluster. */
export function areNamesOfTwoHosts(a: Operand, b: Operand): boolean {
  const [ours, theirs] = [a, b]
    .map(holeOf)
    .map((hole) => (hole?.reason === NAME_OF_ONE_HOST ? hole.symbol : undefined));
  const hostOf = (symbol: string): string => symbol.slice(0, symbol.lastIndexOf(':'));
  return ours !== undefined && theirs !== undefined && hostOf(ours) !== hostOf(theirs);
}

/** Judges from a variable's name whether its value is one word: true, false, or undefined if the name does not say. */
export function isOneWord(name: string): boolean | undefined {
  if (MANY_WORDS.test(name)) return false;
  return ONE_WORD.test(name) || undefined;
}

export function holeOf(operand: Operand): Hole | undefined {
  const data = dataOf(operand);
  return data.type === 'scalar' && isUnknown(data) ? data.text.holes[0] : undefined;
}

export function unknownAt({ at, written }: Place, hole: Partial<Hole> = {}): Scalar {
  const reason = hole.reason ?? 'an expression that is not evaluated';
  return scalar(Text.hole({ ...hole, written: `{{ ${written.replace(/\s+/g, ' ')} }}`, reason }, at));
}

/** The result of an operation that cannot be carried out. The same operation on the same inputs has the same symbol. */
export function unknownResult(place: Place, operation: string, inputs: readonly Operand[], single?: boolean): Scalar {
  const symbols = allOf(inputs.map((input) => symbolOf(input)));
  const symbol = symbols && `${operation}(${symbols.join(',')})`;
  const reason = inputs.map(holeOf).find((hole) => hole !== undefined)?.reason;
  return unknownAt(place, { reason, single, symbol: symbol && symbol.length < MAX_SYMBOL_LENGTH ? symbol : undefined });
}

export function symbolOf(operand: Operand): string | undefined {
  const data = dataOf(operand);
  if (data.type === 'scalar') return holeOf(data)?.symbol ?? data.text.identity?.replaceAll(HOLE, '$');
  const isSmall = data.type === 'list' && data.items.length <= 10 && data.items.every(({ type }) => type === 'scalar');
  return isSmall ? allOf(data.items.map(symbolOf))?.join(' ') : undefined;
}

/** Whether it prints as one word that is no flag. */
export function printsOneWord(operand: Operand): boolean {
  const data = dataOf(operand);
  return data.type === 'scalar' && /^[^\s-]\S*$/.test(data.text.value) && data.text.holes.every(({ single }) => single);
}
