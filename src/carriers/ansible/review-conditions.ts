import type { InventoryHost } from '../../artifacts/inventory.js';
import type { PlayFault } from '../../artifacts/review.js';
import { typedOf } from '../../syntax/jinja/operand.js';
import { readOf } from '../../syntax/jinja/reads.js';
import type { Expression } from '../../syntax/jinja/tree.js';
import { writtenAt, type Span } from '../../text/span.js';
import { escapeRegExp } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { own } from '../../values/collections.js';
import { get, getText, type Data } from '../../values/data.js';
import { parseIp } from '../../values/ip.js';
import { isKnown } from '../../values/value.js';
import { hostNamed } from '../inventory/magic.js';
import { flagOf } from './conditions.js';
import type { Context } from './context.js';
import { FACT_VALUES, factOf } from './gathered.js';
import { closedInventory } from './hosts.js';
import { mentionsIn } from './mentions.js';
import { registeredNames } from './results.js';
import { hostMeantBy } from './review-groups.js';
import { CONDITION_KEY, type Snippet } from './review-templates.js';
import { winningDefinition } from './scope.js';
import { loopOf, RUNS_A_COMMAND, taskOf } from './task.js';
import { describeType, stepAt, taskRegistering, typeOf, type Site } from './value-types.js';

const LINES_OF_A_CONDITION = 3;
const RESULT_KEY = /^[a-z_]+$/;
const USUAL_KEYS =
  /^(std\w+|rc|stat|changed|failed|skipped|skip_reason|results?|msg|content|json|status|cmd|finished|unreachable|attempts|exception)$/;

function fault(at: Span, message: string, isHarmless = false): PlayFault[] {
  return [{ kind: 'constant-condition', at, message, isHarmless }];
}

function linesAround({ file, start }: Span): string {
  const { line } = file.position(start);
  return file.content
    .split('\n')
    .slice(Math.max(line - 1 - LINES_OF_A_CONDITION, 0), line + LINES_OF_A_CONDITION)
    .join('\n');
}

/** What a name that is compared with a fact may have been meant for. */
function valueMeant(fact: string, value: string): string | undefined {
  const values = own(FACT_VALUES, fact) ?? [];
  if (values.includes(value)) return undefined;
  if (fact === 'architecture') return value === 'amd64' ? 'x86_64' : undefined;
  const family =
    fact === 'os_family' && (/^ubuntu$/i.test(value) ? 'Debian' : /^(centos|fedora|rhel)$/i.test(value) && 'RedHat');
  const spelt = value.replace(' ', '').toLowerCase();
  return (
    family || values.find((other) => other.toLowerCase() === spelt || (spelt.length > 4 && nearest(spelt, [other])))
  );
}

function isGroupName(value: string, { run }: Context): boolean {
  const inventory = closedInventory(run);
  return inventory?.groups.has(value) === true && !hostNamed(inventory, value);
}

/** Why a fact, or the name of the host, is never this string. */
function whyNever(left: Expression, value: string, context: Context): string | undefined {
  if (left.kind === 'filter' && left.name === 'lower' && /[A-Z]/.test(value))
    return `\`lower\` leaves no capital letter, and \`${value}\` has one`;
  if (left.written === 'inventory_hostname' && isGroupName(value, context))
    return `\`${value}\` is a group, and no host has that name`;
  const host = left.written === 'inventory_hostname' ? hostMeantBy(value, context) : undefined;
  if (host !== undefined) return `the inventory has no host \`${value}\`${didYouMean(host)}`;
  const read = readOf(left);
  const { fact = '', rest = [] } = (read && factOf(read)) ?? {};
  const meant = rest.length === 0 ? valueMeant(fact, value) : undefined;
  // Beside the right value, a wrong one does no harm.
  const isAlone = meant !== undefined && !new RegExp(`["']${meant}["']`).test(linesAround(left.at));
  return isAlone ? `the fact \`${fact}\` is never \`${value}\`${didYouMean(meant)}` : undefined;
}

/** A variable that is set to what the test means, in another type or spelling. */
function whyJustMissed(left: Expression, set: Data, right: Expression, context: Context): string | undefined {
  if (set.type !== 'scalar' || right.kind !== 'literal') return undefined;
  const [ours, theirs] = [set.text.value, right.value.text.value];
  const name = readOf(left)?.name ?? '';
  const isAlsoTested = new RegExp(`${escapeRegExp(left.written)} *[=!]= *["']${escapeRegExp(ours)}["']`);
  if (typedOf(set) === typedOf(right.value) || (ours !== theirs && isAlsoTested.test(left.at.file.content)))
    return undefined;
  const [a, b] = [typeof typedOf(set), typeof typedOf(right.value)];
  if (a === b) return undefined;
  const isSame = ours === theirs || (flagOf(set) !== undefined && flagOf(set) === flagOf(right.value));
  // On the command line, every value is a string.
  const mayBeString = b === 'string' && mentionsIn(context.run.unwrapper.workspace).passed.has(name);
  return isSame && [a, b].includes('string') && !mayBeString && !linesAround(left.at).includes(` or ${left.written}`)
    ? `\`${left.written}\` is set to a ${a}, and ${right.written} is a ${b}`
    : undefined;
}

/** The type of a field of a result, also where its task is not seen to have run. */
function typeOfField(left: Expression, { context }: Site): string | undefined {
  const read = readOf(left);
  const isResult =
    read &&
    context.run.unwrapper.workspace.shared(registeredNames).has(read.name) &&
    !isKnown(winningDefinition(read.name, context));
  return isResult
    ? own({ stdout: 'string', rc: 'number', 'stat.exists': 'boolean' }, read.members.join('.'))
    : undefined;
}

/** Why two sides are never equal. */
function whyUnequal(left: Expression, right: Expression, site: Site): string | undefined {
  const { context } = site;
  const [ours, theirs] = [typeOf(left, site), typeOf(right, site)];
  if (/^(inventory_hostname|ansible_hostname)$/.test(left.written) && theirs?.member?.isHost)
    return `\`${right.written}\` is a list of hosts; use \`in\``;
  if (theirs?.isHost) return whyNoHostName(left, context);
  if (right.kind !== 'literal' || !theirs) return undefined;
  if (left.written === 'group_names') return '`group_names` is a list; use `in`';
  if (ours?.data) return whyJustMissed(left, ours.data, right, context);
  const name = ours?.name ?? typeOfField(left, site);
  const areNumbers = [name, theirs.name].every((each) => each === 'number' || each === 'boolean');
  const mayBeBoolean = ours?.mayBeParsed === true && theirs.name === 'boolean';
  if (name !== undefined && name !== theirs.name && !areNumbers && !mayBeBoolean)
    return `\`${left.written}\` is ${ours ? describeType(ours) : `a ${name}`}, and ${right.written} is a ${theirs.name}`;
  return theirs.name === 'string' ? whyNever(left, right.value.text.value, context) : undefined;
}

/** Why an address or a machine's own name is none of the names in the inventory. */
function whyNoHostName(left: Expression, { run }: Context): string | undefined {
  const hosts = closedInventory(run)?.hosts ?? [];
  if (hosts.length === 0) return undefined;
  if (/^ansible_(hostname|nodename)$/.test(left.written) && hosts.every(({ name }) => parseIp(name)))
    return 'the inventory names its hosts by address; use `inventory_hostname`';
  const hasAddress = (host: InventoryHost): boolean => {
    const address = host.definition('ansible_host');
    return !parseIp(host.name) && isKnown(address) && parseIp(getText(address.value.value)?.value ?? '') !== undefined;
  };
  return /^ansible_(host|default_ipv4\.address)$/.test(left.written) && hosts.every(hasAddress)
    ? `\`${left.written}\` is an address, and groups hold names; use \`inventory_hostname\``
    : undefined;
}

function whyNotIn(left: Expression, right: Expression, site: Site): string | undefined {
  const [ours, theirs] = [left, right].map((side) => (side.kind === 'literal' ? side.value.text.value : undefined));
  if (right.kind === 'list') {
    const reasons = right.items.map((item) => whyUnequal(left, item, site));
    return reasons.includes(undefined) ? undefined : reasons[0];
  }
  if (left.written === 'inventory_hostname' && theirs !== undefined && isGroupName(theirs, site.context))
    return `\`${theirs}\` is a string, and its hosts are \`groups['${theirs}']\``;
  const hosts = right.written === 'inventory_hostname' ? closedInventory(site.context.run)?.hosts : undefined;
  if (ours !== undefined && hosts?.every(({ name }) => !name.includes(ours)) && isGroupName(ours, site.context))
    return `\`${ours}\` is a group, and no host has it in its name; use \`group_names\``;
  if (typeOf(right, site)?.member?.isHost) return whyNoHostName(left, site.context);
  const result = ours === undefined ? undefined : typeOf(right, site);
  const isKey = RUNS_A_COMMAND.test(result?.resultOf?.module ?? '') ? USUAL_KEYS : RESULT_KEY;
  return result?.resultOf && !isKey.test(ours ?? '')
    ? `\`${right.written}\` is ${describeType(result)}, so \`in\` looks at the names of its fields`
    : undefined;
}

/** The operands whose truth decides a condition. */
function testsIn(part: Expression): Expression[] {
  if (part.kind === 'not') return testsIn(part.of);
  return part.kind === 'binary' && /^(and|or)$/.test(part.operator) ? [part.left, part.right].flatMap(testsIn) : [part];
}

function alwaysTrue(test: Expression, whole: Expression, site: Site): PlayFault[] {
  const isNegated = whole.written.includes(`not ${test.written}`);
  const step = stepAt(site)?.at;
  const type = test.kind === 'name' || test.kind === 'member' ? typeOf(test, site) : undefined;
  const text = type?.name === 'string' ? getText(type.data)?.value : undefined;
  if (text !== undefined && /^(false|no|off)$/i.test(text))
    return fault(test.at, `\`${test.written}\` is the string \`${text}\`, which counts as true; add \`| bool\``);
  // Before a field of it, it only stands for `is defined`.
  const isTelling =
    type?.resultOf?.module === 'stat' || type?.fields?.['exists'] !== undefined || (type?.resultOf && isNegated);
  return type && isTelling && !(step ? writtenAt(step) : whole.written).includes(`${test.written}.`)
    ? fault(test.at, `\`${test.written}\` is ${describeType(type)} and no test, so it is never false`, !isNegated)
    : [];
}

/** A step that waits for another to fail or to change, which that one cannot be seen to do. */
function unseenOutcome(whole: Expression, site: Site): PlayFault[] {
  const [, name, outcome = ''] =
    /^\(? *(\w+)(\.rc *(?:!= *0|== *[1-9]\d*|> *0)|(?: is |\.)(?:failed|changed)) *\)?$/.exec(whole.written) ?? [];
  const { visits, plays } = site.context.run.progress;
  const task = taskRegistering(name, site);
  const step = stepAt(site);
  if (
    !task ||
    !step ||
    loopOf(task.data) ||
    get(task.data, 'async') ||
    /^(fail|debug|assert)$/.test(taskOf(step)?.module ?? '')
  )
    return [];
  const related = [{ at: task.name.at, message: 'the task that registers it' }];
  const never = (why: string): PlayFault[] => [
    { kind: 'constant-condition', at: whole.at, message: `this never holds: ${why}`, related },
  ];
  const keyword = outcome.endsWith('changed') ? 'changed_when' : 'failed_when';
  if (!outcome.startsWith('.rc') && flagOf(get(task.data, keyword)) === false)
    return never(`the task that registers \`${name ?? ''}\` has \`${keyword}: false\``);
  if (keyword === 'changed_when' || !RUNS_A_COMMAND.test(task.module) || get(task.data, keyword)) return [];
  const goesOn = (data: Data): boolean => (get(data, 'ignore_errors') ?? get(data, 'rescue')) !== undefined;
  const isAround = (data: Data): boolean =>
    get(data, 'block') !== undefined || /^(include|import)/.test(taskOf(data)?.module ?? '');
  const mayGoOn =
    goesOn(task.data) ||
    [...plays.keys(), ...site.context.run.progress.roleReferences].some(goesOn) ||
    visits.some(({ data }) => goesOn(data) && isAround(data));
  return mayGoOn
    ? []
    : never(`without \`failed_when\` or \`ignore_errors\`, the play ends where \`${name ?? ''}\` fails`);
}

/** A task registers its result even where it fails or is skipped. */
function neverUndefined(whole: Expression, site: Site): PlayFault[] {
  const name = /^(\w+) is (?:not defined|undefined)$/.exec(whole.written)?.[1];
  const task = taskRegistering(name, site);
  return task?.name.at.file === whole.at.file && task.data.at.end <= whole.at.start && !get(task.data, 'tags')
    ? fault(whole.at, `this never holds: a task registers \`${name ?? ''}\` even if it fails or is skipped`)
    : [];
}

/** Retries that wait for the result of an earlier task. */
function staleRetry({ reads }: Snippet, whole: Expression, site: Site): PlayFault[] {
  const task = stepAt(site);
  const results = reads.map(({ name }) => taskRegistering(name, site));
  const isStale = results.length > 0 && results.every((result) => result && result.data !== task);
  return isStale && reads.every(({ name }) => name !== getText(task, 'register')?.value)
    ? fault(whole.at, 'this tests the result of an earlier task, which no retry changes')
    : [];
}

/** A step that runs more often than it was meant to seldom does harm, and one that never runs is lost. */
export function constantConditions(snippet: Snippet, site: Site): PlayFault[] {
  const { key, parts, printed } = snippet;
  if (key === 'changed_when') return [];
  const whole = CONDITION_KEY.test(key) && printed.length === 0 ? parts[0] : undefined;
  const isString = (part: Expression): boolean =>
    part.kind === 'literal' && !part.value.plain && part.value.text.length > 0;
  const bare =
    whole && (whole.kind === 'binary' && whole.operator === 'or' ? [whole.left, whole.right] : [whole]).find(isString);
  if (bare) return fault(bare.at, 'this is a string and no test, so it is never false', key !== 'failed_when');
  return [
    ...(whole ? testsIn(whole).flatMap((test) => alwaysTrue(test, whole, site)) : []),
    ...(whole && key === 'until' ? staleRetry(snippet, whole, site) : []),
    ...(whole && key === 'when' ? [...unseenOutcome(whole, site), ...neverUndefined(whole, site)] : []),
    ...parts.flatMap((part) => {
      if (part.kind !== 'binary' || !/^([=!]=|in)$/.test(part.operator)) return [];
      const why = (part.operator === 'in' ? whyNotIn : whyUnequal)(part.left, part.right, site);
      const holds = part.operator === '!=' || part.written.includes(' not in ');
      // A task that never fails stops no install.
      return why === undefined || (key === 'failed_when' && !holds)
        ? []
        : fault(part.at, `this ${holds ? 'always' : 'never'} holds: ${why}`, holds && key !== 'failed_when');
    }),
  ];
}
