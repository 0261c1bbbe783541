import type { Syntax } from '../../syntax/shell/index.js';
import { escapeRegExp, HOLE } from '../../text/text.js';
import type { Shell } from './shell.js';
const BASH_ONLY_PROGRAM = /^(source|pushd|declare|shopt|mapfile|readarray|let)$/;

/** What dash refuses or does not find, of a statement's own syntax. */
function bashFormOf(shell: Shell, node: Syntax.PipelineNode): string | undefined {
  if (node.type === 'TestCommand') return '[[';
  if (node.type === 'Function') return shell.source.value.startsWith('function ', node.pos) ? 'function' : undefined;
  if (node.type !== 'Command') return undefined;
  const program = node.name?.text ?? '';
  // A login file is read only in case it adds to the path.
  if (/(profile|bashrc|completion[\w )]*)["']?$/.test(node.args[0]?.text ?? '')) return undefined;
  if (BASH_ONLY_PROGRAM.test(program) && !shell.functions.has(program)) return program;
  if (program === 'set' && node.args.some(({ text }) => text === 'pipefail')) return 'set -o pipefail';
  if (/^(\[|test)$/.test(program) && node.args.some(({ text }) => text === '==')) return '==';
  if (node.redirects.some(({ type }) => type === 'HereString')) return '<<<';
  const words = [...node.prefix, ...node.args];
  if (words.some((word) => word.type === 'Assignment' && word.value.type === 'ArrayValue')) return '=(';
  return node.args.some(({ text }) => text.startsWith('<(')) ? '<(' : undefined;
}

export function noteBashForm(shell: Shell, node: Syntax.PipelineNode): void {
  const { script } = shell;
  if (!shell.isForSh || shell.source !== script.text) return;
  const form = bashFormOf(shell, node);
  if (form === undefined) return;
  shell.isForSh = false;
  const message = `\`/bin/sh\` runs this, and on Debian and Ubuntu that is dash, which has no \`${form}\``;
  shell.slip('bash only', shell.textOf(node).lines()[0]?.at ?? script.text.at, message);
}

function faultOfTest(words: readonly string[], isVariable: (name: string) => boolean): string | undefined {
  const [program = '', ...rest] = words;
  if (/^\[\[?[$"!-]/.test(program))
    return 'without a space after it, the bracket is a part of a program name, and the test always fails';
  if (program !== '[' || rest.some((word) => word.includes(HOLE))) return undefined;
  const last = rest.at(-1) ?? '';
  // With an empty value this is `[ -z ]`, which holds, and with any other it fails, as it is meant to.
  if (rest.length === 2 && rest[0] === '-z' && /^"?\$.*\]$/.test(last)) return undefined;
  if (last !== ']')
    return last.endsWith(']')
      ? 'without a space before its `]`, the test always fails'
      : 'the test ends before its `]`, and always fails';
  const [left = '', operator = '', right = ''] = rest.map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
  if (rest.length === 4 && /^-(eq|ne)$/.test(operator) && /^[a-z][\w-]*$/i.test(right))
    return `\`${operator}\` compares numbers, so with a word the test always fails`;
  if (
    rest.length === 4 &&
    /^[=!]?=$/.test(operator) &&
    /^[A-Z][A-Z\d_]+$/.test(left) &&
    /^[\w-]+$/.test(right) &&
    isVariable(left)
  )
    return `without a \`$\`, \`${left}\` is plain text, and the test always gives the same answer`;
  const isGlued = rest.length === 2 && /^("[^"]*"|\$\w+|\$\{\w+\})[=!]?=[^=]/.test(rest[0] ?? '');
  return isGlued ? 'without spaces around the `=`, this is one word, and the test always holds' : undefined;
}

/** The rest of a line on which a test only decides whether a sentence is printed. */
const ONLY_LOGS = /^ *&& *(echo|log(_?(debug|info))?) +"[\w:.,-]+ [\w :.,!-]+" *(\n|$)/;

export function noteBrokenTest(shell: Shell, node: Syntax.Command): void {
  const message = node.name?.text.startsWith('[')
    ? faultOfTest(
        [node.name, ...node.args].map(({ text }) => text),
        (name) => shell.lookUp(name) !== undefined,
      )
    : undefined;
  if (message !== undefined && !ONLY_LOGS.test(shell.source.value.slice(node.end, node.end + 200)))
    shell.slip('broken test', shell.textOf(node).at, message);
}

/** A line that was meant to end a here-document, and has white space that keeps it from doing so. */
export function noteOpenHeredoc(shell: Shell, { body, delimiter }: Syntax.HereDoc): void {
  if (!delimiter?.value || !shell.source.value.slice(body.pos, body.end).includes(delimiter.value)) return;
  const text = shell.textOf(body);
  const name = escapeRegExp(delimiter.value);
  const first = text.match(new RegExp(String.raw`<<-? *["'\\]?${name}\b|^[ \t]*(${name})[ \t]*$`, 'm'));
  const end = first?.groups[1];
  // White space that a template or an outer layer put there may not be there in the real text.
  const isAsWritten = end?.verbatim !== undefined && !/\{%|%\{/.test(end.at.file.content);
  if (!end || !isAsWritten || text.value.slice(first.index + first.whole.length).trim() === '') return;
  // The lines below still run, on the other machine, and may be meant for it.
  const opener = shell.source.value.slice(shell.source.value.lastIndexOf('\n', delimiter.pos) + 1, delimiter.pos);
  if (/^\s*(sudo )?ssh (?!.*\b(cat|tee)\b)/.test(opener)) return;
  shell.slip(
    'open here-document',
    end.at,
    `white space keeps this \`${delimiter.value}\` from ending the here-document, so the commands below become its text`,
  );
}

const FILTER = /^(sed|awk|grep|cat|envsubst|jq|yq)$/;

/** `sed ... file > file`, where the shell empties the file before it is read. With `tee` it is a race. */
export function noteEmptiedInput(shell: Shell, stages: readonly Syntax.CommandNode[]): void {
  const [first, last] = [stages[0], stages.at(-1)];
  if (first?.type !== 'Command' || last?.type !== 'Command' || (first === last && first.redirects.length === 0)) return;
  const wordsIn = ({ name, args }: Syntax.Command): Syntax.CommandArgument[] =>
    name && name.text !== 'sudo' ? [name, ...args] : [...args];
  const targets = ({ redirects }: Syntax.Command, operator: string): Syntax.Word[] =>
    redirects.flatMap((redirect) =>
      redirect.type === 'Redirect' && redirect.operator === operator ? (redirect.target ?? []) : [],
    );
  const [[reader, ...operands], [writer, ...written]] = [wordsIn(first), wordsIn(last)];
  const inputs = [...operands.slice(-1), ...targets(first, '<')].flatMap((word) => shell.textOf(word).identity ?? []);
  const isTee = writer?.text === 'tee' && !written.some(({ text }) => text.startsWith('-'));
  const output = [...targets(last, '>'), ...(isTee ? written : [])].find(
    (word) => inputs.includes(shell.textOf(word).identity ?? '') && !word.text.startsWith('/dev/'),
  );
  if (!output || !FILTER.test(reader?.text ?? '')) return;
  const message = `this file ${isTee ? 'may be' : 'is'} emptied before \`${reader?.text ?? ''}\` reads it`;
  shell.slip('emptied input', shell.textOf(output).at, message);
}
