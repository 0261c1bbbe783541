import { isManifestFile } from '../../artifacts/manifest.js';
import type { Model } from '../../link/model.js';
import { parseNix } from '../../syntax/nix/index.js';
import { baseName, isYamlName } from '../../text/paths.js';
import type { SourceFile } from '../../text/source-file.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';

/** A word of any language that is the path of a script, a template or a file of settings. */
export interface Mention {
  readonly at: Span;
  /** As far back as it is written out. */
  readonly path: string;
  readonly name: string;
  /** A variable or a wildcard stands before `path`. */
  readonly isOpen: boolean;
}

/** `provides`: the file may be made there. `probes`: it is allowed to be absent. `talks`: a message, a title or a comment. */
export type Purpose = 'reads' | 'provides' | 'probes' | 'talks';

const EXTENSION =
  /\.(?:sh|bash|ya?ml|j2|tftpl|tpl|tmpl|nix|ini|toml|conf|cfg|service|py|rb|json|env|txt|repo)(?![\w/(*-]|\.[\w{$])/g;
const SYSTEM_PATH = /(?<=[\s"'=:>(]|:\/\/)\/(?:etc|var|usr|run|proc)(?:\/[\w.-]*\w(?![\w.-]*[\w$*{[?\\%<]))+/g;
const PATH_CHARACTER = /[\w./~+@-]/;

/** Where the language shows that a word is a path, it needs no extension. */
const BY_LANGUAGE: readonly (readonly [file: RegExp, path: RegExp])[] = [
  [
    /\.ya?ml$/,
    /(?<=\b(?:src|file|script|include_vars|(?:include|import)_(?:tasks|playbook))[:=] ?["']?)[\w.-]+(?:\/[\w.-]+)+(?=\/?["']?\s)/g,
  ],
  [
    /\.sh$/,
    /(?<=(?:^[ \t]*|\bsudo |\bbash )(?:\.|\$\(pwd\)|\$PWD))\/[\w./-]*\w(?=\s)|(?<=\s\/vagrant)\/[\w./-]*\w(?=\s)/gm,
  ],
  [/\.nix$/, /(?<=[\s=[({])\.\.?\/[\w./+-]*[\w+-](?=[\s;\])}])/g],
  [
    /[Vv]agrantfile$/,
    /(?<=(?:synced_folder\(?|\bsource:|:source *=>|inventory_path *=) *["'])[\w.][\w./-]*\w(?=\/?["'])/g,
  ],
];

const CODE =
  /\.(sh|bash|ya?ml|j2|tf|tfvars|tftpl|tpl|tmpl|nix|hcl|cfg|mk|groovy|rb|ps1|bat|service|env)$|(^|\/)(\w*[Mm]akefile|[Vv]agrantfile|[Jj]ustfile|Jenkinsfile[\w-]*|Dockerfile)$/;

/** The files that tools run or render, apart from manifests. */
export function codeFiles({ files }: Model): SourceFile[] {
  return files.filter((file) => (CODE.test(file.path) || file.content.startsWith('#!')) && !isManifestFile(file));
}

function endingAt(file: SourceFile, end: number): Mention {
  const { content } = file;
  let start = end;
  while (PATH_CHARACTER.test(content.charAt(start - 1))) start--;
  const [lead, word] = [content.slice(Math.max(start - 2, 0), start), content.slice(start, end)];
  const isOpen = /[$})\]*%]$|[\w})]["']$|\w>$/.test(lead);
  // The name of a variable, the `-` of a default and the `@` of make or Ansible are no part of the path.
  const path = word.replace(lead.endsWith('$') ? /^\w*/ : isOpen ? /^$/ : /^[-@]+/, '');
  return { at: { file, start: end - path.length, end }, path, name: baseName(path), isOpen };
}

function mentionsIn(file: SourceFile): Mention[] {
  const patterns = [EXTENSION, ...BY_LANGUAGE.flatMap(([name, path]) => (name.test(file.path) ? path : []))];
  const ends = patterns.flatMap((pattern) =>
    [...file.content.matchAll(pattern)].map(({ index, 0: word }) => index + word.length),
  );
  return [...new Set(ends)].map((end) => endingAt(file, end));
}

export function mentionsByName(model: Model): ReadonlyMap<string, readonly Mention[]> {
  return groupBy(model.of(codeFiles).flatMap(mentionsIn), ({ name }) => name);
}

/** The absolute paths in the folders of a system, as far as they are written out. */
export function systemPathsIn(file: SourceFile): Mention[] {
  return [...file.content.matchAll(SYSTEM_PATH)].map(({ index, 0: path }) => ({
    at: { file, start: index, end: index + path.length },
    path,
    name: baseName(path),
    isOpen: false,
  }));
}

/** What stands before a mention in its command. */
export function leadOf({ at: { file, start } }: Mention): string {
  const near = file.content.slice(Math.max(start - 400, 0), start).replaceAll('\\\n', ' ');
  return near.slice(near.lastIndexOf('\n') + 1);
}

const EXPANSION = /\{\{.*?\}\}|\$\([^()]*\)|[$#]\{.*?\}/g;
const TALKS = [
  /^\s*\w*(error|fail|message|warn)\w*:|\bplease\b/i,
  /(^|\s)(#|\/\/ )|:\?/,
  /^[\s-]*(name|msg|\w+_msg|desc(ription)?|summary|title|help|prompt|comment) *[:=]|\bname: *["'][^"']*$/,
  /(^|[\s(@;"'])(echo|printf|print\w*|puts|log[\w:]*|info|warn\w*|err(or)?|die|fail|abort|raise|usage|rm|delete)\b[^|;&>]*$/i,
  /(^|\s)(the|in|within|to|from|your|see|edit|and|or|of) [`'"]?$/i,
];
const PROVIDES = [
  /(>|\btee( -\w+)*|\s-\w*[oO]|\s--?[\w-]*(out|dest|local-path|save)[\w-]*|\btouch|\bmkdir( -\w+)*|\bvim?|\bnano) *=? *\S*$(?<!=> *\S*)/,
  /(dest|filename|creates|removes|target|output|\bto\b|remote|mount)\w*["']? *(=>|[:=])[^,]*$/i,
  /\b(cp|mv|install|ln)( +-\S+)* +[^-\s]\S* +\S*$|File\.(write|open|new)|\bopen\(|:\/\/\S*$/,
];
const PROBES = /(\[|\btest|!) +-[defsrxS] +\S*$|exist|\bfile\?|is file|first_found|-include|wildcard|\btry\(|\bstat\b/i;

/** Whether it lies in a block of YAML that is a message. */
function isInMessage({ at: { file, start } }: Mention): boolean {
  const { line } = file.position(start);
  let indent = file.lineText(line).search(/\S/);
  for (let above = line - 1; above > 0 && indent > 0; above--) {
    const text = file.lineText(above);
    const depth = text.search(/\S/);
    if (depth === -1 || depth >= indent) continue;
    if (/^[\s-]*(msg|\w+_msg|description|prompt|help): *([|>]|$)/.test(text)) return true;
    indent = depth;
  }
  return false;
}

export function purposeOf(mention: Mention): Purpose {
  const { file, start, end } = mention.at;
  const lead = leadOf(mention).replace(EXPANSION, 'X');
  const rest = file.content.slice(end, end + 200).split('\n', 1)[0] ?? '';
  if (mention.path.startsWith('//')) return 'provides';
  if (TALKS.some((pattern) => pattern.test(lead)) || (isYamlName(file.path) && isInMessage(mention))) return 'talks';
  const isLastOperand =
    /\b(scp|rsync|install|COPY|ADD) /.test(lead) &&
    !/ -\w*[fr] \S*$|--values/.test(lead) &&
    !/^["']? +[^\s|&;>#-]/.test(rest);
  const isAwaited = /\b(wait_for|slurp):\s+path[:=] *["']?$/.test(file.content.slice(Math.max(start - 80, 0), start));
  const isKeyOrEdited = rest.startsWith(':') || (isYamlName(file.path) && /\bpath["']?[:=]/.test(lead) && !isAwaited);
  const mayFail = /2> *\/dev\/null|\|\| *(true|:)/.test(rest);
  if (isLastOperand || isKeyOrEdited || PROVIDES.some((pattern) => pattern.test(lead))) return 'provides';
  return mayFail || PROBES.test(lead) ? 'probes' : 'reads';
}

/** Whether Nix takes the word for a path, as opposed to a part of a string. */
export function isNixPath({ at: { file, start } }: Mention): boolean {
  const holdsIt = (node: unknown): boolean => {
    if (typeof node !== 'object' || node === null || node instanceof Text) return false;
    const isPath = 'kind' in node && node.kind === 'path' && 'source' in node;
    return isPath ? node.source instanceof Text && node.source.at.start === start : Object.values(node).some(holdsIt);
  };
  return holdsIt(parseNix(Text.ofFile(file)).tree);
}
