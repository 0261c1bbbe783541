import { programOf } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { hasJinja } from '../../syntax/jinja/index.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { isYamlName } from '../../text/paths.js';
import { getOrCreate } from '../../values/collections.js';
import { getItems, type Data } from '../../values/data.js';
import type { Carrier } from '../carrier.js';
import { isVault } from '../inventory/vars-files.js';
import type { Unwrapper } from '../unwrapper.js';
import { renderAlone, roleHolding, runTasksAlone } from './alone.js';
import { followPlaybookCommand } from './command-line.js';
import { Progress } from './context.js';
import { importedPlaybooks } from './imports.js';
import { runPlaybook } from './playbook.js';
import { isPlayList } from './search.js';

const TEMPLATE_NAME = /\.(j2|jinja2?)$/;
const PLAY = /^ {0,4}(- +| {2})([Hh]osts?|(ansible\.builtin\.)?import_playbook):/m;
const TASK_FOLDER = /(^|\/)(tasks|handlers)\/.*\.ya?ml$/;
const TASK_KEYWORD = /^(- +| {2})(ansible\.builtin\.\w+|become|register|(include|import)_tasks|with_items):/m;
/** A task file without one of these gives nothing when it is read alone, and so is not parsed. */
const TELLING_MODULE =
  /\b(shell|command|raw|script|copy|template|get_url|git|k8s|helm|apt|yum|dnf|package|pip|\w+_repository|\w+infile|replace|sysctl|modprobe|mount|ufw|firewalld|service|systemd(_service)?|fetch|slurp|synchronize|unarchive|(include|import)(_\w+)?|(local_)?action):/;

function isTemplate({ path, text }: FileArtifact, unwrapper: Unwrapper): boolean {
  if (path === undefined || text !== unwrapper.workspace.textOf(path) || !hasJinja(text)) return false;
  return TEMPLATE_NAME.test(path) || (/(^|\/)templates\//.test(path) && roleHolding(unwrapper, path) !== undefined);
}

function isTaskList(data: Data | undefined): data is Data {
  return data?.type === 'list' && getItems(data).every(({ type }) => type === 'mapping');
}

const seenPlaybooks = new WeakMap<Unwrapper, Set<Data>>();

/** A copy of a playbook is no run of it, so a script that copies it to several places gives its tasks once. */
function isFirstSight(plays: Data, unwrapper: Unwrapper): boolean {
  const seen = getOrCreate(seenPlaybooks, unwrapper, () => new Set<Data>());
  if (seen.has(plays)) return false;
  seen.add(plays);
  return true;
}

/** Runs playbooks and roles in the abstract, and renders Jinja templates. */
export const ansibleCarrier: Carrier = {
  name: 'Ansible',
  file(file, unwrapper) {
    const { path, text, placement } = file;
    if (isVault(text)) return true;
    if (isTemplate(file, unwrapper)) {
      renderAlone(file, unwrapper);
      return true;
    }
    if (path !== undefined && !isYamlName(path)) return false;
    // An Ingress has hosts too, and a bundle of manifests is long.
    const plays = PLAY.test(text.value) && !/^apiVersion:/m.test(text.value) ? parseYaml(text).tree[0] : undefined;
    if (isPlayList(plays)) {
      if (path !== undefined && unwrapper.workspace.shared(importedPlaybooks).has(path)) return true;
      if (!isFirstSight(plays, unwrapper)) return true;
      runPlaybook(plays, { progress: new Progress(unwrapper, !placement.flow.isolated), placement });
      return true;
    }
    if (!(TASK_FOLDER.test(path ?? '') || TASK_KEYWORD.test(text.value)) || /^[\w{]/m.test(text.value)) return false;
    const tasks = TELLING_MODULE.test(text.value) ? parseYaml(text).tree[0] : undefined;
    if (isTaskList(tasks)) runTasksAlone(tasks, file, unwrapper);
    return true;
  },
  command(command, unwrapper) {
    if (programOf(command) === 'ansible-playbook') followPlaybookCommand(command, unwrapper);
    return false;
  },
};
