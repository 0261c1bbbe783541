import type { Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';

export type GoNode =
  | { readonly kind: 'text'; readonly text: Text }
  | { readonly kind: 'action'; readonly tag: Text; readonly code: string }
  /** `if`, `range`, `with`, `define` or `block`. An `else if` is a block in the second arm. */
  | { readonly kind: 'block'; readonly tag: Text; readonly code: string; readonly arms: GoNode[][] };

const TAG = /\{\{-?([^]{0,2000}?)-?\}\}/;
const OPENS = /^(if|range|with|define|block)\b/;
const PRINTS_NOTHING = /^((if|range|with|define|block|else|end)\b|\/\*|\$\w+\s*:?=)/;

/** A tag that prints nothing takes its line with it, if it has one to itself. */
function extentOf({ value }: Text, start: number, end: number): [number, number] {
  let [from, to] = [start, end];
  while (value[from - 1] === ' ') from--;
  while (value[to] === ' ') to++;
  const isAlone = (from === 0 || value[from - 1] === '\n') && (to === value.length || value[to] === '\n');
  return isAlone
    ? [from, to + 1]
    : [value.startsWith('{{-', start) ? from : start, value.endsWith('-}}', end) ? to : end];
}

function parseNodes(text: Text): GoNode[] {
  const root: GoNode[] = [];
  const open: { arms: GoNode[][]; isChained: boolean }[] = [];
  const add = (node: GoNode): unknown => (open.at(-1)?.arms.at(-1) ?? root).push(node);
  let copied = 0;
  for (const { index, whole: tag, groups } of text.matchAll(TAG)) {
    const written = groups[1]?.value.trim() ?? '';
    const isSilent = PRINTS_NOTHING.test(written);
    const [start, end] = isSilent ? extentOf(text, index, index + tag.length) : [index, index + tag.length];
    add({ kind: 'text', text: text.slice(copied, start) });
    copied = end;
    const code = written.replace(/^else\b\s*/, '');
    if (code !== written) open.at(-1)?.arms.push([]);
    if (OPENS.test(code)) {
      const arms: GoNode[][] = [[]];
      add({ kind: 'block', tag, code, arms });
      open.push({ arms, isChained: code !== written });
    } else if (code === 'end') {
      open.length = Math.max(
        open.findLastIndex(({ isChained }) => !isChained),
        0,
      );
    } else if (!isSilent) add({ kind: 'action', tag, code });
  }
  add({ kind: 'text', text: text.slice(copied) });
  return root;
}

/** The outline of a Go template. The code in its tags is left as written. */
export const parseGoTemplate = defineSyntax<readonly GoNode[]>({
  name: 'Go template',
  parse: parseNodes,
  empty: () => [],
});
