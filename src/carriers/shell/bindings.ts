import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { isImplied, type Guard } from '../../values/guard.js';

/** A shell variable. */
export interface Binding {
  readonly name: Text;
  /** One for a plain variable, any number for an array, none if it is proved unset. */
  readonly items: readonly Text[];
  /** The key of each item, for an associative array. */
  readonly keys?: readonly string[] | undefined;
  readonly exported: boolean;
  /** The value is a default that the caller may override, so it decides no condition. */
  readonly assumed?: boolean | undefined;
  /** What it is in each arm of the condition that left it partly unknown. */
  readonly arms?: readonly Alternative[] | undefined;
}

export interface Alternative {
  readonly guards: readonly Guard[];
  readonly binding: Binding | undefined;
}

/** The variable as it is where `guards` hold. */
export function narrow(binding: Binding | undefined, guards: readonly Guard[]): Binding | undefined {
  let current = binding;
  for (;;) {
    const arm = current?.arms?.find((alternative) => isImplied(alternative.guards, guards));
    if (!arm) return current;
    current = arm.binding;
  }
}

/** What is true of a variable after any of the arms: the words that all of them start with, then a hole. */
export function mergeBindings(arms: readonly Alternative[], symbol: string): Binding | undefined {
  const bindings = arms.map(({ binding }) => binding);
  const model = bindings.findLast((binding) => binding !== undefined);
  if (!model || bindings.every((binding) => isSame(binding, model))) return model;
  const lists = bindings.map((binding) => binding?.items ?? []);
  const { name } = model;
  const hole = (single: boolean | undefined): Text =>
    Text.hole({ written: `$${name.value}`, symbol, reason: 'depends on a condition', single }, name.at);
  const items = lists.some((list) => list.length > 1)
    ? [...commonItems(lists), hole(false)]
    : [
        mergeValues(
          lists.map(([value]) => value),
          hole,
          name.at,
        ),
      ];
  return { name, items, exported: bindings.some((binding) => binding?.exported), arms };
}

function isSameText(a: Text | undefined, b: Text | undefined): boolean {
  return a === b || (a?.identity !== undefined && a.identity === b?.identity);
}

function isSame(a: Binding | undefined, b: Binding): boolean {
  if (a === b) return true;
  return (
    a?.exported === b.exported &&
    a.items.length === b.items.length &&
    a.items.every((item, index) => isSameText(item, b.items[index]))
  );
}

function commonItems([first = [], ...others]: readonly (readonly Text[])[]): Text[] {
  const differs = first.findIndex((item, index) => others.some((list) => !isSameText(item, list[index])));
  return first.slice(0, differs === -1 ? undefined : differs);
}

function mergeValues(
  values: readonly (Text | undefined)[],
  hole: (single: boolean | undefined) => Text,
  at: Span,
): Text {
  const isOneWord = (value: Text | undefined): boolean =>
    value !== undefined && /^[^\s-]\S*$/.test(value.value) && value.holes.every(({ single }) => single === true);
  if (values.every(isOneWord)) return hole(true);
  const lists = values.map((value) => value?.words() ?? []);
  const shared = commonItems(lists);
  const holdsFlags = lists.some((words) => words.some((word) => word.value.startsWith('-')));
  if (shared.length === 0) return hole(holdsFlags ? false : undefined);
  // Words on several lines are the content of a file, whose layout would be lost.
  if (values.some((value) => value?.value.includes('\n'))) return hole(false);
  return Text.join([...shared, hole(false)], ' ', at);
}
