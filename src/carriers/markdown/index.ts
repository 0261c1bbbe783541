import { INHERITED_ENVIRONMENT } from '../../artifacts/command.js';
import { aloneIn, type Placement } from '../../artifacts/placement.js';
import { parseMarkdown, type CodeBlock } from '../../syntax/markdown.js';
import { isMarkdown } from '../../text/paths.js';
import { firstLineOf } from '../../text/span.js';
import { Text } from '../../text/text.js';
import type { Carrier } from '../carrier.js';
import type { Unwrapper } from '../unwrapper.js';
import { exchangesIn, type Exchange } from './session.js';

/** These quote what once was, or what went wrong. */
const NO_INSTRUCTIONS =
  /(^|\/)(change-?log|changes|history|release[-_]?notes|(issue|pull_request|merge_request)_templates?)([-_./]|$)/i;

const SHELL = /^(sh|bash|zsh|shell|shell-?script)$/;
const CONSOLE = /^(console|terminal|(sh|bash|shell)-?session)$/;
const UNLABELLED = /^(|text|txt|plain|plaintext|none)$/;
const SETTINGS = /^(ya?ml|json|ini|conf|cfg|config|toml|systemd|service|properties|env|dotenv|caddy(file)?|nginx)$/;
/** Languages that are named after their file. */
const FILE_NAMES = new Map([
  ['corefile', 'Corefile'],
  ['coredns', 'Corefile'],
  ['dockerfile', 'Dockerfile'],
]);

/** A key, a list item, a section, the head of a block in braces or a resolver option. No command starts so. */
const SETTINGS_LINE =
  /^(---|- |[{["]|[\w./-]+:(\s|$)|[^\s(){}]+( [^\s(){}]+){0,20} ?\{$|(nameserver|search|options|domain)\s)/;
const PATH = String.raw`[\w.~-]*\/[\w./@-]*\w|[\w-]+\.(?:ya?ml|conf|ini|service|env)|Corefile`;
const TITLE = new RegExp(String.raw`(?:^\w*:|\b(?:title|file|filename|name)=["']?)(${PATH})(?:["'\s}]|$)`);
const NAMING_COMMENT = new RegExp(String.raw`^# ?(?:[Ff]ile: *)?(${PATH}) *\n`);
const OMISSION = /(?<=^|\n)[ \t]*(?:# ?)?(?:\.{3,}|…|[[(<](?:\.{3}|…|snip)[\])>])[ \t]*(?=\n|$)/;

/** Reads each code block of a document alone, as a script or as a file. */
export const markdownCarrier: Carrier = {
  name: 'Markdown',
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !isMarkdown(path)) return false;
    if (NO_INSTRUCTIONS.test(path)) return true;
    for (const block of parseMarkdown(text).tree) {
      readBlock(block, aloneIn(placement.flow), unwrapper);
    }
    // A sentence may tell the reader to edit a file or to run a command.
    const words = (): string => (text.value.match(/(?<!`)`[^`\n]+`|\/etc\/\S+/g) ?? []).join('\n');
    unwrapper.record.opaque({
      at: firstLineOf(text.at.file),
      placement: aloneIn(placement.flow),
      what: 'a step by hand',
      words,
    });
    return true;
  },
};

function readBlock(block: CodeBlock, placement: Placement, unwrapper: Unwrapper): void {
  const language = /^[{.\s]*([\w-]*)/.exec(block.info)?.[1]?.toLowerCase() ?? '';
  const mayBeShell = [SHELL, CONSOLE, UNLABELLED].some((pattern) => pattern.test(language));
  if (!mayBeShell && !SETTINGS.test(language) && !FILE_NAMES.has(language)) return;
  const text = withOmissions(block.text);
  const exchanges = mayBeShell ? exchangesIn(text, CONSOLE.test(language)) : [];
  if (exchanges.length > 0) {
    replay(exchanges, placement, unwrapper);
  } else if (mayBeShell && !looksLikeSettings(text)) {
    unwrapper.execute({ text, placement, env: INHERITED_ENVIRONMENT });
  } else {
    unwrapper.write({ text, placement, destination: destinationOf(block, language) });
  }
}

/** A line of dots stands for lines that the author left out. */
function withOmissions(text: Text): Text {
  return text.replaceAll(OMISSION, ({ whole }) => Text.hole({ written: '...', reason: 'left out' }, whole.at));
}

function looksLikeSettings(text: Text): boolean {
  const lines = text.value.split('\n').map((line) => line.trim());
  return SETTINGS_LINE.test(lines.find((line) => /^[!-~]/.test(line) && !line.startsWith('#')) ?? '');
}

function destinationOf({ info, caption, text }: CodeBlock, language: string): string | undefined {
  const named = TITLE.exec(info)?.[1] ?? NAMING_COMMENT.exec(text.value)?.[1] ?? FILE_NAMES.get(language);
  if (named !== undefined || !/^ya?ml$/.test(language) || !caption.trimEnd().endsWith(':')) return named;
  // "Put this in `/etc/x.yaml`:"
  const paths = [...caption.matchAll(/`(\/[\w./-]+\.ya?ml)`/g)];
  return paths.length === 1 ? paths[0]?.[1] : undefined;
}

function replay(exchanges: readonly Exchange[], placement: Placement, unwrapper: Unwrapper): void {
  const script: Text[] = [];
  for (const { command, output } of exchanges) {
    const destination = /^(?:sudo )?cat ([\w./-]+) *$/.exec(command.value)?.[1];
    if (destination === undefined || output.every((line) => line.length === 0)) script.push(command);
    else unwrapper.write({ text: Text.join(output, '\n'), placement, destination });
  }
  if (script.length > 0) unwrapper.execute({ text: Text.join(script, '\n'), placement, env: INHERITED_ENVIRONMENT });
}
