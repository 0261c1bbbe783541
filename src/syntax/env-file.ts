import { HOLE, Text } from '../text/text.js';
import { defineSyntax } from './define-syntax.js';
import { unescape } from './shell/words.js';

export interface EnvFile {
  /** In the order of the file, so the last of a name wins. References such as `$HOME` are left as written. */
  readonly variables: readonly { readonly name: Text; readonly value: Text }[];
  /** A line is unknown, so the file may set anything. */
  readonly open: boolean;
}

const ENTRY =
  /^[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.]*)[ \t]*=[ \t]*((?:'[^']*'|"(?:[^"\\]|\\[^])*")*)((?:[^\n\\]|\\[^]?)*)|^.+/m;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\[^])*)"/;

/** `K=V` lines, as systemd's `EnvironmentFile` and `.env` files have them. Quotes count only where a value starts. */
export const parseEnvFile = defineSyntax<EnvFile>({
  name: 'environment file',
  empty: () => ({ variables: [], open: true }),
  parse(text) {
    const entries = text.matchAll(ENTRY);
    const variables = entries.flatMap(({ groups: [, name, quoted, rest] }) =>
      name && quoted && rest ? [{ name, value: valueFrom(quoted, rest) }] : [],
    );
    const others = entries.filter(({ groups }) => !groups[1]).map(({ whole }) => whole.value);
    return { variables, open: others.some((line) => line.includes(HOLE) && !/^\s*[#;]/.test(line)) };
  },
});

function valueFrom(quoted: Text, rest: Text): Text {
  if (quoted.length === 0) return unescape(rest.trim(), 'bare');
  const inside = quoted.replaceAll(QUOTED, ({ groups: [, single, double] }) =>
    double ? unescape(double, 'double') : (single ?? ''),
  );
  return /^\s*(#|$)/.test(rest.value) ? inside : Text.concat([inside, unescape(rest.trim(), 'bare')]);
}
