import type { Mistake } from '../../artifacts/slip.js';
import { isYamlName } from '../../text/paths.js';
import { lineBefore, lineNumberOf, type Span } from '../../text/span.js';

const OF_THE_CLUSTER = new RegExp(
  [
    /kube|k[38]s|etcd|helm|join|token|haproxy|keepalived|cni|calico|flannel|cilium/,
    /containerd|cri-?(o\b|ctl)|runc|docker/,
    /swap|modprobe|selinux|firewall|ufw|iptables -|apt-key|\/etc\/(modules|sysctl|apt|yum|NetworkManager)/,
    // Whole parts of the run.
    /\.sh\b|function|ansible/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const STOPS_AT_FAILURE = /(^[^\w#\n]*|["';] *)set +(-\w+ +)*(-\w*e|-o errexit)|^#!.* -\w*e/m;
const RUNS_LINE_BY_LINE = /(make|docker|just)file[^/]*$/i;
const HAS_FALLBACK = /\|\|(?!\s*(\{|exit|return|die|fail|fatal|err))/;
const IGNORES_FAILURE = /^(ignore_errors: *(?!["']?(false|no)\b)\S|failed_when:|rescue:)/i;
/** These only show something, or do what a package or an installer does anyway. */
const SELDOM_MISSED =
  /^\W*(sudo )?(systemctl (--now )?(enable|start|status|daemon-reload)|apt-mark|rm|ls|(k3s )?kubectl (get|describe|version|cluster-info|top)(?!.*[|>`]))\b|\bcompletion\b/;
/** What may follow the last command of a script, which gives it its status: the end of the file, a string or a here-document. */
const END_OF_SCRIPT = /^(["']|(\s*#.*\n)*\s*(#.*)?$|(\s*#.*\n)*\s*[A-Z]{3,}\s)/;
const IN_A_MESSAGE = /^\s*(echo|printf)\b[^|;&]*(\$\(|`)$/;

/** The first and the last line of a command, with those that backslashes join to it. */
function linesOf(at: Span): [first: number, last: number] {
  const { file } = at;
  const goesOn = (line: number): boolean => line > 0 && file.lineText(line).trimEnd().endsWith('\\');
  let [first, last] = [lineNumberOf(at), file.position(Math.max(at.end - 1, at.start)).line];
  // A flag at the start of a line was meant for the command above.
  while (goesOn(first - 1) || (first > 1 && /^\s*--?[a-z]/.test(file.lineText(first)))) first--;
  while (goesOn(last)) last++;
  return [first, last];
}

/** Whether the task on these lines fails with the command, and its play with it. */
function failsTask({ file }: Span, first: number, last: number): boolean {
  const lines = file.content.split('\n');
  const depthOf = (line: string): number => (/^\s*(#|$)/.test(line) ? Infinity : line.search(/[^\s-]|$/));
  let [depth, start] = [Infinity, first - 1];
  for (let index = first - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    if (/^\s*(runcmd|bootcmd):/.test(line)) return false;
    if (!/^\s*- /.test(line) || depthOf(line) >= depth) continue;
    if (depth === Infinity) start = index;
    depth = depthOf(line);
    const end = lines.findIndex(
      (other, at) => at > index && other.search(/[^\s#]/) >= 0 && depthOf(other) <= depth && other.search(/\S/) < depth,
    );
    const keys = lines.slice(index, end === -1 ? undefined : end).filter((other) => depthOf(other) === depth);
    if (keys.some((key) => IGNORES_FAILURE.test(key.slice(depth)))) return false;
  }
  const task = lines.slice(start, last).join('\n');
  const next = lines.slice(last).find((line) => depthOf(line) !== Infinity) ?? '';
  // Of a script, only the last command counts.
  const isLast = !/: *\|[-+]?\s*\n/.test(task) || /^\s*(- |[\w.]+:(\s|$)|$)/.test(next);
  return isLast || STOPS_AT_FAILURE.test(task);
}

function commandAt(at: Span): string {
  const [first, last] = linesOf(at);
  return Array.from({ length: last - first + 1 }, (_, index) => at.file.lineText(first + index)).join('\n');
}

/** Whether the run ends where the command at a place fails. */
export function stopsRun(at: Span): boolean {
  const { path, content } = at.file;
  if (HAS_FALLBACK.test(commandAt(at))) return false;
  if (isYamlName(path)) return failsTask(at, ...linesOf(at));
  return RUNS_LINE_BY_LINE.test(path) || STOPS_AT_FAILURE.test(content.slice(0, at.start));
}

/** Whether a command may fail without anything being the worse for it. */
export function isDispensable(at: Span): boolean {
  const isCaptured = /\$\(|`|\b(if|until|while) /.test(lineBefore(at));
  if (isCaptured || !SELDOM_MISSED.test(commandAt(at))) return false;
  return !END_OF_SCRIPT.test(at.file.content.slice(at.end)) && !stopsRun(at);
}

/**
 * Whether a command that fails breaks the install: it ends the run, was to set a variable that is used, or is about a
 * part of the cluster. Scripts that work have many others that fail, and whose work is done elsewhere or never missed.
 */
function breaksInstall({ at, message }: Mistake): boolean {
  const command = commandAt(at);
  if (IN_A_MESSAGE.test(lineBefore(at).replace(/(\$\(|`)[^`)]*$/, '$1')) && !/[>|]/.test(command)) return false;
  const variable = /^\W*(?:export |local )?([A-Za-z_]\w*)\}?( ?=|: )/.exec(command)?.[1];
  const isMissed = variable !== undefined && new RegExp(String.raw`\$\{?${variable}\b(?!\}?=)`).test(at.file.content);
  const isOfCluster = OF_THE_CLUSTER.test(`${command} ${message}`) && !SELDOM_MISSED.test(command);
  return isMissed || isOfCluster || stopsRun(at);
}

/** Mistakes that make a command fail, of which those that the install survives are minor. */
export function weighed(mistakes: readonly Mistake[]): Mistake[] {
  return mistakes.map((mistake) => ({ ...mistake, isMinor: !breaksInstall(mistake) }));
}
