import * as prism from '@ruby/prism/src/nodes.js';
import { sharedIndent } from '../../text/dedent.js';
import { Text } from '../../text/text.js';
import { sliceAt, type Builder } from './builder.js';
import type { Node } from './tree.js';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', s: ' ', '\n': '' };

export type Quoted = prism.StringNode | prism.SymbolNode | prism.InterpolatedStringNode | prism.InterpolatedSymbolNode;

/** Prism gives the value too, but not where each of its characters is written. */
function unescaped(written: Text, opening: string): Text {
  if (/^<<.?'/.test(opening)) return written;
  return /^(:?'|%q)/.test(opening)
    ? written.replaceAll(/\\['\\]/, ({ whole }) => whole.slice(1))
    : written.replaceAll(/\\[^]/, ({ whole }) => ESCAPES[whole.value.charAt(1)] ?? whole.slice(1));
}

/** What `<<~` takes off each line. */
function indentOf(node: Quoted, { value }: Text): number {
  const first = 'parts' in node ? node.parts[0]?.location : node.contentLoc;
  if (!first) return 0;
  return sharedIndent(value.slice(value.lastIndexOf('\n', first.startOffset) + 1, node.closingLoc?.startOffset));
}

function piecesOf(node: Quoted, builder: Builder): (Text | Node)[] {
  const { text } = builder;
  const opening = node.openingLoc ? sliceAt(text, node.openingLoc).value : '';
  const indent = opening.startsWith('<<~') ? indentOf(node, text) : 0;
  const literal = ({ contentLoc }: prism.StringNode | prism.SymbolNode): Text => {
    const written = sliceAt(text, contentLoc);
    if (indent === 0) return unescaped(written, opening);
    const lineStart = text.value.charAt(contentLoc.startOffset - 1) === '\n' ? '^|\n' : '\n';
    return unescaped(
      written.replaceAll(new RegExp(`(?<=${lineStart})[ \t]{1,${indent}}`), () => ''),
      opening,
    );
  };
  if (!('parts' in node)) return [literal(node)];
  return node.parts.flatMap((part): (Text | Node)[] => {
    if (part instanceof prism.EmbeddedStatementsNode) return builder.body(part.statements).slice(-1);
    if (part instanceof prism.EmbeddedVariableNode) return [builder.node(part.variable)];
    if (part instanceof prism.StringNode && !part.openingLoc) return [literal(part)];
    // Strings that touch are one string, and each has its own quotes.
    const inner = builder.node(part);
    return inner.kind === 'string' ? [...inner.parts] : [inner];
  });
}

/** The texts and expressions of a string, a here-document or a symbol, in turn. */
export function partsOf(node: Quoted, builder: Builder): (Text | Node)[] {
  const runs: (Text[] | Node)[] = [];
  for (const piece of piecesOf(node, builder)) {
    const last = runs.at(-1);
    if (piece instanceof Text && Array.isArray(last)) last.push(piece);
    else runs.push(piece instanceof Text ? [piece] : piece);
  }
  return runs.map((run) => (Array.isArray(run) ? Text.concat(run) : run));
}
