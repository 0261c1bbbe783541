import type { Syntax } from '../../syntax/shell/index.js';
import { getOrCreate } from '../../values/collections.js';
import type { Shell } from './shell.js';

const SETTINGS_PATH = /^\/(etc|proc\/sys|var\/lib)\/[\w./-]+$/;
const COMMAND_AS_LIST =
  /^\((?:sudo )?(hostname|cat|ip|uname|lsb_release|curl|date|id|kubeadm|kubectl|dpkg|openssl|terraform|jq|awk|grep|echo) +(?:[-+/"'$]|(?:token|get|output|addr|route|rand)\b)/;
const COMMAND_IN_BRACES = /\$\{(hostname|cat|ip|uname|lsb_release|curl|id|kubeadm|dpkg|openssl|sudo) [-/\w][^}?]*\}/;

const RUNS_NOTHING =
  /^(apt|apt-get|apt-mark|yum|dnf|kubeadm|kubectl|helm|curl|wget|cat|cp|mv|mkdir|chmod|chown|containerd|systemctl|modprobe|swapoff|sysctl|gpg|tee|echo|vagrant|terraform|rm|ufw|firewall-cmd)$/;
/** The first words of commands, which no such program takes for arguments. */
const NEXT_COMMAND =
  /^(sudo )?((apt|apt-get|yum|dnf) (-y )?(install|update|upgrade)|apt-mark hold|apt-key add|systemctl (enable|start|restart|daemon-reload)|kubeadm (init|join|token)|kubectl (apply|create)|mkdir -p|gpg --dearmor|sysctl --system|(ba)?sh -s?|tee (-a )?\/\S+|ch(own|mod) \S+ \S+|cp -\w+|vagrant (up|provision)|terraform apply|firewall-cmd --\S+|ufw allow|modprobe \w+|swapoff -a)( |$)/;
const READS_A_PIPE = /^(sudo|gpg|apt-key|tee|kubectl|sh|bash)$/;

/** The word at which another command starts among the arguments. */
function swallowedIn(program: string, words: readonly string[]): string | undefined {
  return words.find((word, index) => {
    const [before = '', rest] = [words[index - 1], words.slice(index).join(' ')];
    if (program === 'echo') return /["']$/.test(before) && rest.startsWith('sudo tee ');
    if (/^(curl|wget)$/.test(program)) return READS_A_PIPE.test(word) && /^["']?https?:/.test(before);
    return index > 0 && NEXT_COMMAND.test(rest);
  });
}

const TAKES_PATHS = /^(cp|mv|mkdir|chmod|chown|cat|tee|source|cd|touch)$/;

/** Words that the shell does not take as their author does. */
function misreadIn(program: string, words: readonly string[], outputs: readonly string[]): string | undefined {
  if (/^[A-Z]\w*(-\w+)+=/.test(program))
    return "a variable's name cannot hold a `-`, so the shell runs this as a program";
  if (
    program === 'cd' &&
    words.length === 2 &&
    words.every((word) => /^[\w./~][\w./-]*$|^\$\{?\w+\}?\/\S*$/.test(word))
  )
    return '`cd` takes one folder';
  if ([...outputs, ...(TAKES_PATHS.test(program) ? words : [])].some((word) => /^["']~\//.test(word)))
    return 'in quotes, `~` is not the home folder';
  return /^(kubectl|helm|kubeadm)$/.test(program) &&
    words.some((word) => /^--(kubeconfig|config|values|filename)=~\//.test(word))
    ? 'after `=`, `~` is not the home folder'
    : undefined;
}

/** What a command lacks, by the look of its words. */
function slipIn(
  { name, args, prefix, redirects }: Syntax.Command,
  isLast: boolean,
  isAsTyped: (program: string) => boolean,
  script: string,
): string | undefined {
  const typed = [name, ...args].map((word) => word?.text ?? '');
  const [program = '', ...words] = typed[0] === 'sudo' ? typed.slice(1) : typed;
  const assignment = prefix.at(-1);
  if (assignment?.type === 'Assignment' && name) {
    if (
      assignment.text.endsWith('=') &&
      assignment.name !== 'IFS' &&
      args.length === 0 &&
      /^("?\$\(|["']?\d)/.test(name.text)
    )
      return 'a space after `=` leaves the variable empty, and the shell runs the value as a program';
    if (/^-[A-Z]$/.test(name.text))
      return 'without `$( )` the variable gets only the first word, and the shell runs the next';
  }
  const inBraces = [...prefix.filter((word) => word.type === 'Assignment'), ...args]
    .map(({ text }) => COMMAND_IN_BRACES.exec(text.replace(/'[^']*'/g, ''))?.[1])
    .find(Boolean);
  if (inBraces !== undefined)
    return `\`\${ }\` takes the name of a variable; the output of \`${inBraces}\` is \`$( )\``;
  const list = prefix.find((word) => word.type === 'Assignment' && word.value.type === 'ArrayValue');
  const inList =
    list?.type === 'Assignment' ? COMMAND_AS_LIST.exec(list.text.slice(list.name.length + 1))?.[1] : undefined;
  if (list?.type === 'Assignment' && inList !== undefined && !script.includes(`{${list.name}[`))
    return `without a \`$\` before it, \`( )\` is a list of words, and \`${inList}\` is not run`;
  const outputs = redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && redirect.operator.includes('>') ? (redirect.target?.text ?? '') : [],
  );
  const misread = misreadIn(program, words, outputs);
  if (misread !== undefined) return misread;
  const piped = outputs.find((target) => /^(sudo|tee)$/.test(target));
  if (piped !== undefined) return `this writes a file named \`${piped}\`; a pipe is \`|\``;
  const next = RUNS_NOTHING.test(program) && !words.includes('--') ? swallowedIn(program, words) : undefined;
  if (next !== undefined && isAsTyped(program))
    return `without a \`|\` or \`&&\` before it, \`${next}\` is an argument of ${program}`;
  if (words[0] === program && words.length > 2 && /^(cp|mv|chmod|chown)$/.test(program))
    return `\`${program}\` is typed twice`;
  const path = words.at(-1) ?? '';
  const printsSettings =
    (program === 'echo' &&
      words.length > 1 &&
      /^["']?(deb |[\w.]+ ?=|\d+\.\d+\.)/.test(words[0] ?? '') &&
      /["']$|^(tee|-a)$/.test(words.at(-2) ?? '')) ||
    (program === 'cat' && !words.includes('-') && redirects.some(({ type }) => type === 'HereDoc'));
  return printsSettings && isLast && outputs.length === 0 && SETTINGS_PATH.test(path)
    ? `without a \`${words.includes('tee') ? '|' : '>'}\`, the text does not reach \`${path}\``
    : undefined;
}

const slips = new WeakMap<Syntax.Command, string | undefined>();

/** Notes the commands of a pipeline that a lost or a wrong character makes mean something else. */
export function noteMistyped(shell: Shell, stages: readonly Syntax.CommandNode[]): void {
  for (const node of stages) {
    if (node.type !== 'Command') continue;
    const message = getOrCreate(slips, node, () => {
      // Lines that YAML joins, or that a backslash hands to an installer or a package manager, have rules of their own.
      const isAsTyped = (program: string): boolean => {
        const { file, start, end } = shell.textOf(node).at;
        const lineEnd = /^(apt|apt-get|yum|dnf|kubeadm|kubectl|helm)$/.test(program) ? /\n/ : /[^\\]\n/;
        return !lineEnd.test(file.content.slice(start, end));
      };
      return slipIn(node, node === stages.at(-1), isAsTyped, shell.source.value);
    });
    if (message !== undefined) shell.slip('mistyped', shell.textOf(node).at, message);
  }
}
