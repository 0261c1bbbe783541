import type { Definition } from '../../artifacts/inventory.js';
import { OF_A_CLUSTER } from '../../artifacts/names.js';
import type { PlayFault } from '../../artifacts/review.js';
import { typedOf } from '../../syntax/jinja/operand.js';
import { anyOf } from '../../text/patterns.js';
import { writtenAt } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { didYouMean, haveSameDigits, nearest } from '../../text/wording.js';
import { getText, type Data } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context, Layers } from './context.js';
import { mentionsIn, textsWithNames } from './mentions.js';

const MAX_HOSTS_ASKED = 8;
const MATTERS = anyOf([OF_A_CLUSTER, /ufw|firewall|cidr|subnet|vip|6443/], 'i');

/** Versions such as `1.30`, which YAML reads as 1.3. */
function lostZerosIn(name: Text, value: Data, workspace: Workspace): PlayFault[] {
  if (value.type === 'mapping') return value.entries.flatMap((entry) => lostZerosIn(entry.key, entry.value, workspace));
  const written = /ver(sion)?$|release|minor/i.test(name.value) ? (getText(value)?.value ?? '') : '';
  const number = /^\d+\.\d+0$/.test(written) ? typedOf(value) : undefined;
  return typeof number !== 'number' || !mentionsIn(workspace).read.has(name.value)
    ? []
    : [{ kind: 'wrong-value', at: value.at, message: `without quotes, \`${written}\` is the number ${number}` }];
}

/** A name that nothing reads, beside one that falls back on a default. */
function misspelt({ name, value }: Definition, inputs: readonly string[], workspace: Workspace): PlayFault[] {
  if (mentionsIn(workspace).read.has(name.value) || !/^(?!ansible_)[a-z]\w*_\w+$/.test(name.value)) return [];
  const meant = nearest(name.value, inputs);
  // Two other letters in one word make another word, as in `model` and `node`.
  const isOtherWord = (word: string, index: number): boolean => {
    const other = meant?.split('_')[index] ?? '';
    return word !== other && word.length > 3 && !nearest(word, [other]);
  };
  if (meant === undefined || !haveSameDigits(meant, name.value) || name.value.split('_').some(isOtherWord)) return [];
  const [isBeside, isUsed] = [new RegExp(`\\b${meant}\\b`), new RegExp(`\\b${name.value}\\b(?! *[:=][^=])`)];
  return isBeside.test(name.at.file.content) || workspace.shared(textsWithNames).some((text) => isUsed.test(text.value))
    ? []
    : [
        {
          kind: 'undefined-variable',
          at: name.at,
          message: `nothing reads \`${name.value}\`${didYouMean(meant)}`,
          // The default applies, and the play goes on.
          isHarmless: !MATTERS.test(`${name.value} ${writtenAt(value.at)}`),
        },
      ];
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
  const [given, defaults] = [new Set([...ofHosts, ...ofLayers('vars')]), ofLayers('defaults')];
  if (given.size + defaults.length === 0) return [];
  const { optional, read } = mentionsIn(workspace);
  const inputs = [...optional, ...defaults.map(({ name }) => name.value).filter((name) => read.has(name))];
  return [
    ...[...given, ...defaults].flatMap(({ name, value }) => lostZerosIn(name, value, workspace)),
    ...[...given, ...ofLayers('params')].flatMap((definition) => misspelt(definition, inputs, workspace)),
  ];
}
