import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeCondition, renderTemplate } from '../../src/syntax/jinja/index.js';
import { parseYaml } from '../../src/syntax/yaml/index.js';
import { getText } from '../../src/values/data.js';
import { areExclusive } from '../../src/values/guard.js';
import { toPlain } from '../../src/values/plain.js';
import { RENDERINGS, scopeOver, VARIABLES, variants } from '../support/jinja.js';
import { textOf, where, written } from '../support/lint.js';

const scope = scopeOver(VARIABLES);
const render = (template, within = scope) => variants(template, within)[0].text;

test.each(RENDERINGS)('renders %j', (template, expected) => {
  expect(render(template).value).toBe(expected);
});

test.each([
  ["{{ '10.43.0.0/16' | ansible.utils.ipaddr('net') | ipaddr(10) | ipaddr('address') }}", '10.43.0.10'],
  ["{{ '10.43.0.0/16' | nthhost(1) }} {{ 'fd00::1' | ipwrap }} {{ name | ipv4 }}", '10.43.0.1 [fd00::1] False'],
])('works out addresses in %s', (template, expected) => {
  expect(render(template).value).toBe(expected);
});

describe('values', () => {
  const valueOf = (yaml) => toPlain(scopeOver(`${VARIABLES}\nit: ${yaml}`).lookup('it').value, 'ansible');

  test.each([
    ['"{{ port }}"', 6443],
    ['"{{ sans }}"', ['a.example', 'b.example']],
    ['"v{{ port }}"', 'v6443'],
    ['!unsafe "{{ port }}"', '{{ port }}'],
    ['{a: "{{ missing | default(omit) }}", "{{ name }}": 1}', { 'node-1': 1 }],
    [String.raw`x{{ version | regex_replace('^v(\d).*', '\1') }}`, 'x1'],
  ])('%s keeps its type', (yaml, expected) => {
    expect(valueOf(yaml)).toEqual(expected);
  });

  test('keep their place through variables and to_yaml', () => {
    const [document] = parseYaml(render('{{ config | to_nice_yaml }}')).tree;
    const address = getText(document, 'node-ip');
    expect([address.at.file.path, written(address.at)]).toEqual(['vars.yml', '10.0.0.1']);
    expect(address.uses.map(where)).toEqual(['template.j2:1:1']);
  });
});

describe('unknowns', () => {
  test.each([
    ['--node-ip {{ unknown_ip }}', true],
    ['--token={{ unknown }}', true],
    ['{{ ansible_default_ipv4.address }}', true],
    ['{{ unknown_args }}', false],
    ['--x={{ unknown_extra_args }}', false],
    ["{{ '--a' if unknown else '' }}", false],
    ["{{ unknown_list | join(' ') }}", false],
    ['{% for a in unknown %}{{ a }} {% endfor %}', false],
  ])('%s is one word: %s', (template, isSingle) => {
    expect(render(template).holes.map(({ single }) => single === true)).toEqual([isSingle]);
  });

  test("a fact equals itself through hostvars, and not another host's", () => {
    const first = scopeOver('inventory_hostname: a', 'a');
    const second = scopeOver('inventory_hostname: b', 'b', { a: first });
    const own = render('{{ ansible_default_ipv4.address }}', first).identity;
    expect(render("{{ hostvars['a'].ansible_facts['default_ipv4'].address }}", second).identity).toBe(own);
    expect(render('{{ ansible_default_ipv4.address }}', second).identity).not.toBe(own);
    expect(render('{{ ansible_hostname == hostvars.a.ansible_hostname }}', second).value).toBe('False');
  });

  test('an undecided condition gives each arm, and what it sets is unknown after it', () => {
    const arms = variants('{% set x = 1 %}{% if unknown %}a{% set x = 2 %}{% else %}b{% endif %} {{ x }}');
    expect(arms.map(({ text }) => text.display)).toEqual(['a {{ x }}', 'b {{ x }}']);
    expect(areExclusive(arms[0].guards, arms[1].guards)).toBe(true);
  });

  test.each([
    ['unknown | bool', 'not unknown'],
    ["unknown == 'a'", 'unknown != "a"'],
    ["unknown == 'a'", "port and unknown == 'b'"],
    ['unknown is defined', 'unknown is undefined'],
  ])('%s excludes %s', (a, b) => {
    expect(areExclusive(judgeCondition(textOf(a), scope), judgeCondition(textOf(b), scope))).toBe(true);
  });

  test('one false part decides a condition', () => {
    expect(judgeCondition(textOf('unknown and not enabled'), scope)).toBe(false);
  });
});

describe('limits', () => {
  test.each([
    ['a cycle', 'a: "{{ b }}"\nb: "x{{ a }}"', '{{ a }}'],
    ['nested loops', '', '{% for a in range(400) %}'.repeat(4) + 'x' + '{% endfor %}'.repeat(4)],
    ['a text that doubles', '', '{% set a = "xx" %}' + '{% set a = a ~ a %}'.repeat(40) + '{{ a }}'],
  ])('%s ends in a hole', (_, variables, template) => {
    expect(render(template, scopeOver(variables)).hasHoles).toBe(true);
  });

  test('a pattern that may backtrack without end is not run', () => {
    expect(render(`{{ '${'a'.repeat(60)}!' | regex_replace('(a+)+$', '') }}`).hasHoles).toBe(true);
  });

  test('no template throws, and every place lies in its file', () => {
    const pieces = [...new Set(RENDERINGS.flatMap(([template]) => template.split(/(?<=[ (|])/)))];
    const property = fc.property(fc.array(fc.constantFrom(...pieces, '{{', '}}', '{%', '%}', '\n')), (parts) => {
      for (const source of [parts.join(''), `{{ ${parts.slice(0, 4).join('')} }}`]) {
        for (const { at } of renderTemplate(textOf(source), scope)) {
          expect(at.start >= 0 && at.start <= at.end && at.end <= at.file.content.length).toBe(true);
        }
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
