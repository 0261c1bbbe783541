import type { SourceFile } from '../text/source-file.js';
import type { Span } from '../text/span.js';
import { getOrCreate } from '../values/collections.js';
import { areaOf, selectorProblem, UNUSED_SUPPRESSION, wildcardOf } from './catalogue.js';
import { spansOf, type Finding } from './finding.js';
import { isInStatementAfter } from './statement.js';

const DIRECTIVE =
  /(?<!\S)(?:#+|;+|\/\/|<!--|\{#-?|\/\*)[ \t]*preflint-(disable(?:-next-line|-line)?|enable)(?![\w-]|:)(.*)/g;
const END_OF_IDS = /(?<!\S)--|-->|-?#\}|(?<!\/)\*\//;
const ALL = '*';

/** One rule id of a comment. A comment without ids is for all rules. */
interface Directive {
  readonly kind: string;
  readonly selector: string;
  readonly at: Span;
  readonly line: number;
}

/** The `preflint-disable` comments of a tree, and which of them have silenced something. */
export class Suppressions {
  readonly #directives = new Map<SourceFile, readonly Directive[]>();
  readonly #used = new Set<string>();
  readonly #realPath: (path: string) => string;

  constructor(realPath: (path: string) => string) {
    this.#realPath = realPath;
  }

  /** A comment at any of the finding's places silences it. */
  silences(finding: Finding): boolean {
    const directives = spansOf(finding).flatMap((span) => this.#covering(span, finding.ruleId));
    for (const directive of directives) this.#used.add(this.#keyOf(directive));
    return directives.length > 0;
  }

  /** To be asked once every finding has been through `silences`. */
  unusedIn(file: SourceFile): Finding[] {
    const { id: ruleId, level, symptom, remedy } = UNUSED_SUPPRESSION;
    return this.#of(file).flatMap((directive) => {
      const message = this.#problemOf(directive);
      return message === undefined ? [] : [{ ruleId, level, message, at: directive.at, related: [], symptom, remedy }];
    });
  }

  #problemOf(directive: Directive): string | undefined {
    const { kind, selector } = directive;
    if (this.#used.has(this.#keyOf(directive))) return undefined;
    const problem = selector === ALL ? undefined : selectorProblem(selector);
    if (problem !== undefined || kind === 'enable' || areaOf(selector) === 'upgrade') return problem;
    return `unused \`preflint-${kind}\` comment: ${selector === ALL ? 'no rule reports anything' : `\`${selector}\` reports nothing`} here`;
  }

  #covering({ file, start, end }: Span, ruleId: string): Directive[] {
    const directives = this.#of(file).filter(({ selector }) => [ALL, ruleId, wildcardOf(ruleId)].includes(selector));
    if (directives.length === 0) return [];
    const [line, endLine] = [file.position(start).line, file.position(Math.max(end - 1, start)).line];
    const lastSwitch = directives.findLast((other) => other.line <= line && !other.kind.endsWith('-line'));
    return directives.filter((directive) => {
      const { kind, line: own } = directive;
      if (kind === 'disable-line') return own === line || own === endLine;
      if (kind === 'disable-next-line') return isInStatementAfter(file, own, line);
      return kind === 'disable' && directive === lastSwitch;
    });
  }

  #of(file: SourceFile): readonly Directive[] {
    return getOrCreate(this.#directives, file, () => directivesOf(file));
  }

  /** A linked file has the same comments under each of its names. */
  #keyOf({ at }: Directive): string {
    return `${this.#realPath(at.file.path)}:${at.start}`;
  }
}

function directivesOf(file: SourceFile): Directive[] {
  if (!file.content.includes('preflint-')) return [];
  return [...file.content.matchAll(DIRECTIVE)].flatMap(({ index, 0: whole, 1: kind = '', 2: rest = '' }) => {
    const { line } = file.position(index);
    const idsStart = index + whole.length - rest.length;
    const ids = [...(rest.split(END_OF_IDS)[0] ?? '').matchAll(/[^\s,]+/g)];
    if (ids.length === 0) return [{ kind, line, selector: ALL, at: { file, start: index, end: idsStart } }];
    return ids.map(({ index: offset, 0: selector }) => {
      const start = idsStart + offset;
      return { kind, line, selector, at: { file, start, end: start + selector.length } };
    });
  });
}
