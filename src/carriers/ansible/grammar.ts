import table from '../../data/ansible/modules.json';
import retired from '../../data/ansible/retired.json';
import { own, wordList } from '../../values/collections.js';

const COMMON_KEYWORDS = `name vars tags environment become become_user become_method become_flags become_exe run_once no_log check_mode diff
  connection remote_user port any_errors_fatal throttle timeout collections module_defaults debugger ignore_errors ignore_unreachable`;
const TASK_ONLY = `args when loop loop_control register delegate_to delegate_facts notify listen until retries delay changed_when failed_when async poll`;
/** Releases that are still pinned here and there take these. */
const RETIRED = Object.keys(retired.keywords).join(' ');

export const TASK_KEYWORDS = wordList(`${COMMON_KEYWORDS} ${TASK_ONLY} ${RETIRED}`);
export const BLOCK_KEYWORDS = wordList(
  `${COMMON_KEYWORDS} ${RETIRED} block rescue always when delegate_to delegate_facts notify`,
);
export const PLAY_KEYWORDS =
  wordList(`${COMMON_KEYWORDS} ${RETIRED} user accelerate hosts tasks pre_tasks post_tasks roles handlers vars_files vars_prompt serial strategy
  order gather_facts gather_subset gather_timeout fact_path force_handlers max_fail_percentage validate_argspec`);

/** An include is a step of its own, and hands no other keyword down. */
export const INCLUDE_KEYWORDS = wordList(
  `name args collections debugger ignore_errors loop loop_control no_log register run_once tags timeout vars when listen action ${RETIRED}`,
);
export const LOOP_CONTROLS = wordList('loop_var index_var label pause extended extended_allitems break_when');
export const SWITCH_KEYWORDS = wordList('become gather_facts run_once ignore_errors delegate_facts any_errors_fatal');
export const META_ACTIONS = wordList(
  'noop flush_handlers refresh_inventory clear_facts clear_host_errors end_play end_batch end_host end_role reset_connection',
);
export const FILTERS = wordList(table.filters);
export const TESTS = wordList(`${table.tests} none == != < <= > >=`);

/** A parameter, under its name and its aliases. */
type Names = readonly string[];

export interface ModuleGrammar {
  readonly collection: string;
  readonly parameters: Names;
  readonly switches: Names;
  readonly singles: Names;
  /** One of each must be given. */
  readonly required: readonly Names[];
  choicesFor(parameter: string): Names | undefined;
}

const OF_COMMAND = 'argv stdin_add_newline strip_empty_ends expand_argument_vars';
/** What modules take although their documents do not say so, or took in older releases. */
const UNDOCUMENTED: Readonly<Record<string, string>> = {
  command: 'executable',
  shell: OF_COMMAND,
  template: 'remote_src directory_mode local_follow checksum',
  lineinfile: 'follow',
  blockinfile: 'follow',
  replace: 'follow',
  get_url: 'follow',
  unarchive: 'follow',
  apt_key: 'key',
  systemd: 'user',
  systemd_service: 'user',
  // It passes its parameters on to the module of the host's init system.
  service: 'daemon_reload daemon-reload daemon_reexec masked no_block scope force user service unit',
  include_role: 'role private',
  import_role: 'role private',
  reboot: 'reboot_timeout_sec connect_timeout_sec pre_reboot_delay_sec post_reboot_delay_sec',
  dnf: 'install_repoquery',
  yum_repository: 'keepcache params',
  synchronize: 'ssh_args',
};

/** Requirements that the documents give only in prose. */
const ONE_OF: Readonly<Record<string, string>> = {
  copy: 'src|content',
  command: 'cmd|argv',
  shell: 'cmd|argv',
  script: 'cmd',
  include_tasks: 'file',
  import_tasks: 'file',
  pip: 'name|requirements',
};

function grammars(): ReadonlyMap<string, ModuleGrammar> {
  const spelt = (list: string): Names[] => wordList(list).map((names) => names.split('|'));
  const rows = Object.entries(table.modules).map(([full, row]): [string, ModuleGrammar] => {
    const [name, collection] = [full.replace(/.*\./, ''), full.replace(/\.\w+$/, '')];
    const all = spelt(`${row.switches} ${row.singles} ${row.others} ${own(UNDOCUMENTED, name) ?? ''}`);
    const choices: Readonly<Record<string, string | undefined>> = row.choices;
    const choicesFor = (parameter: string): Names | undefined => {
      const listed = own(choices, all.find((names) => names.includes(parameter))?.[0] ?? '');
      return listed === undefined ? undefined : wordList(listed);
    };
    const required = /^service$|_role$|^cron$/.test(name) ? '' : row.required;
    return [
      name,
      {
        collection,
        parameters: all.flat(),
        switches: spelt(row.switches).flat(),
        singles: spelt(row.singles).flat(),
        required: spelt(`${required} ${own(ONE_OF, name) ?? ''}`),
        choicesFor,
      },
    ];
  });
  return new Map(rows);
}

let described: ReadonlyMap<string, ModuleGrammar> | undefined;

/** The modules that installs use, by their short names. */
export function moduleGrammars(): ReadonlyMap<string, ModuleGrammar> {
  return (described ??= grammars());
}

export const COLLECTIONS = Object.keys(table.names);

/** Whether a collection of the table has this module, or leads to it. */
export function hasModule(collection: string, module: string): boolean {
  return ` ${own<string>(table.names, collection) ?? ''} `.includes(` ${module} `);
}

/** The names that a slip may be meant for. */
export function usualModules(): string[] {
  return [...moduleGrammars().keys(), ...wordList('package yum set_fact add_host meta raw import_playbook')];
}

export interface Retirement {
  readonly removed: string;
  readonly instead?: string;
}

/** `name` is that of a keyword, a module or a filter, or a module's followed by that of a parameter or a choice. */
export function retirementOf(
  kind: 'keywords' | 'modules' | 'parameters' | 'choices' | 'filters',
  name: string,
): Retirement | undefined {
  const rows = Object.entries<Retirement>(retired[kind]);
  return rows.find(([key]) => (kind === 'filters' ? wordList(key).includes(name) : key === name))?.[1];
}
