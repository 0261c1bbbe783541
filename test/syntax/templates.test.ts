import { expect, test } from 'vitest';
import { maskTemplates } from '../../src/syntax/template-mask.js';
import { variantsOf } from '../../src/syntax/template-variants.js';
import { HOLE } from '../../src/text/text.js';
import { textOf } from '../support/lint.js';

test.each([
  ['a {{ x }} b ${y} c', 'a ? b ? c'],
  ['a {% if x %}1{% if y %}2{% endif %}{% else %}3{% endif %} b', 'a ? b'],
  ['a {{- if .Values.x }}1{{- else }}2{{- end }} b', 'a ? b'],
  ['a %{ for s in all }${s}%{ endfor } b', 'a ? b'],
  ['a <%= @x %> <%# note %>b', 'a ? b'],
  ['a <%- if @x -%>1<% @y.each do |y| %>2<% end %><% else %>3<%- end -%> b', 'a ? b'],
  ['a <% if $x { -%>1<% } else { %>2<% } -%> b', 'a ? b'],
  ['a {# note #}{% set x = 1 %}b $${kept}', 'a b $${kept}'],
])('masks %s', (template, masked) => {
  expect(maskTemplates(textOf(template)).value.replaceAll(HOLE, '?')).toBe(masked);
});

test('arms of one condition go together, and arms of different conditions never do', () => {
  const { at } = textOf('');
  const choice = (condition, ...arms) => ({ at, condition, arms: arms.map((arm) => [textOf(arm)]) });
  const variants = variantsOf([choice('x', 'a', 'b'), choice('y', 'c', ''), choice('x', 'A', 'B')], at);
  expect(variants.map(({ text }) => text.value.replaceAll(HOLE, '?'))).toEqual(['a?A', 'b?B', '?c?', '??']);
});
