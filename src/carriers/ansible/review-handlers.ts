import type { PlayFault } from '../../artifacts/review.js';
import { hasJinja } from '../../syntax/jinja/index.js';
import { isYamlName } from '../../text/paths.js';
import { didYouMean, nearMissOf } from '../../text/wording.js';
import { getTexts, type Data } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { faultAt } from './faults.js';

/** Whatever may name a handler, in any file that has some. */
function handlerNames(workspace: Workspace): string[] {
  return workspace.entries.flatMap((path) => {
    const content = isYamlName(path) ? (workspace.textOf(path)?.value ?? '') : '';
    const handlers = path.includes('handlers') ? [content] : content.split(/^ *handlers:/m).slice(1);
    const lines = handlers.join('\n').matchAll(/^[ -]*(?:name:|listen:|- (?![\w.]+:)) *(.+)/gm);
    return [...lines]
      .flatMap(([, names = '']) => names.split(','))
      .map((name) => name.replace(/ #.*|["'[\]]/g, '').trim());
  });
}

/** A task that is switched off is in no play, so its `notify` is held against the handlers of the whole repository. */
export function misspeltHandlers(task: Data, { run }: Context): PlayFault[] {
  return getTexts(task, 'notify').flatMap((name): PlayFault[] => {
    const names = run.unwrapper.workspace.shared(handlerNames);
    const meant = hasJinja(name) ? undefined : nearMissOf(name.value, names);
    return meant === undefined
      ? []
      : faultAt('unknown-handler', name.at, `no handler is named \`${name.value}\`${didYouMean(meant)}`);
  });
}
