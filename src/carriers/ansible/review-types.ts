import type { PlayFault } from '../../artifacts/review.js';
import type { Expression, ForNode } from '../../syntax/jinja/tree.js';
import type { Span } from '../../text/span.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { own } from '../../values/collections.js';
import { get, getEntries, getText } from '../../values/data.js';
import { isKnown } from '../../values/value.js';
import { faultAt, removedFeature } from './faults.js';
import { FACT_VALUES, factOf } from './gathered.js';
import type { Snippet } from './review-templates.js';
import { winningDefinition } from './scope.js';
import { loopOf, type Task } from './task.js';
import { describeType, loneExpression, typeOf, type Site, type ValueType } from './value-types.js';

const STRING_METHOD =
  /^(is[a-z]+|[lr]?(strip|split|find|index|just|partition)|(starts|ends)with|lower|upper|title|capitalize|casefold|center|count|(en|de)code|expandtabs|format(_map)?|join|replace|remove(pre|suf)fix|splitlines|swapcase|translate|zfill|__\w+)$/;
const LIST_METHOD = /^(append|extend|insert|remove|pop|clear|index|count|sort|reverse|copy|__\w+)$/;
/** Python has these as functions, and Jinja as filters. */
const FILTER_FOR: Readonly<Record<string, string>> = { len: 'length', str: 'string', int: 'int', bool: 'bool' };
const TAKES_A_STRING = /^(b64decode|from_(json|yaml)|trim|split)$/;

function wrong(at: Span, message: string, isSilent = false): PlayFault[] {
  return [{ kind: 'wrong-value', at, message, isSilent }];
}

function missingField({ of, key }: { of: Expression; key: Expression }, site: Site): PlayFault[] {
  const field = key.kind === 'literal' ? key.value.text.value : '';
  const type = typeOf(of, site);
  if (type?.name === 'string' && key.written === '0' && of.written.endsWith('stdout'))
    return wrong(key.at, `this takes the first letter of \`${of.written}\`${didYouMean('stdout_lines')}`, true);
  if (type?.name === 'number' && /^(split|replace|strip|(starts|ends)with)$/.test(field))
    return wrong(key.at, `\`${of.written}\` is a number, and has no \`${field}\`; put it in quotes`);
  if (!type || !/^[a-z_]\w*$/i.test(field) || type.name === 'mapping') return [];
  const isMissing =
    type.name === 'list'
      ? !LIST_METHOD.test(field)
      : !STRING_METHOD.test(field) && (!type.mayBeParsed || /^(stdout(_lines)?|content)$/.test(field));
  // A field that a written value lacks is told with the variable.
  if (!isMissing || (type.data && type.name !== 'list') || (field === 'lines' && of.written.endsWith('stdout')))
    return [];
  const hint = type.isHost && !/^(trim|length|contains)$/.test(field) ? '; its variables are in `hostvars`' : '';
  const message = `\`${of.written}\` is ${describeType(type)}, and has no \`${field}\`${hint}`;
  return [{ kind: 'undefined-variable', at: key.at, message }];
}

/** A table with a row for each processor or system, of which one is read with a key that it lacks. */
function missingInTable({ of: row, key }: { of: Expression; key: Expression }, site: Site): PlayFault[] {
  if (row.kind !== 'member' || row.key.kind !== 'name' || key.kind !== 'literal') return [];
  const usual = own(FACT_VALUES, factOf({ name: row.key.name, members: [] })?.fact ?? '') ?? [];
  const field = key.value.text.value;
  const rows = usual.length > 0 ? getEntries(typeOf(row.of, site)?.data) : [];
  const lacking = rows.find(
    ({ key, value }) => usual.includes(key.value) && value.type === 'mapping' && !get(value, field),
  );
  return lacking && site.context.placement.guards.every(({ condition }) => !condition.includes(row.key.written))
    ? faultAt(
        'undefined-variable',
        key.at,
        `\`${row.of.written}\` has no key \`${field}\` for \`${lacking.key.value}\``,
        { related: [{ at: lacking.key.at, message: 'what it has' }] },
      )
    : [];
}

function isText(type: ValueType | undefined): boolean {
  return type?.name === 'string' && !type.mayBeParsed;
}

/** Why Python refuses an operator for these two values. */
function mismatch(operator: string, left: Expression, right: Expression, site: Site): PlayFault[] {
  const [a, b] = [typeOf(left, site), typeOf(right, site)];
  if (!a || !b) return [];
  const isRefused = (number: ValueType, other: ValueType): boolean =>
    number.name === 'number' && (isText(other) || other.name === 'list' || other.name === 'mapping');
  const isGlued = operator === '+' && [a, b].some(isText) && [a, b].some(({ name }) => /list|mapping/.test(name));
  return isRefused(a, b) || isRefused(b, a) || isGlued
    ? wrong(
        left.at,
        `\`${operator}\` fails here: \`${left.written}\` is ${describeType(a)}, and \`${right.written}\` is ${describeType(b)}`,
      )
    : [];
}

function faultsOfPart(part: Expression, isOptional: boolean, site: Site): PlayFault[] {
  if (part.kind === 'binary' && /^([<>]=?|[+-])$/.test(part.operator))
    return mismatch(part.operator, part.left, part.right, site);
  if (part.kind === 'filter' && TAKES_A_STRING.test(part.name)) {
    const type = typeOf(part.of, site);
    return type?.resultOf
      ? wrong(part.of.at, `\`${part.name}\` takes a string, and \`${part.of.written}\` is ${describeType(type)}`)
      : [];
  }
  const attribute = part.kind === 'filter' && part.name === 'map' ? part.args.named.get('attribute') : undefined;
  if (part.kind === 'filter' && attribute && typeOf(part.of, site)?.member?.isHost)
    return wrong(
      attribute.at,
      `\`${part.of.written}\` holds only the names of hosts; use \`map('extract', hostvars, ${attribute.written})\``,
    );
  const callee = part.kind === 'call' ? part.callee : undefined;
  const filter = callee?.kind === 'name' && !site.bound?.has(callee.name) ? own(FILTER_FOR, callee.name) : undefined;
  if (callee && filter !== undefined)
    return faultAt('undefined-variable', callee.at, `Jinja has no function \`${callee.written}\`; use \`| ${filter}\``);
  if (callee?.kind === 'name' && !site.bound?.has(callee.name) && nearest(callee.name, ['lookup']))
    return faultAt('undefined-variable', callee.at, `Jinja has no function \`${callee.name}\`${didYouMean('lookup')}`);
  if (callee?.kind === 'member' && /\.iter(items|keys|values)$/.test(callee.written)) {
    const instead = callee.written.replace(/.*\.iter/, '');
    return [removedFeature(callee.key.at, `Python 2, and with it \`iter${instead}\``, { removed: '2.12', instead })];
  }
  const faults: PlayFault[] = [];
  for (let link = callee ?? part; link.kind === 'member' && !isOptional; link = link.of)
    faults.push(...missingField(link, site), ...missingInTable(link, site));
  return faults.slice(-1);
}

/** A `for` over the letters of a string, or for pairs over the keys of a mapping. */
function wrongItems({ items, names }: ForNode, site: Site): PlayFault[] {
  const type = typeOf(items, site);
  if (type?.name === 'mapping' && names.length > 1)
    return wrong(items.at, `a loop over \`${items.written}\` gives only its keys; use \`.items()\``);
  return isText(type) && !/^[[{]/.test(getText(type?.data)?.value ?? '')
    ? wrong(items.at, `\`${items.written}\` is a string, so this loops over its letters`, true)
    : [];
}

const GIVES_A_LIST = /^(map|list|(select|reject)(attr)?|difference|intersect|union|split|regex_findall)$/;

/** What a `{{ }}` prints, where the text around it wants something else. */
function misprinted(part: Expression, key: string, site: Site): PlayFault[] {
  const { file, start, end } = part.at;
  const before = file.content.slice(Math.max(start - 80, 0), start);
  if (part.kind === 'filter' && GIVES_A_LIST.test(part.name) && /(\s--[\w-]+=|:\/\/)\{\{ *$/.test(before))
    return wrong(part.at, 'this is a list, and is printed with its brackets and quotes; use `join` or `first`', true);
  if (
    part.kind === 'literal' &&
    /^["'][a-z]+_\w+["']$/.test(part.written) &&
    isKnown(winningDefinition(part.value.text.value, site.context))
  )
    return faultAt('not-rendered', part.at, 'in quotes, this is the name of the variable and not its value');
  const isCompared =
    key === 'when' &&
    /^ *\}\} *[=!]= *\\?["']/.test(file.content.slice(end, end + 12)) &&
    /(: +["']?|- +["']?|\()\{\{ *$/.test(before) &&
    !/: '\{\{ *$/.test(before);
  const type = isCompared ? typeOf(part, site) : undefined;
  return type?.name === 'string' && /^[a-z]/i.test(getText(type.data)?.value ?? 'a')
    ? wrong(
        part.at,
        'in a condition, braces put the value in without quotes, where it is taken for a variable; leave them out',
      )
    : [];
}

/** Fields, operators and filters that a value of its type does not have. */
export function typeFaultsOf({ key, parts, printed, tolerated, loops }: Snippet, site: Site): PlayFault[] {
  return [
    ...parts.flatMap((part) => faultsOfPart(part, tolerated.has(part), site)),
    ...loops.flatMap((loop) => wrongItems(loop, site)),
    ...(key.endsWith('debug') ? [] : printed.flatMap((part) => misprinted(part, key, site))),
  ];
}

/** A loop or a delegation to something else than its keyword takes. */
export function keywordTypeFaultsOf({ data }: Task, site: Site): PlayFault[] {
  const delegate = loneExpression(get(data, 'delegate_to'));
  if (delegate && typeOf(delegate, site)?.name === 'list')
    return wrong(delegate.at, `\`delegate_to\` takes one host, and \`${delegate.written}\` is a list`);
  const loop = loopOf(data);
  const wanted = own({ loop: 'list', with_dict: 'mapping' }, loop?.key.value ?? '');
  const expression = wanted === undefined ? undefined : loneExpression(loop?.value);
  const type = expression && typeOf(expression, site);
  if (!expression || !type || type.name === wanted || type.mayBeParsed || /^[[{]/.test(getText(type.data)?.value ?? ''))
    return [];
  // `with_dict` takes a list of mappings too.
  const items = type.data?.type === 'list' ? type.data.items : [];
  if (type.name === 'list' && !type.member && !items.some((item) => item.type === 'scalar' && !loneExpression(item)))
    return [];
  return wrong(
    expression.at,
    `\`${loop?.key.value ?? ''}\` takes a ${wanted ?? ''}, and \`${expression.written}\` is ${describeType(type)}`,
  );
}
