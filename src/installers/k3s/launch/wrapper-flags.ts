import type { Text } from '../../../text/text.js';
import { parseBool } from '../../../values/go-formats.js';

/** The word that turns a switch on. */
export function switchWord(argv: readonly Text[], spelling: string): Text | undefined {
  return argv.findLast((word) => {
    const [name, inline] = word.splitOnce('=');
    return name.value === spelling && parseBool(inline?.value ?? 'true') !== false;
  });
}

/** Why the wrapper may have flags that we do not see. */
export function hiddenFlags(argv: readonly Text[]): string | undefined {
  const hole = argv.flatMap((word) => word.holes).find(({ single }) => single !== true);
  return hole && `${hole.written} may hold more flags`;
}
