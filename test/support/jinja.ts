import { renderData, renderTemplate } from '../../src/syntax/jinja/index.js';
import { variantsOf } from '../../src/syntax/template-variants.js';
import { parseYaml } from '../../src/syntax/yaml/index.js';
import { get } from '../../src/values/data.js';
import { ABSENT, known, unknown } from '../../src/values/value.js';
import { textOf } from './lint.js';

/** A scope over YAML variables. Names that start with `unknown` are unknown, and all others undefined. */
export function scopeOver(yaml, id = 'host', hosts = {}) {
  const [variables] = parseYaml(textOf(yaml, 'vars.yml')).tree;
  const scope = {
    id,
    host: (name) => hosts[name],
    lookup(name) {
      const value = get(variables, name);
      if (value) return known(renderData(value, scope));
      return name.startsWith('unknown') ? unknown('set elsewhere') : ABSENT;
    },
  };
  return scope;
}

export function variants(template, scope = scopeOver('')) {
  const text = textOf(template, 'template.j2');
  return variantsOf(renderTemplate(text, scope), text.at);
}

export const VARIABLES = `
name: node-1
port: 6443
release: 1.30
version: v1.31.4+k3s1
enabled: yes
nothing:
empty: ''
url: 'https://{{ name }}:{{ port }}'
sans: [a.example, b.example]
users: [{name: ann, admin: true, id: 2}, {name: bob, admin: false, id: 1}]
config: {disable: [traefik], node-ip: 10.0.0.1, nested: {mode: '0644', flag: 'true', count: 2}}
`;

/** Templates over `VARIABLES`, with what Ansible renders. The oracle test checks this table against Ansible itself. */
export const RENDERINGS = [
  ['{{ url }}/x {{ enabled }} {{ release }}', 'https://node-1:6443/x True 1.3'],
  ['{{ sans }} {{ users[0] }}', "['a.example', 'b.example'] {'name': 'ann', 'admin': True, 'id': 2}"],
  ["{{ config['node-ip'] }} {{ sans.1 }} {{ sans[-1] }} {{ version[1:5] }}", '10.0.0.1 b.example b.example 1.31'],
  ['{{ port + 1 }} {{ 7 // 2 }} {{ 4 / 2 }} {{ -port % 10 }} {{ 2 ** 3 * 2 }}', '6444 3 2.0 7 16'],
  ["{{ name ~ ':' ~ port }} {{ name + '!' }} {{ (sans + ['c']) | length }}", 'node-1:6443 node-1! 3'],
  ["{{ 'a' if enabled else 'b' }}{{ 'c' if not enabled }} {{ empty or 'd' }} {{ name and port }}", 'a d 6443'],
  ["{{ 'a.example' in sans }} {{ 'x' not in name }} {{ port >= 80 }} {{ port == '6443' }}", 'True True True False'],
  ["{{ missing | default('x') }} {{ missing.a.b | d(1) }} {{ empty | default('y', true) }}", 'x 1 y'],
  ['{{ missing is defined }} {{ config.x is not defined }} {{ nothing is none }}', 'False True True'],
  ['{{ name is string }} {{ config is mapping }} {{ port is number }} {{ port is odd }}', 'True True True True'],
  ["{{ '1.9.0' is version('1.10', '<') }} {{ version is version('v1.31.4', 'ge') }}", 'True True'],
  ["{{ name is match('node') }} {{ name is match('ode') }} {{ name is search('-\\\\d') }}", 'True False True'],
  ["{{ 'Yes' | bool }} {{ 'no' | bool }} {{ '12' | int + 1 }} {{ 'x' | int }} {{ 1 | float }}", 'True False 13 0 1.0'],
  ["{{ name | upper | lower | replace('-', '_') }} {{ '  a ' | trim }}.", 'node_1 a.'],
  [
    "{{ version | regex_replace('^v(\\\\d+\\\\.\\\\d+).*', '\\\\1') }} {{ version | regex_search('k3s\\\\d') }}",
    '1.31 k3s1',
  ],
  ["{{ version.split('.')[:2] | join('.') }} {{ version.lstrip('v').split('+') | first }}", 'v1.31 1.31.4'],
  [
    "{{ '%s:%d' | format(name, port) }} {{ '{}/'.format(name) }} {{ name.startswith('no') }}",
    'node-1:6443 node-1/ True',
  ],
  ["{{ '/a/b.yml' | basename }} {{ '/a/b.yml' | dirname }} {{ name | b64encode | b64decode }}", 'b.yml /a node-1'],
  ["{{ 'a b' | quote }} {{ name | quote }} {{ enabled | ternary('x', 'y') }}", "'a b' node-1 x"],
  ["{{ users | selectattr('admin') | map(attribute='name') | join }}", 'ann'],
  ["{{ users | rejectattr('name', 'eq', 'ann') | map(attribute='id') | list }}.", '[1].'],
  ["{{ users | sort(attribute='id') | map(attribute='name') | map('upper') | join(',') }}", 'BOB,ANN'],
  ["{{ [0] | map('extract', users, 'name') | last }} {{ [[1], [2, 1]] | flatten | unique | max }}", 'ann 2'],
  [
    "{{ (config | combine({'nested': {'count': 3}}, recursive=true)).nested | to_json }}.",
    '{"mode": "0644", "flag": "true", "count": 3}.',
  ],
  [
    '{{ config | to_nice_yaml(indent=2) }}',
    "disable:\n- traefik\nnested:\n  count: 2\n  flag: 'true'\n  mode: '0644'\nnode-ip: 10.0.0.1\n",
  ],
  [
    '{{ users | to_nice_yaml }}',
    '-   admin: true\n    id: 2\n    name: ann\n-   admin: false\n    id: 1\n    name: bob\n',
  ],
  [
    'a:\n  {{ config | to_yaml | indent(2) }}',
    "a:\n  disable: [traefik]\n  nested: {count: 2, flag: 'true', mode: '0644'}\n  node-ip: 10.0.0.1\n",
  ],
  ["{{ ('a: [1, b]' | from_yaml).a[1] }} {{ (config | dict2items)[1].key }} {{ config.get('x', 5) }}", 'b node-ip 5'],
  [
    '{% for san in sans %}\n- {{ loop.index }} {{ san }}{{ "," if not loop.last }}\n{% endfor %}\n',
    '- 1 a.example,\n- 2 b.example\n',
  ],
  ['{% for k, v in users[1].items() if k != "id" %}{{ k }}={{ v }} {% endfor %}', 'name=bob admin=False '],
  ['{% for n in range(0) %}x{% else %}none{% endfor %}', 'none'],
  ['{% if port < 1 %}a{% elif enabled %}b{% else %}c{% endif %}\n', 'b\n'],
  ['a  {%- if enabled -%}  b  {%- endif %} {# note #}\nc {{- " d" }}', 'ab c d'],
  ['#jinja2: lstrip_blocks: True\n  {% if enabled %}\n  a\n  {% endif %}\nb', '  a\nb'],
  ['{% raw %}{{ .Name }}{% endraw %} {{ "}}" }} {{ {"a": {"b": 1}}.a.b }}', '{{ .Name }} }} 1'],
  ['{% set a, b = sans %}{% set c %}<{{ b }}>{% endset %}{{ c }}', '<b.example>'],
  ['{% set all = [] %}{% for u in users %}{% set _ = all.append(u.name) %}{% endfor %}{{ all | join }}', 'annbob'],
  ['{% set ns = namespace(n=0) %}{% for u in users %}{% set ns.n = ns.n + u.id %}{% endfor %}n={{ ns.n }}', 'n=3'],
];
