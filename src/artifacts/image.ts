import { baseName } from '../text/paths.js';
import type { Text } from '../text/text.js';

export interface Image {
  /** All before the tag, registry included. */
  readonly repository: Text;
  /** The last part of the repository. */
  readonly name: string;
  readonly tag: Text | undefined;
}

export function parseImage(reference: Text): Image {
  const [tagged] = reference.splitOnce('@');
  const colon = tagged.value.indexOf(':', tagged.value.lastIndexOf('/') + 1);
  const repository = colon === -1 ? tagged : tagged.slice(0, colon);
  return { repository, name: baseName(repository.value), tag: colon === -1 ? undefined : tagged.slice(colon + 1) };
}
