import type { Span } from '../../text/span.js';
import { getItems, getText, scalar, type Data } from '../../values/data.js';
import { ifKnown } from '../../values/value.js';
import { unknownText } from '../steps.js';
import type { Workspace } from '../workspace.js';
import { siteOf, useOf, wrappersOf } from '../wrapped.js';
import type { Context } from './context.js';
import { render, scopeOf } from './scope.js';
import { loadYaml } from './search.js';

/**
 * Does what a well-known role from Galaxy would do. `name` is as written, and `enter` gives the hosts that it runs on.
 */
export function runWrappedRole(
  name: Data | undefined,
  first: Context | undefined,
  enter: () => readonly Context[],
): void {
  const role = name && first && getText(render(name, first));
  if (!role) return;
  const { unwrapper } = first.run;
  const { at } = role;
  const requirement = unwrapper.workspace
    .shared(requirements)
    .find((item) => getText(item, 'name')?.value === role.value || getText(item, 'src')?.value === role.value);
  for (const wrapper of unwrapper.workspace.shared(wrappersOf)) {
    if (!('role' in wrapper) || !wrapper.role.test(role.value)) continue;
    const hosts = enter().map((context) => ({
      ...useOf(at, (variable) => valueFor(variable, at, context), unwrapper),
      // These roles install as root, by the play's `become` or by their own.
      site: siteOf(wrapper, { at, placement: { ...context.placement, user: 'root' } }, unwrapper),
      pin: getText(requirement, 'version'),
    }));
    wrapper.expand(hosts, role.value);
  }
}

function valueFor(name: string, at: Span, context: Context): Data | undefined {
  const value = scopeOf(context).lookup(name);
  if (value.state === 'unknown') return scalar(unknownText(`{{ ${name} }}`, value.reason, at));
  return ifKnown(value);
}

function requirements(workspace: Workspace): Data[] {
  return ['requirements.yml', 'requirements.yaml']
    .flatMap((name) => workspace.repository.named(name))
    .flatMap((path) => {
      const data = loadYaml(workspace, path);
      return [...getItems(data), ...getItems(data, 'roles')];
    });
}
