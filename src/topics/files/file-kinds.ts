import { isAboutSetUp } from '../../artifacts/node-scripts.js';
import { baseName, isTerraformFile, isYamlName } from '../../text/paths.js';
import type { SourceFile } from '../../text/source-file.js';
import { isTaskListLike } from '../ansible/unparsed.js';
import { NODE_WORK } from '../shell/node-plays.js';
import { isDocument, type Callers } from './callers.js';
import { isPlaybookLike } from './install-files.js';

/** How a file comes to take effect. */
export type FileKind =
  | 'document'
  /** A Makefile, a CI job or code in another language. It offers many jobs, of which the install is one. */
  | 'menu'
  /** A Vagrantfile, a Terraform root or a Packer template. */
  | 'machines'
  /** A script or a playbook, which a person may start. */
  | 'program'
  /** A file of a Terraform module that is there to be called. */
  | 'module'
  /** What Ansible loads with a role. */
  | 'role'
  /** A template, a list of tasks or a role's file, which does nothing unless another names it. */
  | 'piece'
  /** Settings and manifests, which may be put in place by means that we do not see. */
  | 'data';

const MENU =
  /(^|\/)((GNU)?makefile|justfile|Taskfile\.ya?ml|Jenkinsfile[^/]*|\.gitlab-ci\.yml|\.github\/.*)$|\.(mk|py|go|[cm]?js|ts)$/i;
const MAKES_MACHINES = /(^|\/)vagrantfile[^/]*$|\.pkr\.hcl$/i;
const TEMPLATE = /\.(j2|jinja2?|tftpl)$/;
/** Away from Terraform, and for its own settings, a person may fill such a file in by hand. */
const PLAIN_TEMPLATE = /(?<!\.tf|\.tfvars)\.tm?pl$/;
/** No YAML starts with a command, so these are notes. */
const STARTS_AS_NOTES = /^(?:[ \t]*(?:#.*)?\r?\n)*(?:\$ )?(?:sudo|apt|apt-get|yum|dnf|curl|wget|kubectl|kubeadm|helm) /;

export function kindOf(file: SourceFile | undefined, callers: Callers): FileKind {
  if (!file) return 'data';
  const { path, content } = file;
  const role = callers.roleOf(path);
  if (isDocument(path)) return 'document';
  if (role !== undefined && !(role === '' && isPlaybookLike(file)))
    return callers.isLoadedWithRole(path) ? 'role' : 'piece';
  if (MENU.test(path)) return 'menu';
  if (isTerraformFile(path)) return /(^|\/)modules\//.test(path) ? 'module' : 'machines';
  if (TEMPLATE.test(path)) return 'piece';
  if (PLAIN_TEMPLATE.test(path) && callers.isNearTerraform(path)) return 'piece';
  if (MAKES_MACHINES.test(path)) return 'machines';
  if (/\.(ba)?sh$/.test(path) || content.startsWith('#!') || isPlaybookLike(file)) return 'program';
  return isTaskListLike(file) || (isYamlName(path) && STARTS_AS_NOTES.test(content)) ? 'piece' : 'data';
}

const ASIDE_FOLDER =
  /^[_.]?(docs?|tests?|testing|e2e|demos?|junk|scratch|te?mp|debug|drafts?|legacy|backups?|bkp|bak|archived?([-_].*)?)$/i;
const OTHER_JOB =
  /(^|[-_.\d])(reset|uninstall|tear-?down|destroy|delete|remove|purge|nuke|clean(up)?|rollback|undo|reboot|shutdown|backup|bkp|restore|maintenance|debug|validat(e|ion)|verify|diagnos\w+|troubleshoot\w*)([-_.\d]|$)/i;
const CHANGES_CLUSTER = /upgrade|update|scale|(^|[-_])(add|new)[-_].*(node|worker|master|agent|server|control)/i;

export function isNamedAsAside(folder: string): boolean {
  return ASIDE_FOLDER.test(baseName(folder));
}

export function isNamedAsTest(path: string): boolean {
  return /(^|[-_.])tests?([-_.\d]|$)/i.test(baseName(path));
}

/** It takes a cluster down, or looks after one. */
export function isNamedForOtherJob(path: string): boolean {
  return OTHER_JOB.test(baseName(path)) || (/(^|\/)day-?2\//.test(path) && !isNamedForChange(path));
}

/** It upgrades a cluster or adds a node, which the first install has no reason to call. */
export function isNamedForChange(path: string): boolean {
  return CHANGES_CLUSTER.test(baseName(path));
}

/** Its name is that of a step of an install. */
export function isNamedForSetUp(path: string): boolean {
  const name = baseName(path).replace(/\.\w+$/, '');
  return isAboutSetUp(name) || NODE_WORK.test(name) || /^\d+[-_.]|^(site|main|playbook)$/.test(name);
}

/** Such a step is run once, before the entry that does all the rest. */
export function isNamedForPreparing(path: string): boolean {
  return /^(bootstrap|prep(are)?|pre-?req\w*)([-_](node|host|server|os|vm)s?)?\./i.test(baseName(path));
}
