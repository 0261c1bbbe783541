import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { namesNotGiven } from '../../syntax/hcl/template-names.js';
import { joinPath } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { slipsOf } from '../shell/slips.js';
import { calledFolder, isGuarded, terraformModules, type Use } from './modules.js';
import { wordOf } from './shapes.js';

/** A call that writes out both its file and its variables needs no evaluation. */
function inCall({ repository }: Model, use: Use, folder: string, isCalled: boolean): Mistake[] {
  const { expression, owner } = use;
  if (expression.kind !== 'call' || expression.name !== 'templatefile' || isGuarded(use)) return [];
  const [name, variables] = expression.args;
  const [, own, path] = /^"(\$\{path\.module\}\/)?([\w./-]+)"$/.exec(name?.source.value ?? '') ?? [];
  const file =
    path === undefined || (own === undefined && isCalled) ? undefined : repository.read(joinPath(folder, path));
  if (!file || variables?.kind !== 'object') return [];
  const given = variables.items.flatMap(({ key }) => wordOf(key) ?? []);
  const guess = /\?/.test((owner.attributes.get('count') ?? owner.attributes.get('for_each'))?.value.source.value ?? '')
    ? 'the block may be switched off'
    : undefined;
  const related = { at: variables.source.at, message: 'the variables that it is given' };
  return given.length < variables.items.length
    ? []
    : namesNotGiven(Text.ofFile(file), given).map((mistake) => ({ ...mistake, related, guess }));
}

/** Those that show while a machine is built, and those of the module's other templates. */
export function undefinedTemplateVariables(model: Model): Mistake[] {
  const modules = [...model.of(terraformModules).values()];
  const called = new Set(modules.flatMap(({ folder, blocks }) => blocks.map((block) => calledFolder(folder, block))));
  const written = modules.flatMap(({ folder, uses }) =>
    uses.flatMap((use) => inCall(model, use, folder, called.has(folder))),
  );
  return uniqueBy([...slipsOf('template variable')(model), ...written], ({ at }) => spanKey(at));
}
