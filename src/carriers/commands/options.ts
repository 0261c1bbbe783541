import type { Text } from '../../text/text.js';

export interface Options {
  readonly operands: readonly Text[];
  readonly has: (...names: string[]) => boolean;
  readonly value: (...names: string[]) => Text | undefined;
  readonly values: (...names: string[]) => Text[];
}

/**
 * Reads arguments as getopt does, bundles such as `-sfLo FILE` included. `takesValue` matches the options that have one.
 * A program that runs another takes only the `leading` options for itself.
 */
export function parseOptions(args: readonly Text[], takesValue?: RegExp, scope: 'all' | 'leading' = 'all'): Options {
  const found: { name: string; value?: Text | undefined }[] = [];
  const operands: Text[] = [];
  const queue = args.values();
  for (const word of queue) {
    if (word.value === '--') operands.push(...queue);
    else if (!/^-./.test(word.value)) operands.push(word, ...(scope === 'leading' ? queue : []));
    else if (word.value.startsWith('--')) {
      const [{ value: name }, value] = word.splitOnce('=');
      found.push({ name, value: value ?? (takesValue?.test(name) ? queue.next().value : undefined) });
    } else {
      for (let index = 1; index < word.length; index++) {
        const name = `-${word.value.charAt(index)}`;
        const hasValue = takesValue?.test(name) === true;
        const attached = word.slice(index + 1);
        found.push({ name, value: hasValue ? (attached.length > 0 ? attached : queue.next().value) : undefined });
        if (hasValue) break;
      }
    }
  }
  const values = (...names: string[]): Text[] =>
    found.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : []));
  return {
    operands,
    has: (...names) => found.some(({ name }) => names.includes(name)),
    value: (...names) => values(...names).at(-1),
    values,
  };
}
