import type { NixService } from '../../artifacts/marks.js';
import type { Machine } from '../../artifacts/placement.js';
import type { Text } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { known } from '../../values/value.js';
import type { Workspace } from '../workspace.js';
import { topModules } from './machine.js';
import { definitionsAt, withImports, type Module } from './modules.js';
import { allDefinitions, enabling, startsService } from './service.js';
import { COMPUTED } from './value.js';

const FILE_OF_A_HOST =
  /^(.*\/)?(?:hosts|machines|nodes|systems)\/(?!common|shared|base|default)([\w-]+)(?:\/(?:configuration|default))?\.nix$/;

/** Where its `hostName` is passed in, a system goes by its name in the flake, or else by that of its folder. */
function nameOf(workspace: Workspace, top: Module, members: readonly Module[]): Text | undefined {
  const given = members.flatMap((member) => definitionsAt(member, ['networking', 'hostName']));
  const [first] = given.filter(({ isVague }) => !isVague).sort((a, b) => a.priority - b.priority);
  if (first?.value.kind === 'string' && !first.value.text.hasHoles) return first.value.text;
  const [, root = '', folder] = FILE_OF_A_HOST.exec(top.file.path) ?? [];
  const isInFlake = (): boolean =>
    new RegExp(`readDir|[\\s"]${folder ?? ''}("| *=)`).test(workspace.textOf(`${root}flake.nix`)?.value ?? '');
  const name = top.isSystem ? top.key : folder && isInFlake() ? folder : undefined;
  return name === undefined || name === COMPUTED ? undefined : (first?.value.source ?? top.file.text).rewritten(name);
}

/** The named hosts that are sure to run a service as a module starts it. */
export function hostsRunning(workspace: Workspace, module: Module, service: NixService): Machine[] {
  const isSure = enabling(allDefinitions(workspace, module, service)).some(({ conditions }) => conditions.length === 0);
  const own = withImports(workspace, module);
  const names = (isSure ? workspace.shared(topModules) : []).flatMap((top) => {
    const members = withImports(workspace, top);
    // A host that starts the service its own way is read by itself.
    const isOverruled = (other: Module): boolean => !own.has(other) && startsService(other, service);
    if (members.get(module)?.length !== 0 || [...members.keys()].some(isOverruled)) return [];
    return nameOf(workspace, top, [...members.keys()]) ?? [];
  });
  return uniqueBy(names, ({ value }) => value).map(({ value, at }) => ({
    id: `nixos:${value}`,
    name: known(value, { at }),
    at,
    addresses: [],
    groups: [],
  }));
}
