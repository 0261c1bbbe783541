import type { Definition } from '../../artifacts/inventory.js';
import type { PlayFault } from '../../artifacts/review.js';
import { typedOf } from '../../syntax/jinja/operand.js';
import type { Text } from '../../text/text.js';
import { getText, type Data } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context, Layers } from './context.js';
import { mentionsIn } from './mentions.js';

const MAX_HOSTS_ASKED = 8;

/** Versions such as `1.30`, which YAML reads as 1.3. */
function lostZerosIn(name: Text, value: Data, workspace: Workspace): PlayFault[] {
  if (value.type === 'mapping') return value.entries.flatMap((entry) => lostZerosIn(entry.key, entry.value, workspace));
  const written = /ver(sion)?$|release|minor/i.test(name.value) ? (getText(value)?.value ?? '') : '';
  const number = /^\d+\.\d+0$/.test(written) ? typedOf(value) : undefined;
  return typeof number !== 'number' || !mentionsIn(workspace).read.has(name.value)
    ? []
    : [{ kind: 'wrong-value', at: value.at, message: `without quotes, \`${written}\` is the number ${number}` }];
}

/** Faults in the variables that some tasks see. */
export function definitionFaultsOf(contexts: readonly Context[], workspace: Workspace): PlayFault[] {
  const ofLayers = (...kinds: (keyof Layers)[]): Definition[] =>
    [...new Set(contexts.flatMap(({ layers }) => kinds.flatMap((kind) => layers[kind])))].flatMap((layer) => [
      ...layer.definitions.values(),
    ]);
  const ofHosts = [...new Set(contexts.map(({ target }) => target))]
    .slice(0, MAX_HOSTS_ASKED)
    .flatMap(({ variables }) => [...(variables?.definitions() ?? [])]);
  return [...new Set([...ofHosts, ...ofLayers('vars', 'defaults')])].flatMap(({ name, value }) =>
    lostZerosIn(name, value, workspace),
  );
}
