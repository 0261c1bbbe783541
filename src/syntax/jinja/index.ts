import { Text } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import { scalar, type Data, type Scalar } from '../../values/data.js';
import { TOO_LONG } from '../../values/weight.js';
import { withoutChoices, type Fragment } from '../template-variants.js';
import { evaluate, MAX_VALUE_LENGTH } from './evaluate.js';
import { dataOf, typedOf } from './operand.js';
import { parseInlineTemplate } from './parse-template.js';
import { fragmentsOf, frameFor, keepFinalNewline, renderFragments, run, textOf, type Output } from './render.js';
import type { JinjaScope } from './scope.js';
import type { Expression } from './tree.js';

export { judgeCondition } from './condition.js';
export { print as printData, printJson } from './print.js';
export type { JinjaScope } from './scope.js';

const templated = new WeakMap<Data, boolean>();

export function hasJinja(text: Text): boolean {
  return /\{[{%#]/.test(text.value);
}

/** Renders a template file. Conditions that the scope does not decide are choices. */
export function renderTemplate(text: Text, scope: JinjaScope): Fragment[] {
  return renderFragments(text, frameFor(scope));
}

/** Renders one string of a YAML file, keeping its choices. */
export function renderString(text: Text, scope: JinjaScope): Fragment[] {
  return keepFinalNewline(text, fragmentsOf(runInline(text, scope)));
}

/** Renders the templates in all strings. A lone `{{ x }}` keeps the type of x, and what is undecided is a hole. */
export function renderData(data: Data, scope: JinjaScope): Data {
  return renderUnlessOmitted(data, scope) ?? scalar(Text.derived('', data.at), true);
}

function renderUnlessOmitted(data: Data, scope: JinjaScope): Data | undefined {
  if (!isTemplated(data)) return data;
  if (data.type === 'scalar') return renderScalar(data, scope);
  if (data.type === 'list')
    return { ...data, items: data.items.flatMap((item) => renderUnlessOmitted(item, scope) ?? []) };
  const entries = data.entries.flatMap((entry) => {
    const key = hasJinja(entry.key) ? withoutChoices(renderString(entry.key, scope), entry.key.at) : entry.key;
    const value = renderUnlessOmitted(entry.value, scope);
    return value ? [{ ...entry, key, value }] : [];
  });
  return { ...data, entries };
}

export function isTemplated(data: Data): boolean {
  if (data.type === 'scalar') return data.tag !== '!unsafe' && hasJinja(data.text);
  return getOrCreate(templated, data, () =>
    data.type === 'list'
      ? data.items.some(isTemplated)
      : data.entries.some(({ key, value }) => hasJinja(key) || isTemplated(value)),
  );
}

function runInline(text: Text, scope: JinjaScope): Output[] {
  return run(parseInlineTemplate(text).tree, text.at, frameFor(scope));
}

function renderScalar({ text, at }: Scalar, scope: JinjaScope): Data | undefined {
  const outputs = runInline(text, scope);
  const isBlank = (output: Output): boolean =>
    output instanceof Text
      ? output.value.trim() === ''
      : outputs.length > 1 && 'node' in output && typedOf(output.value) === null;
  const [lone, ...others] = outputs.filter((output) => !isBlank(output));
  if (lone && 'node' in lone && others.length === 0) {
    if (lone.value.type === 'undefined' && lone.value.omits) return undefined;
    const value = dataOf(lone.value);
    if (value.type !== 'scalar') return value;
    if (outputs.length === 1) return value.plain ? scalar(value.text.usedAt(lone.node.at), true) : scalar(textOf(lone));
  }
  const rendered = withoutChoices(keepFinalNewline(text, fragmentsOf(outputs)), at);
  if (rendered.weight > MAX_VALUE_LENGTH) {
    at.file.limitsMet.add(TOO_LONG);
    return scalar(Text.hole({ written: '{{ ... }}', reason: 'too long' }, at));
  }
  // Ansible reads these two words back as booleans.
  return scalar(rendered, /^(True|False)$/.test(rendered.value));
}

/** What one expression gives. An unknown is a hole. */
export function dataOfExpression(expression: Expression, scope: JinjaScope): Data {
  return dataOf(evaluate(expression, frameFor(scope)));
}
