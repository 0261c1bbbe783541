import { codeOf } from '../../artifacts/references.js';
import type { PlayFault, PlayFaultKind } from '../../artifacts/review.js';
import { lineAt, writtenAt } from '../../text/span.js';
import { get, getText, type Data } from '../../values/data.js';
import { flagOf } from './conditions.js';
import type { Context } from './context.js';
import { inherit } from './enter.js';
import { mentionsIn } from './mentions.js';
import { taskOf, type Task } from './task.js';

/** With these a task goes through, and does something else than was meant. */
const SILENT_KINDS: readonly PlayFaultKind[] = [
  'not-rendered',
  'wrong-value',
  'constant-condition',
  'lost-step',
  'broken-edit',
];

/** What no node does without. */
const ESSENTIAL =
  /kube(adm|let)|k3s(?! kubectl)|rke2|containerd|cri-?o\b|etcd|calico|flannel|cilium|kube-vip|swap|cgroup|br_netfilter|\bjoin(?!\()/i;
/** That, and what else a cluster depends on. */
const OF_A_CLUSTER = new RegExp(
  String.raw`${ESSENTIAL.source}|kube|k[38]s|helm|docker|\bcni\b|metallb|haproxy|keepalived|coredns|sysctl|modprobe|modules-load|/etc/hosts\b(?!\.)|token|master|control.?plane|worker`,
  'i',
);

function isCleanup({ args, freeForm, data }: Task): boolean {
  return (
    getText(args, 'state')?.value === 'absent' ||
    /^(sudo +)?rm |\b(reset|uninstall|killall|delete)\b/.test(freeForm?.value ?? '') ||
    /^(clean|remove|delete|reset|uninstall)/i.test(getText(data, 'name')?.value ?? '')
  );
}

/** It asks how things stand, and nothing heeds the answer. */
function isUnheededCheck({ freeForm, args, data }: Task, { run }: Context): boolean {
  const result = getText(data, 'register')?.value;
  const isRead = (name: string): boolean =>
    mentionsIn(run.unwrapper.workspace).read.has(name) ||
    data.at.file.content.split(/\W+/).filter((word) => word === name).length > 1;
  if (result !== undefined && isRead(result)) return false;
  const line = (freeForm ?? getText(args, 'cmd'))?.value ?? '';
  const isSearch = /\| *e?grep\b/.test(line) || flagOf(get(data, 'changed_when')) === false;
  return isSearch && !/>(?! *\/dev\/null|&)|&&|\|\||\b(tee|xargs|apply|create|init|join|(ba)?sh)\b/.test(line);
}

/** It only prints, or sets variables that nothing reads. */
function isIdle({ module, args }: Task, { run }: Context): boolean {
  const { read } = mentionsIn(run.unwrapper.workspace);
  return module === 'debug' || (module === 'set_fact' && args.entries.every(({ key }) => !read.has(key.value)));
}

function sourceOf({ at }: Data): string {
  return codeOf(writtenAt(at));
}

/** A task as it is written, and the tasks whose results it names. */
function wordsBehind(data: Data, { run }: Context): string {
  const names = new Set(sourceOf(data).match(/\w+/g));
  const setters = run.targets.flatMap(({ facts }) => [...names].flatMap((name) => facts.setters.get(name) ?? []));
  return [...new Set([data, ...setters.map(({ task }) => task.data)])].map(sourceOf).join('\n');
}

/** Ansible finds these while it loads the task, before any keyword can forgive them. */
function isFoundOnLoading({ kind, at }: PlayFault, task: Task | undefined): boolean {
  const isInArguments = task?.args.entries.some(
    ({ key, value }) => at.start >= key.at.start && at.start < value.at.end,
  );
  return /^(invalid-task|removed-feature)$/.test(kind) && !isInArguments;
}

/**
 * Marks the faults of a task from which the install is not seen to suffer. One that stops the play always counts.
 * Where the play goes on, only the task's own work is lost, and that has to be work for the cluster.
 */
export function weighed(faults: readonly PlayFault[], data: Data, context: Context): PlayFault[] {
  return faults.map((fault) => {
    const task = get(data, 'block') ? undefined : taskOf(data);
    // `failed_when` is asked only of a module that has run.
    const isOfModule = /^(needs-shell|invalid-task|removed-feature|broken-edit)$/.test(fault.kind);
    const isForgiven =
      (inherit(data, context).isForgiven === true || (isOfModule && flagOf(get(data, 'failed_when')) === false)) &&
      !isFoundOnLoading(fault, task);
    const isSilent = fault.isSilent ?? SILENT_KINDS.includes(fault.kind);
    // Nothing notifies this handler.
    if (context.isDormant && /(^|\/)handlers\//.test(data.at.file.path) && !isFoundOnLoading(fault, task))
      return { ...fault, isHarmless: true };
    if (fault.isHarmless || !(isForgiven || isSilent)) return fault;
    const isNeeded =
      (isForgiven
        ? ESSENTIAL.test(sourceOf(task?.args ?? data))
        : OF_A_CLUSTER.test(wordsBehind(data, context) + lineAt(fault.at))) &&
      !context.isDormant &&
      !(task && isForgiven && fault.kind === 'needs-shell' && isUnheededCheck(task, context)) &&
      !(task && (isCleanup(task) || isIdle(task, context)));
    return { ...fault, isDoubtful: true, isHarmless: !isNeeded };
  });
}
