import type { Specs } from '../../artifacts/placement.js';
import type { Text } from '../../text/text.js';
import { getItems, getText, type Data } from '../../values/data.js';
import { literal } from '../evaluated.js';
import type { Setting } from './scope.js';

/** What the blocks of a machine's first provider set. */
export function ofProvider(settings: readonly Setting[]): Setting[] {
  const providers = settings.filter(({ name }) => name === 'vm.provider');
  return providers
    .filter(({ args }) => literal(args[0]) === literal(providers[0]?.args[0]))
    .flatMap(({ inner }) => inner);
}

/** What a machine's box and its first provider say of it. A setting under an open condition says nothing. */
export function specsOf(settings: readonly Setting[]): Specs {
  const provided = ofProvider(settings);
  const valueIn = ({ name, args }: Setting, wanted: string): Data | undefined => {
    const words = name === 'customize' ? getItems(args[0]) : [];
    const flag = words.findIndex((word) => literal(word) === `--${wanted}`);
    return name === wanted ? args[0] : flag === -1 ? undefined : words[flag + 1];
  };
  const last = (among: readonly Setting[], wanted: string): Text | undefined => {
    const setting = among.findLast((each) => valueIn(each, wanted));
    return setting?.guards.length === 0 ? getText(valueIn(setting, wanted)) : undefined;
  };
  return { image: last(settings, 'vm.box'), cpus: last(provided, 'cpus'), memory: last(provided, 'memory') };
}
