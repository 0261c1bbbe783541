import { programOf, type Command } from './command.js';
import type { FileArtifact } from './file.js';
import type { Placed } from './placement.js';

/** Steps that run one after another. A unit, or a script that is only put in place, has a sequence of its own. */
export interface Sequence {
  /** The sequences that have ended when this one starts. */
  readonly follows: readonly Sequence[];
}

/**
 * What comes of it if a step fails. `stops`: the steps after it are not run. `expected`: its author tests for that, or
 * forgives it. `unnoticed`: the run goes on as if it had worked.
 */
export type OnFailure = 'stops' | 'expected' | 'unnoticed';

interface Moment extends Placed {
  readonly onFailure: OnFailure;
  readonly sequence: Sequence;
  /** Its number among the events of its entry file. */
  readonly order: number;
}

export interface CommandEvent extends Moment {
  readonly kind: 'command';
  readonly command: Command;
}

export interface WriteEvent extends Moment {
  readonly kind: 'write';
  readonly destination: string;
  /** Undefined where the content is read in its place in the repository. */
  readonly file: FileArtifact | undefined;
}

/** A step that we cannot see into. */
export interface Opaque extends Placed {
  /** For messages, such as "the role `common`". */
  readonly what: string;
  /** What is written of it, if it may touch only what that names. Without it, it may touch anything. */
  readonly words?: (() => string) | undefined;
}

export interface OpaqueEvent extends Moment, Opaque {
  readonly kind: 'opaque';
}

/** One step on a machine. */
export type Event = CommandEvent | WriteEvent | OpaqueEvent;

/** A write that only records an edit of a file which we have not seen, and so does not create it. */
export function isEdit({ file }: WriteEvent): boolean {
  return (
    file?.history?.every(
      (command) => programOf(command) === 'sed' && command.argv.some(({ value }) => /^-(\w*i|-in-place)/.test(value)),
    ) === true
  );
}
