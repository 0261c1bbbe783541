import { codeOf } from '../artifacts/references.js';
import type { Model } from '../link/model.js';
import { isProse } from '../text/paths.js';
import { escapeRegExp } from '../text/text.js';
import { escapedForFile } from './quoting.js';
import type { Edit, Report } from './rule.js';

/** Before a name that is being set or declared, and after it. */
const [BEFORE_DEFINITION, AFTER_DEFINITION] = [
  /(^\s*["'[]?|\s)$/,
  /^(["']?:(\s|$)|\s*=(?!=)|(:(children|vars))?\]\s*$)/,
];

/** Goes by the raw text, so that a use in a file which we do not follow counts too. */
function isUsedElsewhere(name: string, edits: readonly Edit[], { artifacts }: Model): boolean {
  const word = new RegExp(`(?<![\\w-])${escapeRegExp(name)}(?!\\w|-\\w)`, 'g');
  return artifacts.entries.some(
    ({
      text: {
        at: { file },
      },
    }) => {
      if (isProse(file.path)) return false;
      return [...file.content.matchAll(word)].some(({ index }) => {
        const { line, column } = file.position(index);
        const text = file.lineText(line);
        const [before, after] = [text.slice(0, column - 1), text.slice(column - 1 + name.length)];
        const isDefinition = BEFORE_DEFINITION.test(before) && AFTER_DEFINITION.test(after) && !/\{[{%]/.test(before);
        const isEdited = edits.some(({ at }) => at.file === file && at.start <= index && index < at.end);
        return !isDefinition && !isEdited && codeOf(text) !== '';
      });
    },
  );
}

/** A rule's repair as it has to be written in the file, unless other places rely on what it changes. */
export function safeFix({ fix, fixChanges }: Report, model: Model): readonly Edit[] | undefined {
  if (!fix || fix.some(({ at }) => at.file.conflicts.length > 0)) return undefined;
  return fixChanges !== undefined && isUsedElsewhere(fixChanges, fix, model) ? undefined : escapedForFile(fix);
}
