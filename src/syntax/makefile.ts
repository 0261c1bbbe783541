import type { Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';

export type MakeStatement =
  | {
      readonly kind: 'assignment';
      readonly name: Text;
      readonly operator: string;
      readonly value: Text;
      readonly exported: boolean;
    }
  | { readonly kind: 'rule'; readonly targets: Text; readonly prerequisites: Text }
  | { readonly kind: 'recipe'; readonly line: Text }
  | { readonly kind: 'directive'; readonly name: string; readonly rest: Text };

const LOGICAL_LINE = /^define [^]*?(?:^endef|$(?![^]))|(?:[^\\\n]|\\[^]?)+/m;
const DEFINE = /^define +([\w.-]+).*\n([^]*?)\n?(?:endef)?$/;
const ASSIGNMENT = /^(export\s+)?(?:override\s+)?([\w.-]+)\s*([:?+!]?=|::=)\s*([^]*)/;
const DIRECTIVE = /^(ifn?eq|ifn?def|else|endif|-?include|export)\b\s*([^]*)/;
const RULE = /^([^:=]+)::?([^;=]*)(?:;([^]*))?$/;

function statementsOf(written: Text): MakeStatement[] {
  if (written.value.startsWith('\t')) return [{ kind: 'recipe', line: written.slice(1) }];
  const [, macro, body] = written.match(DEFINE)?.groups ?? [];
  if (macro && body) return [{ kind: 'assignment', name: macro, operator: '=', value: body, exported: false }];
  const joined = written.replaceAll(/ ?\\\n\s*/, () => ' ');
  const line = joined.slice(0, joined.value.search(/(?<!\\)#|$/)).trim();
  const [, exported, name, operator, value] = line.match(ASSIGNMENT)?.groups ?? [];
  if (name && operator && value)
    return [{ kind: 'assignment', name, operator: operator.value, value, exported: exported !== undefined }];
  const [, directive, rest] = line.match(DIRECTIVE)?.groups ?? [];
  if (directive && rest) return [{ kind: 'directive', name: directive.value, rest }];
  const [, targets, prerequisites, recipe] = line.match(RULE)?.groups ?? [];
  if (!targets || !prerequisites) return [];
  return [{ kind: 'rule', targets, prerequisites }, ...(recipe ? [{ kind: 'recipe', line: recipe } as const] : [])];
}

/** The statements of a Makefile, with nothing expanded. */
export const parseMakefile = defineSyntax<readonly MakeStatement[]>({
  name: 'Makefile',
  parse: (text) => text.matchAll(LOGICAL_LINE).flatMap(({ whole }) => statementsOf(whole)),
  empty: () => [],
});
