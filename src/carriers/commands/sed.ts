import { parseSed, type SedCommand } from '../../syntax/sed.js';
import { HOLE, Text, type TextMatch } from '../../text/text.js';

/** Longer lines are not searched, since a pattern with several wildcards takes more than linear time. */
export const MAX_LINE_LENGTH = 400;

/** The text after a sed script. Undefined if the script does more than substitute, delete, print and add lines. */
export function applySed(script: Text, isExtended: boolean, text: Text, isQuiet = false): Text | undefined {
  const commands = parseSed(withMarkersOf(text, script), isExtended);
  if (!commands) return undefined;
  const endsLine = text.value.endsWith('\n');
  const original = (endsLine ? text.slice(0, text.length - 1) : text).lines();
  if (original.some(({ length }) => length > MAX_LINE_LENGTH)) return undefined;
  // Unknown lines may start or end a range, and any unknown part may decide what is printed.
  const hasRange = commands.some(({ until }) => until !== undefined);
  if (isQuiet ? text.hasHoles : hasRange && original.some(({ value }) => value.trim() === HOLE)) return undefined;
  const open = new Set<SedCommand>();
  const lines = original.flatMap((line) => runOnLine(commands, line, open, isQuiet));
  if (lines.length === original.length && lines.every((line, index) => line === original[index])) return text;
  return Text.concat([Text.join(lines, '\n', text.at), endsLine && lines.length > 0 ? '\n' : '']);
}

/** A tag such as `{{NAME}}` in a script is no variable of a template where it is the marker that sed is to replace. */
function withMarkersOf(text: Text, script: Text): Text {
  return script.replaceAll(new RegExp(HOLE), ({ whole }) => {
    const written = whole.display;
    return written.startsWith('{{') && text.value.includes(written) ? written : whole;
  });
}

/** `open` holds the commands whose range has started. */
function selects(command: SedCommand, line: string, open: Set<SedCommand>): boolean {
  const { address, until } = command;
  if (open.has(command)) {
    if (until !== 'end' && until?.test(line)) open.delete(command);
    return true;
  }
  if (address && !address.test(line)) return false;
  if (until) open.add(command);
  return true;
}

function runOnLine(commands: readonly SedCommand[], original: Text, open: Set<SedCommand>, isQuiet: boolean): Text[] {
  if (original.value === HOLE) return [original];
  const [before, after]: [Text[], Text[]] = [[], []];
  let line = original;
  for (const command of commands) {
    if (line.length > MAX_LINE_LENGTH || !selects(command, line.value, open)) continue;
    if (command.action === 's') line = substitute(command, line);
    else if (command.action === 'p') before.push(line);
    else if (command.action === 'd') return [...before, ...after];
    else if (command.action === 'c') return [...before, command.text, ...after];
    else (command.action === 'a' ? after : before).push(command.text);
  }
  return [...before, ...(isQuiet ? [] : [line]), ...after];
}

function substitute({ pattern, replacement, isGlobal }: SedCommand & { action: 's' }, line: Text): Text {
  let previousEnd = -1;
  return line.replaceAll(pattern, (match) => {
    // Unlike JavaScript, sed takes no empty match right after another.
    const isSkipped = previousEnd !== -1 && (!isGlobal || (match.whole.length === 0 && match.index === previousEnd));
    previousEnd = match.index + match.whole.length;
    return isSkipped ? match.whole : fill(replacement, match);
  });
}

function fill(replacement: Text, { whole, groups }: TextMatch): Text {
  return replacement.replaceAll(/\\([^])|&/, ({ groups: [, escaped] }) => {
    if (!escaped) return whole;
    if (/\d/.test(escaped.value)) return groups[Number(escaped.value)] ?? '';
    return { n: '\n', t: '\t' }[escaped.value] ?? escaped;
  });
}
