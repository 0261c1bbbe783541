import { baseName, folderOf } from '../../text/paths.js';
import { looksLikeYaml } from '../../syntax/inventory/format.js';

const POSSIBLE_NAME =
  /^[^.]+$|\.(ini|ya?ml|json|cfg|txt|inv|inventory|hosts)$|^(hosts|inventory)\.(?!(md|sh|py|tf|go|js|ts|rb|j2|jinja2?|tf?t?pl|tmpl|template|erb)$)\w+$/;
const OTHER_ROLE = /(^|\/)(group_vars|host_vars|templates|tasks|defaults|handlers|\.github)\//;
const TELLING_NAME = /(^|[-_.])(hosts?|inventory|inventories)($|[-_.])/i;
export const KUBERNETES_GROUP = /^[ \t]*["[]?(kube[-_](master|node|control_plane)|k[38]s[-_]cluster)["\]:]/m;

const INI_HEADER = /^[ \t]*\[[\w.-]+(:\w+)?\]/m;
const INI_EVIDENCE = /^[ \t]*\[[\w.-]+:(children|vars)\]|^[ \t]*[^\s#;=]+[ \t][^\n]{0,500}\bansible_\w+=/m;
const HEREDOC = /<<-?[ \t]*['"]?(\w+)\b[^]*^[ \t]*\1[ \t]*$/m;
const HOST_LINES = /^(?:(?:[#;].*|(?![\d.:]+[ \t]+[\w.-]+(?:\s|$))[\w.:[\]-]+(?:[ \t]+\w+=.*)?)?\n)*$/;
const YAML_SECTION = /^[ \t]+"?(hosts|children)"?:/m;
const YAML_EVIDENCE = /^\s{0,4}"?all"?:[ \t{]*(#.*)?$|\bansible_(ssh_)?(host|user|connection)"?:/m;
const YAML_GROUP = /^"?[\w.-]+"?:[ \t]*(#.*)?\n([ \t]*(#.*)?\n)*[ \t]+"?(hosts|children|vars)"?:/m;

export function mayBeHostsFile(path: string): boolean {
  const name = withoutSampleMark(baseName(path));
  return POSSIBLE_NAME.test(name) && name !== 'ansible.cfg' && !OTHER_ROLE.test(path);
}

/** Judges by the text, so that a file which Ansible refuses is still recognised. `isExpected`: its place speaks for it. */
export function isHostsFile(path: string, content: string, isExpected: boolean): boolean {
  if (content.startsWith('#!')) return false;
  const isNamedSo = TELLING_NAME.test(baseName(path));
  if (looksLikeYaml(content)) {
    if (!YAML_SECTION.test(content) && !KUBERNETES_GROUP.test(content)) return false;
    // The groups stay indented where the key above them is commented out.
    const [margin = ''] = /^ *(?=[^\s#-])/m.exec(content) ?? [];
    const startsWithGroup =
      YAML_GROUP.test(content.replaceAll(`\n${margin}`, '\n').trimStart()) || /^(all|\{\s*"all"):/m.test(content);
    if (!startsWithGroup || /^(- |apiVersion:|plugin:)/m.test(content)) return false;
    return isNamedSo || KUBERNETES_GROUP.test(content) || YAML_EVIDENCE.test(content);
  }
  if (/^(- |```|FROM |\w+:.*\n\t)/m.test(content) || HEREDOC.test(content)) return false;
  const isInPlace = isNamedSo || isExpected || TELLING_NAME.test(baseName(folderOf(path)));
  if (!INI_HEADER.test(content))
    return isNamedSo && (INI_EVIDENCE.test(content) || (isExpected && HOST_LINES.test(content)));
  const isProse = /\.txt$|^[^.]+$/.test(baseName(path)) && !isInPlace;
  if (isProse) return /^\s*(#.*\n\s*)*(\[|\S+ +ansible_)/.test(content.slice(0, 2000)) && INI_EVIDENCE.test(content);
  return isNamedSo || INI_EVIDENCE.test(content) || KUBERNETES_GROUP.test(content);
}

/** A script or a plugin's settings, which give hosts that only a run can tell. */
export function isDynamicSource(content: string): boolean {
  return /^plugin:/m.test(content) || (content.startsWith('#!') && /--list|\b_meta\b/.test(content));
}

export function isPlaybook(content: string): boolean {
  return /^(- | {2})(hosts|(ansible\.builtin\.)?import_playbook):/m.test(content) && /^- /m.test(content);
}

/** The name that a sample gets when it is copied. */
export function withoutSampleMark(path: string): string {
  return path.replace(/[._-](example|sample|dist)(?=(\.\w+)?$)/i, '');
}
