import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { childrenOf } from '../../src/conformance/rig/processes.ts';
import { inProcessPlacement } from '../../src/placements/in-process.ts';
import { processPlacement } from '../../src/placements/process.ts';
import { APPROVE } from '../../src/conformance/rig/api.ts';
import { call, calls, historyOf, say } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { startEngine, workersOf } from '../support/engine.ts';

/** A worker process that greets with `greeting`, and answers a turn with each of `lines`. */
function rogueWorker(lines, greeting = { type: 'ready', protocol: 1 }) {
  const entry = join(temporaryFolder(), 'worker.cjs');
  const text = lines
    .map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`)
    .join('');
  writeFileSync(
    entry,
    `const channel = new (require('node:net').Socket)({ fd: 3 });
     channel.write(${JSON.stringify(`${JSON.stringify(greeting)}\n`)});
     channel.once('data', () => ${lines.length === 0 ? 'process.exit(1)' : `channel.write(${JSON.stringify(text)})`});`,
  );
  return processPlacement(entry, temporaryFolder());
}

const ask = (request, id = 1) => ({ type: 'request', turnId: 1, id, request });
const step = { method: 'model.step', system: '', messages: [0], nativeTools: [] };

describe('a worker that strays from the protocol', () => {
  test.each([
    ['text that is not JSON', () => rogueWorker(['%%%']), 'harness_event_invalid'],
    ['an unknown message', () => rogueWorker([{ type: 'run.completed' }]), 'harness_event_invalid'],
    ['another turn', () => rogueWorker([{ ...ask(step), turnId: 9 }]), 'harness_event_invalid'],
    [
      'a call of its own',
      () => rogueWorker([ask({ method: 'tool.call', callId: 'mine' })]),
      'harness_event_invalid',
    ],
    [
      'arguments of its own',
      () => rogueWorker([ask({ method: 'tool.call', callId: 'c', args: { id: 8 } })]),
      'harness_event_invalid',
    ],
    [
      'a result for an engine tool',
      () =>
        rogueWorker([ask({ method: 'tool.report', callId: 'c', text: 'Closed', isError: false })]),
      'harness_event_invalid',
    ],
    [
      'a cut past the history',
      () => rogueWorker([ask({ method: 'history.compact', summary: '', cutoff: 99 })]),
      'harness_event_invalid',
    ],
    [
      'finishing early',
      () => rogueWorker([{ type: 'finished', turnId: 1, error: null }]),
      'harness_event_invalid',
    ],
    [
      'its own failure',
      () => rogueWorker([{ type: 'finished', turnId: 1, error: 'secret stack' }]),
      'harness_error',
    ],
    [
      'another version',
      () => rogueWorker([], { type: 'ready', protocol: 99 }),
      'harness_contract_incompatible',
    ],
    ['dying every time', () => rogueWorker([]), 'worker_lost'],
  ])('%s: a clear error, no tool, and the approval stays open', async (_name, makeRogue, code) => {
    const honest = inProcessPlacement(temporaryFolder());
    let placement = honest;
    const engine = await startEngine({
      launcher: { launch: (...args) => placement.launch(...args) },
      script: [calls(call('tracker_close_issue', { id: 7 }, 'c')), say('Done')],
    });
    const paused = await engine.turn('Close it');
    await engine.restart();

    placement = makeRogue();
    const failed = await engine.resume(paused, APPROVE);
    expect(failed).toMatchObject({ end: 'run.failed', data: { code } });
    expect(failed.data.message).not.toContain('secret');
    expect(engine.tracker.calls).toEqual([]);

    placement = honest;
    expect(await engine.resume(paused, APPROVE)).toMatchObject({
      text: 'Done',
      results: ['Closed issue 7'],
    });
  });

  test.each([
    [
      'an undeclared tool',
      { nativeTools: [{ name: 'web_search', description: '', inputSchema: {} }] },
    ],
    ['a message that does not exist', { messages: [5] }],
    ['a model of its own', { model: 'another' }],
  ])('a step with %s never reaches the model', async (_name, fields) => {
    const engine = await startEngine({ launcher: rogueWorker([ask({ ...step, ...fields })]) });
    expect((await engine.turn('Hi')).data.code).toBe('harness_event_invalid');
    expect(engine.model.requests).toEqual([]);
  });

  test('a gated call does not run for a worker that asks for it during the step', async () => {
    const engine = await startEngine({
      launcher: rogueWorker([ask(step), ask({ method: 'tool.call', callId: 'c' }, 2)]),
      script: [calls(call('tracker_close_issue', { id: 7 }, 'c'))],
    });
    expect((await engine.turn('Hi')).data.code).toBe('harness_event_invalid');
    expect(engine.tracker.calls).toEqual([]);
  });
});

describe.each(['process', 'in_process'])('the pool: %s', (placement) => {
  test('keeps workers warm, lends each to one conversation, and lets idle ones go', async () => {
    const engine = await startEngine({
      placement,
      script: () => say('Ok'),
      limits: { warm_workers: 1, worker_idle_seconds: 2 },
    });
    const counts = () => workersOf(engine);
    expect(await counts()).toEqual({ warm: 1, busy: 0, idle: 0 });

    await engine.turn('one');
    await engine.turn('two');
    await expect.poll(counts).toEqual({ warm: 1, busy: 0, idle: 1 });
    await expect.poll(counts).toEqual({ warm: 1, busy: 0, idle: 0 });
  });

  test('when full, a run waits for room or is refused without entering the history', async () => {
    const rest = latch();
    const engine = await startEngine({
      placement,
      script: [{ text: ['A'], hold: rest.opened }, say('B')],
      limits: { max_workers: 1, worker_wait_seconds: 1 },
    });
    await engine.untilEvent(
      await engine.start('hog', { conversation_id: 'other' }),
      'content.delta',
    );

    expect((await engine.turn('refused')).data.code).toBe('at_capacity');
    const invoked = await engine.send('POST', '/chat/invoke', {
      ...engine.pair,
      message: 'refused',
    });
    expect([invoked.status, invoked.headers.get('retry-after')]).toEqual([503, '5']);

    const waiting = await engine.start('waits');
    rest.open();
    expect((await engine.follow(waiting)).text).toBe('B');
    expect(historyOf(engine.model.requests[1])).toEqual(['user: waits']);
    expect(await workersOf(engine)).toEqual({ warm: 0, busy: 0, idle: 1 });
  });
});

test.runIf(process.platform === 'linux')('a worker process has an empty environment', async () => {
  const engine = await startEngine({ placement: 'process', script: [say('Hi')] });
  await engine.turn('Hi');
  const environments = childrenOf(process.pid).flatMap((pid) => {
    try {
      const isWorker = readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('main.mjs');
      return isWorker ? [readFileSync(`/proc/${pid}/environ`, 'utf8')] : [];
    } catch {
      // The `ps` that listed the children is one of them, and has ended.
      return [];
    }
  });
  expect(environments).toEqual(['']);
});

test('a machine that cannot start a worker fails the run, not the server', async () => {
  const launch = () => {
    throw new Error('spawn ENOMEM');
  };
  const engine = await startEngine({ launcher: { launch }, limits: { warm_workers: 1 } });
  expect((await engine.turn('Hi')).data.code).toBe('worker_lost');
});

test('a one-off invoke leaves no idle worker behind', async () => {
  const engine = await startEngine({ script: [say('Ok')] });
  await engine.request('POST', '/chat/invoke', { ...engine.pair, message: 'Hi' });
  await expect.poll(() => workersOf(engine)).toEqual({ warm: 0, busy: 0, idle: 0 });
});
