import type { FileArtifact } from '../../artifacts/file.js';
import type { Placement } from '../../artifacts/placement.js';
import { isNamedAsSample } from '../../source/look-alikes.js';
import { parseHcl } from '../../syntax/hcl/index.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { get, getEntries, type Data } from '../../values/data.js';
import type { Carrier } from '../carrier.js';
import { literal } from '../evaluated.js';
import type { Unwrapper } from '../unwrapper.js';
import type { Workspace } from '../workspace.js';
import { DECLARES_MACHINE } from './declared.js';
import { attributeOf, Module, renderTemplate, type Inputs } from './module.js';
import { Project } from './project.js';
import { applyModule, mayTouchMachines } from './resources.js';
import { inputOf, unitsByModule } from './terragrunt.js';
import { contentsOf } from './value.js';
import { chosenFilesOf, LOADED_ALWAYS, terraformFolders } from './variable-files.js';

/** Each `-var-file` or workspace is one more run of the whole module. */
const MAX_VARIABLE_FILES = 6;

const BY_WORKSPACE = /\b((?:var|local)\.[\w.]{1,80})(?:\[|, *)(?:"\$\{)?terraform\.workspace\b/;
const NAMES_TEMPLATE = /(?:templatefile\(|template\s*=\s*(?:"\$\{)?file\()\s*"(?:\$\{path\.\w+\}\/)?([^"$]+)"/g;

/** Reads a folder of Terraform files as one module, and renders the templates that no module does. */
export const terraformCarrier: Carrier = {
  name: 'Terraform',
  file(file, unwrapper) {
    const { path, text, placement } = file;
    const { workspace } = unwrapper;
    if (path !== placement.flow.entry.path || text !== workspace.textOf(path)) return false;
    if (path.endsWith('.tf')) {
      const module = workspace.shared(terraformFolders).get(folderOf(path)) ?? [];
      const isTelling = (name: string): boolean => {
        const source = workspace.textOf(name)?.value ?? '';
        return mayTouchMachines(source) || DECLARES_MACHINE.test(source);
      };
      if (module[0] === path && module.some(isTelling)) applyRoot(path, placement, unwrapper);
      return true;
    }
    if (!isLoneTemplate(path, text.value, workspace)) return path.endsWith('.tfvars');
    renderAlone(file, new Project(unwrapper, placement, folderOf(path), path));
    return true;
  },
};

/** Other tools name their templates `.tpl` too. */
function isLoneTemplate(path: string, content: string, workspace: Workspace): boolean {
  if (!/\.(tf)?tpl$/.test(path) || !/[$%]\{/.test(content)) return false;
  if (path.endsWith('.tftpl') || /%\{|\$\$\{/.test(content)) return true;
  return !content.includes('{{') && workspace.shared(terraformFolders).size > 0;
}

function renderAlone(file: FileArtifact, project: Project): void {
  for (const content of contentsOf(
    renderTemplate(file.text, undefined, project, file.path),
    file.placement,
    project.unwrapper.journal,
  )) {
    project.unwrapper.write({ ...file, ...content });
  }
}

/** The root module at `path`, as Terraform is run with some files of variables or a Terragrunt unit, in a workspace. */
function rootOf(
  path: string,
  placement: Placement,
  unwrapper: Unwrapper,
  extra: readonly string[],
  space?: Text,
): Module {
  const folder = folderOf(path);
  const always = unwrapper.workspace.repository
    .children(folder)
    .filter((name) => LOADED_ALWAYS.test(name))
    .sort((a, b) => Number(a.includes('.auto.')) - Number(b.includes('.auto.')));
  const own = { ...placement, flow: { ...placement.flow } };
  // A workspace is an environment, as a file of variables by its name would be.
  const fleet = space ? joinPath(folder, 'workspaces', `${space.value}.tfvars`) : (extra[0] ?? path);
  const project = new Project(unwrapper, own, folder, fleet, space);
  // Terragrunt passes its inputs in the environment, which any file of variables outranks.
  const ordered = extra[0]?.endsWith('.hcl') ? [...extra, ...always] : [...always, ...extra];
  const files = ordered.flatMap((name) => unwrapper.include(name, own)?.text ?? []);
  const given = unwrapper.workspace.given.varsFor(path);
  const inputs: Inputs = (name) => {
    const entry = given.find(({ key }) => key.value === name);
    if (entry) return entry.value;
    const valueIn = (text: Text): Data | undefined => {
      const { path: source } = text.at.file;
      if (source.endsWith('.hcl')) return inputOf(text, name, unwrapper.workspace, (cost) => project.spend(cost));
      return source.endsWith('.json')
        ? get(parseYaml(text).tree[0], name)
        : attributeOf(parseHcl(text).tree, name, module.scope);
    };
    // A sample leaves blank what its user is to fill in.
    return files
      .map(valueIn)
      .findLast((value) => value && !(literal(value) === '' && isNamedAsSample(value.at.file.path)));
  };
  const module: Module = new Module(project, `terraform:${fleet}`, folder, inputs);
  return module;
}

/** The keys of the first table that a module looks its workspace up in. */
function workspacesOf(module: Module): Text[] {
  const [lookup] = module.project.filesOf(module.folder).flatMap((text) => text.match(BY_WORKSPACE)?.groups[1] ?? []);
  const steps = lookup?.value.split('.') ?? [];
  const table = lookup && get(module.resolve(steps, lookup).value, ...steps.slice(2));
  return getEntries(table)
    .map(({ key }) => key)
    .filter(({ value }) => /^[\w-]+$/.test(value));
}

function applyRoot(path: string, placement: Placement, unwrapper: Unwrapper): void {
  const folder = folderOf(path);
  const units = unwrapper.workspace.shared(unitsByModule).get(folder) ?? [];
  const runs = units.length > 0 ? units.map((name) => [name]) : chosenFilesOf(folder, unwrapper.workspace);
  const [extra = [], ...others] = runs;
  const first = rootOf(path, placement, unwrapper, extra);
  const spaces = others.length === 0 ? workspacesOf(first) : [];
  if (Math.max(runs.length, spaces.length) > MAX_VARIABLE_FILES) {
    const kind = spaces.length > 0 ? 'workspaces' : units.length > 0 ? 'Terragrunt units' : '.tfvars files';
    unwrapper.journal.notice(path, `only the first ${MAX_VARIABLE_FILES} ${kind} were tried`);
  }
  if (spaces.length === 0) applyModule(first);
  for (const space of spaces.slice(0, MAX_VARIABLE_FILES))
    applyModule(rootOf(path, placement, unwrapper, extra, space));
  for (const files of others.slice(0, MAX_VARIABLE_FILES - 1)) applyModule(rootOf(path, placement, unwrapper, files));
  renderLeftovers(new Project(unwrapper, placement, folder, path));
}

/** A template that is named where we did not follow is still a template, whatever its file is called. */
function renderLeftovers(project: Project): void {
  const { unwrapper, placement } = project;
  for (const user of [...unwrapper.used].filter((path) => path.endsWith('.tf'))) {
    for (const [, name = ''] of unwrapper.workspace.textOf(user)?.value.matchAll(NAMES_TEMPLATE) ?? []) {
      const path = joinPath(folderOf(user), name);
      const file = unwrapper.used.has(path) ? undefined : unwrapper.include(path, placement);
      if (!file) continue;
      const flow = { ...placement.flow, entry: file.text.at.file };
      renderAlone({ ...file, placement: { ...placement, flow } }, project);
    }
  }
}
