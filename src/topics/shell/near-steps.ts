import { joinedWords, programOf, type Command } from '../../artifacts/command.js';
import type { CommandEvent } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import { anyHostOf, hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, foldersUpFrom, joinPath } from '../../text/paths.js';
import { lineAt } from '../../text/span.js';
import { escapeRegExp } from '../../text/text.js';
import { didYouMean } from '../../text/wording.js';
import { isSlipFor } from './file-names.js';
import type { NeededFile } from './needed-files.js';
import { COPY_VALUES, operandsOf } from './operands.js';
import { buildingCommands, buildingEvents, isLaterInRun } from './scope.js';

function commandsBefore(model: Model, event: CommandEvent, words: RegExp): Command[] {
  return hostAt(model, event)
    .ownSteps(words)
    .flatMap((step) => (step.kind === 'command' && isLaterInRun(event, step) ? step.command : []));
}

function mayBeMade(model: Model, event: CommandEvent, folder: string): boolean {
  const name = escapeRegExp(baseName(folder));
  const makes = String.raw`^(mkdir|virtualenv|python\S* -m venv|cp|mv|ln|rsync|scp|tar|unzip|git) (.*[ /])?(${name}/?( |$)|\uE000$)|^(mkdir|git) .*\b${name}\b|^(tar|unzip) `;
  return model.repository.hasFolderNamed(baseName(folder)) || anyHostOf(model, event).names(new RegExp(makes));
}

/** A step has made a folder for such files, under another name. */
export function madeBeside(model: Model, { path, event }: NeededFile): Mistake | undefined {
  const folders = foldersUpFrom(folderOf(joinPath(path.value))).filter((folder) => /\w/.test(folder));
  if (path.hasHoles || folders.length === 0) return undefined;
  const makers = commandsBefore(model, event, /^(mkdir|cp -\w*[rRa]\w*|virtualenv|python\S* -m venv) /);
  const madeBy = ({ argv }: Command): string => joinPath(argv.at(-1)?.value ?? '');
  for (const maker of makers) {
    const made = madeBy(maker);
    const isOfItsKind = (folder: string): boolean =>
      /venv /.test(joinedWords(maker.argv))
        ? joinPath(path.value) === `${folder}/bin/activate`
        : /inventory\/sample\/? /.test(joinedWords(maker.argv)) && baseName(folderOf(folder)) === 'inventory';
    const folder = folders.find(
      (one) =>
        one !== made &&
        folderOf(one) === folderOf(made) &&
        (isOfItsKind(one) || isSlipFor(baseName(one), baseName(made))) &&
        !mayBeMade(model, event, one),
    );
    if (
      folder !== undefined &&
      maker.placement.cwd === event.placement.cwd &&
      !/\uE000/.test(made) &&
      !folder.endsWith('/sample')
    )
      return {
        at: path.at,
        message: `nothing makes \`${folder}\`${didYouMean(made)}`,
        related: { at: maker.at, message: 'this one is made' },
      };
  }
  return undefined;
}

/** A download of that name is printed, and not saved. */
export function printedInstead(model: Model, { path, event }: NeededFile): Mistake | undefined {
  const download = new RegExp(String.raw`^curl( -[fsSLk]+)* https?:\S+/${escapeRegExp(baseName(path.value))}$`);
  const curl = commandsBefore(model, event, /^curl /).find(
    ({ argv, at }) => download.test(joinedWords(argv)) && !/[|>`(\\]/.test(lineAt(at)),
  );
  return (
    curl && {
      at: path.at,
      message: `nothing writes \`${path.display}\``,
      related: { at: curl.at, message: 'without `-O`, curl only prints it' },
    }
  );
}

/** Files that `scp` fetches from one folder of another machine, and that the run writes to another. */
export function missingRemoteFiles(model: Model): Mistake[] {
  const copies = model.of(buildingCommands).filter(({ command }) => programOf(command) === 'scp');
  return copies.flatMap((event) => {
    const [source] = operandsOf(event.command.argv.slice(1), COPY_VALUES.scp);
    const path = source?.match(/^[^/]+:(\/[\w./-]*(?:join|token)[\w.-]*)$/)?.groups[1];
    if (!path || path.value.startsWith('/var/')) return [];
    const isElsewhere = ({ placement }: Pick<CommandEvent, 'placement'>): boolean =>
      placement.machine?.id !== event.placement.machine?.id;
    const writes = (model.of(buildingEvents).get(event.placement.flow) ?? [])
      .filter((step) => step.kind === 'write')
      .filter(
        (write) =>
          isElsewhere(write) && write.at.file !== event.at.file && /join|token/.test(baseName(write.destination)),
      );
    const [write] = writes;
    const isNamedElsewhere = anyHostOf(model, event)
      .steps(new RegExp(escapeRegExp(path.value)))
      .some(({ event: step }) => step.at.file !== event.at.file);
    return write && !isNamedElsewhere && writes.every(({ destination }) => /^\/[\w./-]+$/.test(destination))
      ? {
          at: path.at,
          message: `nothing writes \`${path.value}\` on the other machine${didYouMean(write.destination)}`,
          related: { at: write.at, message: 'this file is written' },
        }
      : [];
  });
}
