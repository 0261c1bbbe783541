import type { ParseResult } from '@ruby/prism/src/deserialize.js';
import type { ProgramNode } from '@ruby/prism/src/nodes.js';
import type { Text } from '../../text/text.js';
import { defineSyntax } from '../define-syntax.js';
import type { ReportProblem } from '../plugins.js';
import { TreeBuilder } from './build-tree.js';
import { parseWithPrism } from './prism.js';
import type { Node } from './tree.js';

/** Later errors mostly follow from the first. Where a block is left open, the second says which. */
function reportCause({ errors }: ParseResult, text: Text, report: ReportProblem): void {
  const cause = errors.find(({ type }) => type !== 'unexpected_token_close_context') ?? errors[0];
  if (!cause) return;
  const offset = Math.max(Math.min(cause.location.startOffset, text.value.trimEnd().length - 1), 0);
  report(cause.message, text.slice(offset, offset + 1).at);
}

export const parseRuby = defineSyntax<readonly Node[]>({
  name: 'Ruby',
  parse(text, report) {
    const parsed = parseWithPrism(text.value);
    reportCause(parsed, text, report);
    // Prism's declarations name this type without importing it.
    return new TreeBuilder(text).body((parsed.value as ProgramNode).statements);
  },
  empty: () => [],
});
