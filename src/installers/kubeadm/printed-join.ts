import { programOf, type Command } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Machine } from '../../artifacts/placement.js';
import { codeOf } from '../../artifacts/references.js';
import { roleNamedBy } from '../../link/roles.js';
import { baseName } from '../../text/paths.js';
import { writtenAt } from '../../text/span.js';
import { HOLE, Text } from '../../text/text.js';
import { isKnown } from '../../values/value.js';

const PRINTS_JOIN_COMMAND =
  /\bkubeadm\s[^|;>]{0,200}--print-join-command(?:\$\([^()]{0,300}\)|[^|;>$]|\$(?!\()|(?<= 2)>){0,500}$/;
const RUNS_ITS_OPERAND = /^(sh|bash|dash|source|\.|eval)$/;
const SHELL_OPTION = /^-[ceux]+$/;
const NAMES_A_JOIN = /(?<![a-z])join|[a-z]Join|JOIN|(kube(adm)?|cluster|node|worker|k8s)join/;
const HOLDS_VARIABLES = /\.(env|conf)$/;
const NAMES_ANOTHER_INSTALLER = /microk8s|k3s|k0s|rke2|docker swarm/;
const NAMES_A_CONTROL_PLANE = /control|master|(?<![a-z])cp(?![a-z])/i;

/** What a command calls the script or the variable that it runs. */
function namesOf(script: Text): string[] {
  const references = script.hasHoles ? script.uses.map(writtenAt) : [];
  const written = script.value === HOLE ? script.display : baseName(script.display);
  return [written, ...references].flatMap((name) => name.match(/[\w.-]+/g) ?? []);
}

function isMeantToLead(machine: Machine | undefined): boolean {
  if (machine?.groups.length) return roleNamedBy(machine.groups) === 'control-plane';
  return machine !== undefined && isKnown(machine.name) && NAMES_A_CONTROL_PLANE.test(machine.name.value);
}

/**
 * Most workers join by running a script or a variable that the first node filled in. It is named for that, or is one
 * of the `saved` files.
 */
export function asPrintedJoin(command: Command, saved: ReadonlySet<string> = new Set()): Command | undefined {
  const isOperand = RUNS_ITS_OPERAND.test(programOf(command));
  const words = command.argv.slice(isOperand ? 1 : 0).filter(({ value }) => !SHELL_OPTION.test(value));
  const piped = isOperand && command.stdin?.text.value.trim() === HOLE ? command.stdin.text.trim() : undefined;
  const [script = piped, ...rest] = words;
  if (!script || command.remote || !(isOperand || script.hasHoles || script.value.includes('/'))) return undefined;
  const name = namesOf(script).findLast((word) => NAMES_A_JOIN.test(word) || saved.has(word));
  const takesJoinFlag = script.value === HOLE && rest[0]?.value === '--control-plane';
  if (name === undefined ? !takesJoinFlag : HOLDS_VARIABLES.test(name)) return undefined;
  const content = codeOf(command.at.file.content);
  if (NAMES_ANOTHER_INSTALLER.test(content) && !content.includes('kubeadm')) return undefined;

  const hole = (written: string, single = true): Text =>
    Text.hole({ written, reason: 'printed by the first node', single }, script.at);
  // A variable is the command itself, and takes further flags; a script may not pass them on.
  const added = script.hasHoles ? rest : [];
  const mayHoldMore =
    added.some(({ value }) => /^--(experimental-)?(control-plane|certificate-key)/.test(value)) ||
    rest.some(({ value }) => value === '--control-plane') ||
    NAMES_A_CONTROL_PLANE.test(name ?? '') ||
    isMeantToLead(command.placement.machine);
  const flags = [...(mayHoldMore ? [hole(name ?? script.display, false)] : []), ...added];
  return { ...command, argv: [...printedJoinWords(script, hole), ...flags] };
}

/** It prints the join command, or takes it from a file that is named for it. */
function printsJoin(command: Command): boolean {
  const words = command.argv.slice(1).map(({ value }) => value);
  const piped = command.stdin?.text.value.trim() === HOLE ? command.stdin.text.display : '';
  return programOf(command) === 'kubeadm'
    ? words.includes('--print-join-command') || (words[0] === 'init' && words[1] !== 'phase')
    : /^(cat|tail|grep)$/.test(programOf(command)) && [...words, piped].some((word) => NAMES_A_JOIN.test(word));
}

/** The names of the files that the printed join command is saved to. */
export function savedJoinNames(events: readonly Event[]): Set<string> {
  return new Set(
    events.flatMap((event) =>
      event.kind === 'write' && event.file?.history?.some(printsJoin) ? baseName(event.destination) : [],
    ),
  );
}

/** What `kubeadm token create --print-join-command` prints. `unknown` makes one word that cannot be told. */
function printedJoinWords(origin: Text, unknown: (written: string) => Text): Text[] {
  return [
    origin.rewritten('kubeadm'),
    origin.rewritten('join'),
    unknown('(endpoint)'),
    origin.rewritten('--token'),
    unknown('(token)'),
    origin.rewritten('--discovery-token-ca-cert-hash'),
    unknown('(hash)'),
  ];
}

/** Most playbooks join their workers by running this output, so without it they would have none. */
export function joinPrintedBy(line: string, origin: Text, unknown: (written: string) => Text): Text[] | undefined {
  if (!PRINTS_JOIN_COMMAND.test(line)) return undefined;
  const forControlPlane = [
    origin.rewritten('--control-plane'),
    origin.rewritten('--certificate-key'),
    unknown('(key)'),
  ];
  // A worker's line ends with a space, which playbooks rely on when they add a flag.
  return [
    ...printedJoinWords(origin, unknown),
    ...(/--(certificate-key|control-plane)\b/.test(line) ? forControlPlane : [origin.rewritten('')]),
  ];
}
