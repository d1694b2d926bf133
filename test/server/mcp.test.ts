import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../../src/conformance/rig/loopback.ts';
import { call, calls, say, toolNamesOf } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { API_KEY } from '../../src/conformance/rig/world.ts';
import { temporaryFolder, untilTestEnds } from '../support/cleanup.ts';
import { startEngine } from '../support/engine.ts';

const look = calls(call('tracker_get_issue', { id: 7 }));
const stdio = (args, env) => ({
  transport: 'stdio',
  endpoint: undefined,
  command: process.execPath,
  args,
  env,
});

/** A stdio server that speaks the protocol by hand, so that it can do what the SDK would not. */
function handWrittenServer(tools, callResult) {
  const file = join(temporaryFolder(), 'server.cjs');
  writeFileSync(
    file,
    `require('node:readline').createInterface(process.stdin).on('line', (line) => {
       const { id, method, params } = JSON.parse(line);
       const results = {
         initialize: () => ({ ...params, capabilities: { tools: {} }, serverInfo: params.clientInfo }),
         'tools/list': () => ({ tools: ${JSON.stringify(tools.map((tool) => ({ inputSchema: { type: 'object' }, ...tool })))} }),
         'tools/call': () => (${callResult}),
       };
       if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method]() }));
     });`,
  );
  return file;
}

const ungated = { interrupt_on: {} };

test("a stdio server gets its own variables and none of the engine's", async () => {
  const file = handWrittenServer(
    [{ name: 'env' }, { name: 'die' }],
    "params.name === 'die' ? process.exit(1) : { content: [{ type: 'text', text: JSON.stringify(process.env) }] }",
  );
  const engine = await startEngine({
    agent: ungated,
    script: [calls(call('tracker_die')), calls(call('tracker_env')), say('Ok')],
    server: stdio([file], { GREETING: '${WHO:-nobody}' }),
    env: { WHO: 'you' },
  });
  const [died, env] = (await engine.turn('Go')).of('tool.completed');

  expect(died.outcome).toBe('unknown');
  expect(JSON.parse(env.result).GREETING).toBe('you');
  expect(Object.keys(JSON.parse(env.result))).not.toContain('AWS_EC2_METADATA_DISABLED');
});

test("an HTTP server gets its configured headers, and not the caller's token", async () => {
  const engine = await startEngine({
    script: [look, say('Ok')],
    server: { headers: { 'X-Key': '${OPENAI_API_KEY}' } },
  });
  const run = await engine.turn('Go');

  expect(engine.tracker.headers.at(-1)['x-key']).toBe(API_KEY);
  expect(engine.tracker.headers.at(-1).authorization).toBeUndefined();
  expect(JSON.stringify(run.events) + engine.logs.join('')).not.toContain(API_KEY);
});

test('a server that is down costs a warning, and is used again when it is back', async () => {
  const engine = await startEngine({ script: [say('No tools'), look, say('Ok')] });
  engine.tracker.stop();
  expect(await engine.chat('start', { message: 'Hi' })).toMatchObject([
    {
      event: 'warning',
      data: {
        message: "MCP server 'tracker' is unavailable. Tools from this server will not work.",
      },
    },
    { event: 'content' },
    { event: 'done' },
  ]);

  await engine.tracker.restart();
  expect((await engine.turn('Go')).results).toEqual(['Issue 7: login page is slow']);
});

test('a call to a server that has gone since its tools were listed is known not to have run', async () => {
  const engine = await startEngine({ script: [say('Hi'), look, say('Ok')] });
  await engine.turn('Hi');
  engine.tracker.stop();
  expect((await engine.turn('Go')).of('tool.completed')).toMatchObject([{ outcome: 'cancelled' }]);
});

test('a command that does not exist is an unavailable server', async () => {
  const engine = await startEngine({
    script: [say('Ok')],
    server: { ...stdio([]), command: '/no/such/command' },
  });
  expect((await engine.turn('Hi')).of('warning')).toMatchObject([{ code: 'mcp_unavailable' }]);
});

test.each([
  ['dies', {}, (tracker) => tracker.stop()],
  ['hangs', { timeout_seconds: 1 }, () => {}],
])(
  'a call whose server %s has an unknown outcome and is not sent again',
  async (_name, server, disturb) => {
    const engine = await startEngine({ script: [look, say('Ok')], server });
    engine.tracker.hold = latch().opened;
    const runId = await engine.start('Go');
    await expect.poll(() => engine.tracker.calls).toHaveLength(1);
    disturb(engine.tracker);

    expect((await engine.follow(runId)).of('tool.completed')).toMatchObject([
      { outcome: 'unknown' },
    ]);
    expect(engine.tracker.calls).toHaveLength(1);
  },
);

test('a misspelt approval rule does not leave its tool ungated', async () => {
  const engine = await startEngine({
    script: [calls(call('tracker_close_issue', { id: 7 }))],
    agent: { interrupt_on: { tracker: { tracker_close_issue: true } } },
  });
  const run = await engine.turn('Hi');
  expect(run.of('warning')[0].message).toContain("names 'tracker_close_issue'");
  expect(run.end).toBe('run.paused');
});

test('odd names are made portable, and a result that breaks its own schema is still a result', async () => {
  const outputSchema = { type: 'object', required: ['missing'] };
  const file = handWrittenServer(
    [{ name: 'issues.list', outputSchema }, { name: 'x'.repeat(80) }],
    "{ content: [{ type: 'text', text: params.name }], structuredContent: {} }",
  );
  const engine = await startEngine({
    script: [calls(call('extract-it_issues_list'), call('bad name!', {}, 'bad')), say('Ok')],
    server: { ...stdio([file]), id: 'extract-it' },
    agent: { ...ungated, allowed_tools: { 'extract-it': true } },
  });

  expect((await engine.turn('Go')).results).toContain('issues.list');
  const request = engine.model.requests[1];
  const called = request.messages[2].tool_calls.map((item) => item.function.name);
  expect(
    [...toolNamesOf(request), ...called].filter((name) => !/^[\w-]{1,64}$/.test(name)),
  ).toEqual([]);
});

test('the middle of a large one-line result can be read', async () => {
  const file = handWrittenServer(
    [{ name: 'dump' }],
    "{ content: [{ type: 'text', text: 'x'.repeat(150000) + 'NEEDLE' + 'x'.repeat(150000) }] }",
  );
  const page = call('read_file', { file_path: '/large_tool_results/big', offset: 100 });
  const engine = await startEngine({
    script: [calls(call('tracker_dump', {}, 'big')), calls(page), say('Ok')],
    server: stdio([file]),
    agent: ungated,
  });
  expect((await engine.turn('Go')).results[1]).toContain('NEEDLE');
});

test('a server that restarts between turns, and so forgets our session, costs no call', async () => {
  let session;
  const server = await untilTestEnds(
    listen(async (request, response) => {
      if (request.method !== 'POST') return response.writeHead(405).end();
      const { id, method, params } = await json(request);
      if (method === 'initialize') session = randomUUID();
      else if (!session || request.headers['mcp-session-id'] !== session) {
        return response.writeHead(404).end();
      }
      if (id === undefined) return response.writeHead(202).end();
      const result = {
        initialize: { ...params, capabilities: { tools: {} }, serverInfo: params?.clientInfo },
        'tools/list': { tools: [{ name: 'get_issue', inputSchema: { type: 'object' } }] },
        'tools/call': { content: [{ type: 'text', text: 'Found' }] },
      }[method];
      response.writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': session });
      return response.end(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }));
    }),
  );
  const engine = await startEngine({
    script: [look, say('Ok'), look, say('Ok')],
    server: { endpoint: server.url },
    agent: ungated,
  });

  expect((await engine.turn('one')).results).toEqual(['Found']);
  session = undefined;
  expect((await engine.turn('two')).results).toEqual(['Found']);
});

test('the log says why a server is unavailable, without the secrets that it quotes', async () => {
  const engine = await startEngine({
    script: [say('Ok')],
    server: stdio(['-e', "console.error('Bad key', process.env.KEY)"], { KEY: 'a-dummy-secret' }),
  });
  await engine.turn('Hi');
  expect(engine.logs.join('')).toContain('Bad key [redacted]');
});
