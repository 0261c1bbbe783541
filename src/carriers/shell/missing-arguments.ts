import { counted } from '../../text/wording.js';
import { mayBeMany } from './parameters.js';
import type { Range, Shell } from './shell.js';

const ONLY_PRINTS = /^\s*(echo|printf|\w*log\w*|info|warn\w*|error)\b[^>|]*$/;
/** Without the word, the command lists everything. */
const ONLY_NARROWS = /\b(show|list|ls) \$\{?\w+\}? *(\||\)|$)/;
const MAY_BE_LEFT_OUT = /arg|opt|flag|extra|additional|suffix|prefix|msg|message/i;
/** An installer takes a blank one of these for its default. */
const HAS_DEFAULT = /\bINSTALL_\w+="?$/;
/** How far after a test its `exit` is looked for. */
const LOOK_AHEAD = 400;

/** Whether a text asks if a parameter has a value, or gives it a default. */
function asksAbout(parameter: string, text: string): boolean {
  const read = String.raw`\$\{?${parameter}\b`;
  return new RegExp(String.raw`\$\{${parameter}:?[-=+]|(\[ |\btest |\bcase |\bif )[^\n;]*${read}`).test(text);
}

/** Whether the line needs a value in `$1`, as opposed to passing on or testing one that may be there. */
function isNeeded(number: string, before: string, after: string, body: string, script: string): boolean {
  if (/^\s*if \[\[? -z "?$/.test(before))
    return /^"? \]\]?\s*;?\s*then\b((?!\b(fi|else|elif|if)\b)[^])*\bexit [1-9]/.test(after);
  const line = before + (after.split('\n')[0] ?? '');
  if (asksAbout(number, body) || /\$#|\bshift\b|\bset --/.test(body) || ONLY_PRINTS.test(line)) return false;
  if (HAS_DEFAULT.test(before)) return false;
  const alias = /^"?(\s|;|$)/.test(after) ? /^\s*(?:local |readonly )?(\w+)="?$/.exec(before)?.[1] : undefined;
  if (alias !== undefined) {
    const use = new RegExp(String.raw`^.*\$\{?${alias}\b.*`, 'gm');
    // Where the first argument picks what is done, each branch may need other ones.
    const mode = /^[ \t]*(?:local )?(\w+)="?\$\{?1\b/m.exec(body)?.[1] ?? '1';
    const hasModes =
      number !== '1' && new RegExp(String.raw`^(if \[+|case) "?\$\{?${mode}\}?"? (==?|in)`, 'm').test(body);
    const isUsed = (body.match(use) ?? []).some(
      (other) => !ONLY_PRINTS.test(other) && !ONLY_NARROWS.test(other) && !(hasModes && /^\s/.test(other)),
    );
    return isUsed && !asksAbout(alias, script) && !MAY_BE_LEFT_OUT.test(alias);
  }
  return /(\s--[\w-]+ "?|[=:/@]"?|\bprint )$/.test(before);
}

/** Notes `$2` in a function or a script that is given fewer arguments. */
export function noteArgument(shell: Shell, number: string, part: Range): void {
  const { state, source, placement, unwrapper, callees } = shell;
  const callee = callees.at(-1);
  if (placement.inContainer || source !== (callee?.source ?? shell.script.text)) return;
  const { at } = shell.textOf(part);
  const { args } = state;
  if (!args || args.length >= Number(number) || args.some(mayBeMany)) {
    unwrapper.record.slip({ kind: 'cleared', at, placement });
    return;
  }
  const script = source.value;
  const before = script.slice(script.lastIndexOf('\n', part.pos) + 1, part.pos);
  const body = callee ? script.slice(callee.body.pos, callee.body.end) : script;
  if (!isNeeded(number, before, script.slice(part.end, part.end + LOOK_AHEAD), body, script)) return;
  const given = args.length === 0 ? 'no arguments' : `only ${counted(args.length, 'argument')}`;
  unwrapper.record.slip({
    kind: 'missing argument',
    at,
    placement,
    message: `\`$${number}\` is empty, since ${callee ? `the function \`${callee.name}\`` : 'the script'} is given ${given}`,
  });
}
