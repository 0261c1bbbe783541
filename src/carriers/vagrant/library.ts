import type { Placement } from '../../artifacts/placement.js';
import { findInRepository } from '../../artifacts/repository-path.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { Text } from '../../text/text.js';
import { listOf } from '../../values/data-tree.js';
import { scalar, type Data } from '../../values/data.js';
import { primitive } from '../evaluated.js';
import type { Unwrapper } from '../unwrapper.js';
import { hashOfPairs } from './lists.js';
import { ipAddress } from './methods.js';
import { rubyText } from './value.js';

/** Where the files that a Vagrantfile opens are looked for. */
interface Files {
  readonly placement: Placement;
  readonly unwrapper: Unwrapper;
}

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

function parsed(content: Data | undefined): Data | undefined {
  return content && parseYaml(rubyText(content)).tree[0];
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
  [
    /^File$/,
    /^(exists?|file)\?$/,
    ([path], source, files) => (isCommitted(path, files) ? primitive(true, source) : undefined),
  ],
  [/^(File|IO)$/, /^(read|open)$/, ([path], _, files) => read(path, files)],
  [/^(YAML|JSON)$/, /_file$/, ([path], _, files) => parsed(read(path, files))],
  [/^(YAML|JSON)$/, /./, ([content]) => parsed(content)],
];

/** A function of Ruby's standard library, if we follow it. */
export function libraryFunction(owner: string, name: string): LibraryFunction | undefined {
  return LIBRARY.find(([owners, names]) => owners.test(owner) && names.test(name))?.[2];
}
