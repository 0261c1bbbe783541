import { inheritedName } from '../../artifacts/inherited.js';
import type { UnsetRead } from '../../artifacts/slip.js';
import { lineAt, writtenAt } from '../../text/span.js';
import { escapeRegExp, HOLE, type Text } from '../../text/text.js';
import type { Shell, ShellFunction } from './shell.js';

type FirstRead = Pick<UnsetRead, 'at' | 'placement' | 'isClosed' | 'isLoaded' | 'setOutside'> & {
  readonly mayRepeat: boolean;
  readonly callee: ShellFunction | undefined;
};

/** Notes which variables one shell sets, and which it expands before that. */
export class VariableLog {
  readonly scripts = new Set<Text>();
  readonly #assigned = new Map<string, Text>();
  readonly #reads = new Map<string, FirstRead>();

  constructor(private readonly shell: Shell) {}

  assign(name: Text): void {
    if (this.#assigned.has(name.value)) return;
    this.#assigned.set(name.value, name);
    // Which of two functions runs first may depend on what we cannot tell.
    const [read, callee] = [this.#reads.get(name.value), this.shell.callees.at(-1)];
    if (callee && read?.callee !== callee) this.#reads.delete(name.value);
  }

  readUnset(name: string, written: Text): void {
    const { state, placement, progress, loopDepth, callees } = this.shell;
    if (this.#reads.has(name) || this.#assigned.has(name) || placement.inContainer) return;
    const outer = progress.shells.at(-2)?.lookUp(name);
    // `NAME=${NAME:-x}` is there for a caller's export, which reaches this shell too.
    if (outer && state.rest === 'inherited' && takesOwnValue(outer.name)) return;
    this.#reads.set(name, {
      at: written.at,
      placement,
      isClosed: state.rest === 'nothing' && !progress.shells.some(({ state: { rest } }) => rest === 'unseen'),
      isLoaded: state.rest === 'unseen',
      setOutside: outer?.items.some(({ length }) => length > 0) ? outer.name.at : undefined,
      mayRepeat: loopDepth > 0,
      callee: callees.at(-1),
    });
  }

  /** To be called when the shell has ended. */
  record(): void {
    const scripts = [...this.scripts];
    for (const [name, { mayRepeat, at, placement, isClosed, isLoaded, setOutside }] of this.#reads) {
      const later = this.#assigned.get(name);
      if (later && (mayRepeat || takesOwnValue(later))) continue;
      this.shell.unwrapper.found.unsetReads.push({
        at,
        placement,
        isClosed,
        isLoaded,
        setOutside,
        name,
        scripts,
        setLater: later?.at,
      });
    }
    this.#recordEarlyExpansions();
  }

  /** The text of this shell sets a variable, and the shell that wrote the text has already put its own in. */
  #recordEarlyExpansions(): void {
    const { text, placement } = this.shell.script;
    if (this.#assigned.size === 0) return;
    for (const { whole } of text.matchAll(new RegExp(HOLE))) {
      const name = this.#assigned.get(inheritedName(whole.holes[0]) ?? '');
      const { at } = whole;
      if (!name || name.at.file !== at.file || name.at.start > at.start || takesOwnValue(name)) continue;
      // A template's own look-up of the environment is meant to come first.
      if (!writtenAt(at).includes('$')) continue;
      this.shell.unwrapper.record.slip({
        kind: 'early expansion',
        at,
        placement,
        message: `\`$${name.value}\` is expanded by the shell that writes this text, where it is not set`,
        related: { at: name.at, message: 'it is set here, when the text is run' },
      });
    }
  }
}

/** `PATH=$PATH:/opt/bin` */
function takesOwnValue({ at, value }: Text): boolean {
  return new RegExp(String.raw`\$\{?${escapeRegExp(value)}\b`).test(lineAt(at));
}
