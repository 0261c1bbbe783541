import { INHERITED_ENVIRONMENT, withVariables, type Environment } from '../../artifacts/command.js';
import { guardedBy, type Placement } from '../../artifacts/placement.js';
import { folderOf } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import type { Carrier } from '../carrier.js';
import { givenVariables } from '../given-variables.js';
import { Makefile, type Target } from './makefile.js';

const MAKEFILE = /(^|\/)(GNUm|[Mm])akefile$|\.mk$/;
const CALLS_MAKE = /^[@+\s-]*(?:\$[({]MAKE[)}]|make) +(\w[^;&|<>]*)$/;
const MAX_RECIPE_LINES = 5000;

/** Runs each target that no other one needs as a flow of its own, after the targets that it needs. */
export const makeCarrier: Carrier = {
  name: 'Makefile',
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !MAKEFILE.test(path)) return false;
    const makefile = new Makefile({ ...placement, cwd: folderOf(path) }, unwrapper);
    makefile.read(text);
    const targets = [...makefile.targets.values()].filter(({ name }) => !/^\.[A-Z_]+$/.test(name.value));
    const needed = new Set(targets.flatMap(targetsNeededBy));
    const run = new MakeRun(makefile);
    for (const target of targets) if (!needed.has(target.name.value)) run.start(target);
    for (const target of targets) if (!run.reached.has(target)) run.start(target);
    return true;
  },
};

function targetsNeededBy({ prerequisites, recipe }: Target): string[] {
  const called = recipe.flatMap(({ line }) => CALLS_MAKE.exec(line.value)?.[1]?.split(/\s+/) ?? []);
  return [...prerequisites.map(({ value }) => value), ...called];
}

interface Invocation {
  readonly placement: Placement;
  /** The variables of the command line. */
  readonly given: ReadonlyMap<string, Text>;
  readonly made: Set<Target>;
}

class MakeRun {
  readonly reached = new Set<Target>();
  readonly #active = new Set<Target>();
  #lines = 0;

  constructor(readonly makefile: Makefile) {}

  start(target: Target): void {
    const { placement } = this.makefile;
    this.#make(target.name, {
      placement: { ...placement, flow: { ...placement.flow } },
      given: new Map(givenVariables(this.makefile.unwrapper, placement).map(({ name, value }) => [name.value, value])),
      made: new Set(),
    });
  }

  #make(name: Text, invocation: Invocation): void {
    const target = this.makefile.targets.get(name.value);
    if (!target || invocation.made.has(target) || this.#active.has(target)) return;
    for (const seen of [invocation.made, this.reached, this.#active]) seen.add(target);
    this.makefile.unwrapper.nested(name.at, () => {
      for (const prerequisite of target.prerequisites) this.#make(prerequisite, invocation);
      this.#follow(target, invocation);
    });
    this.#active.delete(target);
  }

  #follow({ name, prerequisites, recipe }: Target, { placement: outer, given }: Invocation): void {
    const { variables, unwrapper, targets, isIncomplete } = this.makefile;
    const known = new Map([...given, ['@', name], ['<', prerequisites[0] ?? name.slice(0, 0)]]);
    const [first] = recipe;
    const isOneShell = targets.has('.ONESHELL') && recipe.every(({ guards }) => guards.length === first?.guards.length);
    const scripts =
      isOneShell && first
        ? [
            {
              ...first,
              line: Text.join(
                recipe.map(({ line }) => line),
                '\n',
              ),
            },
          ]
        : recipe;
    for (const { line, guards } of scripts) {
      if (++this.#lines > MAX_RECIPE_LINES) {
        unwrapper.journal.notice(
          name.at.file.path,
          `more than ${MAX_RECIPE_LINES} recipe lines; the rest was not followed`,
        );
        return;
      }
      const placement = guardedBy(outer, ...guards);
      const text = variables
        .expand(line, placement.guards, known)
        .replaceAll(/^[ \t]*[@+-]+|(?<=\n)\t?@|(?<=\\\n)\t/, () => '');
      const called = text.match(CALLS_MAKE)?.groups[1];
      if (called) {
        this.#call(called.words(), placement, given);
        continue;
      }
      const lost = this.makefile.lostVariables(placement.guards).filter((variable) => !given.has(variable.name.value));
      const inherited: Environment = isIncomplete
        ? { ...INHERITED_ENVIRONMENT, rest: 'unseen' }
        : { ...INHERITED_ENVIRONMENT, lost };
      unwrapper.execute({
        text,
        placement,
        env: withVariables(inherited, variables.environment(placement.guards)),
        args: [],
        onFailure: /^[ \t@+]*-/.test(line.value) ? 'expected' : 'stops',
      });
    }
  }

  #call(words: readonly Text[], placement: Placement, outer: ReadonlyMap<string, Text>): void {
    const given = new Map(outer);
    for (const [name, value] of words.map((word) => word.splitOnce('='))) if (value) given.set(name.value, value);
    const invocation = { placement, given, made: new Set<Target>() };
    for (const word of words) this.#make(word, invocation);
  }
}
