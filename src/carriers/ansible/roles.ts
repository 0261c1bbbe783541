import type { VariableLayer } from '../../artifacts/inventory.js';
import { get, getItems, getText, type Data } from '../../values/data.js';
import { isVault } from '../inventory/vars-files.js';
import type { Workspace } from '../workspace.js';
import { withLayers, type Context } from './context.js';
import { render } from './scope.js';
import { findRole, isOwn, loadVariables, loadYaml, roleFiles } from './search.js';

/** The role that an item of `roles` or `dependencies`, or the arguments of `include_role`, name. */
export function roleNamedBy(reference: Data, context: Context): string | undefined {
  const name = getText(render(get(reference, 'role') ?? get(reference, 'name') ?? reference, context));
  return name && findRole(name.value, context);
}

export function roleVariables(
  workspace: Workspace,
  role: string,
  part: 'defaults' | 'vars',
  name?: string,
): VariableLayer[] {
  return roleFiles(workspace, role, part, name).flatMap(
    (path) => loadVariables(workspace, path) ?? vaultAt(workspace, path),
  );
}

function vaultAt(workspace: Workspace, path: string): VariableLayer[] {
  const text = workspace.textOf(path);
  return text && isVault(text)
    ? [{ definitions: new Map(), openBecause: `${path} is encrypted`, isEncrypted: true }]
    : [];
}

/** Makes the defaults and variables of a role visible, above those of other roles. */
export function withRoleVariables(context: Context, role: string): Context {
  const { workspace } = context.run.unwrapper;
  const [defaults, vars] = [roleVariables(workspace, role, 'defaults'), roleVariables(workspace, role, 'vars')];
  const layered = withLayers(withLayers(context, 'defaults', defaults), 'vars', vars);
  // A role's file is encrypted whole, with the settings that are no secret.
  return [...defaults, ...vars].some(({ isEncrypted }) => isEncrypted) ? { ...layered, lacksVariables: true } : layered;
}

export function insideRole(context: Context, role: string): Context {
  return { ...withRoleVariables(context, role), roleFolder: role, trail: [...context.trail, `${role || '.'}/`] };
}

export function dependenciesOf(workspace: Workspace, role: string): readonly Data[] {
  return roleFiles(workspace, role, 'meta').flatMap((path) => getItems(loadYaml(workspace, path), 'dependencies'));
}

/** The roles that some references name, with those that they depend on first. */
export function rolesBehind(references: readonly Data[], context: Context, seen = new Set<string>()): string[] {
  return references.flatMap((reference) => {
    const role = roleNamedBy(reference, context);
    if (role === undefined || seen.has(role)) return [];
    seen.add(role);
    const dependencies = dependenciesOf(context.run.unwrapper.workspace, role);
    return [...rolesBehind(dependencies, { ...context, roleFolder: role }, seen), role];
  });
}

export function roleTaskFile(
  workspace: Workspace,
  role: string,
  part: 'tasks' | 'handlers',
  name?: string,
): string | undefined {
  return roleFiles(workspace, role, part, name).find((path) => isOwn(workspace, path));
}
