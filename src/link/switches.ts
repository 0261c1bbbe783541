import type { Placed } from '../artifacts/placement.js';
import { codeOf } from '../artifacts/references.js';
import { mayTouchAnything } from '../hosts/mentions.js';
import type { SourceFile } from '../text/source-file.js';
import { timelines } from './hosts.js';
import type { Model } from './model.js';

const CONDITION = /\{%-? *(el)?if\b|%\{~? *if\b|\bif\b.*\belse\b| \? /;
const LINES_OF_AN_ARM = 4;

/** The words stand in an arm of a template's condition, which leaves no trace on the timeline if it is not taken. */
function isInArm(words: RegExp, { content }: SourceFile): boolean {
  const lines = codeOf(content).split('\n');
  return lines.some(
    (line, index) =>
      words.test(line) &&
      lines.slice(Math.max(index - LINES_OF_AN_ARM, 0), index + 1).some((near) => CONDITION.test(near)),
  );
}

/**
 * Whether a setting that the files decide against may bring in what the words name, as `{% if servers > 1 %}` does.
 * The machines that need it then come with that setting too, so it counts only for one that no list proves to exist.
 */
export function mayComeWithMachine(
  model: Model,
  { placement: { machine } }: Placed,
  words: RegExp,
  files: readonly SourceFile[],
): boolean {
  // The setting that makes the machine may be one that is handed to a template.
  if (machine?.isSwitchedOff && model.artifacts.entries.some((entry) => isInArm(words, entry.text.at.file)))
    return true;
  if (machine && !machine.repeated) return false;
  return (
    files.some((file) => isInArm(words, file)) ||
    model
      .of(timelines)
      .touching(words)
      .some(
        (event) =>
          !mayTouchAnything(event) &&
          (event.placement.flow.isSwitchedOff ?? (event.placement.guards.length > 0 && files.includes(event.at.file))),
      )
  );
}
