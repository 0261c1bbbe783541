import type { Text } from '../../text/text.js';
import { isKnown, unknown, type Value } from '../../values/value.js';
import { parseWords, unseen, wordOf, type Word } from './words.js';

const MAX_IMPORTS = 1000;
const MAX_IMPORTED_WORDS = 100_000;

/** A line of a server block, with the braces that it opens. */
export interface Directive {
  readonly name: Word;
  /** All its other words, braces included: each plugin reads them in its own way. */
  readonly words: readonly Word[];
}

export interface BlockSyntax {
  readonly keys: readonly Word[];
  readonly hasBraces: boolean;
  readonly directives: readonly Directive[];
}

export interface MissingImport {
  readonly name: Word;
  /** The snippet of that name, if it is defined too late. */
  readonly snippet: Word | undefined;
}

export interface Refusal {
  readonly at: Value<unknown>;
  readonly message: string;
  /** If not, a template may mend it or the limit is ours. */
  readonly certain: boolean;
}

export interface CorefileSyntax {
  /** Up to the refusal, if there is one. */
  readonly blocks: readonly BlockSyntax[];
  /** A template or an import that we cannot see may add server blocks. */
  readonly hasGaps: boolean;
  readonly missingImports: readonly MissingImport[];
  readonly refusal: Refusal | undefined;
}

/** The files that the argument of `import` names. Absent where it is proved that there is none. */
export type ImportResolver = (pattern: string) => Value<readonly Text[]>;

class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

/** Follows CoreDNS's parser, which splices imports in as tokens and stops at the first fault. */
class Parser {
  readonly blocks: BlockSyntax[] = [];
  readonly unresolved: { name: Word; isMissing: boolean }[] = [];
  readonly snippets = new Map<string, { name: Word; words: readonly Word[] }>();
  hasGaps = false;
  /** The next word is the last. */
  readonly #pending: Word[] = [];
  readonly #resolve: ImportResolver;
  #last: Word | undefined;
  #openQuote: Value<unknown> | undefined;
  #isTemplate = false;
  #imports = 0;
  #importedWords = 0;

  constructor(text: Text, resolve: ImportResolver) {
    this.#resolve = resolve;
    this.#push(this.#scan(text));
  }

  run(): void {
    for (let first = this.#take(); first; first = this.#take()) {
      if (first.value === 'import' && first.startsLine) this.#import(first);
      else this.#serverBlock(first);
    }
  }

  #serverBlock(first: Word): void {
    const keys = first.value === '{' ? [] : this.#keys(first);
    const open = first.value === '{' ? first : this.#peek()?.value === '{' ? this.#take() : undefined;
    if (!open && !isKnown(first)) {
      this.hasGaps = true;
    } else if (keys.length === 1 && /^\(.*\)$/.test(first.value) && this.#peek()) {
      this.#snippet(first, open);
    } else {
      const directives: Directive[] = [];
      this.blocks.push({ keys, hasBraces: open !== undefined, directives });
      for (let name = this.#take(); name && name.value !== '}'; name = this.#take()) {
        if (name.value === 'import') this.#import(name);
        else directives.push({ name, words: this.#restOfDirective() });
      }
      // At the end of the file, the `}` of a plugin's block closes the server block too.
      if (open && this.#last?.value !== '}') this.#refuseUnclosed(open);
    }
  }

  #keys(first: Word): Word[] {
    const keys: Word[] = [];
    for (let key: Word | undefined = first; key;) {
      const continues: boolean = key.value.endsWith(',');
      if (key.value !== '') keys.push(continues ? wordOf(key.text.slice(0, key.value.length - 1), false) : key);
      const next = this.#peek();
      const isLast = !next || next.value === '{';
      if (continues && isLast) this.#refuse(key, `another zone must follow the comma of \`${key.text.display}\``);
      key = isLast || (next.startsLine && !continues) ? undefined : this.#take();
    }
    return keys;
  }

  #restOfDirective(): Word[] {
    const words: Word[] = [];
    const opened: Word[] = [];
    for (let word = this.#peek(); word; word = this.#peek()) {
      if (word.startsLine && word.value !== '{' && opened.length === 0) break;
      const before = this.#last;
      this.#take();
      if (word.value === '{') opened.push(word);
      else if (word.value === '}' && !opened.pop()) this.#refuse(word, describeEarlyBrace(word, before));
      if (word.value === 'import' && word.startsLine) this.#import(word);
      else words.push(word);
    }
    if (opened[0]) this.#refuseUnclosed(opened[0]);
    return words;
  }

  #snippet(name: Word, open: Word | undefined): void {
    const key = name.value.slice(1, -1);
    if (this.snippets.has(key)) this.#refuse(name, `the snippet \`${key}\` is defined twice`);
    if (!open) this.#refuse(name, `the snippet \`${key}\` needs braces`);
    const words: Word[] = [];
    for (let depth = 1; ;) {
      const word = this.#take() ?? this.#refuseUnclosed(open);
      depth += word.value === '{' ? 1 : word.value === '}' ? -1 : 0;
      if (depth === 0) break;
      words.push(words.length === 0 ? { ...word, startsLine: true } : word);
    }
    this.snippets.set(key, { name, words });
  }

  #import(keyword: Word): void {
    const args: Word[] = [];
    for (let word = this.#peek(); word && !word.startsLine; word = this.#peek()) args.push(this.#take() ?? word);
    const [name] = args;
    if (!name || (args.length > 1 && args.every(isKnown))) {
      this.#refuse(keyword, '`import` takes exactly one file, pattern or snippet');
    }
    const words = this.snippets.get(name.value)?.words ?? this.#importFiles(name);
    this.#importedWords += words.length;
    if (++this.#imports > MAX_IMPORTS || this.#importedWords > MAX_IMPORTED_WORDS) {
      const message = `more than ${MAX_IMPORTS} imports or ${MAX_IMPORTED_WORDS} imported words`;
      throw new Refused({ at: name, message, certain: false });
    }
    this.#push(words);
  }

  #importFiles(name: Word): readonly Word[] {
    if (isKnown(name) && /\*.*\*|\?.*\?|\[[^[]*\]/.test(name.value)) {
      this.#refuse(name, `the pattern \`${name.value}\` may hold only one wildcard`);
    }
    const files = isKnown(name) ? this.#resolve(name.value) : name;
    if (files.state === 'known') return files.value.flatMap((file) => this.#scan(file));
    this.unresolved.push({ name, isMissing: files.state === 'absent' });
    return [wordOf(unseen('imported'), true)];
  }

  #scan(text: Text): readonly Word[] {
    const { tree, problems } = parseWords(text);
    const [problem] = problems;
    if (problem) this.#openQuote ??= unknown(problem.message, problem);
    this.#isTemplate ||= tree.some(mayHoldBraces);
    return tree;
  }

  #push(words: readonly Word[]): void {
    for (const word of words.toReversed()) this.#pending.push(word);
  }

  #peek(): Word | undefined {
    return this.#pending.at(-1);
  }

  #take(): Word | undefined {
    const word = this.#pending.pop();
    this.#last = word ?? this.#last;
    return word;
  }

  #refuseUnclosed(open: Word): never {
    if (this.#openQuote) this.#refuse(this.#openQuote, 'this quote is never closed, so it takes the rest of the file');
    this.#refuse(open, 'this `{` is never closed');
  }

  #refuse(at: Value<unknown>, message: string): never {
    throw new Refused({ at, message, certain: !this.#isTemplate });
  }
}

const CONTROL_TAG = /^(\{%[-+\s]|%\{[~\s]|\{\{-?\s*(if|range|with|include|template)\b|\(if |<%)/;

function mayHoldBraces(word: Word): boolean {
  if (isKnown(word) || !word.at || word.isQuoted) return false;
  const standsAlone = word.startsLine && !/\w[.:]|[.:]\w/.test(word.value);
  return standsAlone || word.text.holes.some((hole) => CONTROL_TAG.test(hole.written));
}

function describeEarlyBrace({ at }: Word, before: Word | undefined): string {
  const isFolded = at && before?.at?.file === at.file && at.file.content.slice(before.at.end, at.start).includes('\n');
  const fault = 'the `}` of a server block cannot share a line with a plugin';
  return isFolded ? `${fault}, and YAML joins these lines into one: start the value with \`|\`` : fault;
}

export function parseCorefile(text: Text, resolve: ImportResolver = () => unknown('not at hand')): CorefileSyntax {
  const parser = new Parser(text, resolve);
  let refusal: Refusal | undefined;
  try {
    parser.run();
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    refusal = error.refusal;
  }
  const missingImports = parser.unresolved.flatMap(({ name, isMissing }) => {
    const snippet = parser.snippets.get(name.value)?.name;
    return isMissing || snippet ? [{ name, snippet }] : [];
  });
  return { blocks: parser.blocks, hasGaps: parser.hasGaps, missingImports, refusal };
}
