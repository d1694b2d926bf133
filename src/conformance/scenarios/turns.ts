import { expect } from 'expect';
import { framesOf } from '../rig/api.ts';
import { call, calls, historyOf, say, systemPromptOf, toolNamesOf } from '../rig/script.ts';
import { eventually, latch } from '../rig/waiting.ts';
import { type Scenario, scenario } from '../scenario.ts';

export const TURNS: Scenario[] = [
  scenario('a message gets an answer', ['stream.text'], async (rig) => {
    const engine = await rig.start([say('Hello')]);
    const { end, data, text } = await engine.turn('Hi');
    expect({ end, data, text }).toEqual({ end: 'run.completed', data: {}, text: 'Hello' });
  }),

  scenario(
    'a turn with a tool call gives numbered events in order',
    ['tools.broker'],
    async (rig) => {
      const engine = await rig.start([
        { text: ['Looking.'], tool_calls: [call('tracker_get_issue', { id: 7 })] },
        say('It is slow.'),
      ]);
      const run = await engine.turn('What is 7?');

      expect(run.events.map(({ id, event }) => `${id} ${event}`)).toEqual([
        '1 run.started',
        '2 content.delta',
        '3 usage.updated',
        '4 tool.started',
        '5 tool.completed',
        '6 content.delta',
        '7 usage.updated',
        '8 run.completed',
      ]);
      expect(run.of('usage.updated').at(-1)?.usage).toEqual({
        input_tokens: 22,
        output_tokens: 14,
      });
      const { data: record } = await engine.request('GET', `/runs/${run.runId}`);
      expect(record).toMatchObject({
        status: 'completed',
        last_sequence: 8,
        harness_id: rig.harnessId,
      });
    },
  ),

  scenario(
    'text reaches the client while the model is still writing',
    ['stream.text'],
    async (rig) => {
      const rest = latch();
      const engine = await rig.start([{ text: ['First'], hold: rest.opened }]);
      const runId = await engine.start('Go');
      await engine.untilEvent(runId, 'content.delta');
      rest.open();
      expect(await engine.follow(runId)).toMatchObject({ text: 'First', end: 'run.completed' });
    },
  ),

  scenario(
    'history is the same from a live session, a new worker and a new server',
    ['thread.persistence'],
    async (rig) => {
      const engine = await rig.start(() => say('Ok 😀'));
      await engine.turn('one');
      await engine.turn('two');
      expect(await engine.request('POST', '/sessions/restart-runtime', engine.pair)).toMatchObject({
        invalidated: true,
      });
      await engine.turn('three');
      await engine.restart();
      await engine.turn('four');

      const exchanges = ['one', 'two', 'three'].flatMap((text) => [
        `user: ${text}`,
        'assistant: Ok 😀',
      ]);
      expect(historyOf(engine.model.requests.at(-1))).toEqual([...exchanges, 'user: four']);
    },
  ),

  scenario(
    'every cursor replays the rest, by stream and by polling, after a restart too',
    ['stream.replay'],
    async (rig) => {
      const engine = await rig.start([{ text: ['a', 'b', 'c'], chunk_delay_ms: 15 }]);
      const { runId, events } = await engine.turn('Go');
      await engine.restart();

      for (let after = 0; after <= events.length; after++) {
        const path = `/runs/${runId}/events`;
        const resumed = await engine.send('GET', `${path}/stream`, undefined, {
          'last-event-id': String(after),
        });
        expect(await Array.fromAsync(framesOf(resumed))).toEqual(events.slice(after));

        const { data } = await engine.request('GET', `${path}?after=${after}&wait=5`);
        expect(data.events).toMatchObject(
          events.slice(after).map((event) => ({ data: event.data })),
        );
        expect(data.next_cursor).toBe(events.length);
      }
    },
  ),

  scenario('a run outlives the connection that started it', ['stream.replay'], async (rig) => {
    const rest = latch();
    const engine = await rig.start([{ text: ['Still here'], hold: rest.opened }]);
    const response = await engine.send('POST', '/chat/stream/start', {
      ...engine.pair,
      message: 'Go',
    });
    await response.body?.cancel();
    rest.open();

    const run = await engine.follow(String(response.headers.get('x-harness-run-id')));
    expect(run).toMatchObject({ text: 'Still here', end: 'run.completed' });
  }),

  scenario(
    'the same idempotency key gives the same run, and never another',
    ['stream.replay'],
    async (rig) => {
      const engine = await rig.start([say('Once')]);
      const key = { client_request_id: 'k1' };
      const ids = await Promise.all([1, 2, 3].map(() => engine.start('Hi', key)));
      await engine.follow(String(ids[0]));
      await engine.clear();
      await engine.restart();
      ids.push(await engine.start('Hi', key));

      expect(new Set(ids).size).toBe(1);
      expect(engine.model.requests).toHaveLength(1);
      expect(await engine.submit({ message: 'Other', ...key })).toMatchObject({
        status: 409,
        code: 'idempotency_conflict',
      });
      const found = await engine.request('POST', '/run-requests/lookup', {
        ...engine.pair,
        ...key,
      });
      expect(found.data.run_id).toBe(ids[0]);
    },
  ),

  scenario(
    'a busy conversation refuses a message, or queues it when asked to',
    ['thread.persistence'],
    async (rig) => {
      const rest = latch();
      const engine = await rig.start([{ text: ['A'], hold: rest.opened }, say('B'), say('C')]);
      await engine.start('one');
      expect(await engine.submit({ message: 'refused' })).toMatchObject({
        status: 409,
        code: 'conversation_busy',
      });

      await engine.start('two', { on_busy: 'queue' });
      const dropped = await engine.start('dropped', { on_busy: 'queue' });
      const last = await engine.start('three', { on_busy: 'queue' });
      expect((await engine.request('DELETE', `/runs/${dropped}`)).data.status).toBe('cancelled');
      rest.open();
      await engine.follow(last);

      expect(historyOf(engine.model.requests.at(-1))).toEqual([
        'user: one',
        'assistant: A',
        'user: two',
        'assistant: B',
        'user: three',
      ]);
    },
  ),

  scenario(
    'on_busy: interrupt stops the running turn for the new one',
    ['stream.text'],
    async (rig) => {
      const engine = await rig.start([{ text: ['A'], hold: latch().opened }, say('B')]);
      const first = await engine.start('one');
      await engine.untilEvent(first, 'content.delta');

      expect(await engine.turn('two', { on_busy: 'interrupt' })).toMatchObject({ text: 'B' });
      expect((await engine.follow(first)).end).toBe('run.cancelled');
    },
  ),

  scenario(
    'a cancel during a tool call leaves its outcome unknown, and the history whole',
    ['tools.broker'],
    async (rig) => {
      const engine = await rig.start([calls(call('tracker_get_issue', { id: 7 })), say('Ok')]);
      engine.tracker.hold = latch().opened;
      const runId = await engine.start('Look');
      await eventually(() => expect(engine.tracker.calls).toHaveLength(1));

      const { data } = await engine.request('POST', '/runs/cancel-active', engine.pair);
      expect(data).toMatchObject({ cancelled: true, run_id: runId });
      const run = await engine.follow(runId);
      expect(run.end).toBe('run.cancelled');
      expect(run.of('tool.completed')).toMatchObject([{ outcome: 'unknown' }]);

      await engine.turn('And?');
      expect(historyOf(engine.model.requests[1])[2]).toMatch(
        /^tool: ERROR: The outcome .* is unknown/,
      );
    },
  ),

  scenario(
    'clear cancels what is running and opens an empty epoch',
    ['thread.persistence'],
    async (rig) => {
      const engine = await rig.start([{ text: ['A'], hold: latch().opened }, say('B')]);
      expect(await engine.clear()).toEqual({
        cleared: false,
        closed_binding_id: null,
        next_epoch: 0,
      });

      const first = await engine.start('one');
      await engine.untilEvent(first, 'content.delta');
      const { binding_id } = await engine.session();
      expect(await engine.clear()).toEqual({
        cleared: true,
        closed_binding_id: binding_id,
        next_epoch: 1,
      });
      expect((await engine.follow(first)).end).toBe('run.cancelled');

      await engine.restart();
      await engine.turn('two');
      expect(historyOf(engine.model.requests[1])).toEqual(['user: two']);
    },
  ),

  scenario(
    'conversations that run at once keep their own history and prompt',
    ['stream.text'],
    async (rig) => {
      const engine = await rig.start((request) => ({
        text: [
          /context>\n(\w+)/.exec(systemPromptOf(request))?.[1] ?? '',
          '/',
          historyOf(request).join(),
        ],
        chunk_delay_ms: 5,
      }));
      const names = ['a', 'b', 'c', 'd'];
      const runs = await Promise.all(
        names.map((name) => engine.turn(name, { conversation_id: name, context: name })),
      );
      expect(runs.map((run) => run.text)).toEqual(names.map((name) => `${name}/user: ${name}`));
    },
  ),

  scenario(
    'a tool outside the allow-list is neither offered nor run',
    ['tools.broker'],
    async (rig) => {
      const engine = await rig.start(
        [calls(call('tracker_export_log', { lines: 1 })), say('Sorry')],
        {
          agent: { allowed_tools: { tracker: ['get_issue'] } },
        },
      );
      const run = await engine.turn('Export');

      const offered = toolNamesOf(engine.model.requests[0]).filter((name) =>
        name.startsWith('tracker_'),
      );
      expect(offered).toEqual(['tracker_get_issue']);
      expect(run.results[0]).toContain('this agent has no such tool');
      expect(engine.tracker.calls).toEqual([]);
    },
  ),

  scenario(
    'broken arguments run nothing, and repeated call ids are made distinct',
    ['tools.broker'],
    async (rig) => {
      const engine = await rig.start([
        calls(
          { id: 'x', name: 'tracker_close_issue', raw: '{"id": 7' },
          call('tracker_get_issue', { id: 1 }, 'x'),
        ),
        calls(call('tracker_get_issue', { id: 2 }, 'x')),
        say('Done'),
      ]);
      const run = await engine.turn('Go');

      expect(run.end).toBe('run.completed');
      expect(engine.tracker.calls).toEqual(['get_issue {"id":1}', 'get_issue {"id":2}']);
      expect(new Set(run.of('tool.started').map((started) => started.tool_call_id)).size).toBe(3);
    },
  ),

  ...(['end', 'reset'] as const).map((cut) =>
    scenario(
      `a model stream that stops (${cut}) loses no message`,
      ['thread.persistence'],
      async (rig) => {
        const engine = await rig.start(
          [{ text: ['Half'], chunk_delay_ms: 20, cut }, say('Whole')],
          {
            limits: { model_retries: 2 },
          },
        );
        expect(await engine.turn('one')).toMatchObject({
          end: 'run.failed',
          data: { code: 'model_stream_broken' },
        });

        expect((await engine.turn('two')).text).toBe('Whole');
        expect(historyOf(engine.model.requests[1])).toEqual(['user: one', 'user: two']);
      },
    ),
  ),
];
