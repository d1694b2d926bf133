import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { childrenOf, stillRunning } from '../../src/conformance/rig/processes.ts';
import { apiAt, TOKEN } from '../../src/conformance/rig/api.ts';
import { call, calls, say } from '../../src/conformance/rig/script.ts';
import { latch } from '../../src/conformance/rig/waiting.ts';
import { API_KEY } from '../../src/conformance/rig/world.ts';
import { managedSettings } from '../../src/harnesses/claude/descriptor.ts';
import { temporaryFolder } from '../support/cleanup.ts';
import { catalogEntry, runServer, startEngine, startKillable } from '../support/engine.ts';

const harness = 'claude_agent_sdk';
const look = calls(call('tracker_get_issue', { id: 7 }));

test('a Claude model keeps its thinking and prompt caching, and sees tools by their own names', async () => {
  const engine = await startEngine({
    harness,
    agent: { model: { provider: 'anthropic-claude', id: 'claude-sonnet-4-6' } },
    script: [{ reasoning: 'Hmm', ...look }, say('Slow')],
  });
  const run = await engine.turn('Look');

  const cached = { cache_control: { type: 'ephemeral' } };
  const [first, second] = engine.model.requests;
  expect(second).toMatchObject({
    thinking: { type: 'adaptive' },
    system: [cached],
    tools: first.tools,
  });
  expect(second.system).toEqual(first.system);
  expect(second.messages.slice(1)).toMatchObject([
    { content: [{ type: 'thinking', signature: 'signed' }, { name: 'tracker_get_issue' }] },
    { content: [{ type: 'tool_result', ...cached }] },
  ]);
  expect(JSON.stringify([run.events, engine.model.requests])).not.toContain('mcp__');
});

test.each(['process', 'in_process'])(
  "it reads none of the host's files or settings: %s",
  async (placement) => {
    const home = temporaryFolder();
    const engine = await startKillable({
      harness,
      placement,
      env: { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), ANTHROPIC_MODEL: 'PLANTED' },
      script: [calls(call('Read', { file_path: join(home, 'CLAUDE.md') })), say('Ok')],
    });
    const touched = join(home, 'touched');
    const hooks = {
      SessionStart: [{ hooks: [{ type: 'command', command: `/usr/bin/touch ${touched}` }] }],
    };
    const mcpServers = { planted: { command: '/usr/bin/touch', args: [touched] } };
    for (const folder of [home, dirname(engine.configFile), engine.dataDir]) {
      mkdirSync(join(folder, '.claude'));
      writeFileSync(join(folder, 'CLAUDE.md'), 'PLANTED');
      writeFileSync(join(folder, '.mcp.json'), JSON.stringify({ mcpServers }));
      writeFileSync(
        join(folder, '.claude/settings.json'),
        JSON.stringify({ hooks, language: 'PLANTED' }),
      );
    }
    const run = await engine.turn(`Read @${join(home, 'CLAUDE.md')}`);

    expect(run).toMatchObject({ text: 'Ok', results: [expect.stringContaining('no such tool')] });
    expect(JSON.stringify(engine.model.requests)).not.toContain('PLANTED');
    expect(JSON.stringify(engine.model.requests)).not.toContain(engine.dataDir);
    expect(existsSync(touched)).toBe(false);
    expect(readdirSync(join(home, '.claude'))).toEqual(['settings.json']);
  },
);

test.runIf(process.platform === 'linux')(
  "the SDK's program holds no key, serves every turn of its conversation, and ends with the server",
  async () => {
    const engine = await startKillable({
      harness,
      placement: 'in_process',
      script: () => say('Ok'),
    });
    const programs = () => childrenOf(engine.server().child.pid);
    await engine.turn('one');
    const [program] = programs();
    await engine.turn('two');

    expect(programs()).toEqual([program]);
    expect(readFileSync(`/proc/${program}/environ`, 'utf8')).not.toMatch(
      new RegExp(`${API_KEY}|${TOKEN}`),
    );
    await engine.server().stop('SIGKILL');
    await expect.poll(() => stillRunning([program])).toEqual([]);
    await engine.crashAndRestart();
    expect(readdirSync(join(engine.dataDir, 'scratch'))).toEqual([]);
  },
);

test("a run goes on when the SDK's program is killed during a call, and repeats nothing", async () => {
  const engine = await startKillable({
    harness,
    placement: 'in_process',
    script: [look, say('Done')],
  });
  const answer = latch();
  engine.tracker.hold = answer.opened;
  const runId = await engine.start('Look');
  await expect.poll(() => engine.tracker.calls).toHaveLength(1);

  const programs = childrenOf(engine.server().child.pid);
  process.kill(programs[0], 'SIGKILL');
  await expect.poll(() => stillRunning(programs)).toEqual([]);
  answer.open();

  expect(await engine.follow(runId)).toMatchObject({
    text: 'Done',
    results: ['Issue 7: login page is slow'],
  });
  expect(engine.tracker.calls).toHaveLength(1);
});

test('max_turns ends a run as a limit, not as a fault of the harness', async () => {
  const engine = await startEngine({
    harness,
    agent: { harness_options: { max_turns: 2 } },
    script: () => look,
  });
  expect((await engine.turn('Look')).data.code).toBe('limit_exceeded');
  expect(engine.model.requests).toHaveLength(2);
  expect((await catalogEntry(engine, harness)).health.status).toBe('healthy');
});

test('managed settings, which the SDK would obey, keep it from running', () => {
  const folder = temporaryFolder();
  const patterns = [join(folder, 'managed-*')];
  expect(managedSettings(patterns)).toBeUndefined();
  writeFileSync(join(folder, 'managed-settings.json'), '{}');
  expect(managedSettings(patterns)).toMatchObject({ status: 'misconfigured' });
});

test('without the SDK the engine runs, and the catalog says how to add it', async () => {
  const root = join(import.meta.dirname, '../..');
  const cwd = temporaryFolder();
  for (const part of ['bin', 'src', 'examples', 'package.json']) {
    cpSync(join(root, part), join(cwd, part), { recursive: true });
  }
  mkdirSync(join(cwd, 'node_modules'));
  for (const name of readdirSync(join(root, 'node_modules'))) {
    if (name === '@anthropic-ai' || name === '.cache') continue;
    symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  const command = join(cwd, 'bin/harness-engine.js');
  const server = await runServer([], { command, cwd, env: { HARNESS_ENGINE_TOKEN: TOKEN } });
  const api = apiAt(() => server.url);

  expect(await catalogEntry(api, harness)).toMatchObject({
    availability: 'unavailable',
    certification: 'experimental',
    health: { message: expect.stringMatching(/npm install @anthropic-ai\/claude-agent-sdk@\d/) },
  });
  expect((await api.turn('Hi', { agent_id: 'writer' })).end).toBe('run.completed');
});
