import { codeOf } from '../../artifacts/references.js';
import { writtenAt } from '../../text/span.js';
import type { Span } from '../../text/span.js';
import type { Data } from '../../values/data.js';
import type { Context } from './context.js';
import { definitionsBehind } from './scope.js';
import type { Task } from './task.js';

const CHANGES_NOTHING =
  /^(debug|assert|fail|stat|find|pause|wait_for(_connection)?|setup|gather_facts|ping|meta|\w+_(facts|info))$/;

/** A role, a task file or a script that is not in the repository may do anything. */
export function recordUnseen(what: string, at: Span, contexts: readonly Context[]): void {
  for (const { run, placement, target } of contexts) {
    run.unwrapper.record.opaque({ at, placement, what });
    run.handlers.isOpen = true;
    target.facts.openBecause ??= `${what} may set it`;
  }
}

/** A module that we do not follow may touch what its task names, directly or through variables. */
export function recordUnknownModule({ module, name, data }: Task, context: Context): void {
  if (/^(?!(gather|service|package)_)\w+_facts$/.test(module))
    context.target.facts.openBecause ??= `the module \`${module}\` may set it`;
  if (CHANGES_NOTHING.test(module)) return;
  const sourceOf = ({ at }: Data): string => codeOf(writtenAt(at));
  let words: string | undefined;
  context.run.unwrapper.record.opaque({
    at: name.at,
    placement: context.placement,
    what: `the module \`${module}\``,
    words: () => (words ??= [data, ...definitionsBehind(sourceOf(data), context)].map(sourceOf).join('\n')),
  });
}
