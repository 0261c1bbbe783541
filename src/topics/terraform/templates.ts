import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { parseHclTemplate } from '../../syntax/hcl/index.js';
import { namesNotGiven } from '../../syntax/hcl/template-names.js';
import { isRepeated, type Expression } from '../../syntax/hcl/tree.js';
import { joinPath } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { escapeRegExp, Text } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { slipsOf } from '../shell/slips.js';
import { calledFolders, isFieldOfEach, isGuarded, terraformModules, type Use } from './modules.js';
import { Shapes, wordOf } from './shapes.js';

/** A call of `templatefile` that writes out both its file and its variables, and so needs no evaluation. */
interface TemplateCall {
  readonly use: Use;
  readonly shapes: Shapes;
  readonly text: Text;
  readonly given: ReadonlyMap<string, Expression>;
  readonly related: Mistake['related'];
  readonly guess: string | undefined;
}

function templateCalls(model: Model): TemplateCall[] {
  const modules = model.of(terraformModules);
  return [...modules.values()].flatMap((module) => {
    const shapes = new Shapes(module, modules);
    return module.uses.flatMap((use) => {
      const { expression, owner } = use;
      if (expression.kind !== 'call' || expression.name !== 'templatefile' || isGuarded(use)) return [];
      const [name, variables] = expression.args;
      const [, own, path] = /^"(\$\{path\.module\}\/)?([\w./-]+)"$/.exec(name?.source.value ?? '') ?? [];
      const isFound = path !== undefined && (own !== undefined || !model.of(calledFolders).has(module.folder));
      const file = isFound ? model.repository.read(joinPath(module.folder, path)) : undefined;
      if (!file || variables?.kind !== 'object') return [];
      const given = new Map(variables.items.map(({ key, value }) => [wordOf(key) ?? '', value]));
      const guess = isRepeated(owner) ? 'the block may have no instances' : undefined;
      const related = { at: variables.source.at, message: 'the variables that it is given' };
      return given.has('') ? [] : { use, shapes, text: Text.ofFile(file), given, related, guess };
    });
  });
}

/** Those that show while a machine is built, and those of the module's other templates. */
export function undefinedTemplateVariables(model: Model): Mistake[] {
  const written = model
    .of(templateCalls)
    .flatMap(({ text, given, related, guess }) =>
      namesNotGiven(text, [...given.keys()]).map((mistake) => ({ ...mistake, related, guess })),
    );
  return uniqueBy([...slipsOf('template variable')(model), ...written], ({ at }) => spanKey(at));
}

/** Variables that a template names only in the form of the shell or of Jinja. */
export function unfilledTemplateVariables(model: Model): Mistake[] {
  return model.of(templateCalls).flatMap(({ text, given, related }) =>
    [...given.keys()].flatMap((name) => {
      const word = escapeRegExp(name);
      const all = text.value.match(new RegExp(String.raw`(?<![\w-])${word}(?![\w-])(?!:)`, 'g')) ?? [];
      const forms =
        all.length > 0 ? text.matchAll(new RegExp(String.raw`^[^#\n]*?(\$${word}\b|\{\{ *${word} *\}\})`, 'm')) : [];
      const form = forms[0]?.groups[1];
      // The shell has these by itself, and a playbook may have any from its inventory.
      const mayBeSet = /^(HOSTNAME|USER|HOME)$/.test(name) || /^\s*(- )?hosts:|^## *template/m.test(text.value);
      return form && forms.length === all.length && !mayBeSet
        ? {
            at: form.at,
            message: `the template is given \`${name}\`, and Terraform does not fill in \`${form.value}\``,
            related,
          }
        : [];
    }),
  );
}

/** Lists and objects that a template prints, and single values that it loops over. */
export function wrongTemplateValues(model: Model): Mistake[] {
  return model.of(templateCalls).flatMap(({ use, shapes, text, given, guess }) => {
    const parts = parseHclTemplate(text).tree;
    return (parts.length > 1 ? parts : []).flatMap((part) => {
      const name = part.kind === 'interpolation' ? part.expression : part.kind === 'for' ? part.collection : undefined;
      const value = name?.kind === 'name' ? given.get(name.source.value) : undefined;
      const kind = isFieldOfEach(value) ? 'list' : shapes.of(value, use)?.kind;
      if (!name || !value || kind === undefined || (kind === 'single') !== (part.kind === 'for')) return [];
      const message =
        kind === 'single'
          ? 'is a single value, and the template loops over it'
          : 'is no single value, and the template prints it';
      return {
        at: value.source.at,
        message: `\`${name.source.value}\` ${message}`,
        related: { at: name.source.at, message: 'it is used here' },
        guess,
      };
    });
  });
}
