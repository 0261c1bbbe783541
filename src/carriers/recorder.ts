import type { Artifacts } from '../artifacts/artifacts.js';
import { programOf, type Command } from '../artifacts/command.js';
import type { Event, OnFailure, Opaque, Sequence } from '../artifacts/event.js';
import type { FileArtifact } from '../artifacts/file.js';
import { aloneIn, type Flow, type Placed } from '../artifacts/placement.js';
import { codeOf } from '../artifacts/references.js';
import type { Clearance, Slip } from '../artifacts/slip.js';
import { spanKey } from '../text/span.js';
import { getOrCreate } from '../values/collections.js';
import type { Vocabulary } from './vocabulary.js';

/** These install what their names say, and no more. */
const KNOWN_SCRIPT = /get\.docker\.com|get-helm/;
const CONFIG_OR_TEMPLATE = /\.(toml|conf|j2|tftpl|tpl|tmpl)$/;
const SCRIPT = /^\uE000$|\.(ba)?sh$|^(ba)?sh$|^ansible-(pull|galaxy)$/;

/** Numbers the steps of one entry file as events. */
export class Recorder {
  #sequence: Sequence = { follows: [] };
  #onFailure: OnFailure = 'unnoticed';
  readonly #slips = new Map<Flow, Set<string>>();

  constructor(
    private readonly found: Artifacts,
    private readonly vocabulary: Vocabulary,
  ) {}

  get onFailure(): OnFailure {
    return this.#onFailure;
  }

  /** Records steps whose failure has this outcome. */
  failing<T>(onFailure: OnFailure, work: () => T): T {
    const outer = this.#onFailure;
    this.#onFailure = onFailure;
    try {
      return work();
    } finally {
      this.#onFailure = outer;
    }
  }

  command(command: Command): void {
    const { at, placement, remote, argv, inherited } = command;
    this.found.commands.push(command);
    this.found.events.push({ kind: 'command', command, at, placement, ...this.#next() });
    const isUnseen = remote
      ? !KNOWN_SCRIPT.test(remote.url.value)
      : inherited !== undefined || SCRIPT.test(programOf(command));
    // A declared machine is not set up by the pods that it deploys.
    const isPod = placement.flow.declaresMachine === true && command.container !== undefined;
    if (isUnseen && !isPod && !placement.flow.isolated && !this.vocabulary.all('owns').some((owns) => owns(command)))
      this.opaque({ at, placement, what: `\`${argv[0]?.display ?? ''}\`` });
  }

  /** A config or a template that no step is seen to put in place may get there in a way that we do not follow. */
  file(file: FileArtifact): void {
    const { path = '', destination, text, placement } = file;
    this.found.files.push(file);
    if (destination === undefined && CONFIG_OR_TEMPLATE.test(path))
      this.opaque({ at: text.at, placement: aloneIn(placement.flow), what: path, words: () => codeOf(text.value) });
  }

  write(destination: string, { at, placement }: Placed, file?: FileArtifact): void {
    this.found.events.push({ kind: 'write', destination, file, at, placement, ...this.#next() });
  }

  opaque(step: Opaque): void {
    this.found.events.push({ kind: 'opaque', ...step, ...this.#next() });
  }

  /** Once for each place and flow, however often a loop or a function comes by. */
  slip(slip: Slip | Clearance): void {
    const seen = getOrCreate(this.#slips, slip.placement.flow, () => new Set<string>());
    const key = `${slip.kind} ${spanKey(slip.at)}`;
    if (!seen.has(key)) this.found.slips.push(slip.kind === 'cleared' ? slip : { ...slip, onFailure: this.#onFailure });
    seen.add(key);
  }

  /** Records steps that have no order relative to those around them, unless they follow them. */
  apart(work: () => void, follows: readonly Sequence[] = []): Sequence {
    const [outer, own] = [this.#sequence, { follows }];
    this.#sequence = own;
    try {
      this.failing('unnoticed', work);
    } finally {
      this.#sequence = outer;
    }
    return own;
  }

  #next(): Pick<Event, 'sequence' | 'order' | 'onFailure'> {
    return { sequence: this.#sequence, order: this.found.events.length, onFailure: this.#onFailure };
  }
}
