import type { Span } from '../text/span.js';
import { Text } from '../text/text.js';
import { uniqueBy } from '../values/collections.js';
import { hostChoiceOf, type Guard } from '../values/guard.js';

/** A conditional of a template that the files do not decide. Without an `else`, its last arm is empty. */
export interface Choice {
  readonly at: Span;
  /** As written. Choices with one condition take the same arm. */
  readonly condition: string;
  readonly arms: readonly (readonly Fragment[])[];
}

export type Fragment = Text | Choice;

export interface Variant {
  readonly text: Text;
  readonly guards: readonly Guard[];
}

export const MAX_VARIANTS = 24;

/**
 * One text for each arm of each choice. In each, the other choices are holes: conditions may depend on one
 * another in ways that we cannot see, so arms of different choices are never put together.
 */
export function variantsOf(fragments: readonly Fragment[], at: Span): Variant[] {
  const selections = uniqueBy(selectArms(fragments, []), (guards) => JSON.stringify(guards));
  if (selections.length === 0) return [{ text: withoutChoices(fragments, at), guards: [] }];
  return selections
    .slice(0, MAX_VARIANTS)
    .map((guards) => ({ text: Text.concat(render(fragments, guards), at), guards }));
}

/** The one text in which every choice is a hole. */
export function withoutChoices(fragments: readonly Fragment[], at: Span): Text {
  return Text.concat(render(fragments, []), at);
}

/** A chain of `elif` on one variable lists the values that it can have, so the missing `else` is never taken. */
function isSameSwitch({ condition, arm }: Guard, next: string): boolean {
  const subjectOf = (test: string): string | undefined => /^([\w.]+) (==|in) /.exec(test)?.[1];
  return arm > 0 && subjectOf(condition) !== undefined && subjectOf(condition) === subjectOf(next);
}

function selectArms(fragments: readonly Fragment[], outer: readonly Guard[]): (readonly Guard[])[] {
  return fragments.flatMap((fragment) => {
    if (fragment instanceof Text) return [];
    const { condition, arms } = fragment;
    const decided = outer.find((guard) => guard.condition === condition);
    if (decided) return selectArms(arms[decided.arm] ?? [], outer);
    return arms.flatMap((body, arm) => {
      if (arm > 0 && body.length === 0 && outer.some((guard) => isSameSwitch(guard, condition))) return [];
      const guards = [...outer, { condition, arm, selectsHost: hostChoiceOf(condition) }];
      const nested = selectArms(body, guards);
      return nested.length > 0 ? nested : [guards];
    });
  });
}

function render(fragments: readonly Fragment[], guards: readonly Guard[]): Text[] {
  return fragments.flatMap((fragment, index) => {
    if (fragment instanceof Text) return [fragment];
    const chosen = guards.find((guard) => guard.condition === fragment.condition);
    if (chosen) return render(fragment.arms[chosen.arm] ?? [], guards);
    const hole = Text.hole({ written: `(if ${fragment.condition})`, reason: 'depends on a condition' }, fragment.at);
    const arms = fragment.arms.map((arm) => render(arm, []).filter((text) => text.length > 0));
    // A choice of whole lines leaves a line of its own, and one of further flags leaves the word before it whole.
    const endsLine = arms.some((arm) => arm.at(-1)?.value.match(/\n[ \t]*$/));
    const before = fragments[index - 1];
    const addsFlags =
      before instanceof Text &&
      /\S$/.test(before.value) &&
      arms.every(([first]) => !first || /^ +--\w/.test(first.value));
    const gap = (value: string): Text => Text.derived(value, fragment.at);
    return [...(addsFlags ? [gap(' ')] : []), hole, ...(endsLine ? [gap('\n')] : [])];
  });
}
