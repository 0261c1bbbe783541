import { programOf } from '../../artifacts/command.js';
import { isEdit, type Event } from '../../artifacts/event.js';
import type { Host } from '../../hosts/host.js';
import { wordsOf } from '../../hosts/mentions.js';
import { baseName } from '../../text/paths.js';
import { escapeRegExp, HOLE } from '../../text/text.js';
import { getOrCreate } from '../../values/collections.js';
import { needsOf } from './needed-files.js';

export const HOME = /^(~\w*|\/root|\/home\/[^/]+)\//;
/** A new machine has nothing in these folders. */
export const SCRATCH = /^(~|\/tmp|\/root|\/home\/[^/]+)\/[^/.][^/]*$/;
export const FILLS_NO_FOLDER = /^(mkdir|chmod|chown|ls|rm|touch|test|grep)$/;
const WORD = /[\w~./+@:\uE000-]+/g;

/** Whether two spellings may lead to one file, whichever the user, the working folder and the unknown parts are. */
export function mayBeSame(a: string, b: string): boolean {
  const endOf = (path: string): string => path.replace(/^.*[\uE000:][^/]*\/|^.*:|^(\.\.?\/)+/, '').replace(HOME, '');
  const [ours, theirs] = [endOf(a), endOf(b)];
  const endsIn = (long: string, short: string): boolean => !short.startsWith('/') && `/${long}`.endsWith(`/${short}`);
  const isAnchored = (path: string): boolean => HOME.test(path) && !path.includes(HOLE);
  if (isAnchored(a) !== isAnchored(b) && (isAnchored(a) ? theirs : ours).startsWith('/')) return false;
  return ours === theirs || endsIn(ours, theirs) || endsIn(theirs, ours);
}

function onlyNeeds(event: Event, path: string): boolean {
  if (event.kind === 'write') return isEdit(event) || event.destination.startsWith(`${path} `);
  return event.kind === 'command' && needsOf(event).some((need) => mayBeSame(need.path.value, path));
}

/** A test of whether a step has such a word. A large file that is copied to many hosts is searched once. */
function namesWord(isIt: (word: string) => boolean): (event: Event) => boolean {
  const verdicts = new Map<string, boolean>();
  return (event) => getOrCreate(verdicts, wordsOf(event), () => wordsOf(event).match(WORD)?.some(isIt) === true);
}

/** A guide names the repository's folders in its text and in its drawing of the tree, and a client only reads them. */
function mayFillFolder(event: Event): boolean {
  const program = event.kind === 'command' ? programOf(event.command) : '';
  return event.placement.flow.isolated
    ? /^(git|cp|mv|ln|tar|unzip|rsync|scp|curl|wget)$/.test(program)
    : !FILLS_NO_FOLDER.test(program) && !/^(kubectl|ansible-lint|yamllint)$/.test(program);
}

/** The steps that name the file without needing it, or that may fill a folder which it lies in. */
export function providersOf(host: Host, path: string): Event[] {
  const name = baseName(path);
  const folders = path
    .split('/')
    .slice(0, -1)
    .map((_, index, names) => names.slice(0, index + 1).join('/'))
    .filter((folder) => /\w/.test(folder) && !/^\/(etc|tmp|home|root|vagrant|checkout)$/.test(folder));
  const namesIt = namesWord((word) => !word.includes('://') && word.endsWith(name) && mayBeSame(word, path));
  const byName = host.stepsThat(
    `provide ${path}`,
    (event) => namesIt(event) && !onlyNeeds(event, path),
    new RegExp(escapeRegExp(name)),
  );
  const byFolder = folders.flatMap((folder) => {
    const isFolder = (word: string): boolean => mayBeSame(word.replace(/\/[.*]?$|\.git$/, ''), folder);
    const namesFolder = namesWord(isFolder);
    return host.stepsThat(
      `fill ${folder}`,
      (event) => (event.kind === 'write' ? isFolder(event.destination) : mayFillFolder(event) && namesFolder(event)),
      new RegExp(escapeRegExp(baseName(folder))),
    );
  });
  return [...byName, ...byFolder].map(({ event }) => event);
}
