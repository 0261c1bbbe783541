import { findInRepository } from '../../artifacts/repository-path.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { Text } from '../../text/text.js';
import { only, uniqueBy } from '../../values/collections.js';
import { listOf } from '../../values/data-tree.js';
import { scalar, type Data } from '../../values/data.js';
import { isTooHeavy } from '../../values/weight.js';
import { literal, primitive } from '../evaluated.js';
import type { Evaluator } from './evaluator.js';
import { hashOfPairs } from './lists.js';
import { applyMethod, ipAddress } from './methods.js';
import { rubyText, unknownValue } from './value.js';

/** Where the files that a Vagrantfile opens are looked for. */
type Files = Pick<Evaluator, 'placement' | 'unwrapper' | 'environment'>;

/** Other files that are not committed, such as a token, are left by an earlier run. */
const SETTINGS = /^(?!.*(kube|k3s|admin|join|token)[^/]*$).*(\.(ya?ml|json|rb|local)|\benv[^/]*)$/;

type LibraryFunction = (args: readonly Data[], source: Text, files: Files) => Data | undefined;

/** Any other file may be made by the user, or by an earlier run. */
function isCommitted(path: Data | undefined, { placement, unwrapper }: Files): boolean {
  const { repository } = unwrapper.workspace;
  return path !== undefined && findInRepository(repository, rubyText(path).value, placement) !== undefined;
}

/** A template for Ruby to fill in is left to be read on its own. */
function read(path: Data | undefined, { placement, unwrapper }: Files): Data | undefined {
  const written = path && rubyText(path).value;
  const file = written === undefined || written.endsWith('.erb') ? undefined : unwrapper.open(written, placement);
  return file && scalar(file.text);
}

/** YAML has more words for true and false than Ruby. */
function typed(data: Data): Data {
  if (data.type === 'list') return { ...data, items: data.items.map(typed) };
  if (data.type === 'mapping')
    return { ...data, entries: data.entries.map((entry) => ({ ...entry, value: typed(entry.value) })) };
  const [word, truth] = (data.plain ? /^(?:(yes|on|true)|no|off|false)$/i.exec(data.text.value) : null) ?? [];
  return word === undefined || /^(true|false)$/.test(word) ? data : primitive(truth !== undefined, data.text);
}

function parsed(content: Data | undefined): Data | undefined {
  const data = content && parseYaml(rubyText(content)).tree[0];
  return data && !isTooHeavy(data, data.at) ? typed(data) : undefined;
}

function isThere(path: Data | undefined, source: Text, files: Files): Data | undefined {
  if (isCommitted(path, files)) return primitive(true, source);
  return path && SETTINGS.test(rubyText(path).value) ? files.environment.hasOwnSettings(source) : undefined;
}

function joined(parts: readonly Data[], source: Text): Data {
  return scalar(Text.join(parts.map(rubyText), '/', source.at));
}

function emptyOf({ value, at }: Text): Data {
  return value.startsWith('Hash') ? { type: 'mapping', at, entries: [] } : listOf([], at);
}

const LIBRARY: readonly (readonly [owner: RegExp, name: RegExp, call: LibraryFunction])[] = [
  [/^IPAddr$/, /^new$/, ([address]) => ipAddress(address)],
  [/^(Array|Hash)$/, /^new$/, (args, source) => (args.length > 0 ? undefined : emptyOf(source))],
  [/^Array$/, /^\[\]$/, (items, { at }) => listOf(items, at)],
  [/^Hash$/, /^\[\]$/, ([pairs], source) => (pairs?.type === 'list' ? hashOfPairs(pairs.items, source) : undefined)],
  // The user is taken to give no options, so that the defaults hold.
  [/^GetoptLong$/, /^new$/, (_, { at }) => listOf([], at)],
  [/^File$/, /^join$/, joined],
  [/^File$/, /^expand_path$/, (args, source) => joined(args.toReversed(), source)],
  [/^File$/, /^(exists?|file|readable)\?$/, ([path], source, files) => isThere(path, source, files)],
  [
    /^(File|IO)$/,
    /^(read|open)$/,
    ([path, mode], _, files) => (/^[wa]/.test(literal(mode) ?? '') ? undefined : read(path, files)),
  ],
  [
    /^(File|IO)$/,
    /^(readlines|foreach)$/,
    ([path, ...options], source, files) =>
      applyMethod(read(path, files) ?? unknownValue(source), 'lines', options, source),
  ],
  [
    /^Struct$/,
    /^new$/,
    (members, { at }) =>
      listOf(
        members.filter(({ type }) => type === 'scalar'),
        at,
      ),
  ],
  [/^(OpenStruct|Pathname)$/, /^new$/, ([given]) => given],
  [/^ERB$/, /^new$/, ([template]) => (literal(template)?.includes('<%') === false ? template : undefined)],
  [/^Shellwords$/, /^(shell)?escape$/, ([word], source) => word && applyMethod(word, 'shellescape', [], source)],
  [/^(YAML|JSON)$/, /_file$/, ([path], _, files) => parsed(read(path, files))],
  [/^(YAML|JSON)$/, /./, ([content]) => parsed(content)],
];

/** The one value that the makefile and the settings beside a Vagrantfile export for its user. */
export function exportedBeside(name: string, { placement, unwrapper: { workspace } }: Files): Text | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  const exported = new RegExp(
    String.raw`^export ${name} *[?:]?= *["']?(?:\$\{${name}:?-["']?)?([\w./:,+-]+)["'}]*[ \t]*$`,
    'm',
  );
  const values = workspace.repository
    .children(placement.cwd ?? '')
    .filter((path) => /(^|\/)(Makefile|defaults|\.envrc|[^/]*env(\.sh)?)$/.test(path))
    .flatMap((path) => workspace.textOf(path)?.match(exported)?.groups[1] ?? []);
  return only(uniqueBy(values, ({ value }) => value));
}

/** A function of Ruby's standard library, if we follow it. */
export function libraryFunction(owner: string, name: string): LibraryFunction | undefined {
  return LIBRARY.find(([owners, names]) => owners.test(owner) && names.test(name))?.[2];
}
