import { joinedWords, programOf, type Command } from '../../artifacts/command.js';
import type { CommandEvent } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { wordsOf } from '../../hosts/mentions.js';
import type { Model } from '../../link/model.js';
import { HOLE } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { buildingCommands, isLaterInRun, machineAt } from './steps.js';
import { COMMON_PACKAGES, PACKAGE_TWINS, PACKAGES_OF_PROGRAMS } from './vocabulary.js';

const INSTALLS = /^(apt|apt-get|yum|dnf) (-\S+ )*install /;
const ADDS_SOURCE =
  /sources\.list|repos\.d|add-?repo|add-apt|apt-add|repositor|deb822|\.repo\b|^(rpm|dpkg) |^apt\b(?![- ](get|mark|install|update))/m;

/** Packages that no stock system has, with a word that their source would hold. */
const FOREIGN: readonly (readonly [name: RegExp, source: RegExp])[] = [
  [/^(containerd\.io|docker-ce)(=|$)/, /docker/i],
  [/^kube(adm|let)(=|$)/, /kube|k8s/i],
];

function packageInstalls(model: Model): CommandEvent[] {
  return model
    .of(buildingCommands)
    .filter(({ command }) => !command.placement.inContainer && INSTALLS.test(joinedWords(command.argv)));
}

/** Many packages differ from another only in a short first word, as `nfs-utils` and `dns-utils` do. */
function slipFor(word: string): string | undefined {
  const meant = nearest(word, COMMON_PACKAGES);
  const [first = ''] = word.split('-');
  return meant === undefined || (first.length <= 4 && !meant.startsWith(`${first}-`)) ? undefined : meant;
}

/** The family of the program or module that is written. Ansible's `package` stands for either. */
export function namedManager({ argv, spelling, module = '' }: Command): 'apt' | 'yum' | undefined {
  const name = spelling ? argv[0]?.value : /^(apt|yum|dnf)$/.exec(module)?.[0];
  return name === undefined ? undefined : name.includes('apt') ? 'apt' : 'yum';
}

function nameMeant(word: string, command: Command): string | undefined {
  const { argv, spelling } = command;
  const isApt = argv[0]?.value.startsWith('apt') === true;
  const separator = isApt ? '=' : '-';
  if (isApt && Object.hasOwn(PACKAGES_OF_PROGRAMS, word)) return PACKAGES_OF_PROGRAMS[word];
  if (spelling && /^[a-z][\w.-]+,$/.test(word)) return word.slice(0, -1);
  const [, glued, version] = /^(kube(?:let|adm|ctl))(\d.*|\uE000)$/.exec(word) ?? [];
  const isSeparatedBeside = argv.some(({ value }) => /^kube(let|adm|ctl)[-=]/.test(value));
  if (glued !== undefined && (version !== HOLE || isSeparatedBeside)) return `${glued}${separator}VERSION`;
  if (namedManager(command) !== undefined) {
    const pinned = /^(kube(?:let|adm|ctl)|containerd\.io|docker-ce)-\d+\.\d/.exec(word)?.[1];
    if (isApt && pinned !== undefined) return `${pinned}=VERSION`;
    // On Red Hat `conntrack` is provided too.
    const twin = PACKAGE_TWINS.find(([apt, rpm]) => (isApt ? rpm === word : apt === word && apt !== 'conntrack'));
    if (twin) return twin[isApt ? 0 : 1];
  }
  return COMMON_PACKAGES.includes(word) || !/^[a-z][a-z._-]+$/.test(word) ? undefined : slipFor(word);
}

/** Names that the package manager does not find. */
export function unknownPackages(model: Model): Mistake[] {
  return model.of(packageInstalls).flatMap(({ command, onFailure }) => {
    // The next command may be there for the other family.
    return (onFailure === 'expected' ? [] : command.argv.slice(2)).flatMap((word) => {
      const meant = nameMeant(word.value, command);
      return meant === undefined
        ? []
        : { at: word.at, message: `${programOf(command)} has no package \`${word.display}\`${didYouMean(meant)}` };
    });
  });
}

/** A part of it is unknown, and no site is written out whose path starts as that of another project. */
function mayBeAnySource(words: string): boolean {
  return words.includes(HOLE) && !/download\.docker\.com\/linux|:\/libcontainers:/.test(words);
}

/** Packages that are asked for before any step has added their source. */
export function packagesWithoutSource(model: Model): Mistake[] {
  return model.of(packageInstalls).flatMap((install) =>
    FOREIGN.flatMap(([name, source]): Mistake[] => {
      const word = install.command.argv.find(({ value }) => name.test(value));
      // Some systems with yum have kubeadm in their own repositories.
      if (!word || (word.value.startsWith('kube') && !programOf(install.command).startsWith('apt'))) return [];
      const host = machineAt(model, install);
      const steps = host.steps(ADDS_SOURCE).map(({ event }) => event);
      const providers = steps.filter(
        (event) => event.kind === 'opaque' || source.test(wordsOf(event)) || mayBeAnySource(wordsOf(event)),
      );
      const [late] = providers;
      const isTooEarly =
        late &&
        providers.every((event) => event.kind !== 'opaque' && isLaterInRun(event, install)) &&
        !host.names(/get\.docker\.com/);
      return isTooEarly
        ? [
            {
              at: word.at,
              message: `\`${word.display}\` is installed before its source is added`,
              related: { at: late.at, message: 'the source' },
            },
          ]
        : [];
    }),
  );
}
