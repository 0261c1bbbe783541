import type { NixService } from '../../artifacts/marks.js';
import { interfaceAddresses, type Machine } from '../../artifacts/placement.js';
import { folderOf, foldersUpFrom, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { only, uniqueBy } from '../../values/collections.js';
import { known } from '../../values/value.js';
import type { Workspace } from '../workspace.js';
import { topModules } from './machine.js';
import { definitionsAt, withImports, type Module } from './modules.js';
import { allDefinitions, enabling, startsService } from './service.js';
import { COMPUTED, type NixValue } from './value.js';

const FILE_OF_A_HOST =
  /^(.*\/)?(?:hosts|machines|nodes|systems)\/(?!common|shared|base|default)([\w-]+)(?:\/(?:configuration|default))?\.nix$/;
const OWN_OPTIONS = /\bcfg *= *config\.([\w.-]+) *;/;
const DEFAULT_ROLE = /\brole *= *(?:lib\.)?mkOption *\{[^{}]{0,300}?\bdefault *= *"(\w+)"/;
const FIXED_ADDRESS = /^[^#\n]*\bipv4\.addresses *= *\[\s*\{\s*address *= *"([\d.]+)"/m;
const BUILT_BY_HELPER =
  /^[ \t]*(?:nixosConfigurations\.)?"?([a-z][\w-]*\d)"? *= *(?:\w+\.)*(?:mk|make)\w+([^{}]{0,200}\{[^{}]{0,500})?/im;

/** Where its `hostName` is passed in, a system goes by its name in the flake, or else by that of its folder. */
function nameOf(workspace: Workspace, top: Module, members: readonly Module[]): Text | undefined {
  const given = members.flatMap((member) => definitionsAt(member, ['networking', 'hostName']));
  const [first] = given.filter(({ isVague }) => !isVague).sort((a, b) => a.priority - b.priority);
  if (first?.value.kind === 'string' && !first.value.text.hasHoles) return first.value.text;
  const [, root = '', folder] = FILE_OF_A_HOST.exec(top.file.path) ?? [];
  const isInFlake = (): boolean =>
    new RegExp(`readDir|[\\s"]${folder ?? ''}("| *=)`).test(workspace.textOf(`${root}flake.nix`)?.value ?? '');
  const isDeployed = top.isSystem || definitionsAt(top, ['deployment']).some(({ isVague }) => !isVague);
  const name = isDeployed && top.key !== undefined ? top.key : folder && isInFlake() ? folder : undefined;
  return name === undefined || name === COMPUTED ? undefined : (first?.value.source ?? top.file.text).rewritten(name);
}

/** The values that some modules surely give an option. */
function valuesAt(members: readonly Module[], path: readonly string[]): NixValue[] {
  return members
    .flatMap((member) => definitionsAt(member, path))
    .filter(({ isVague, conditions }) => !isVague && conditions.length === 0)
    .sort((a, b) => a.priority - b.priority)
    .map(({ value }) => value);
}

function textAt(members: readonly Module[], path: readonly string[]): Text | undefined {
  const [value] = valuesAt(members, path);
  return value?.kind === 'string' && !value.text.hasHoles ? value.text : undefined;
}

function addressOf(top: Module, members: readonly Module[]): Text | undefined {
  const target = textAt(members, ['deployment', 'targetHost'])?.match(/^[\d.]+$/)?.whole;
  return target ?? (top === top.file.main ? top.file.text.match(FIXED_ADDRESS)?.groups[1] : undefined);
}

/** A role among the arguments of a system, or in one of them such as `meta`. */
function roleIn(args: NixValue | undefined, isInner = false): Text | undefined {
  const members = args?.kind === 'set' ? [...args.members] : [];
  const role = members.find(([name]) => /role$/i.test(name))?.[1]();
  if (role?.kind === 'string') return role.text;
  return isInner ? undefined : members.map(([, member]) => roleIn(member(), true)).find(Boolean);
}

function hostOf({ value, at }: Text, address?: Text, role?: Text): Machine {
  return {
    id: `nixos:${value}`,
    name: known(value, { at }),
    at,
    addresses: interfaceAddresses(address),
    meantAs: role?.value,
    groups: [],
  };
}

/** A helper from another file may build the systems. Those that differ only in a number are then taken for the nodes. */
function numberedSystems(workspace: Workspace, { file }: Module): Machine[] {
  const [flake] = foldersUpFrom(folderOf(file.path)).flatMap(
    (folder) => workspace.textOf(joinPath(folder, 'flake.nix')) ?? [],
  );
  const calls =
    flake?.matchAll(BUILT_BY_HELPER).flatMap(({ groups: [, name, body] }) => (name ? { name, body } : [])) ?? [];
  if (only(calls.map(({ name }) => name.value.replace(/\d+$/, ''))) === undefined) return [];
  const addressed = calls.map(({ name, body }) =>
    hostOf(name, body?.match(/\b(?:host|targetHost|ip|address) *= *"([\d.]+)"/)?.groups[1]),
  );
  return uniqueBy(
    addressed.toSorted((a, b) => b.addresses.length - a.addresses.length),
    ({ id }) => id,
  );
}

function surelyStarts(workspace: Workspace, module: Module, service: NixService): boolean {
  return enabling(allDefinitions(workspace, module, service)).some(({ conditions }) => conditions.length === 0);
}

/** Whether some host is sure to run a service just as a module starts it. */
export function isRunAsItIs(workspace: Workspace, module: Module, service: NixService): boolean {
  return surelyStarts(workspace, module, service) && followedHosts(workspace, module, service).length > 0;
}

/** The hosts that are likely to run a service as a module starts it. For showing only. */
export function hostsRunning(workspace: Workspace, module: Module, service: NixService): Machine[] {
  const hosts = followedHosts(workspace, module, service);
  const isLost =
    hosts.length === 0 && surelyStarts(workspace, module, service) && !FILE_OF_A_HOST.test(module.file.path);
  return isLost ? numberedSystems(workspace, module) : hosts;
}

/** The named hosts that import a module, or that switch on the option which it declares. */
function followedHosts(workspace: Workspace, module: Module, service: NixService): Machine[] {
  const isSure = surelyStarts(workspace, module, service);
  const option = OWN_OPTIONS.exec(module.file.text.value)?.[1]?.split('.');
  const own = withImports(workspace, module);
  const hosts = (isSure || option ? workspace.shared(topModules) : []).flatMap((top) => {
    const imported = withImports(workspace, top);
    const members = [...imported.keys()];
    // A host that starts the service its own way is read by itself.
    const isOverruled = (other: Module): boolean => !own.has(other) && startsService(other, service);
    const role = option
      ? (textAt(members, [...option, 'role']) ?? module.file.text.match(DEFAULT_ROLE)?.groups[1])
      : roleIn(top.args?.());
    const [enabled] = option ? valuesAt(members, [...option, 'enable']) : [];
    const runs = isSure ? imported.get(module)?.length === 0 : enabled?.kind === 'bool' && enabled.value;
    const name = runs && !members.some(isOverruled) ? nameOf(workspace, top, members) : undefined;
    return name ? hostOf(name, addressOf(top, members), role) : [];
  });
  return uniqueBy(hosts, ({ id }) => id);
}
