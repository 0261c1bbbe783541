import { noArtifacts, type Artifacts } from '../artifacts/artifacts.js';
import type { Command } from '../artifacts/command.js';
import type { FileArtifact } from '../artifacts/file.js';
import type { Manifest } from '../artifacts/manifest.js';
import { aloneIn, type Flow, type Placement } from '../artifacts/placement.js';
import { findInRepository, resolveAgainst } from '../artifacts/repository-path.js';
import { Journal } from '../source/journal.js';
import { sameSpan, spanKey, type Span } from '../text/span.js';
import { HOLE, type Text } from '../text/text.js';
import type { Script } from './carrier.js';
import { Disk } from './disk.js';
import { Recorder } from './recorder.js';
import type { Workspace } from './workspace.js';

/** Carriers within carriers, scripts that call scripts, includes. */
const MAX_NESTING = 40;
const MAX_WRAPPERS = 5 * MAX_NESTING;

/** Takes one entry file apart, handing whatever comes out of one carrier to all the others. */
export class Unwrapper {
  readonly found: Artifacts = noArtifacts();
  /** Kept apart, since all this work is dropped if the entry turns out to be part of another. */
  readonly journal = new Journal();
  /** Files of the repository that this entry runs, copies or renders. They are not also read on their own. */
  readonly used = new Set<string>();
  readonly #disk = new Disk();
  readonly #pending: { file: FileArtifact; depth: number; origins: readonly Text[] }[] = [];
  readonly #consumed = new Set<FileArtifact>();
  /** The places of the scripts that the flow itself runs on a machine. */
  readonly #executed = new Set<string>();
  #depth = 0;
  #wrappers = 0;
  /** The files that the one being unwrapped came out of, and that one. */
  #origins: readonly Text[] = [];

  readonly record: Recorder;

  constructor(readonly workspace: Workspace) {
    this.record = new Recorder(this.found, workspace.vocabulary);
  }

  /** The file that a command would find at a path: one written earlier in its flow, or one of the repository's. */
  open(path: string, placement: Placement): FileArtifact | undefined {
    const written = this.#disk.read(resolveAgainst(path, placement), placement);
    if (written) return written;
    const found = findInRepository(this.workspace.repository, path, placement);
    return found === undefined ? undefined : this.include(found, placement);
  }

  /** Each content that its flow may have written to a path so far, oldest first. */
  written(path: string, placement: Placement): FileArtifact[] {
    // Two paths of which nothing is known are not the same one.
    return path === HOLE ? [] : this.#disk.readAll(resolveAgainst(path, placement), placement);
  }

  /** What an earlier machine of a Vagrantfile has written to the folder that all of them share. */
  writtenByPeer(path: string, placement: Placement): FileArtifact | undefined {
    return path.startsWith('/vagrant/') ? this.#disk.readShared(path, placement) : undefined;
  }

  /** Starts a flow for steps that are switched off at a place. */
  switchedOffAt(place: Placement): Flow {
    const flow = { ...aloneIn(place.flow).flow, isSwitchedOff: true };
    this.#disk.branch(flow, place);
    return flow;
  }

  /** The files that its flow has written directly into a folder of the machine. */
  writtenIn(folder: string, placement: Placement): FileArtifact[] {
    return this.#disk.list(folder, placement);
  }

  /** A file of the repository, by its exact path, as a part of this entry. */
  include(path: string, placement: Placement): FileArtifact | undefined {
    const text = this.workspace.textOf(path);
    if (!text) return undefined;
    if (!placement.flow.isolated) this.used.add(path);
    return { text, placement, path };
  }

  /** Files are unwrapped when the entry has run to its end, so that only their last content counts. `at` is the step. */
  write(file: FileArtifact, at = file.text.at): void {
    const destination = file.destination === undefined ? undefined : resolveAgainst(file.destination, file.placement);
    const placed = { ...file, destination };
    if (destination !== undefined) {
      this.#disk.write(placed, destination);
      this.record.write(destination, { at, placement: file.placement }, placed);
    }
    // A script that copies itself would be read without end.
    if (!this.#origins.includes(file.text))
      this.#pending.push({ file: placed, depth: this.#depth, origins: this.#origins });
  }

  /** Forgets a file that `open` gave and that was moved or deleted: it is not read again at the end. */
  discard(file: FileArtifact): void {
    this.#disk.discard(file);
  }

  /** Notes that a file which `open` gave was run. It stays where it is, but is not read again at the end. */
  consume(file: FileArtifact): void {
    this.#consumed.add(file);
  }

  /** A wrapper hands on fewer words than it got, or a script, so only scripts count as levels. */
  run(command: Command): void {
    if (this.#wrappers >= MAX_WRAPPERS) {
      this.journal.notice(command.at, `a command is wrapped in more than ${MAX_WRAPPERS} others; it was not followed`);
      return;
    }
    this.#wrappers++;
    try {
      const isWrapping = this.workspace.carriers.some((carrier) => carrier.command?.(command, this));
      if (!isWrapping) this.record.command(command);
    } finally {
      this.#wrappers--;
    }
  }

  execute(script: Script): void {
    const isAssumed = this.#origins.some(({ at }) => sameSpan(at, script.text.at));
    if (script.placement.machine && !isAssumed) this.#executed.add(spanKey(script.text.at));
    this.nested(script.text.at, () => {
      for (const carrier of this.workspace.carriers) carrier.script?.(script, this);
    });
  }

  apply(manifest: Manifest): void {
    this.found.manifests.push(manifest);
    this.nested(manifest.data.at, () => {
      for (const carrier of this.workspace.carriers) carrier.manifest?.(manifest, this);
    });
  }

  /** Does work one level deeper, unless that is past the limit. */
  nested(at: Span, work: () => void): void {
    if (this.#depth >= MAX_NESTING) {
      this.journal.notice(at.file.path, `nested more than ${MAX_NESTING} levels deep; the rest was not followed`);
      return;
    }
    this.#depth++;
    try {
      work();
    } finally {
      this.#depth--;
    }
  }

  /** Unwraps the files written so far, and those that come out of them. */
  finish(): void {
    for (const { file, depth, origins } of this.#pending) {
      if (this.#consumed.has(file) || this.#disk.isReplaced(file)) continue;
      // The flow says where this script runs, so a copy that it only leaves somewhere does not run too.
      if (file.placement.machine && this.#executed.has(spanKey(file.text.at))) continue;
      this.#depth = depth;
      this.#origins = [...origins, file.text];
      this.nested(file.text.at, () => {
        this.record.apart(() => {
          const isWrapping = this.workspace.carriers.some((carrier) => carrier.file?.(file, this));
          if (!isWrapping) this.record.file(file);
        });
      });
    }
  }
}
