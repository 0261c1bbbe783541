import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import type { Block } from '../../syntax/hcl/tree.js';
import { declaredIn, terraformModules, type Use } from './modules.js';

/** Text for people, and addresses that the old language had in quotes. */
const ONLY_TELLS = /^(description|error_message|depends_on|name|tags|labels|triggers)$/;
const ADDRESS = String.raw`((?:data\.)?[a-z]\w*\.[\w-]+)`;
/** `{a.b}`, `$a.b` or `$(a.b)`. */
const HALF_INTERPOLATED = new RegExp(String.raw`(?<![$%{])(?:\{|\$\(?)${ADDRESS}`);
const WHOLE_STRING = new RegExp(String.raw`^"${ADDRESS}(\[\w+\])?(\.\w+)?"$`);

function inString({ expression, attribute, owner }: Use, declared: ReadonlyMap<string, Block>): Mistake[] {
  if (expression.kind !== 'template' || ONLY_TELLS.test(attribute) || owner.type === 'output') return [];
  const { at, value } = expression.source;
  const [, address = '', , field] = WHOLE_STRING.exec(value) ?? [];
  // A file may be called `local.sh`.
  const isWhole =
    address.startsWith('var.') || (address.startsWith('local.') ? address.includes('_') : field !== undefined);
  if (declared.has(address) && isWhole) return [{ at, message: `in quotes, \`${value.slice(1, -1)}\` is plain text` }];
  return expression.parts.flatMap((part) => {
    const name = part.kind === 'text' ? part.text.match(HALF_INTERPOLATED)?.groups[1] : undefined;
    const isEscaped = name !== undefined && value.includes(`$\${${name.value}`);
    return name &&
      !isEscaped &&
      (declared.has(name.value) || /^(path\.module|count\.index|each\.(key|value))$/.test(name.value))
      ? { at: name.at, message: `Terraform fills in \`${name.value}\` only within \`\${ }\`` }
      : [];
  });
}

/** References that stay as they are written, in a string. */
export function uninterpolatedReferences(model: Model): Mistake[] {
  return [...model.of(terraformModules).values()].flatMap((module) => {
    const declared = declaredIn(module);
    return module.uses.flatMap((use) => inString(use, declared));
  });
}
