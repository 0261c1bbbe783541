import type { Artifacts } from '../../artifacts/artifacts.js';
import { programOf } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import type { Inventory, VarsFile } from '../../artifacts/inventory.js';
import { workingFolderOf } from '../../artifacts/placement.js';
import { findInRepository } from '../../artifacts/repository-path.js';
import { baseName, folderOf, joinPath, segmentsOf } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { HOLE } from '../../text/text.js';
import { compareStrings, groupBy, only, uniqueBy } from '../../values/collections.js';
import type { Workspace } from '../workspace.js';
import { discover } from './discover.js';
import { firstLineIn, readHostsFile } from './hosts-file.js';
import { AnsibleInventory } from './inventory.js';
import { isHostsFile, KUBERNETES_GROUP, mayBeHostsFile } from './recognise.js';
import { varsFile, VarsFolder } from './vars-files.js';

const VARS_PATH = /^(?:(.*?)\/)??(group|host)_vars\/([^/]+?)(?:\.ya?ml|\/.*\.ya?ml)?$/;
const UP_TO_UNKNOWN_LINE = new RegExp(`^(?:[^]*\\n)?${HOLE}+\\n?`);

type Written = FileArtifact & { readonly destination: string };

function isWritten(file: FileArtifact): file is Written {
  const { destination, tree, text } = file;
  if (destination === undefined || tree !== undefined) return false;
  if (VARS_PATH.test(destination)) return true;
  return (
    mayBeHostsFile(destination) && KUBERNETES_GROUP.test(text.value) && isHostsFile(destination, text.value, false)
  );
}

function rootOf({ destination }: Written): string {
  const match = VARS_PATH.exec(destination);
  return match ? (match[1] ?? '') : folderOf(destination);
}

/** What is appended to a file that we do not have outranks the rest of it. */
function varsFileOf({ destination, text }: Written, { journal }: Workspace): VarsFile[] {
  const [, , kind, name] = VARS_PATH.exec(destination) ?? [];
  const own = text.slice(UP_TO_UNKNOWN_LINE.exec(text.value)?.[0].length ?? 0);
  if (name === undefined || name.includes(HOLE) || own.value.trim() === '') return [];
  return [varsFile(own, { kind: kind === 'group' ? 'group' : 'host', name }, undefined, journal)];
}

/** What one flow writes into one folder. Of a file that has variants, nothing is sure. */
function inventoryOf(files: readonly Written[], workspace: Workspace): Inventory | undefined {
  const variants = [...groupBy(files, ({ destination }) => destination)].sort(([a], [b]) => compareStrings(a, b));
  const hostsVariants = variants.find(([destination]) => !VARS_PATH.test(destination))?.[1] ?? [];
  const plain = variants.flatMap(([, versions]) => (versions.length === 1 ? versions : []));
  const varsFiles = plain.flatMap((file) => varsFileOf(file, workspace));
  const [hosts] = hostsVariants;
  const first = hosts ?? files[0];
  const at = hosts ? firstLineIn(hosts.text) : varsFiles[0]?.at;
  if (!first || !at) return undefined;
  const { flow } = first.placement;
  const destination = rootOf(first);
  const path = first.destination.replaceAll(HOLE, '*');
  // A folder that is not in the repository is taken to lie beside the file that writes it.
  const elsewhere = joinPath(workingFolderOf(flow), baseName(destination).replaceAll(HOLE, '*'));
  // Its author may spell out where the checkout lies.
  const tails = segmentsOf(/^[/~]/.test(destination) ? destination : '').map((_, index, all) => all.slice(index));
  const spelt = tails
    .map((tail) => tail.join('/'))
    .find((tail) => /.\/./.test(tail) && workspace.repository.isFolder(tail));
  return new AnsibleInventory({
    path: spelt === undefined ? path : path.slice(path.indexOf(spelt)),
    folder: findInRepository(workspace.repository, destination, first.placement) ?? spelt ?? elsewhere,
    destination,
    at,
    placement: { flow, guards: [] },
    files: hosts ? [readHostsFile(hosts.text, workspace.journal, hosts.destination)] : [],
    folders: [new VarsFolder(varsFiles)],
    hasUnseenSource: hostsVariants.length > 1,
    openBecause: 'a generated inventory may have variables that are not in the repository',
  });
}

/** Where there is no inventory at all, a generated file that a command passes with `-e @` holds the settings for all hosts. */
function generatedExtraVariables({ commands, files }: Artifacts, workspace: Workspace): Inventory[] {
  const runs = commands.filter(
    (command) => programOf(command) === 'ansible-playbook' && !command.placement.flow.isolated,
  );
  const passed = runs.flatMap(({ argv }) => argv.flatMap(({ value }) => /@([\w./-]+)$/.exec(value)?.[1] ?? []));
  const generated = files.filter(
    ({ destination, tree }) =>
      tree === undefined && passed.some((path) => `/${destination ?? ''}`.endsWith(`/${joinPath(path)}`)),
  );
  const file = only(generated);
  const inventory = file && inventoryOf([{ ...file, destination: 'group_vars/all.yml' }], workspace);
  return inventory ? [inventory] : [];
}

/** Adds the inventories that scripts, playbooks and Terraform generate. They complete a committed one in their folder. */
export function withWrittenInventories(unwrapped: Artifacts, workspace: Workspace): Artifacts {
  // No entry gives an inventory that git ignores.
  const entries = new Set(workspace.entries);
  const ignored = workspace.shared(discover).inventories.filter(({ at }) => !entries.has(at.file.path));
  const found = { ...unwrapped, inventories: [...new Set([...unwrapped.inventories, ...ignored])] };
  const byFlow = groupBy(found.files.filter(isWritten), ({ placement }) => placement.flow);
  const folders = [...byFlow.values()].flatMap((files) => [...groupBy(files, rootOf).values()]);
  const written = uniqueBy(
    folders.flatMap((files) => inventoryOf(files, workspace) ?? []),
    ({ at }) => spanKey(at),
  );
  const completes = (inventory: Inventory, committed: Inventory): boolean =>
    (inventory.folder === committed.folder ||
      (committed.folder.includes('/') && inventory.destination?.endsWith(`/${committed.folder}`) === true)) &&
    !inventory.placement.flow.isolated;
  const committed = found.inventories.map((inventory) => {
    const beside = written.filter((other) => completes(other, inventory));
    const parts = inventory.sources.length > 0 ? beside.filter(({ sources }) => sources.length === 0) : beside;
    return parts.length === 1 ? inventory.joinedWith(parts) : inventory;
  });
  const own = written.filter((inventory) => !found.inventories.some((other) => completes(inventory, other)));
  const inventories =
    committed.length + own.length > 0 ? [...committed, ...own] : generatedExtraVariables(found, workspace);
  const seen = new Set(found.machines.map(({ id }) => id));
  const machines = inventories
    .flatMap(({ hosts }) => hosts.map(({ machine }) => machine))
    .filter(({ id }) => !seen.has(id));
  return { ...found, inventories, machines: [...found.machines, ...machines] };
}
