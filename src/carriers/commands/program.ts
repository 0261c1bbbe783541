import type { Command } from '../../artifacts/command.js';
import type { Text } from '../../text/text.js';
import type { Unwrapper } from '../unwrapper.js';

/** Follows what one program does. Returns true if it is only a wrapping, or only prints, and so is not recorded. */
export type Program = (command: Command, args: readonly Text[], unwrapper: Unwrapper) => boolean;

export type Programs = Readonly<Record<string, Program>>;
