import type { Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';

export type JustStatement =
  | {
      readonly kind: 'assignment';
      readonly name: Text;
      /** Undefined unless it is one plain string. */
      readonly value: Text | undefined;
      readonly exported: boolean;
    }
  | {
      readonly kind: 'recipe';
      readonly name: Text;
      readonly parameters: readonly Text[];
      readonly dependencies: readonly string[];
      readonly body: Text;
    };

/** A line that is not indented, with the indented and empty lines below it. */
const ITEM = /^(\S.*)((?:\n(?:[ \t].*|(?=\n)))*)/m;
const ASSIGNMENT = /^(export +)?([\w-]+) *:= *(?:(?:"([^"\\]*)"|'([^']*)') *(?:#.*)?$)?/;
const RECIPE = /^@?([A-Za-z_][\w-]*)((?: (?:"[^"]*"|'[^']*'|[^:"'])*)?):(?!=)([^#]*)/;
const PARAMETER = / [*+$]{0,2}([\w-]+)(?:=(?:"[^"]*"|'[^']*'|\S+))?/;
const DEPENDENCY = /\( *([\w-]+)[^()]*\)|[\w-]+/g;

function statementsOf(head: Text, body: Text): JustStatement[] {
  const [, exported, variable, doubleQuoted, singleQuoted] = head.match(ASSIGNMENT)?.groups ?? [];
  if (variable)
    return [
      { kind: 'assignment', name: variable, value: doubleQuoted ?? singleQuoted, exported: exported !== undefined },
    ];
  const [, name, signature, needed] = head.match(RECIPE)?.groups ?? [];
  if (!name || !signature || !needed) return [];
  const parameters = signature.matchAll(PARAMETER).flatMap(({ groups: [, parameter] }) => parameter ?? []);
  const dependencies = [...needed.value.matchAll(DEPENDENCY)].map(([whole, called]) => called ?? whole);
  return [{ kind: 'recipe', name, parameters, dependencies, body }];
}

/** The variables and recipes of a justfile, with nothing evaluated. */
export const parseJustfile = defineSyntax<readonly JustStatement[]>({
  name: 'justfile',
  parse: (text) =>
    text.matchAll(ITEM).flatMap(({ groups: [, head, body] }) => (head && body ? statementsOf(head, body) : [])),
  empty: () => [],
});
