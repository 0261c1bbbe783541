import type { PlayFault } from '../../artifacts/review.js';
import { dataOfExpression, hasJinja } from '../../syntax/jinja/index.js';
import { readOf, type Read } from '../../syntax/jinja/reads.js';
import { getText } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context } from './context.js';
import { faultAt } from './faults.js';
import { factOf, INTERFACE_NAME } from './gathered.js';
import { isInWordsOf } from './review-facts.js';
import type { Snippet } from './review-templates.js';
import type { Use } from './review-uses.js';
import { scopeOf } from './scope.js';
import { taskOf } from './task.js';
import { describeType, typeOf } from './value-types.js';

function isGroup(read: Read | undefined): boolean {
  return read?.name === 'groups' && read.members.length === 1;
}

/** Downloads that are named for Go's architectures, or for a distribution in lower case. */
const SPELT_OTHERWISE: readonly (readonly [fact: string, before: RegExp, wanted: string])[] = [
  [
    'architecture',
    /(\[(?:\S+ )*arch=|\/bin\/linux\/|(containerd|crictl|cni-plugins|helm|etcd|cilium|nerdctl|calicoctl)\S*-linux-|\/runc\.)$/,
    '`x86_64`, and `amd64` is wanted here',
  ],
  ['distribution', /download\.docker\.com\/linux\/$/, 'a name such as `Ubuntu`, and this address needs `| lower`'],
];

/** Linux and Go have the same names for POWER and IBM Z. */
function isForOtherProcessors(workspace: Workspace): boolean {
  return workspace.hasText(/ppc64le|s390x/) && !workspace.hasText(/amd64|x86_64/);
}

/** It is written into a file that a program reads, and not into a log. */
function isInSettings({ visit, at, key }: Use): boolean {
  const { args, path } = taskOf(visit.data) ?? {};
  const destination = path?.value ?? '';
  const isIn = ['content', 'line', 'block'].some((name) => {
    const span = getText(args, name)?.at;
    return span?.file === at.file && span.start <= at.start && at.end <= span.end;
  });
  return (
    (isIn || key === 'template') &&
    /join|token|\.sh$|config|^\/etc\//.test(destination) &&
    !/\.(json|log)$|out|result/.test(destination)
  );
}

/** What a read gives, where one word is wanted and it gives none. */
function whyNoWord(use: Use, before: string, context: Context): string | undefined {
  const { fact = '', rest = [] } = factOf(use) ?? {};
  const spelling = SPELT_OTHERWISE.find(
    ([name, pattern]) => name === fact && pattern.test(before.replace(/\{\{[^}]*\}\}/g, '_')),
  );
  if (spelling)
    return fact === 'architecture' && context.run.unwrapper.workspace.shared(isForOtherProcessors)
      ? undefined
      : `gives ${spelling[2]}`;
  const isAddress = fact === 'default_ipv4' ? rest.length === 0 : INTERFACE_NAME.test(fact) && rest.join() === 'ipv4';
  const isInCommand =
    isInWordsOf(use.visit.data, use.at) &&
    !/\b(echo|printf|for|cat|jq|python3?)\b/.test(taskOf(use.visit.data)?.freeForm?.value ?? before);
  const isInUrl = before.endsWith('://');
  if (isAddress && !use.key.endsWith('debug') && (isInCommand || isInUrl || use.key === 'template'))
    return 'is a mapping, and the address is its `.address`';
  const type = typeOf(use.expression, { context, turn: use.turn });
  const isSetting =
    use.key === 'environment' ||
    (use.key === 'template' && /([=/]|--[\w-]+ )["']?$/.test(before)) ||
    isInSettings(use) ||
    /(^|\.)(k8s|helm|ufw|firewalld|uri)$/.test(use.key);
  // A result under its own name in a command line is told with its fields.
  const isTold =
    isInWordsOf(use.visit.data, use.at) &&
    getText(type?.resultOf?.data, 'register')?.value === (use.members.at(-1) ?? use.name);
  if (
    type?.resultOf &&
    !isTold &&
    (isInCommand || isSetting) &&
    !/\.md$/.test(getText(taskOf(use.visit.data)?.args, 'dest')?.value ?? '')
  )
    return `is ${describeType(type)}, and not one of its fields`;
  // In quotes it stays one word, and kubectl reads what Python prints as YAML.
  const isQuotedWhole = /\s(-p|--[\w-]*(patch|json|overrides|data)[\w-]*|test|\[)[ =]\\?["'](\w+=)?$/.test(before);
  if (
    (!isInCommand &&
      !isInUrl &&
      !(type?.name === 'list' && isInSettings(use) && use.key !== 'template' && /content[:=] *["']?$/.test(before))) ||
    isQuotedWhole
  )
    return undefined;
  if (
    use.name === 'item' &&
    use.members.length === 0 &&
    use.visit.entered?.some(({ locals }) => locals.get('item')?.type === 'mapping')
  )
    return 'is a mapping, and is printed with its braces and quotes';
  if (isGroup(use)) return 'is a list of hosts, and is printed with its brackets and quotes';
  if (use.name === 'hostvars' && use.members.length === 1) return 'is all the variables of a host';
  const isList =
    use.members.at(-1) === 'stdout_lines' ||
    (type?.name === 'list' && !type.data) ||
    (use.name !== 'hostvars' &&
      !context.isDormant &&
      use.contexts.every((each) => dataOfExpression(use.expression, scopeOf(each)).type !== 'scalar') &&
      !context.target.facts.setters.has(use.name));
  return isList ? 'is a list or a mapping, and is printed with its brackets and quotes' : undefined;
}

export function valueFaultsOfUse(use: Use): PlayFault[] {
  const {
    at,
    expression,
    contexts: [context],
  } = use;
  const line = at.file.content.slice(at.file.content.lastIndexOf('\n', at.start) + 1, at.start);
  const why = context && use.isPrinted ? whyNoWord(use, line.replace(/\{\{-?\s*$/, ''), context) : undefined;
  // A wrong address fails its download.
  const isSilent = !line.includes('://');
  return why === undefined ? [] : [{ kind: 'wrong-value', at, isSilent, message: `\`${expression.written}\` ${why}` }];
}

/** Keys of `hostvars` and the like that can never be found. */
export function valueFaultsOf({ parts }: Snippet): PlayFault[] {
  return parts.flatMap((part): PlayFault[] => {
    for (let link = part; link.kind === 'member'; link = link.of) {
      const { of, key } = link;
      if (
        of.kind === 'member' &&
        of.of.written === 'hostvars' &&
        key.kind === 'name' &&
        /^ansible_(host|default_ipv4|hostname|facts)$/.test(key.name)
      )
        return faultAt(
          'wrong-value',
          key.at,
          `without quotes, the key is the value of \`${key.name}\`, and not its name`,
          { isSilent: false },
        );
      if (of.written === 'hostvars' && isGroup(readOf(key)))
        return faultAt(
          'wrong-value',
          key.at,
          `\`${key.written}\` is a list, and \`hostvars\` takes one host, such as its \`[0]\``,
          { isSilent: false },
        );
      if (key.kind === 'literal' && hasJinja(key.value.text))
        return faultAt('not-rendered', key.at, 'braces do not nest, so this key is looked up as it is written', {
          isSilent: false,
        });
    }
    return [];
  });
}
