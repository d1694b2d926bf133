import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EventValidator } from './event-validator.ts';
import { isTerminal } from './events.ts';
import { LIMITS } from './limits.ts';

/** `tool.started a` is a start of call `a`. */
function event(shorthand) {
  const [event_type, tool_call_id] = shorthand.split(' ');
  return { event_type, data: { tool_call_id, text: 'x' } };
}

function accepts(validator, draft) {
  try {
    validator.accept(draft);
    return true;
  } catch {
    return false;
  }
}

test.each([
  ['run.started, content.delta, tool.started a, tool.completed a, run.completed'],
  ['run.started, tool.started a, interrupt.requested, run.paused'],
  ['run.started, tool.started a, run.cancelled'],
  ['run.failed'],
])('accepts %s', (order) => {
  const validator = new EventValidator();
  expect(order.split(', ').filter((step) => !accepts(validator, event(step)))).toEqual([]);
});

test.each([
  ['content.delta', 'before run.started'],
  ['run.started, run.started', 'came twice'],
  ['run.started, run.completed, run.failed', 'after the terminal'],
  ['run.started, tool.completed a', 'not open'],
  ['run.started, tool.started a, tool.completed a, tool.started a', 'repeated a call id'],
  ['run.started, tool.started a, run.completed', 'left a tool call open'],
  ['run.started, run.paused', 'broke the pair'],
  ['run.started, interrupt.requested, content.delta', 'broke the pair'],
])('refuses the last of %s', (order, reason) => {
  const validator = new EventValidator();
  const steps = order.split(', ').map(event);
  for (const step of steps.slice(0, -1)) validator.accept(step);
  expect(() => validator.accept(steps.at(-1))).toThrow(reason);
});

test('refuses an empty delta and an oversized event', () => {
  const validator = new EventValidator();
  validator.accept(event('run.started'));
  const message = 'x'.repeat(LIMITS.eventChars);
  expect(() => validator.accept({ event_type: 'content.delta', data: { text: '' } })).toThrow(
    'empty',
  );
  expect(() => validator.accept({ event_type: 'warning', data: { message } })).toThrow(
    'longer than',
  );
});

test('what it lets through has at most one terminal, at the end, and is accepted on replay', async () => {
  const steps = [
    'run.started',
    'content.delta',
    'interrupt.requested',
    'run.paused',
    'run.completed',
    'run.failed',
  ];
  const tools = ['tool.started a', 'tool.completed a', 'tool.started b', 'tool.completed b'];
  const anyOrder = fc.array(fc.constantFrom(...steps, ...tools).map(event), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(anyOrder, (events) => {
    const [live, replay] = [new EventValidator(), new EventValidator()];
    const accepted = events.filter((draft) => accepts(live, draft));
    expect(accepted.slice(0, -1).filter(isTerminal)).toEqual([]);
    expect(accepted.filter((draft) => !accepts(replay, draft))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
