import type { Text } from '../../text/text.js';
import type { Entry } from '../../values/data.js';

/** What a hosts file says, in written order, whether it is INI or YAML. */
export type Statement =
  | { readonly kind: 'group'; readonly name: Text }
  | { readonly kind: 'host'; readonly group: string; readonly name: Text; readonly variables: readonly Entry[] }
  | { readonly kind: 'child'; readonly group: string; readonly name: Text }
  /** An INI `[name:vars]` header, which uses a group without declaring it. */
  | { readonly kind: 'vars'; readonly name: Text }
  | { readonly kind: 'variable'; readonly group: string; readonly variable: Entry }
  /** A YAML key that Ansible skips. Without a group, it is a group whose value is no mapping. */
  | { readonly kind: 'ignored'; readonly group: string | undefined; readonly entry: Entry };
