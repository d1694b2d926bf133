import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { API_KEY, startEngine } from '../support/engine.ts';
import { latch, temporaryFolder } from '../support/loopback.ts';
import { call, calls, say } from '../support/model-server.ts';

const look = calls(call('tracker_get_issue', { id: 7 }));
const stdio = (args, env) => ({
  transport: 'stdio',
  endpoint: undefined,
  command: process.execPath,
  args,
  env,
});

test("a stdio server gets its own variables and none of the engine's", async () => {
  const file = join(temporaryFolder(), 'server.mjs');
  writeFileSync(
    file,
    `import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/server')}';
     import { serveStdio } from '${import.meta.resolve('@modelcontextprotocol/server/stdio')}';
     serveStdio(() => {
       const server = new McpServer({ name: 'env', version: '1' });
       server.registerTool('env', {}, () => ({ content: [{ type: 'text', text: JSON.stringify(process.env) }] }));
       server.registerTool('die', {}, () => process.exit(1));
       return server;
     });`,
  );
  const engine = await startEngine({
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

test('an approval rule that names no tool is pointed out', async () => {
  const engine = await startEngine({
    script: [say('Ok')],
    agent: { interrupt_on: { tracker: { close_isue: true } } },
  });
  expect((await engine.turn('Hi')).of('warning')[0].message).toContain("names 'close_isue'");
});
