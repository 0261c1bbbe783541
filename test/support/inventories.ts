import fc from 'fast-check';
import { stringify } from 'yaml';

const GROUPS = ['kube_node', 'etcd', 'rack_a', 'rack_b', 'site', 'zone'];
const HOSTS = ['n1', 'n2', 'n3:2222', 'w[1:3]', 'w[02:06:2]', 'db-[a:c].lan', '10.0.0.[8:9]', '[fd00::1]:22'];
const VALUES = [
  'x',
  'true',
  'True',
  'None',
  '5',
  '-3',
  '1.30',
  '"1.30"',
  "'a b'",
  '010',
  '0x10',
  '1_000',
  '1,2',
  'a#b',
  `"['a','b']"`,
  '[1,2]',
  `"{'k': [1, 'v']}"`,
  '1.30.4',
  'a=b',
  '',
];
const YAML_VALUES = ['x', 'yes', '"no"', '010', '1.30', '1:30', '~', '[a, 1]', '{k: off}', '1e3'];

const variables = (values) =>
  fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom(...values)), { maxLength: 3 });

/** A group's children come before it in `GROUPS`, so there is no loop. */
const group = (name, index) =>
  fc.record({
    name: fc.constant(name),
    hosts: fc.array(fc.tuple(fc.constantFrom(...HOSTS), variables(VALUES)), {
      minLength: index === 0 ? 1 : 0,
      maxLength: 3,
    }),
    children: fc.subarray(GROUPS.slice(0, index)),
    vars: variables(VALUES),
    priority: fc.constantFrom([], [], [['ansible_group_priority', '5']]),
  });

const assign = ([key, value]) => `${key}=${value}`;

const asIni = (groups) =>
  groups
    .flatMap(({ name, hosts, children, vars, priority }) => [
      `[${name}]  # hosts`,
      ...hosts.map(([pattern, own]) => [pattern, ...own.map(assign)].join(' ')),
      `[${name}:children]`,
      ...children,
      `[${name}:vars]`,
      ...[...vars, ...priority].map(assign),
    ])
    .join('\n');

function asYaml(groups) {
  const entries = groups.map(({ name, hosts, children, vars }) => [
    name,
    {
      hosts: Object.fromEntries(hosts.map(([pattern, own]) => [pattern, Object.fromEntries(own)])),
      children: Object.fromEntries(children.map((child) => [child, null])),
      vars: Object.fromEntries(vars),
    },
  ]);
  return stringify(Object.fromEntries(entries), { version: '1.1' });
}

const owner = fc.constantFrom(
  'group_vars/all',
  ...GROUPS.map((name) => `group_vars/${name}`),
  'host_vars/n1',
  'host_vars/w2',
);
const varsFile = fc.tuple(
  fc
    .tuple(owner, fc.constantFrom('.yml', '.yaml', '/10.yml', '/9.yml', '/sub/x', '/x.yml.bak'))
    .map((parts) => parts.join('')),
  variables(YAML_VALUES).map((pairs) => pairs.map(([key, value]) => `${key}: ${value}\n`).join('')),
);

/** Small valid inventories, as files by path. */
export const generatedInventory = fc
  .tuple(fc.tuple(...GROUPS.map(group)), fc.boolean(), fc.boolean(), fc.array(varsFile, { maxLength: 10 }))
  .map(([groups, isIni, isReversed, files]) => {
    const ordered = isReversed ? groups.toReversed() : groups;
    return {
      ...(isIni ? { 'hosts.ini': asIni(ordered) } : { 'hosts.yml': asYaml(ordered) }),
      ...Object.fromEntries(files),
    };
  });
