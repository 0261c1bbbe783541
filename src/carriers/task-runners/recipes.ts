import type { Placement } from '../../artifacts/placement.js';
import { maskTags } from '../../syntax/template-mask.js';
import { spanKey } from '../../text/span.js';
import { Text } from '../../text/text.js';
import type { Unwrapper } from '../unwrapper.js';

const MAX_RECIPE_RUNS = 1000;
const MAX_VALUE_LENGTH = 50_000;

export type Values = ReadonlyMap<string, Text>;

/** A task of a Taskfile, or a recipe of a justfile. */
export interface Recipe {
  readonly name: Text;
  /** The names of the recipes that it starts. */
  readonly needs: readonly string[];
  run(placement: Placement, given: Values, start: (name: string, given: Values) => void): void;
}

/** Runs each recipe that no other one needs as a flow of its own. */
export function runRecipes(recipes: readonly Recipe[], outer: Placement, unwrapper: Unwrapper): void {
  const byName = new Map(recipes.map((recipe) => [recipe.name.value, recipe]));
  const needed = new Set(recipes.flatMap(({ needs }) => needs));
  const active = new Set<Recipe>();
  let runs = 0;
  for (const root of recipes.filter(({ name }) => !needed.has(name.value))) {
    const placement = { ...outer, flow: { ...outer.flow } };
    const done = new Set<Recipe>();
    const follow = (recipe: Recipe | undefined, given: Values): void => {
      if (!recipe || active.has(recipe) || (done.has(recipe) && given.size === 0)) return;
      const { at } = recipe.name;
      if (++runs > MAX_RECIPE_RUNS) {
        unwrapper.journal.notice(
          at.file.path,
          `recipes run more than ${MAX_RECIPE_RUNS} times; the rest was not followed`,
        );
        return;
      }
      for (const seen of [active, done]) seen.add(recipe);
      unwrapper.nested(at, () => {
        recipe.run(placement, given, (name, values) => {
          follow(byName.get(name), values);
        });
      });
      active.delete(recipe);
    };
    follow(root, new Map());
  }
}

/** The value of a variable that a command or the caller gives. */
export function decidedLater(name: Text): Text {
  return Text.hole({ written: name.value, symbol: spanKey(name.at), reason: 'set when the recipe runs' }, name.at);
}

/** Fills in the tags whose first group names a known variable. Any other tag is a hole. */
export function fillIn(text: Text, tag: RegExp, values: Values): Text {
  let room = MAX_VALUE_LENGTH;
  const filled = text.replaceAll(tag, ({ whole, groups: [, name] }) => {
    const value = values.get(name?.value ?? '');
    room -= value?.length ?? 0;
    return value && room >= 0 ? value.usedAt(whole.at) : whole;
  });
  if (room < 0) text.at.file.limitsMet.add(`a value has over ${MAX_VALUE_LENGTH} characters; the rest is unknown`);
  return maskTags(filled);
}
