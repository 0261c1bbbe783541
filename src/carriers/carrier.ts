import type { Command, Environment } from '../artifacts/command.js';
import type { OnFailure } from '../artifacts/event.js';
import type { FileArtifact } from '../artifacts/file.js';
import type { Manifest } from '../artifacts/manifest.js';
import type { Placement } from '../artifacts/placement.js';
import type { Text } from '../text/text.js';
import type { Unwrapper } from './unwrapper.js';

/** Shell text to run now. */
export interface Script {
  readonly text: Text;
  readonly placement: Placement;
  readonly env: Environment;
  /** `$1` and on. Undefined if the caller is not in the repository. */
  readonly args?: readonly Text[] | undefined;
  readonly stdin?: FileArtifact | undefined;
  /** Whether `/bin/sh` runs it. Where this is not given, its `#!` line tells. */
  readonly isForSh?: boolean | undefined;
  /** What comes of its status, where that is not up to the step that runs it. */
  readonly onFailure?: OnFailure | undefined;
  /** Its shell is started with `-e`. */
  readonly isStrict?: boolean | undefined;
}

/** A format that holds files, commands or machines. It implements the hooks that it needs. */
export interface Carrier {
  readonly name: string;
  /** Returns true if the file is only a wrapping, which no other carrier and no reader should see. */
  file?(file: FileArtifact, unwrapper: Unwrapper): boolean;
  /** Returns true if the command is only a wrapping, as `sudo` is. */
  command?(command: Command, unwrapper: Unwrapper): boolean;
  script?(script: Script, unwrapper: Unwrapper): void;
  manifest?(manifest: Manifest, unwrapper: Unwrapper): void;
}
