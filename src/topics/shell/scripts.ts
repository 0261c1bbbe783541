import { programOf, type Command, type Spelling } from '../../artifacts/command.js';
import type { FileArtifact } from '../../artifacts/file.js';
import type { Model } from '../../link/model.js';
import { baseName, isShellName } from '../../text/paths.js';
import type { SourceFile } from '../../text/source-file.js';
import type { Span } from '../../text/span.js';
import { groupBy } from '../../values/collections.js';

/** An installer's command as a shell is given it. */
export interface InstallerLine extends Spelling {
  /** Its words are read as k3s's flags, which have rules of their own. */
  readonly isK3s: boolean;
  readonly command: Command;
}

/** A script file with installer commands, which reaches the shell just as it was saved. */
export interface InstallerScript {
  readonly file: SourceFile;
  readonly commands: readonly Span[];
}

const INSTALLER = /^(k3s|k3sup|k3d|kubeadm|ansible-playbook)$/;
/** For a command so garbled that its program is not the one meant. */
const SPELT_INSTALLER = /^(sudo\s+)?(k3s|k3sup|kubeadm|ansible-playbook)\s|^(INSTALL_)?K3S_\w+=/;
const FETCHES_INSTALLER = /^(sudo\s+)?(curl|wget)\s.*\bget\.k3s\.io/;

export function installerLines({ artifacts }: Model): InstallerLine[] {
  return artifacts.commands.flatMap((command) => {
    const { spelling, remote, stdin } = command;
    if (!spelling) return [];
    const program = programOf(command);
    const isK3s = program === 'k3s' || /\bk3s\b/.test((remote ?? stdin)?.url?.value ?? '');
    const isGarbledFetch = spelling.pasted.length > 0 && FETCHES_INSTALLER.test(asMeant(spelling.text.value));
    const isInstaller =
      isK3s || isGarbledFetch || INSTALLER.test(program) || SPELT_INSTALLER.test(asMeant(spelling.text.value));
    return isInstaller ? [{ ...spelling, isK3s, command }] : [];
  });
}

export function installerScripts(model: Model): InstallerScript[] {
  const places = model
    .of(installerLines)
    .filter(({ command }) => isRunAsSaved(command))
    .map(({ command }) => command.at);
  return [...groupBy(places, ({ file }) => file)].map(([file, commands]) => ({ file, commands }));
}

const DROPS_RETURNS = /\b(dos2unix|fromdos)\b|\bs\W\\+r\$?\W\W|\btr -d ["']?\\+r/;

/** Those with carriage returns that no other file's step or guide may take off first. */
export function scriptsWithReturns(model: Model): InstallerScript[] {
  const mayConvert = (script: SourceFile, { text: { value, at } }: FileArtifact): boolean =>
    at.file !== script &&
    (value.includes(baseName(script.path)) || value.includes('*.sh')) &&
    DROPS_RETURNS.test(value);
  return model
    .of(installerScripts)
    .filter(
      ({ file }) => file.saved.includes('\r') && !model.artifacts.entries.some((entry) => mayConvert(file, entry)),
    );
}

/** Vagrant's shell provisioner and Ansible's templates rewrite line ends on the way. */
function isRunAsSaved({ at: { file }, placement: { flow } }: Command): boolean {
  const isScript = isShellName(file.path) || (file.content.startsWith('#!') && !/\.(j2|ya?ml)$/.test(file.path));
  return isScript && !/^[Vv]agrantfile/.test(baseName(flow.entry.path));
}

/** A command without the invisible characters that hide its program. */
function asMeant(written: string): string {
  return written.replace(/[\u200b\u2060\ufeff]/g, '').trimStart();
}
