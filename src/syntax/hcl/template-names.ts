import { escapeRegExp, type Text } from '../../text/text.js';
import type { Span } from '../../text/span.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { parseHclTemplate } from './index.js';
import { visitsOf } from './walk.js';

/** `${NAME:-default}`, `${#list[@]}` and their kin, which are no expressions. */
const SHELL_FORM = /^\$\{(#\w|\w+(:[-=+?]|[#%,^]{1,2}[^\s\d]|\[@\]))/;

/** Terraform looks at every name in a template, in comments and in arms that are not taken too. */
export function namesNotGiven(text: Text, given: readonly string[]): { at: Span; message: string }[] {
  const template = { kind: 'template', parts: parseHclTemplate(text).tree, source: text } as const;
  const told = new Set(given);
  return visitsOf(template).flatMap(({ expression: { kind, source }, bound }) => {
    const isShell = kind === 'other' && SHELL_FORM.test(source.value);
    const name = source.value;
    if (!(isShell || (kind === 'name' && !bound.includes(name))) || told.has(name) || source.hasHoles) return [];
    told.add(name);
    const isAssigned =
      isShell ||
      new RegExp(String.raw`\b${escapeRegExp(name)}(=(?!"?\$\{${escapeRegExp(name)}\})| in )`).test(text.value);
    const hint = isAssigned ? '; write `$${` for a variable of the shell' : didYouMean(nearest(name, given));
    const fault = isShell
      ? 'Terraform cannot parse this as an expression'
      : `the template is given no variable \`${name}\``;
    return { at: source.at, message: fault + hint };
  });
}
