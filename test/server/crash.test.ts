import { describe, expect, test } from 'vitest';
import { apiAt, APPROVE } from '../support/api.ts';
import { childrenOf, runServer, stillRunning } from '../support/command.ts';
import { prepareWorld, TARGETS } from '../support/engine.ts';
import { latch } from '../support/loopback.ts';
import { call, calls, historyOf, say } from '../support/model-server.ts';

/** The real command, in a process that the test kills with SIGKILL. */
async function startKillable({ placement, ...settings }) {
  const world = await prepareWorld(settings);
  const flags = [
    '--config',
    world.configFile,
    '--data-dir',
    world.dataDir,
    '--placement',
    placement,
  ];
  let server = await runServer(flags, world);

  const workers = () => childrenOf(server.child.pid);
  const killWorkers = () => workers().forEach((pid) => process.kill(pid, 'SIGKILL'));
  async function stop(signal) {
    server.child.kill(signal);
    return server.exited;
  }
  async function crashAndRestart() {
    killWorkers();
    await stop('SIGKILL');
    server = await runServer(flags, world);
  }
  return { ...world, ...apiAt(() => server.url), workers, killWorkers, stop, crashAndRestart };
}

const close = call('tracker_close_issue', { id: 7 });
const look = (id) => call('tracker_get_issue', { id: 7 }, id);

describe.each(TARGETS)('kill -9: $harness, $placement', (target) => {
  test('a paused run is approved after the server and worker die; the tool runs once', async () => {
    const engine = await startKillable({
      ...target,
      script: [say('Hello'), { text: ['Closing.'], tool_calls: [close] }, say('Closed.')],
    });
    await engine.turn('Hi');
    const paused = await engine.turn('Close 7');
    expect(engine.workers()).toHaveLength(target.placement === 'process' ? 1 : 0);

    await engine.crashAndRestart();
    expect((await engine.session()).pending_interrupt).toEqual(paused.data);
    expect(await engine.resume(paused, APPROVE)).toMatchObject({
      end: 'run.completed',
      text: 'Closed.',
    });

    await engine.crashAndRestart();
    expect(await engine.answer(paused, APPROVE)).toMatchObject({ code: 'nothing_pending' });
    expect(engine.tracker.calls).toEqual(['close_issue {"id":7}']);
    expect(engine.model.requests).toHaveLength(3);
    expect(historyOf(engine.model.requests[2])).toEqual([
      'user: Hi',
      'assistant: Hello',
      'user: Close 7',
      'assistant: Closing. tracker_close_issue({"id":7})',
      'tool: Closed issue 7',
    ]);
  });

  test('a step that was cut is done again with no client, and queued messages follow', async () => {
    const engine = await startKillable({
      ...target,
      script: [
        calls(look('a')),
        { text: ['Half'], hold: latch().opened },
        say('Whole'),
        say('Next'),
      ],
    });
    const runId = await engine.start('Look');
    const queued = await engine.start('Then', { on_busy: 'queue' });
    await engine.untilEvent(runId, 'content.delta');

    await engine.crashAndRestart();
    await expect.poll(() => engine.model.requests).toHaveLength(4);

    const { events } = await engine.follow(runId);
    expect(events.map(({ id }) => Number(id))).toEqual(events.map((_, index) => index + 1));
    expect(events.slice(4).map(({ event, data }) => data.text ?? event)).toEqual([
      'Half',
      'step.abandoned',
      'Whole',
      'usage.updated',
      'run.completed',
    ]);
    expect((await engine.follow(queued)).text).toBe('Next');
    expect(engine.tracker.calls).toHaveLength(1);
  });

  test('a call that was under way is not sent again, and a repeat needs approval', async () => {
    const engine = await startKillable({
      ...target,
      script: [calls(look('a')), calls(look('b')), calls(look('c')), say('Done')],
    });
    engine.tracker.hold = latch().opened;
    const runId = await engine.start('Look');
    await expect.poll(() => engine.tracker.calls).toHaveLength(1);

    await engine.crashAndRestart();
    engine.tracker.hold = Promise.resolve();
    const paused = await engine.follow(runId);
    expect(paused.of('tool.completed')).toMatchObject([{ outcome: 'unknown' }]);
    expect(historyOf(engine.model.requests[1]).at(-1)).toContain(
      'may or may not have taken effect',
    );
    expect(paused.end).toBe('run.paused');
    expect(engine.tracker.calls).toHaveLength(1);

    expect((await engine.resume(paused, APPROVE)).end).toBe('run.completed');
    expect(engine.tracker.calls).toHaveLength(3);
  });
});

describe('worker processes', () => {
  test('a run goes on when its worker is killed during a call, and repeats nothing', async () => {
    const engine = await startKillable({
      placement: 'process',
      script: [calls(look('a')), say('Done')],
    });
    const answer = latch();
    engine.tracker.hold = answer.opened;
    const runId = await engine.start('Look');
    await expect.poll(() => engine.tracker.calls).toHaveLength(1);

    engine.killWorkers();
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
    const engine = await startKillable({
      placement: 'process',
      script: [say('Hi'), { text: ['Busy'], hold: latch().opened }],
      limits: { warm_workers: 1 },
    });
    await engine.turn('Hi', { conversation_id: 'idle' });
    await engine.untilEvent(await engine.start('Hi'), 'content.delta');
    await expect.poll(() => engine.workers().length).toBeGreaterThanOrEqual(2);
    const workers = engine.workers();

    await engine.stop('SIGKILL');
    await expect.poll(() => stillRunning(workers)).toEqual([]);
  });

  test('SIGTERM lets a running turn finish', async () => {
    const engine = await startKillable({
      placement: 'process',
      script: [{ text: ['a', 'b', 'c'], chunk_delay_ms: 200 }],
    });
    const frames = engine.chat('start', { message: 'Go' });
    await expect.poll(() => engine.model.requests).toHaveLength(1);

    expect(await engine.stop('SIGTERM')).toBe(0);
    expect((await frames).at(-1).event).toBe('done');
  });
});
