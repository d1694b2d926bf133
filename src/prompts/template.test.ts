import { expect, test } from 'vitest';
import { renderPrompt, templateFault } from './template.ts';

const context = {
  user: { email: 'a@example.com', name: null, is_admin: true, groups: ['ops', "it's"] },
  client_context: { source: 'slack', topic: '{{ user.email }}', tags: [], limits: {} },
};
const render = (system, variables = {}) => renderPrompt({ system, variables }, context);

test.each([
  ['{{ user.is_admin }} {{ user.name }} {{ user.groups }}', `True None ['ops', "it's"]`],
  ['{{ {"a": [none, 1.5]} }} {{ 2.0 }}', "{'a': [None, 1.5]} 2.0"],
  ['<{{ a.b.c }}{{ user.__class__ }}{{ user.constructor }}{{ user.get }}>', '<>'],
  ['{{ a.b | upper }}{{ a | length }}{{ a | join(",") }}{{ a | default("x") }}', '0x'],
  ['{% for x in a.b %}{{ x }}{% else %}none{% endfor %}', 'none'],
  ['{% if client_context.tags or client_context.limits or a.b %}y{% else %}n{% endif %}', 'n'],
  ['{{ user.get("team", "none").upper() }}', 'NONE'],
  [
    '{% for k, v in user.items() if v %}{{ k }}={{ v is string }} {% endfor %}',
    'email=True is_admin=False groups=False ',
  ],
  ['a\n{% if true %}\n<b>\n{% endif %}', 'a\n\n<b>\n'],
  ['{% macro hi(x) %}Hi {{ x }}{% endmacro %}{{ hi(true) }}{# note #}', 'Hi True'],
  ['{{ "one two three four" | truncate(9) }} {{ "a b" | wordcount }}', 'one... 2'],
  ['{% raw %}{{ kept }} {% if %}{% endraw %}', '{{ kept }} {% if %}'],
  [
    '{{ a in ["x"] }} {{ a not in "x" }} {{ "ops" in user.groups }} {{ "name" in user }} {{ 1 in a }}',
    'False True True True False',
  ],
  [
    '{{ [1] == [1] }} {{ 3 == "3" }} {{ a == none }} {{ user.name == none }} {{ 1 != 1.0 }}',
    'True False False True False',
  ],
  ['{{ user.name | upper }} {{ 3 | trim }} {{ user.name | d("x", true) }}', 'NONE 3 x'],
  ['{{ client_context.topic }}', '{{ user.email }}'],
  ['Reply as {"a": {"b": 1}}\n', 'Reply as {"a": {"b": 1}}\n'],
])('%s', (template, expected) => {
  expect(render(template)).toBe(expected);
});

test("a blueprint's variables are text, whatever their names and values", () => {
  const variables = { team: 'Pay', 'on call': '{{ user.email }}' };
  expect(render('{{team}} {{ team | upper }} {{on call}}', variables)).toBe(
    'Pay PAY {{ user.email }}',
  );
});

test.each([
  '{{ user',
  '{% if %}',
  '{% if a %}',
  '{% include "x" %}',
  `{{ ${'('.repeat(50_000)} }}`,
])('a broken template is found without running it: %#', (system) => {
  expect(templateFault({ system, variables: {} })).toContain('not valid Jinja');
});

const ten = '[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]';

test.each([
  ['{{ range(3) }}', 'not a function'],
  [`{% set s = "x" %}${'{% set s = s ~ s %}'.repeat(40)}`, 'more than 1000000 characters'],
  [`{% for a in ${ten} %}`.repeat(12) + '{% endfor %}'.repeat(12), 'timed out'],
  [`{% set a = [] %}${'{% set a = [a, a] %}'.repeat(60)}{{ a }}`, 'timed out'],
  ['{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}', 'call stack'],
])('a template that asks for too much is stopped: %#', (template, reason) => {
  expect(() => render(template)).toThrow(reason);
});
