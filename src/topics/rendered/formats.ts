import type { Parsed } from '../../syntax/define-syntax.js';
import { checkJson } from '../../syntax/json.js';
import { parseToml } from '../../syntax/toml.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { isYamlName } from '../../text/paths.js';
import { SourceFile, type Problem } from '../../text/source-file.js';
import { lineAt, type Span } from '../../text/span.js';
import { HOLE, Text } from '../../text/text.js';
import { withRecentResults } from '../../values/collections.js';

export type Format = 'YAML' | 'JSON' | 'TOML';

const PARSERS: Readonly<Record<Format, (text: Text) => Parsed<unknown>>> = {
  YAML: parseYaml,
  JSON: checkJson,
  TOML: parseToml,
};
const OBJECT_STREAM = /\}[ \t]*\n(#.*\n|\n)*\{\s*"(apiVersion|kind|user)"/;
const QUOTED = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;
/** What a later step may still fill in. */
const BLANK = /\$[{(A-Za-z_]|\{\{|\{%|%\{|<[\w -]+>|__\w+__|@\w+@|%\w+%|\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b|\.\.\./;

export function formatOf(name: string): Format | undefined {
  // Ansible reads an inventory in any of its formats, whatever its name.
  if (/(inventory|hosts)[^/]*\.ya?ml$/.test(name)) return undefined;
  // kubeadm reads its patches as YAML, whatever their extension.
  if (isYamlName(name) || /\/patches\/(kube|etcd|coredns)[^/]*\.json$/.test(name)) return 'YAML';
  // Editors and other desktop programs allow comments and trailing commas.
  if (/(^|\/)\.(config|vscode[\w-]*)\//.test(name)) return undefined;
  if (/\.(json|conflist)$|\/cni\/net\.d\/.*\.conf$/.test(name)) return 'JSON';
  return /\.toml$|\/etc\/(crio\/|containers\/(registries|storage)).*\.conf$/.test(name) ? 'TOML' : undefined;
}

/** It may be any number of keys or items, or a comma, and not only one value. */
function isWide(line: Text): boolean {
  return (
    line.value.trimStart().startsWith(HOLE) ||
    (line.value.replace(QUOTED, '').includes(HOLE) &&
      line.holes.some(({ reason }) => /condition|loop|not followed/.test(reason)))
  );
}

/**
 * The first place where a text does not parse, whatever its holes hold. Each gets a number, which is a value in every
 * format. A problem counts only if no hole or blank near it could be to blame.
 */
export function problemIn(text: Text, format: Format): Problem | undefined {
  // Tags that are left make it a template for a later tool, such as Helm.
  if (
    text.value.trim() === '' ||
    // What is appended to an unknown file goes on in whichever list or mapping that ends with.
    (format !== 'TOML' && text.value.startsWith(`${HOLE}\n`) && text.holes[0]?.reason === 'not in the repository') ||
    /\{\{-? *(if|range|include|with)\b/.test(text.value) ||
    // kubectl takes one object after another, and a policy of ABAC has one on each line.
    (format === 'JSON' && OBJECT_STREAM.test(text.value)) ||
    (format === 'YAML' && parseYaml(text).problems.length === 0)
  )
    return undefined;
  const lines = text.lines();

  const filled = lines.map((line) => (/^[\s\uE000]*$/.test(line.value) ? '' : line.value.replaceAll(HOLE, '1')));
  // A file of its own gives the problem's place as a line of the text.
  const copy = new SourceFile('', `${filled.join('\n')}\n`);
  const [problem] = PARSERS[format](Text.ofFile(copy)).problems;
  if (!problem?.certain) return undefined;
  const { line: number, column } = copy.position(problem.at.start);
  const upTo = lines
    .slice(0, number)
    .filter(({ value }) => !/^\s*(#|$)/.test(value) || (format === 'JSON' && value.trim() !== ''));
  const line = upTo.at(-1);
  if (!line) return undefined;
  const next = lines
    .slice(number)
    .filter(({ value }) => value.trim() !== '')
    .slice(0, 1);
  const near = [...upTo.slice(format === 'YAML' ? -3 : -2), ...next];
  const bare = (each: Text): string => each.value.replace(QUOTED, '""');
  const isOpen =
    (format === 'JSON' ? [...upTo, ...next] : near).some(isWide) || near.some((each) => BLANK.test(bare(each)));
  const followsHole =
    format === 'YAML' &&
    /^\s*(- |[\w.-]+: )\s*\uE000\s*$/.test(upTo.at(-2)?.value ?? '') &&
    /nested|indent|multi|implicit/i.test(problem.message) &&
    indentOf(line) > indentOf(upTo.at(-2));
  const isAtHole =
    format === 'YAML'
      ? /["'\]}]\s*\uE000|\uE000\s*["'[{]/.test(bare(line)) ||
        (/^\s*(- |[\w.-]+: )\s*\uE000\s*$/.test(line.value) && indentOf(next[0]) > indentOf(line) + 2)
      : bare(line).includes(HOLE);
  if (isOpen || followsHole || isAtHole || (text.hasHoles && /defin|duplicate|unique|anchor/i.test(problem.message)))
    return undefined;
  const start = line !== lines[number - 1] ? line.value.search(/\S/) : Math.min(column - 1, line.length - 1);
  const place = line.slice(start, start + 1);
  return { ...problem, at: place.uses.at(-1) ?? place.at };
}

function indentOf(line: Text | undefined): number {
  return line?.value.search(/\S/) ?? 0;
}

const MAY_JOIN_A_COMMENT = /^[^#\n]*#[^\n]*(\n\s*\{[%{#]-|[%#]\}\n|-\}\}\n)/m;
/** One script may hold hundreds of here-documents. */
const mayJoinAComment = withRecentResults((content) => MAY_JOIN_A_COMMENT.test(content));

/** The first thing that a template's trimming of white space has pulled onto the end of a comment. */
export function swallowedIn(text: Text): Span | undefined {
  if (!mayJoinAComment(text.at.file.content)) return undefined;
  for (const { whole: comment } of text.matchAll(/(?<=^[ \t]*)#.*/m)) {
    const { file, start } = comment.spanOf(0, 1);
    for (const { index } of comment.value.matchAll(/(?<!\S)\S|(?<=\w)\W|(?<=\W)\w/g)) {
      const piece = comment.slice(index, index + 1);
      const at = piece.verbatim;
      if (at?.file !== file || piece.uses.length > 0 || piece.value.trim() === '') continue;
      const between = file.content.slice(start, at.start);
      if (!between.includes('\n')) continue;
      if (piece.value !== '#' && /\{[%{#]/.test(between) && /^\s*(- )?[\w.-]+\s*[:=]/.test(lineAt(at))) return at;
      break;
    }
  }
  return undefined;
}
