import { own } from '../../../values/collections.js';
import { scalar, type Data } from '../../../values/data.js';
import { isPlaceholder } from '../../../values/placeholder.js';
import { parseYaml } from '../../yaml/index.js';
import { argument, type Call, type Filter, type Filters } from '../call.js';
import { attributeOf } from '../members.js';
import {
  constant,
  dataOf,
  isUnknown,
  itemsOf,
  listOf,
  numberOf,
  stringOf,
  truthOf,
  typedOf,
  type Operand,
} from '../operand.js';
import { floatOf } from '../operators.js';
import { print, printJson, printNiceJson, printYaml } from '../print.js';
import { applyTest } from '../tests.js';
import { holeOf, printsOneWord, unknownAt, unknownResult } from '../unknown.js';
import { COLLECTION_FILTERS, COLLECTION_METHODS } from './collection.js';
import { NETWORK_FILTERS } from './network.js';
import { TEXT_FILTERS, TEXT_METHODS } from './text.js';

const GIVES_ONE_WORD = /^(int|float|bool|length|count|b64encode|urlencode|hash|basename|dirname|ip\w+|nthhost)$/;
const KEEPS_WORDS = /^(lower|upper|d|default|replace|regex_\w+|[lr]?strip|trim|split|b64decode)$/;
const VARIES = /^(random|shuffle|password_hash)$/;

const withDefault: Filter = (input, call) => {
  const fallback = argument(call, 0, 'default_value') ?? constant('', call.place);
  if (input.type === 'undefined') {
    // A fallback such as `[api-port]` shows that the value is expected from somewhere else.
    const isBlank = !input.isProved && isPlaceholder(stringOf(fallback) ?? '');
    return input.mayBeSet ? undefined : isBlank ? input.hole : fallback;
  }
  if (typedOf(argument(call, 1, 'boolean')) !== true) return input;
  return truthOf(input) === false ? fallback : input;
};

const bool: Filter = (input, { place }) => {
  const text = print(input);
  return text.hasHoles ? undefined : constant(/^(yes|on|1|true)$/i.test(text.value), place);
};

const int: Filter = (input, call) => {
  const typed = typedOf(input);
  if (typed === undefined || input.type !== 'scalar' || argument(call, 1, 'base')) return undefined;
  if (typeof typed === 'string' && !/^\s*[-+]?\d+(\.\d*)?\s*$/.test(typed))
    return argument(call, 0) ?? constant(0, call.place);
  const spelt = String(Math.trunc(Number(typed)));
  return scalar(spelt === input.text.value ? input.text : input.text.rewritten(spelt), true);
};

const map: Filter = (input, call) => {
  const [name, ...positional] = call.positional;
  const [path, fallback] = [call.named.get('attribute'), call.named.get('default')];
  const items = itemsOf(input)?.map((item): Data => {
    if (!path) return dataOf(applyFilter(stringOf(name) ?? '', item, { ...call, positional }));
    const member = attributeOf(item, path, call.place);
    return dataOf(member.type === 'undefined' && fallback ? fallback : member);
  });
  return items && listOf(items, call.place);
};

const fromYaml: Filter = (input) => {
  if (input.type !== 'scalar' || isUnknown(input)) return input;
  const { tree, problems } = parseYaml(input.text);
  return problems.length === 0 ? tree[0] : undefined;
};

function toYaml(defaultIndent: number, inlinesLeaves: boolean): Filter {
  return (input, call) => {
    const indent = Math.min(Math.max(numberOf(argument(call, 0, 'indent')) ?? defaultIndent, 2), 9);
    const isBlock = typedOf(call.named.get('default_flow_style')) === false;
    return scalar(printYaml(dataOf(input), indent, inlinesLeaves && !isBlock));
  };
}

function asFilter(test: string): Filter {
  return (input, call) => {
    const truth = applyTest(test, input, call);
    return truth === undefined ? undefined : constant(truth, call.place);
  };
}

const toJson: Filter = (input) => scalar(printJson(dataOf(input)));

const FILTERS: Filters = {
  ...TEXT_FILTERS,
  ...COLLECTION_FILTERS,
  ...NETWORK_FILTERS,
  default: withDefault,
  d: withDefault,
  mandatory: dataOf,
  safe: (input) => input,
  bool,
  int,
  float: (input, { place }) => {
    const number = Number(typedOf(input));
    return Number.isFinite(number) ? floatOf(number, place) : undefined;
  },
  ternary: (input, { positional: [yes, no, ifNull], place }) => {
    const truth = truthOf(input);
    if (!yes || !no) return undefined;
    if (truth === undefined) return unknownResult(place, 'if', [input, yes, no], [yes, no].every(printsOneWord));
    return ifNull && typedOf(input) === null ? ifNull : truth ? yes : no;
  },
  // Until Ansible 2.9, a test could be written as a filter.
  ...Object.fromEntries(['search', 'match', 'version_compare'].map((name) => [name, asFilter(name)])),
  map,
  from_yaml: fromYaml,
  from_json: fromYaml,
  to_yaml: toYaml(2, true),
  to_nice_yaml: toYaml(4, false),
  to_json: toJson,
  tojson: toJson,
  to_nice_json: (input, call) =>
    scalar(printNiceJson(dataOf(input), Math.min(Math.max(numberOf(argument(call, 0, 'indent')) ?? 4, 0), 9))),
};

const METHODS: Filters = { ...TEXT_METHODS, ...COLLECTION_METHODS };

function apply(table: Filters, name: string, input: Operand, call: Call): Operand {
  const result = own(table, name)?.(input, call);
  if (result) return result;
  const joinsTightly = name === 'join' && /^\S+$/.test(stringOf(call.positional[0]) ?? '');
  const keepsOneWord = KEEPS_WORDS.test(name) && (holeOf(input)?.single ?? printsOneWord(input));
  const single = GIVES_ONE_WORD.test(name) || joinsTightly || keepsOneWord || undefined;
  if (VARIES.test(name)) return unknownAt(call.place, { reason: 'chosen at run time', single: true });
  return unknownResult(call.place, name, [input, ...call.positional, ...call.named.values()], single);
}

export function applyFilter(name: string, input: Operand, call: Call): Operand {
  return apply(FILTERS, name, input, call);
}

export function applyMethod(name: string, input: Operand, call: Call): Operand {
  return apply(METHODS, name, input, call);
}
