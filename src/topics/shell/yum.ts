import { joinedWords, mayHideFlags } from '../../artifacts/command.js';
import type { CommandEvent, WriteEvent } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { writtenAt } from '../../text/span.js';
import { HOLE } from '../../text/text.js';
import { isImplied } from '../../values/guard.js';
import { namedManager } from './packages.js';
import { buildingCommands, isLaterInRun, machineAt, stepsAround } from './steps.js';

const INSTALLS_NODE = /^(yum|dnf) (-\S+ )*install .*\bkube(adm|let)\b/;
const EXCLUDES = /^[ \t]*exclude(pkgs)?[ \t]*[=:].*\bkube(\*|let|adm)/m;

function againstSource(model: Model, install: CommandEvent, source: WriteEvent): Mistake[] {
  const { at, command } = install;
  const content = source.file?.text.value ?? '';
  // A module's own arguments are only in its task.
  const given = `${joinedWords(command.argv)} ${command.spelling ? '' : writtenAt(at)}`;
  const related = { at: source.file?.text.match(EXCLUDES)?.whole.at ?? source.at, message: 'the repository' };
  const isChanged = machineAt(model, install).names(
    /^(sed|crudini) .*\.repo\b|config-manager .*(setopt|enable|--save)/,
  );
  if (
    isChanged ||
    /setopt|\bargs:/.test(given) ||
    command.argv.some((word) => word.value.startsWith(HOLE) && mayHideFlags(word))
  )
    return [];
  const [id, ...others] = [...content.matchAll(/^\[(.+)\]/gm)].map(([, name = '']) => name);
  if (id === undefined || others.length > 0 || id.includes(HOLE)) return [];
  if (/^enabled ?= ?0$/m.test(content) && !/enablerepo|--repo/.test(given))
    return [{ at, message: `the repository \`${id}\` is not enabled, and this does not enable it`, related }];
  if (!EXCLUDES.test(content) && !EXCLUDES.test(writtenAt(source.at))) return [];
  const lifted = /disable_?excludes?[=: ]+["']?(\S*?)["',}]*(\s|$)/.exec(given)?.[1];
  if (lifted === undefined)
    return [
      {
        at,
        message: `the repository excludes these packages, and this does not disable the excludes of \`${id}\``,
        related,
      },
    ];
  return /^[\w-]+$/.test(lifted) && lifted !== id && lifted !== 'all'
    ? [{ at, message: `the repository that excludes these packages is \`${id}\`, and not \`${lifted}\``, related }]
    : [];
}

/** Installs of a node's packages that the run's own repository file keeps yum from finding. */
export function excludedPackages(model: Model): Mistake[] {
  return model.of(buildingCommands).flatMap((install) => {
    if (!INSTALLS_NODE.test(joinedWords(install.command.argv)) || namedManager(install.command) !== 'yum') return [];
    const source = stepsAround(model, install)
      .filter((event) => event.kind === 'write')
      .findLast(
        (write) => /^\/etc\/yum\.repos\.d\/.*(kube|k8s)/i.test(write.destination) && isLaterInRun(install, write),
      );
    return source && isImplied(source.placement.guards, install.placement.guards)
      ? againstSource(model, install, source)
      : [];
  });
}
