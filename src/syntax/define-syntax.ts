import { unified } from 'unified';
import { VFile } from 'vfile';
import type { Span } from '../text/span.js';
import type { Text } from '../text/text.js';
import { getOrCreate } from '../values/collections.js';

/** A parser's time and memory go with the number of tokens, which a file's size says little about. */
const MAX_TOKENS = 200_000;
const TOKEN = /\w+|[^\w \t]/g;

export interface Problem {
  readonly message: string;
  readonly at: Span;
  /** The real tool would refuse the text too. If not, the limit is ours or the text is a template. */
  readonly certain: boolean;
}

export interface Parsed<Tree> {
  readonly tree: Tree;
  readonly problems: readonly Problem[];
}

export type ReportProblem = (message: string, at: Span, certain?: boolean) => void;

export interface Syntax<Tree> {
  readonly name: string;
  /** Steps on the text before it is parsed, such as masking what a template leaves open. */
  readonly prepare?: readonly ((text: Text) => Text)[];
  readonly parse: (text: Text, report: ReportProblem) => Tree;
  /** Steps on the tree, such as checks that the grammar does not make. */
  readonly refine?: readonly ((tree: Tree, report: ReportProblem) => Tree)[];
  /** What counts toward the limit on tokens, if not every word and mark. A global pattern. */
  readonly token?: RegExp;
  /** The tree of a text that is too long or nested too deeply to parse. */
  readonly empty: (text: Text) => Tree;
}

interface Root<Tree> {
  readonly type: 'root';
  readonly tree: Tree;
}

declare module 'vfile' {
  interface DataMap {
    text: Text;
  }
}

declare module 'vfile-message' {
  interface VFileMessage {
    span?: Span;
  }
}

/** Builds a unified processor for a syntax. The function that it returns parses each text once. */
export function defineSyntax<Tree>(syntax: Syntax<Tree>): (text: Text) => Parsed<Tree> {
  const reporterFor =
    (file: VFile): ReportProblem =>
    (message, at, certain = true) => {
      Object.assign(file.message(message, { source: syntax.name }), { span: at, fatal: certain });
    };

  const processor = unified();
  processor.parser = (_, file): Root<Tree> => {
    const text = (syntax.prepare ?? []).reduce((current, step) => step(current), file.data.text as Text);
    return { type: 'root', tree: syntax.parse(text, reporterFor(file)) };
  };
  for (const step of syntax.refine ?? []) {
    processor.use(() => (root, file): Root<Tree> => {
      return { type: 'root', tree: step((root as Root<Tree>).tree, reporterFor(file)) };
    });
  }
  processor.freeze();

  const abandon = (text: Text, excess: string): Parsed<Tree> => {
    const message = `the ${syntax.name} ${excess} to read`;
    const { at } = text.slice(0, 1);
    at.file.limitsMet.add(message);
    return { tree: syntax.empty(text), problems: [{ message, at, certain: false }] };
  };

  const run = (text: Text): Parsed<Tree> => {
    if (hasTooMany(syntax.token ?? TOKEN, text.value)) return abandon(text, `has over ${MAX_TOKENS} tokens, too many`);
    const file = new VFile({ value: text.value, data: { text } });
    try {
      const { tree } = processor.runSync(processor.parse(file), file) as Root<Tree>;
      const problems = file.messages.map(({ reason, span, fatal }) => {
        return { message: reason, at: span ?? text.at, certain: fatal === true };
      });
      return { tree, problems };
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return abandon(text, 'is nested too deeply');
    }
  };

  const parsed = new WeakMap<Text, Parsed<Tree>>();
  return (text) => getOrCreate(parsed, text, () => run(text));
}

function hasTooMany(token: RegExp, source: string): boolean {
  if (source.length <= MAX_TOKENS) return false;
  const matches = source.matchAll(token);
  for (let count = 0; count <= MAX_TOKENS; count++) if (matches.next().done) return false;
  return true;
}
