import type { Command } from '../../artifacts/command.js';
import { sedRefusal } from '../../syntax/sed-refusal.js';
import { parseSed } from '../../syntax/sed.js';
import { baseNameText } from '../../text/paths.js';
import { writtenAt } from '../../text/span.js';
import { HOLE, type Text } from '../../text/text.js';
import { nearest } from '../../text/wording.js';
import type { Unwrapper } from '../unwrapper.js';
import type { SedCall } from './editors.js';
import { read } from './files.js';
import { MAX_LINE_LENGTH } from './sed.js';

/** A shorter pattern is near too many words. */
const MIN_PATTERN_LENGTH = 6;
const MAX_SEARCHED_LINES = 2000;

/** The characters that a pattern stands for, if it has no operator but anchors and dots. */
function lettersOf({ source }: RegExp): string | undefined {
  const bare = source.replace(/^\^|\$$/g, '');
  return /^(\\\W|[^\\*+?()[\]{}|])*$/.test(bare) ? bare.replace(/\\(\W)/g, '$1').trim() : undefined;
}

/** The words of the lines that differ from the sought ones by a slip. */
function nearMissIn(lines: readonly Text[], sought: string): Text | undefined {
  const count = sought.split(/\s+/).length;
  const candidates = lines
    .filter(({ value }) => !/^\s*#/.test(value))
    .flatMap((line) => {
      const words = [...line.value.matchAll(/^\w+$/.test(sought) ? /\w+/g : /\S+/g)];
      return words.flatMap(({ index }, position) => {
        const last = words[position + count - 1];
        return last ? { line, start: index, end: last.index + last[0].length } : [];
      });
    });
  const spelt = candidates.map(({ line, start, end }) => line.value.slice(start, end));
  const found = candidates[spelt.indexOf(nearest(sought, spelt) ?? '')];
  return found?.line.slice(found.start, found.end);
}

function noteUnmatched(command: Command, script: Text, call: SedCall, unwrapper: Unwrapper): void {
  const { placement, at } = command;
  const [path, ...others] = call.paths;
  const text = path && others.length === 0 ? read(unwrapper, path, placement).text : undefined;
  if (!path || !text || text.value.split('\n').some((line) => line.trim() === HOLE)) return;
  const lines = text.lines().filter(({ length }) => length <= MAX_LINE_LENGTH);
  for (const step of lines.length > MAX_SEARCHED_LINES ? [] : (parseSed(script, call.isExtended) ?? [])) {
    if (step.action !== 's') continue;
    const place = { at: step.replacement.slice(0, 0).uses.at(-1) ?? at, placement };
    const sought = lettersOf(step.pattern) ?? '';
    if (sought.length < MIN_PATTERN_LENGTH) continue;
    if (lines.some(({ value }) => step.pattern.test(value))) {
      unwrapper.record.slip({ kind: 'cleared', ...place });
      continue;
    }
    const near = nearMissIn(lines, sought);
    if (!near || near.hasHoles || step.replacement.value.includes(near.value)) continue;
    unwrapper.record.slip({
      kind: 'sed without match',
      ...place,
      subject: near.value,
      message: `nothing in \`${baseNameText(path).display}\` matches \`${sought}\`, so \`${near.value}\` stays as it is`,
      related: { at: near.at, message: 'the nearest text' },
    });
  }
}

/** Notes a script that sed refuses, and a substitution that just misses the text of a known file. */
export function noteSedSlips(command: Command, call: SedCall, unwrapper: Unwrapper): void {
  const { script } = call;
  const { at, placement } = command;
  if (!script || placement.flow.isolated) return;
  const refusal = sedRefusal(script.value);
  if (!refusal) {
    noteUnmatched(command, script, call, unwrapper);
    return;
  }
  const slash = refusal.delimiters
    .map((index) => script.slice(index, index + 1))
    .find(({ uses }) => uses.length > script.uses.length);
  const use = slash?.uses.at(-1);
  const name = use && /^\$\{?(\w+)/.exec(writtenAt(use))?.[1];
  // A test of more than its presence may be there to keep such a value away.
  const test = name && new RegExp(String.raw`\b(if|case) (?!.*-[nz] )[^;\n]*\$\{?#?${name}\b`);
  if (placement.guards.length > 0 && test && test.test(at.file.content)) return;
  const doubt = slash && placement.guards.length > 0 ? 'a condition may keep this value away' : undefined;
  unwrapper.record.slip({
    kind: 'sed syntax',
    at,
    placement,
    message: `sed refuses this script: ${refusal.reason}`,
    related: slash && { at: slash.at, message: 'this character of the value ends a part of the command' },
    guess: script.hasHoles ? 'a part of the script is not known' : doubt,
  });
}
