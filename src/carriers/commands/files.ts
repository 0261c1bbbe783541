import type { Command } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import { guardedBy, type Placement } from '../../artifacts/placement.js';
import { findInRepository } from '../../artifacts/repository-path.js';
import { baseName, isShellName } from '../../text/paths.js';
import { only } from '../../values/collections.js';
import { HOLE, Text } from '../../text/text.js';
import { isImplied } from '../../values/guard.js';
import { MAX_TEXT_LENGTH } from '../limits.js';
import type { Unwrapper } from '../unwrapper.js';
import { pipeAt, unknownLines } from './streams.js';

/** How many alternative contents of one file are kept. Past that, conditional edits only leave holes. */
const MAX_VERSIONS = 8;

/** The file at a path, if it is known. A file of the repository that is only looked at is still read on its own. */
export function peek(unwrapper: Unwrapper, path: Text, placement: Placement): FileArtifact | undefined {
  return pipeAt(unwrapper, path.value) ?? versionsOf(unwrapper, path, placement).at(-1);
}

/** Each content that the file at a path may have. */
export function versionsOf(unwrapper: Unwrapper, path: Text, placement: Placement): FileArtifact[] {
  if (!isFile(path)) return [];
  const written = unwrapper.written(path.value, placement);
  if (written.length > 0 || placement.flow.isolated) return written;
  const found = findInRepository(unwrapper.workspace.repository, path.value, placement);
  // What an earlier run left there may have been committed.
  const fresh = found === undefined ? undefined : unwrapper.writtenByPeer(path.value, placement);
  return fresh ? [{ ...fresh, path: found, placement }] : committed(unwrapper, found, placement);
}

function committed({ workspace }: Unwrapper, path: string | undefined, placement: Placement): FileArtifact[] {
  const text = path === undefined ? undefined : workspace.textOf(path);
  return text ? [{ text, placement: { ...placement, guards: [] }, path }] : [];
}

/**
 * For showing only: a script that was copied, cloned or fetched in a way that we do not follow is the repository's one
 * whose path ends most like it.
 */
export function scriptMeantBy(unwrapper: Unwrapper, { value }: Text, placement: Placement): FileArtifact | undefined {
  const { takesDefaults, repository } = unwrapper.workspace;
  if (!takesDefaults || placement.flow.isolated) return undefined;
  const steps = value.split('/');
  const namesakes = repository.named(baseName(value));
  // Other people's scripts have common names too, so all of the path in an address must fit.
  if (value.includes('://')) {
    const own = /^https:\/\/raw\.githubusercontent\.com\/[^/]+\/[^/]+\/(?:refs\/heads\/)?[^/]+\/(.+)/.exec(value)?.[1];
    return committed(
      unwrapper,
      namesakes.find((path) => path === own && path !== 'install.sh'),
      placement,
    )[0];
  }
  const found = steps
    .map((_, index) => namesakes.filter((path) => `/${path}`.endsWith(`/${steps.slice(index).join('/')}`)))
    .find(({ length }) => length > 0);
  const path = isShellName(value) || steps.length > 2 ? only(found ?? []) : undefined;
  return /^\/(etc|usr)\//.test(value) ? undefined : committed(unwrapper, path, placement)[0];
}

/** The content at a path: a hole, unless it is known and the same whichever way earlier conditions went. */
export function read(unwrapper: Unwrapper, path: Text, placement: Placement): FileArtifact {
  const file = peek(unwrapper, path, placement);
  if (
    file &&
    (isImplied(file.placement.guards, placement.guards) || versionsOf(unwrapper, path, placement).length === 1)
  )
    return file;
  return {
    text: unknownLines(path.display, file ? 'depends on a condition' : 'not in the repository', path.at),
    placement,
  };
}

/** Makes a file of the repository a part of this entry, so that it is not also read on its own. */
export function use(unwrapper: Unwrapper, { path, placement }: FileArtifact): void {
  if (path !== undefined) unwrapper.include(path, placement);
}

function isFile({ value }: Text): boolean {
  return value !== '' && value !== HOLE && !value.startsWith('/dev/');
}

export function save(unwrapper: Unwrapper, path: Text, content: FileArtifact, placement: Placement): void {
  if (path.length === 0 || path.value.startsWith('/dev/')) return;
  const isTooLong = content.text.weight > MAX_TEXT_LENGTH && content.path === undefined;
  if (isTooLong)
    unwrapper.journal.notice(path.at.file.path, 'a written file grows too long to follow; it counts as unknown');
  const text = isTooLong ? unknownLines(path.display, 'too long', path.at) : content.text;
  use(unwrapper, content);
  unwrapper.write(
    { ...content, text, placement, destination: destinationOf(path), tree: undefined },
    path.uses.at(-1) ?? path.at,
  );
}

/** Writes as a redirection does: a new file cannot be run, and one that is there keeps its mode. */
export function create(unwrapper: Unwrapper, path: Text, content: FileArtifact, placement: Placement): void {
  const earlier = peek(unwrapper, path, placement);
  save(unwrapper, path, { ...content, lacksExecuteBit: earlier ? earlier.lacksExecuteBit : true }, placement);
}

function destinationOf(path: Text): string | undefined {
  return isFile(path) ? path.value : undefined;
}

const removed = new WeakSet<FileArtifact>();

/** A deleted file has had its use and is still checked, but what is appended to its path later starts another. */
export function remove(unwrapper: Unwrapper, path: Text, placement: Placement): void {
  for (const file of unwrapper.written(path.value, placement)) removed.add(file);
}

export function append(unwrapper: Unwrapper, path: Text, added: FileArtifact, placement: Placement): void {
  if (versionsOf(unwrapper, path, placement).every((file) => removed.has(file)))
    save(unwrapper, path, { text: unknownLines(path.display, 'not in the repository', path.at), placement }, placement);
  edit(unwrapper, path, placement, added.history ?? [], (text) => Text.concat([text, added.text]));
}

/**
 * Changes a file in place. Where the edit may or may not happen, the file is there twice: edited under the edit's
 * guards, and with a hole for the lines in question.
 */
export function edit(
  unwrapper: Unwrapper,
  path: Text,
  placement: Placement,
  editors: readonly Command[],
  change: (text: Text) => Text,
): void {
  const versions = versionsOf(unwrapper, path, placement);
  const results = versions.flatMap((file) => {
    const { guards } = file.placement;
    const history = [...(file.history ?? []), ...editors];
    const edited = { ...file, text: change(file.text), history: history.length > 0 ? history : undefined };
    if (isImplied(placement.guards, guards) || edited.text.value === file.text.value) return [edited];
    const blurred = { ...edited, text: blur(file.text, edited.text, path) };
    if (!isImplied(guards, placement.guards) || versions.length >= MAX_VERSIONS) return [blurred];
    const added = placement.guards.filter((guard) => !isImplied([guard], guards));
    return [blurred, { ...edited, placement: guardedBy(file.placement, ...added) }];
  });
  for (const file of versions) unwrapper.discard(file);
  // A write replaces those under narrower guards, so the widest goes first.
  results.sort((a, b) => a.placement.guards.length - b.placement.guards.length);
  for (const file of results)
    save(unwrapper, path, file, { ...file.placement, cwd: placement.cwd, user: placement.user });
}

/** What two contents have in common. */
function blur(before: Text, after: Text, path: Text): Text {
  const hole = unknownLines(path.display, 'depends on a condition', path.at);
  if (after.value.startsWith(before.value))
    return before.value.endsWith(hole.value) ? before : Text.concat([before, hole]);
  const [ours, theirs] = [before.lines(), after.value.split('\n')];
  if (ours.length !== theirs.length) return blurOnePlace(ours, theirs, hole.slice(0, 1)) ?? hole;
  return Text.join(
    ours.map((line, index) => blurLine(line, theirs[index] ?? '', hole.slice(0, 1))),
    '\n',
  );
}

/** Where lines are added in one place, perhaps instead of one that holds no others, the rest stays known. */
function blurOnePlace(ours: readonly Text[], theirs: readonly string[], hole: Text): Text | undefined {
  const start = ours.findIndex(({ value }, index) => value !== theirs[index]);
  const added = theirs.length - ours.length;
  const end = [start, start + 1].find((from) =>
    ours.slice(from).every(({ value }, index) => value === theirs[from + index + added]),
  );
  if (start === -1 || end === undefined || end + added < start) return undefined;
  const changed = [...ours.slice(start, end).map(({ value }) => value), ...theirs.slice(start, end + added)];
  const indent = Math.min(...changed.map((line) => line.search(/\S|$/)));
  const next = ours.slice(end).find(({ value }) => /^\s*[^\s#]/.test(value))?.value ?? '';
  const opensBlock = changed.some((line) => /^(---|\s*\[)/.test(line)) || next.search(/[^\s-]|$/) > indent;
  return opensBlock
    ? undefined
    : Text.join([...ours.slice(0, start), Text.concat([' '.repeat(indent), hole]), ...ours.slice(end)], '\n');
}

function blurLine(line: Text, other: string, hole: Text): Text {
  if (line.value === other) return line;
  const key = /^\s*(?:[\w.-]+(?:: |=)|- )?/.exec(line.value)?.[0] ?? '';
  return other.startsWith(key) ? Text.concat([line.slice(0, key.length), hole]) : hole;
}
