import type { Syntax } from '../../syntax/shell/index.js';
import { HOLE, type Text } from '../../text/text.js';
import type { Shell } from './shell.js';

const EXPANSION = /\$\{(\w+)\}|\$([A-Za-z_]\w*)|\$\((?:lsb_release|dpkg|hostname|uname|curl|cat|ip)\b/;

/** Notes what looks like an expansion in single quotes or a quoted here-document. Often a later shell does expand it. */
export function withQuotedNoted(shell: Shell, text: Text): Text {
  if (!text.value.includes('$')) return text;
  for (const { whole, groups } of text.matchAll(EXPANSION)) {
    const name = (groups[1] ?? groups[2])?.value;
    const binding = name === undefined ? undefined : shell.lookUp(name);
    if (name !== undefined && !binding?.items.length) continue;
    shell.slip(
      'quoted expansion',
      whole.at,
      `quotes keep the shell from expanding \`${whole.value}${name === undefined ? ' ...)' : ''}\``,
      { subject: name, related: binding && { at: binding.name.at, message: 'the variable is set here' } },
    );
  }
  return text;
}

/** `NAME=\"a b\"`, where the backslashes were meant for a layer that does not take them off. */
export function noteEscapedQuote(shell: Shell, { name, value }: Syntax.Assignment): void {
  if (value.type !== 'Word' || !value.text.startsWith('\\"')) return;
  if (!shell.unwrapper.workspace.vocabulary.variable.test(name)) return;
  const isOneWord = value.text.length > 2 && value.text.endsWith('\\"');
  // An installer that evaluates the variable takes the quotes off a plain word.
  if (isOneWord && /^\\"[\w.+-]+\\"$/.test(value.text)) return;
  shell.slip(
    'escaped quote',
    shell.textOf({ pos: value.pos, end: value.pos + 2 }).at,
    `the backslash reaches the shell, so this quote becomes a part of \`${name}\` and groups nothing`,
    { guess: isOneWord ? 'a later step may take the quotes off' : undefined },
  );
}

/** A loop's test whose command was run once, by the shell that wrote the loop's text. */
export function noteFrozenTest(shell: Shell, clause: Text): void {
  if (!/^\s*(! )?(\[\[? |test )[^$`|&;]*;?\s*$/.test(clause.value) || / -[a-mo-y] /.test(clause.value)) return;
  const frozen = clause.matchAll(new RegExp(HOLE)).find(({ whole }) => {
    return (
      whole.display.startsWith('$(') && whole.at.file.content.startsWith('$(', whole.at.start) && whole.uses.length <= 1
    );
  });
  if (!frozen || shell.progress.shells.length < 2) return;
  shell.slip(
    'early expansion',
    frozen.whole.at,
    'this command is run once, by the shell that writes the loop, so the test never changes',
  );
}
