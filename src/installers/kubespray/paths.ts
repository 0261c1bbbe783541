import { programOf, type Command } from '../../artifacts/command.js';
import { isEdit, type Event } from '../../artifacts/event.js';
import type { Placement } from '../../artifacts/placement.js';
import { resolveAgainst } from '../../artifacts/repository-path.js';
import table from '../../data/kubespray/paths.json';
import { holds, type Lifetime } from '../../data/lifetime.js';
import type { Model } from '../../link/model.js';
import { isInside, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { groupBy } from '../../values/collections.js';
import { known, type Value } from '../../values/value.js';
import { ANY_VERSION, rangeOf, versionsFrom, type VersionRange } from '../../values/version.js';
import { clonesDefaultBranch, pinOf } from './pin-commands.js';
import { LAST_TAG } from './releases.js';
import { kubesprayFlows } from './runs.js';

/** A file that a command needs of a checkout of kubespray, and that the release does not have. */
export interface MissingPath {
  readonly word: Text;
  /** From the top of the checkout. */
  readonly path: string;
  readonly version: Value<VersionRange>;
  /** The file of that release which was most likely meant. */
  readonly meant: string | undefined;
}

interface Checkout {
  readonly folder: string;
  version: Value<VersionRange>;
  /** The copies of `inventory/sample`. */
  readonly inventories: string[];
  /** Files and folders that the flow adds. */
  readonly added: string[];
}

const SAMPLE = 'inventory/sample';
const ROWS: readonly (Lifetime & { readonly names: string })[] = table.paths;

function pathsIn(range: VersionRange): string[] {
  return ROWS.filter((row) => holds(row, range) !== 'never').flatMap(({ names }) => names.split(' '));
}

/** The words that name files which must be there. */
function neededBy(command: Command): readonly Text[] {
  const program = programOf(command);
  const words = command.argv.slice(1);
  const after = (option: RegExp): Text[] => words.filter((_, index) => option.test(words[index - 1]?.value ?? ''));
  if (program === 'ansible-playbook') {
    const values = after(/^(-[ie]|--(inventory(-file)?|extra-vars|vault-\S+))$/);
    return words.filter((word) => /^[^-@=]+[^=]*\.ya?ml$/.test(word.value) && !values.includes(word));
  }
  if (/^(pip[\d.]*|uv|ansible-galaxy)$/.test(program) || words[1]?.value === 'pip')
    return after(/^(-\w*r|--requirements?(-file)?)$/);
  if (/^python[\d.]*$/.test(program)) return words.slice(0, 1);
  return program === 'sed' && words.some(({ value }) => /^-\w*i/.test(value))
    ? words.slice(-1)
    : command.argv.slice(0, 1);
}

/** Alike but for the extension, `-` and `_`, or the folder `playbooks`. */
function stemOf(path: string): string {
  return path.replace(/^playbooks\/|\.(ya?ml|txt)$/g, '').replaceAll('_', '-');
}

function missingIn({ folder, version, inventories, added }: Checkout, word: Text, placement: Placement): MissingPath[] {
  const full = resolveAgainst(word.value, placement);
  if (word.hasHoles || !full.startsWith(`${folder}/`) || added.some((other) => isInside(full, other))) return [];
  const copy = inventories.find((inventory) => isInside(full, inventory));
  const path = copy === undefined ? full.slice(folder.length + 1) : SAMPLE + full.slice(copy.length);
  const present = pathsIn(rangeOf(version));
  if (present.includes(path)) return [];
  const meant = present.find((other) => stemOf(other) === stemOf(path));
  return meant !== undefined || pathsIn(ANY_VERSION).includes(path) ? [{ word, path, version, meant }] : [];
}

function checkoutOf(command: Command): Checkout | undefined {
  const { argv, placement } = command;
  const index = argv.findIndex(({ value }) => /\bkubernetes-(sigs|incubator)\/kubespray(\.git)?\/?$/.test(value));
  const version = index > 0 && argv.some(({ value }) => value === 'clone') ? pinOf(command, false) : undefined;
  if (!version) return undefined;
  const target = argv.find(
    ({ value }, at) =>
      at > index && !value.startsWith('-') && !/^(-b|--branch|--depth)$/.test(argv[at - 1]?.value ?? ''),
  );
  const newest = known(versionsFrom(LAST_TAG), {
    at: command.at,
    source: 'the default branch',
    guess: 'the checkout may be an older one',
  });
  const folder = resolveAgainst(target?.value ?? 'kubespray', placement);
  return { folder, version: clonesDefaultBranch(command) ? newest : version, inventories: [], added: [] };
}

function noteChanges(checkout: Checkout, event: Event): void {
  if (event.kind === 'write') {
    const history = event.file?.history ?? [];
    if (!isEdit(event) && !history.some(({ argv }) => argv.some(({ value }) => value.includes(SAMPLE))))
      checkout.added.push(event.destination);
  }
  if (event.kind !== 'command') return;
  const { command, placement } = event;
  if (programOf(command) === 'git') checkout.version = pinOf(command, true) ?? checkout.version;
  if (!/^(cp|mv|rsync|ln|touch|tar|unzip)$/.test(programOf(command))) return;
  const [source, target = ''] = command.argv.slice(-2).map(({ value }) => resolveAgainst(value, placement));
  (source === `${checkout.folder}/${SAMPLE}` ? checkout.inventories : checkout.added).push(target);
}

function inFlow(events: readonly Event[]): MissingPath[] {
  let checkout: Checkout | undefined;
  return events.flatMap((event) => {
    const cloned = event.kind === 'command' ? checkoutOf(event.command) : undefined;
    const current = (checkout = cloned ?? checkout);
    if (!current || cloned) return [];
    const missing =
      event.kind === 'command'
        ? neededBy(event.command).flatMap((word) => missingIn(current, word, event.placement))
        : [];
    noteChanges(current, event);
    return missing;
  });
}

export function missingKubesprayPaths(model: Model): MissingPath[] {
  const flows = new Set(model.of(kubesprayFlows).pins.map(({ placement }) => placement.flow));
  const events = model.artifacts.events.filter(({ placement: { flow } }) => flows.has(flow) && !flow.isolated);
  const found = [...groupBy(events, ({ placement }) => placement.flow).values()].flatMap(inFlow);
  // A checkout inside the repository may be one that is committed, with files of its own.
  return found.filter(({ word }) => !model.repository.has(joinPath(word.value)) || word.value.startsWith('/'));
}
