import { joinSpans } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { defineSyntax } from '../define-syntax.js';
import type { ReportProblem } from '../plugins.js';
import { parseExpression } from './parse-expression.js';
import { scan, type Segment } from './scan.js';
import type { Expression, Node } from './tree.js';

const MAX_BLOCK_DEPTH = 100;

const OPAQUE_BLOCKS = new Set(['macro', 'call', 'filter', 'with', 'block', 'autoescape']);

const OTHER_TAGS = new Set(['extends', 'print', 'break', 'continue', 'debug', 'trans', 'pluralize', 'endtrans']);

function opaque(text: Text): Node {
  return { kind: 'opaque', at: text.at, written: text.slice(0, 80).display.replace(/\n[^]*/, ' ...') };
}

function keywordOf(segment: Segment | undefined): string {
  return segment?.kind === 'statement' ? (/^\w*/.exec(segment.inner.value)?.[0] ?? '') : '';
}

/** Jinja allows a colon after a condition, as in Python. */
function withoutColon(head: Text): Text {
  return head.slice(0, head.value.replace(/:\s*$/, '').length);
}

const SLIPS: readonly (readonly [RegExp, string])[] = [
  [
    /^-?\s*(\.|range\s|end\b|json\s+\.|index\s+\.|if\s+\.|\$)/,
    'this is a Go template, which Jinja reads first; put it between `{% raw %}` and `{% endraw %}`',
  ],
  [/\{\{/, 'braces do not nest: inside an expression, a variable is written by its bare name'],
  [/&&|\|\||!(?!=)/, 'Jinja has `and`, `or` and `not`, in place of `&&`, `||` and `!`'],
  [/^[^(]*[^=!<>(]=(?!=)/, 'a comparison takes `==`, not `=`'],
];

/** For a text that does not parse. The text is left out, since it may hold a secret. */
export function whyNoExpression(source: string): string {
  const code = source.replace(/"[^"]*"|'[^']*'/g, "''");
  return SLIPS.find(([slip]) => slip.test(code))?.[1] ?? 'this is not a valid Jinja expression';
}

function namesOf(list: Text): string[] {
  return list.value.split(/[\s,()]+/).filter((name) => name !== '');
}

class TemplateParser {
  #next = 0;
  #depth = 0;

  constructor(
    private readonly segments: readonly Segment[],
    private readonly keepsBackslashes: boolean,
    private readonly report: ReportProblem,
  ) {}

  /** The nodes up to one of the `closers`, which is left unread. */
  body(...closers: string[]): Node[] {
    if (++this.#depth > MAX_BLOCK_DEPTH) throw new RangeError('too many nested blocks');
    const nodes: Node[] = [];
    for (let segment = this.segments[this.#next]; segment; segment = this.segments[this.#next]) {
      if (/^end(if|for)\b\s*[^\s\uE000]/.test(segment.inner.value) && segment.kind === 'statement')
        this.report(`nothing may follow \`${keywordOf(segment)}\` in its tag`, segment.whole.at);
      if (closers.includes(keywordOf(segment))) break;
      this.#next++;
      nodes.push(...this.#nodesOf(segment));
    }
    this.#depth--;
    return nodes;
  }

  #nodesOf(segment: Segment): Node[] {
    const { kind, whole, inner, isGlued = false } = segment;
    if (kind === 'text') return [{ kind, text: whole }];
    if (kind === 'output')
      return [{ kind, at: whole.at, value: this.#expression(inner, whole, this.keepsBackslashes), isGlued }];
    if (kind === 'statement') return this.#statement(segment);
    const opener = whole.slice(0, 2);
    this.report(
      opener.value === '{#'
        ? 'Jinja takes `{#` for the start of a comment, which is never closed'
        : `this \`${opener.value}\` is not closed properly`,
      opener.at,
    );
    return [opaque(whole)];
  }

  #statement(segment: Segment): Node[] {
    const keyword = keywordOf(segment);
    const rest = segment.inner.slice(keyword.length).trim();
    if (keyword === 'if') return [this.#if(segment, rest)];
    if (keyword === 'for') return [this.#for(segment, rest)];
    if (keyword === 'set') return [this.#set(segment, rest)];
    if (keyword === 'do') return [{ kind: 'set', targets: [], value: parseExpression(rest) }];
    if (keyword === 'include') return [{ kind: 'include', name: parseExpression(rest) }];
    if (keyword === 'import' || keyword === 'from') return [];
    if (OPAQUE_BLOCKS.has(keyword)) this.#closedBy(`end${keyword}`, segment);
    else if (!OTHER_TAGS.has(keyword))
      this.report(
        /^(end(if|for|set)|el(se|if))$/.test(keyword)
          ? `this \`${keyword}\` belongs to no open block`
          : `\`${keyword}\` is no tag of Jinja`,
        segment.whole.at,
      );
    return keyword === 'macro' ? [] : [opaque(segment.whole)];
  }

  #if(opener: Segment, condition: Text): Node {
    const yes = this.body('elif', 'else', 'endif');
    const closer = this.segments[this.#next++];
    const keyword = keywordOf(closer);
    let no: Node[] = [];
    if (!closer) this.report('this `if` has no `endif`', opener.whole.at);
    else if (keyword === 'else' && !/^else\s*:?$/.test(closer.inner.value))
      this.report('`else` takes no condition; that is `elif`', closer.whole.at);
    if (keyword === 'else') no = this.#closedBy('endif', opener);
    else if (closer && keyword === 'elif') no = [this.#if(closer, closer.inner.slice(keyword.length))];
    const at = joinSpans(opener.whole.at, (this.segments[this.#next - 1] ?? opener).whole.at);
    return { kind: 'if', at, test: this.#expression(withoutColon(condition), opener.whole), yes, no };
  }

  #for(opener: Segment, head: Text): Node {
    const body = this.body('else', 'endfor');
    const closer = this.segments[this.#next++];
    if (!closer) this.report('this `for` has no `endfor`', opener.whole.at);
    const otherwise = keywordOf(closer) === 'else' ? this.#closedBy('endfor', opener) : [];
    const separator = /\sin\b/.exec(head.value);
    if (!separator && !head.hasHoles) this.report('this `for` has no `in`', opener.whole.at);
    if (!separator || /\srecursive$/.test(head.value)) return opaque(opener.whole);
    const source = this.#expression(withoutColon(head.slice(separator.index + separator[0].length)), opener.whole);
    const [items, filter] = source.kind === 'if' && !source.no ? [source.yes, source.test] : [source];
    return { kind: 'for', names: namesOf(head.slice(0, separator.index)), items, filter, body, otherwise };
  }

  #set(opener: Segment, assignment: Text): Node {
    const [target, value] = assignment.splitOnce('=');
    if (value && !target.value.includes('|'))
      return { kind: 'set', targets: namesOf(target), value: this.#expression(value, opener.whole) };
    const body = this.#closedBy('endset', opener);
    const [name, filter] = target.splitOnce('|');
    return { kind: 'capture', at: opener.whole.at, name: name.value.trim(), body: filter ? [opaque(filter)] : body };
  }

  #closedBy(closer: string, opener: Segment): Node[] {
    const nodes = this.body(closer);
    if (!this.segments[this.#next++]) this.report(`this block has no \`${closer}\``, opener.whole.at);
    return nodes;
  }

  #expression(source: Text, tag: Text, keepsBackslashes = false): Expression {
    const expression = parseExpression(source, keepsBackslashes);
    if (expression.kind === 'unparsed' && expression.isRefused) this.report(whyNoExpression(source.value), tag.at);
    return expression;
  }
}

function defineJinja(keepsBackslashes: boolean): ReturnType<typeof defineSyntax<readonly Node[]>> {
  return defineSyntax<readonly Node[]>({
    name: 'Jinja template',
    parse: (text, report) => new TemplateParser(scan(text), keepsBackslashes, report).body(),
    empty: (text) => [opaque(text)],
  });
}

export const parseTemplateFile = defineJinja(false);

/** In a string of a YAML file, Ansible takes the backslashes between `{{` and `}}` literally. */
export const parseInlineTemplate = defineJinja(true);
