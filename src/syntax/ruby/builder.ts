import type { Location } from '@ruby/prism/src/location.js';
import type * as prism from '@ruby/prism/src/nodes.js';
import type { Text } from '../../text/text.js';
import type { Node } from './tree.js';

/** Turns Prism's nodes into ours. */
export interface Builder {
  readonly text: Text;
  node(node: prism.Node): Node;
  /** The statements that run if nothing fails. */
  body(node: prism.Node | null | undefined): Node[];
}

/** From the start of one place to the end of another. */
export function sliceAt(text: Text, first: Location, last = first): Text {
  return text.slice(first.startOffset, last.endOffset());
}
