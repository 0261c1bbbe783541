import { isInside } from '../text/paths.js';
import type { Journal } from './journal.js';
import { MAX_FILES, MAX_LINK_HOPS, TOO_MANY_FILES } from './limits.js';

/** What is at a path, after all links. `unread` stays listed, so that its problem is told if anyone asks for it. */
export type Found =
  | { readonly kind: 'file'; readonly real: string }
  | { readonly kind: 'folder'; readonly real: string; readonly contents: readonly string[] }
  | { readonly kind: 'unread'; readonly problem: string };

export type Listed = Exclude<Found, { kind: 'folder' }>;

const LINK_LOOP: Listed = { kind: 'unread', problem: 'its links form a loop' };
export const LINK_OUTSIDE: Listed = { kind: 'unread', problem: 'it is a link that leads out of what is being checked' };

/** Lists the files of a linked folder under the link's name too, as the tools that read `group_vars` see them. */
export function followLinks(
  paths: readonly string[],
  find: (path: string) => Found | undefined,
  journal: Journal,
): Map<string, Listed> {
  const listing = new Map<string, Listed>();
  // First in, first out: should the limit be reached, real files come before their other names.
  const queue = paths.map((path) => ({ name: path, path, through: [] as readonly string[] }));
  for (const { name, path, through } of queue) {
    if (listing.size >= MAX_FILES) break;
    const found = find(path);
    if (!found) continue;
    if (found.kind !== 'folder') {
      listing.set(name, found);
      continue;
    }
    const links = [...through, path];
    if (links.length > MAX_LINK_HOPS || links.some((link) => isInside(link, found.real))) {
      listing.set(name, LINK_LOOP);
    } else if (queue.length <= MAX_FILES) {
      for (const inner of found.contents) {
        queue.push({ name: name + inner.slice(found.real.length), path: inner, through: links });
      }
    }
  }
  if (queue.length > MAX_FILES) journal.notice('', TOO_MANY_FILES);
  return listing;
}
