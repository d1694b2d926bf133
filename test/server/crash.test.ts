import { describe, expect, test } from 'vitest';
import { childrenOf, stillRunning } from '../../src/conformance/rig/processes.ts';
import { call, calls, say } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { LOCAL_HARNESSES, startKillable } from '../support/engine.ts';

async function startWithWorkers(settings) {
  const engine = await startKillable({ placement: 'process', ...settings });
  return { ...engine, workers: () => childrenOf(engine.server().child.pid) };
}

const look = (id) => call('tracker_get_issue', { id: 7 }, id);

describe.each(LOCAL_HARNESSES)('worker processes: %s', (harness) => {
  test('a run goes on when its worker is killed during a call, and repeats nothing', async () => {
    const engine = await startWithWorkers({
      harness,
      script: [calls(look('a')), say('Done')],
    });
    const answer = latch();
    engine.tracker.hold = answer.opened;
    const runId = await engine.start('Look');
    await expect.poll(() => engine.tracker.calls).toHaveLength(1);

    for (const pid of engine.workers()) process.kill(pid, 'SIGKILL');
    await expect.poll(engine.workers).toEqual([]);
    answer.open();

    expect(await engine.follow(runId)).toMatchObject({
      text: 'Done',
      results: ['Issue 7: login page is slow'],
    });
    expect(engine.tracker.calls).toHaveLength(1);
    expect(engine.model.requests).toHaveLength(2);
  });

  test('none outlives a killed server: not busy, idle or warm', async () => {
    const engine = await startWithWorkers({
      harness,
      script: [say('Hi'), { text: ['Busy'], hold: latch().opened }],
      limits: { warm_workers: 1 },
    });
    await engine.turn('Hi', { conversation_id: 'idle' });
    await engine.untilEvent(await engine.start('Hi'), 'content.delta');
    await expect.poll(() => engine.workers().length).toBeGreaterThanOrEqual(2);
    const workers = engine.workers().flatMap((pid) => [pid, ...childrenOf(pid)]);

    await engine.server().stop('SIGKILL');
    await expect.poll(() => stillRunning(workers)).toEqual([]);
  });

  test('SIGTERM lets a running turn finish', async () => {
    const engine = await startWithWorkers({
      harness,
      script: [{ text: ['a', 'b', 'c'], chunk_delay_ms: 200 }],
    });
    const frames = engine.chat('start', { message: 'Go' });
    await expect.poll(() => engine.model.requests).toHaveLength(1);

    expect(await engine.server().stop('SIGTERM')).toBe(0);
    expect((await frames).at(-1).event).toBe('done');
  });
});
