import { expect, test } from 'vitest';
import { argumentFault } from '../arguments.ts';
import { repairSchema } from './input-schema.ts';

const [text, number] = [{ type: 'string' }, { type: 'number' }];

test('branches below the root are left alone', () => {
  const schema = { type: 'object', properties: { id: { anyOf: [text, number] } } };
  expect(repairSchema(schema)).toEqual(schema);
});

test.each([
  ['oneOf', ['a', 'z']],
  ['anyOf', ['a', 'z']],
  ['allOf', ['a', 'b', 'c', 'z']],
])('a root %s becomes one object that requires %j', (combinator, required) => {
  const $defs = {
    'the second': {
      properties: { a: number, c: { $ref: '#/$defs/name' }, z: number },
      required: ['c', 'a'],
    },
    name: text,
  };
  const branches = [
    { properties: { a: text, b: text }, required: ['b', 'a'] },
    { $ref: '#/$defs/the%20second' },
  ];
  const root = { title: 'T', $defs, properties: { z: text }, required: ['z'] };

  expect(repairSchema({ ...root, [combinator]: branches })).toEqual({
    type: 'object',
    title: 'T',
    $defs,
    properties: { a: number, b: text, c: { $ref: '#/$defs/name' }, z: text },
    required,
    additionalProperties: true,
  });
});

test('every branch of a tagged union can still be chosen', () => {
  const oneOf = ['open', 'close'].map((tag) => ({
    properties: { action: { ...text, const: tag } },
  }));
  expect(repairSchema({ oneOf }).properties).toEqual({
    action: { ...text, enum: ['open', 'close'] },
  });
});

test('a reference into a branch still resolves', () => {
  const anyOf = [
    { properties: { from: number } },
    { properties: { to: { $ref: '#/anyOf/0/properties/from' } } },
  ];
  const repaired = repairSchema({ anyOf });
  expect(argumentFault(repaired, { to: 1 })).toBeUndefined();
  expect(argumentFault(repaired, { to: 'one' })).toContain('Expected "number"');
});

test('references that loop or lead nowhere are passed over', () => {
  const loop = { $ref: '#/$defs/loop' };
  const $defs = { loop: { allOf: [loop, loop], properties: { a: text } } };
  const allOf = [loop, { $ref: '#/no/%where' }, true, null];
  expect(repairSchema({ allOf, $defs }).properties).toEqual({ a: text });
});
