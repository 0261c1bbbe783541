import { joinedWords, type Command } from '../artifacts/command.js';
import type { Marks, Signs } from '../artifacts/marks.js';
import { baseName } from '../text/paths.js';
import { anyOf } from '../text/patterns.js';

/** Folders that every machine or node has. */
const COMMON_FOLDERS = ['tmp', 'root', 'etc', 'bin', 'opt', 'manifests', 'system', 'coredns'];

/** What the installers and topics have said of themselves, merged for the carriers. */
export class Vocabulary {
  readonly #call: RegExp;
  readonly #caption: RegExp;
  readonly #folders: ReadonlySet<string>;
  readonly binaries: ReadonlySet<string>;
  readonly fullCall: RegExp;
  readonly variable: RegExp;
  readonly playbook: RegExp;

  constructor(
    readonly installers: readonly Marks[],
    readonly topics: readonly Signs[],
  ) {
    const merged = (key: 'call' | 'fullCall' | 'caption' | 'variablePrefix' | 'playbook'): RegExp =>
      anyOf(installers.map((marks) => marks[key]));
    this.#call = new RegExp(`^[^#\\n]{0,400}(${merged('call').source})`, 'm');
    this.#caption = new RegExp(merged('caption'), 'g');
    this.#folders = new Set([...COMMON_FOLDERS, ...this.all('configFolder').map(baseName)]);
    this.binaries = new Set(this.all('binary'));
    this.fullCall = merged('fullCall');
    this.variable = merged('variablePrefix');
    this.playbook = merged('playbook');
  }

  /** One mark, from each installer that has it. */
  all<Key extends keyof Marks>(key: Key): NonNullable<Marks[Key]>[] {
    return this.installers.map((marks) => marks[key]).filter((mark) => mark !== undefined);
  }

  /** Such a text is worth a word if it cannot be read. */
  callsInstaller(text: string, isProse = false): boolean {
    return this.#call.test(isProse ? text.replace(this.#caption, '') : text);
  }

  runsInstaller(command: Command): boolean {
    return this.installers.some(({ owns }) => owns?.(command)) || this.callsInstaller(joinedWords(command.argv));
  }

  /** The URL of the install script that this is a copy of. */
  originOfCopy(script: string): string | undefined {
    return this.all('script').find(({ isCopy }) => isCopy(script))?.url;
  }

  /** Whether the target of a copy is a folder, as far as its name tells. */
  isFolder(path: string): boolean {
    return /(^|\/)(\.{0,2}|~|[\w.-]+\.d)$/.test(path) || this.#folders.has(baseName(path));
  }
}
