import { programOf } from '../../artifacts/command.js';
import { asUser } from '../../artifacts/placement.js';
import type { Carrier } from '../carrier.js';
import { COPIERS } from './copies.js';
import { DOWNLOADERS } from './downloads.js';
import { EDITORS } from './editors.js';
import { FINDERS } from './find.js';
import { APPLIERS, bundledKubectl } from './kubectl.js';
import { PRINTERS } from './printers.js';
import type { Program } from './program.js';
import { REMOTE_RUNNERS } from './remote.js';
import { runByPath, SHELLS } from './shells.js';
import { WRAPPERS } from './wrappers.js';

const PROGRAMS: ReadonlyMap<string, Program> = new Map(
  [WRAPPERS, SHELLS, REMOTE_RUNNERS, PRINTERS, COPIERS, DOWNLOADERS, EDITORS, FINDERS, APPLIERS].flatMap((programs) =>
    Object.entries(programs),
  ),
);

/** Follows the everyday programs that run other commands or that write, copy and edit files. */
export const commandCarrier: Carrier = {
  name: 'command',
  command(command, unwrapper) {
    if (command.remote) return false;
    const isUnknownSudo = /^\$\{?(sudo(_cmd)?|echo|dry_?run)\}?$/i.test(command.argv[0]?.display ?? '');
    // `$SUDO` may be empty, as is the `$ECHO` of a dry run, so no variable is sure to be dropped.
    const name = isUnknownSudo ? 'env' : programOf(command);
    const program = unwrapper.workspace.vocabulary.binaries.has(name) ? bundledKubectl : PROGRAMS.get(name);
    const given = isUnknownSudo ? { ...command, placement: asUser(command.placement, undefined) } : command;
    return program ? program(given, command.argv.slice(1), unwrapper) : runByPath(command, command.argv, unwrapper);
  },
};
