import { hasJinja } from '../../syntax/jinja/index.js';
import { typedOf } from '../../syntax/jinja/operand.js';
import { parseInlineTemplate } from '../../syntax/jinja/parse-template.js';
import type { Expression } from '../../syntax/jinja/tree.js';
import { only, own } from '../../values/collections.js';
import { get, getText, hasMembers, isNull, type Data } from '../../values/data.js';
import { isKnown } from '../../values/value.js';
import type { Context } from './context.js';
import type { Setter } from './facts.js';
import { registeredNames } from './results.js';
import { winningDefinition } from './scope.js';
import { loopOf, RUNS_A_COMMAND, type Task } from './task.js';

/** What is sure of a value although the value is not known. */
export interface ValueType {
  readonly name: 'string' | 'number' | 'boolean' | 'list' | 'mapping';
  /** Of a list or a mapping whose members are all alike. */
  readonly member?: ValueType | undefined;
  readonly fields?: Readonly<Record<string, ValueType>>;
  /** It is the name of a host. */
  readonly isHost?: boolean;
  /** A template gave this string, and older releases of Ansible turn one that looks like JSON into data. */
  readonly mayBeParsed?: boolean;
  /** The task whose whole result it is. */
  readonly resultOf?: Task;
  /** The value, where a file spells it out. */
  readonly data?: Data;
}

/** Where an expression is evaluated. */
export interface Site {
  readonly context: Context;
  readonly turn: number;
  /** The names that a template binds, each with the list that it loops over if that is all that it does. */
  readonly bound?: ReadonlyMap<string, Expression | undefined> | undefined;
  readonly depth?: number;
}

const STRING: ValueType = { name: 'string' };
const NUMBER: ValueType = { name: 'number' };
const BOOLEAN: ValueType = { name: 'boolean' };
const STRINGS: ValueType = { name: 'list', member: STRING };
const HOST: ValueType = { name: 'string', isHost: true };
const HOSTS: ValueType = { name: 'list', member: HOST };

const FACTS: Readonly<Record<string, ValueType>> = {
  all_ipv4_addresses: STRINGS,
  distribution_major_version: STRING,
  distribution_version: STRING,
  fqdn: STRING,
  hostname: STRING,
};
const BUILT_IN: Readonly<Record<string, ValueType>> = {
  ...Object.fromEntries(Object.entries(FACTS).map(([fact, type]) => [`ansible_${fact}`, type])),
  ansible_facts: { name: 'mapping', fields: FACTS },
  ansible_play_hosts: HOSTS,
  group_names: STRINGS,
  groups: { name: 'mapping', member: HOSTS },
  inventory_hostname: HOST,
  play_hosts: HOSTS,
};

const OF_A_COMMAND = { stdout: STRING, stderr: STRING, stdout_lines: STRINGS, stderr_lines: STRINGS, rc: NUMBER };
const OF_A_MODULE: Readonly<Record<string, Readonly<Record<string, ValueType>>>> = {
  slurp: { content: STRING },
  stat: { stat: { name: 'mapping', fields: { exists: BOOLEAN } } },
};

const FILTERS: readonly (readonly [RegExp, ValueType])[] = [
  [/^(length|count|int)$/, NUMBER],
  [/^(trim|lower|upper|string|join|b64(en|de)code|replace|regex_replace|quote)$/, STRING],
  [/^(list|split|regex_findall|dict2items)$/, { name: 'list' }],
  [/^bool$/, BOOLEAN],
];

/** Variables are followed through this many others. */
const DEEPEST = 6;

/** The task or block that an expression belongs to. */
export function stepAt({ context, turn }: Site): Data | undefined {
  return context.run.progress.visits[turn]?.data;
}

/** The expression of a string that is nothing but `{{ }}`. */
export function loneExpression(data: Data | undefined): Expression | undefined {
  const text = getText(data);
  const [node, other] = text && hasJinja(text) ? parseInlineTemplate(text).tree : [];
  return node?.kind === 'output' && !other ? node.value : undefined;
}

function typeOfData(data: Data, site: Site): ValueType | undefined {
  if (isNull(data)) return undefined;
  if (data.type !== 'scalar') return { name: data.type, data };
  if (data.tag !== undefined) return undefined;
  if (!hasJinja(data.text)) {
    const name = typeof typedOf(data);
    return name === 'string' || name === 'number' || name === 'boolean' ? { name, data } : undefined;
  }
  const expression = loneExpression(data);
  const type = expression && typeOf(expression, { ...site, bound: undefined, depth: (site.depth ?? 0) + 1 });
  // Whether a number stays one depends on the release of Ansible.
  if (type?.name === 'string') return type.isHost ? type : { name: 'string', mayBeParsed: true };
  return type?.name === 'number' ? undefined : type;
}

function typeOfFact(name: string, setters: readonly Setter[], site: Site): ValueType | undefined {
  const task = only(setters.map((setter) => setter.task));
  const turn = setters[0]?.turn ?? 0;
  if (!task) return undefined;
  if (getText(task.data, 'register')?.value === name) {
    const fields = RUNS_A_COMMAND.test(task.module) ? OF_A_COMMAND : own(OF_A_MODULE, task.module);
    return { name: 'mapping', resultOf: task, ...(fields && !loopOf(task.data) ? { fields } : {}) };
  }
  const value = /^(set_fact|add_host)$/.test(task.module) ? get(task.args, name) : undefined;
  const context = site.context.run.progress.visits[turn]?.entered?.[0];
  // These modules convert what is written out, each release in its own way.
  return value && context && (value.type !== 'scalar' || hasJinja(value.text))
    ? typeOfData(value, { ...site, context, turn })
    : undefined;
}

function typeOfItem(site: Site): ValueType | undefined {
  const loop = loopOf(stepAt(site));
  const items = loop && /^(loop|with_items)$/.test(loop.key.value) ? typeOfData(loop.value, site) : undefined;
  return items?.name === 'list' ? items.member : undefined;
}

function typeOfName(name: string, site: Site): ValueType | undefined {
  const { context, turn, bound, depth = 0 } = site;
  if (bound?.has(name)) {
    const items = bound.get(name);
    const type = items && typeOf(items, { ...site, depth: depth + 1 });
    return type?.name === 'list' ? type.member : undefined;
  }
  const task = stepAt(site);
  if (name === (getText(task, 'loop_control', 'loop_var')?.value ?? 'item')) return typeOfItem(site);
  const definition = winningDefinition(name, context);
  if (!isKnown(definition) && own(BUILT_IN, name)) return own(BUILT_IN, name);
  if (context.locals.has(name) || context.hidden.has(name)) return undefined;
  const setters = context.target.facts.setters.get(name);
  if (setters) {
    const isOwn = (setter: Setter): boolean => setter.task.data === task && setter.task.module !== 'set_fact';
    const earlier = setters.filter((setter) => setter.turn < turn || isOwn(setter));
    // The conditions of a task with a loop see the result of one item.
    return isKnown(definition) || earlier.some((setter) => isOwn(setter) && loopOf(task))
      ? undefined
      : typeOfFact(name, earlier, site);
  }
  const { run } = context;
  const isSetByTasks =
    run.unwrapper.workspace.shared(registeredNames).has(name) ||
    run.targets.some(({ facts }) => facts.setters.has(name));
  if (!isKnown(definition) || isSetByTasks) return undefined;
  const { value } = definition.value;
  // An empty value is a blank for the user to fill in.
  const isBlank = value.type === 'scalar' ? value.text.length === 0 : !hasMembers(value);
  return isBlank ? undefined : typeOfData(value, site);
}

/** The task whose whole result a name holds. */
export function taskRegistering(name: string | undefined, site: Site): Task | undefined {
  return name === undefined ? undefined : typeOfName(name, site)?.resultOf;
}

/** Methods of a mapping, which hide its keys after a dot. */
const MAPPING_METHOD = /^(keys|values|items|get|update|pop|copy|setdefault|iteritems)$/;

function typeOfMember(of: Expression, key: Expression, site: Site): ValueType | undefined {
  const field = key.kind === 'literal' ? key.value.text.value : undefined;
  if (of.kind === 'member' && of.of.written === 'hostvars' && field !== undefined) {
    const setters = site.context.run.targets.flatMap(({ facts }) => facts.setters.get(field) ?? []);
    if (setters.length === 0) return own(BUILT_IN, field);
    return isKnown(winningDefinition(field, site.context)) ? undefined : typeOfFact(field, setters, site);
  }
  const owner = typeOf(of, site);
  if (owner?.name === 'list') return /^-?\d+$/.test(key.written) ? owner.member : undefined;
  if (owner?.name !== 'mapping' || MAPPING_METHOD.test(field ?? '')) return undefined;
  const inner = field === undefined ? undefined : get(owner.data, field);
  return inner ? typeOfData(inner, site) : (own(owner.fields ?? {}, field ?? '') ?? owner.member);
}

export function typeOf(expression: Expression, site: Site): ValueType | undefined {
  if ((site.depth ?? 0) > DEEPEST) return undefined;
  switch (expression.kind) {
    case 'literal':
      return hasJinja(expression.value.text) ? STRING : typeOfData(expression.value, site);
    case 'list':
      return { name: 'list' };
    case 'name':
      return typeOfName(expression.name, site);
    case 'member':
      return typeOfMember(expression.of, expression.key, site);
    case 'filter': {
      const list = /^(first|last)$/.test(expression.name) ? typeOf(expression.of, site) : undefined;
      return list?.name === 'list' ? list.member : FILTERS.find(([names]) => names.test(expression.name))?.[1];
    }
    default:
      return undefined;
  }
}

/** As a message names it. */
export function describeType({ name, isHost, resultOf }: ValueType): string {
  return resultOf ? 'the whole result of a task' : isHost ? 'the name of a host' : `a ${name}`;
}
