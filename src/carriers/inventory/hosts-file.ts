import type { InventoryFault } from '../../artifacts/inventory.js';
import type { Journal } from '../../source/journal.js';
import { isNamedAsSample } from '../../source/look-alikes.js';
import type { Parsed } from '../../syntax/define-syntax.js';
import { parseAnsibleYaml } from '../../syntax/inventory/ansible-yaml.js';
import { looksLikeYaml } from '../../syntax/inventory/format.js';
import { parseIniInventory } from '../../syntax/inventory/ini.js';
import type { Statement } from '../../syntax/inventory/statement.js';
import { parseYamlInventory } from '../../syntax/inventory/yaml.js';
import { baseName } from '../../text/paths.js';
import type { Problem } from '../../text/source-file.js';
import { lineAt, type Span } from '../../text/span.js';
import { HOLE, type Text } from '../../text/text.js';
import { hasBlank } from '../../values/placeholder.js';
import { duplicateKeys } from './duplicate-keys.js';

export interface HostsFile {
  readonly text: Text;
  readonly statements: readonly Statement[];
  readonly faults: readonly InventoryFault[];
  /** Ansible would read exactly these statements. */
  readonly isComplete: boolean;
  /** If it is yet to be filled in, the hosts whose names are left blank. */
  readonly blanks?: readonly Statement[];
}

export const YAML_NAME = /^[^.]+$|\.(ya?ml|json)$/;

export const UNKNOWN_LINE = new RegExp(`^[ \\t]*${HOLE}`, 'm');

const TEMPLATE_LINE = /^[ \t]*(\{%|%\{|<%|\$[{(]|\{\{|\$\w+[ \t]*$)/m;
const TEMPLATE_OR_BLANK = /\{\{|\{%|\$[{(A-Za-z]|%\{|<[^<>]{1,80}>|^\s*(\.{3}|…)/;

/** The line does not parse, and is not meant to until its blank is filled in. */
export function isAtBlank(problem: Problem): boolean {
  const line = lineAt(problem.at);
  // A Jinja expression is no blank: there, the quotes are missing.
  return hasBlank(line) || /^[^#]*(\$\{\w|\.{3}|…)/.test(line);
}

/** Ansible renders the values of a host line itself, so an expression there does not make the file a template. */
function isAtTemplate(problem: Problem, text: Text): boolean {
  const line = lineAt(problem.at);
  const isInValue =
    /^[\w.-]+\s[^{]*=\{\{/.test(line) && !text.value.includes('{%') && !/(ansible_(ssh_)?host)=\{\{/.test(line);
  return !isInValue && TEMPLATE_OR_BLANK.test(line);
}

export function firstLineIn(text: Text): Span {
  return text.splitOnce('\n')[0].at;
}

/** A value such as `<your user>` is one word once it is filled in. */
function withWholeBlanks(text: Text): Text {
  return text.replaceAll(/(?<=\bansible_\w{1,40}=[\w.]{0,40})<[\w -]{1,80}>/, ({ whole }) =>
    whole.replaceAll(/ /, () => '_'),
  );
}

/** Ansible tries YAML, if the name allows it, and then INI. */
export function readHostsFile(text: Text, journal: Journal, path = text.at.file.path): HostsFile {
  const name = baseName(path);
  if (!looksLikeYaml(text.value)) return fromParsed(text, parseIniInventory(withWholeBlanks(text)), [], journal);
  const yaml = parseYamlInventory(text);
  // A sample gets its real name when it is copied.
  if (YAML_NAME.test(name) || isNamedAsSample(name))
    return fromParsed(text, yaml, duplicateKeys(parseAnsibleYaml(text).tree), journal);
  const message = `this is YAML, but Ansible reads \`${name}\` as INI; only \`.yml\`, \`.yaml\`, \`.json\` or no extension is YAML`;
  const problems = parseIniInventory(text).problems.slice(0, 1);
  return fromParsed(text, { tree: yaml.tree, problems: problems.map((first) => ({ ...first, message })) }, [], journal);
}

/** A hosts file once its blanks are filled in, with each `<blank>` for a host. */
export function filledIn(file: HostsFile): HostsFile {
  const { text, statements, blanks } = file;
  return blanks && !TEMPLATE_LINE.test(text.value) && !text.hasHoles
    ? { ...file, statements: [...statements, ...blanks], isComplete: true }
    : file;
}

function fromParsed(
  text: Text,
  { tree: statements, problems }: Parsed<readonly Statement[]>,
  duplicates: readonly InventoryFault[],
  journal: Journal,
): HostsFile {
  const isOpen = (name: Text): boolean => name.hasHoles || TEMPLATE_OR_BLANK.test(name.value);
  const isTemplate =
    (text.hasHoles && (problems.length > 0 || UNKNOWN_LINE.test(text.value))) ||
    problems.some((problem) => isAtTemplate(problem, text) || isAtBlank(problem)) ||
    (problems.length > 0 && TEMPLATE_LINE.test(text.value)) ||
    statements.some((statement) => 'name' in statement && isOpen(statement.name));
  if (isTemplate) {
    const isLiteral = (statement: Statement): boolean => !('name' in statement) || !isOpen(statement.name);
    const blanks = statements.filter(
      (statement) => statement.kind === 'host' && /^\S*<[^<>]+>\S*$/.test(statement.name.value),
    );
    return { text, statements: statements.filter(isLiteral), blanks, faults: [], isComplete: false };
  }
  const faults = [...syntaxFaults(problems, journal), ...duplicates];
  return { text, statements, faults, isComplete: problems.length === 0 };
}

/** A problem that may be a limit of ours is only a notice. */
export function syntaxFaults(problems: readonly Problem[], journal: Journal): InventoryFault[] {
  for (const { at, message, certain } of problems)
    if (!certain) journal.notice(at.file.path, `not checked: ${message}`);
  return problems.filter(({ certain }) => certain).map(({ at, message }) => ({ kind: 'syntax', at, message }));
}
