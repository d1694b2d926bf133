import { describe, expect, test } from 'vitest';
import { APPROVE } from '../support/api.ts';
import { startEngine, TARGETS } from '../support/engine.ts';
import { call, calls, historyOf, say, toolNamesOf } from '../support/model-server.ts';

const write = (file_path, content) => call('write_file', { file_path, content });
const read = (file_path, page) => call('read_file', { file_path, ...page });
const edit = (old_string, new_string) =>
  call('edit_file', { file_path: '/a.md', old_string, new_string });
const isSummaryRequest = (request) => request.tools === undefined;

describe.each(TARGETS)('$harness, $placement', (target) => {
  const start = (script, settings) => startEngine({ ...target, script, ...settings });

  /** Takes one step for each call, and returns what the tools said. */
  async function resultsOf(...steps) {
    const engine = await start([...steps.map((step) => calls(...[step].flat())), say('Done')]);
    const run = await engine.turn('Go');
    expect(run.end).toBe('run.completed');
    return run.results;
  }

  test("it offers its own tools and the agent's, and no others", async () => {
    const engine = await start([say('Hi')], { agent: { allowed_tools: {} } });
    await engine.turn('Hi');
    expect(toolNamesOf(engine.model.requests[0]).toSorted().join(' ')).toBe(
      'edit_file glob grep ls read_file request_user_input write_file write_todos',
    );
  });

  test('files can be written, edited, listed, searched and read in pages', async () => {
    const results = await resultsOf(
      write('a.md', 'one\ntwo\nthree\n'),
      write('/docs/b.png', 'text, whatever the name'),
      edit('two', '2 $& 2'),
      call('ls', { path: '/' }),
      call('glob', { pattern: '**/*.md' }),
      call('grep', { pattern: 'three' }),
      read('/a.md', { offset: 1, limit: 1 }),
      read('/docs/b.png'),
    );
    expect(results.slice(2)).toEqual([
      "Successfully replaced 1 instance(s) of the string in '/a.md'",
      "['/a.md', '/docs/']",
      "['/a.md']",
      expect.stringMatching(/\/a\.md:\s+3: three/),
      '     2\t2 $& 2\n[lines 2-2 of 3 | next offset 2]',
      '     1\ttext, whatever the name',
    ]);
  });

  test("a file tool's mistake goes to the model and harms nothing", async () => {
    const results = await resultsOf(
      write('/a.md', 'kept'),
      write('/a.md', 'lost'),
      write('/../etc/passwd', 'x'),
      call('write_file', { content: 5 }),
      read('/etc/passwd'),
      read('/a.md'),
    );
    expect(results.slice(1)).toEqual([
      expect.stringContaining('already exists'),
      expect.stringContaining('not a valid path'),
      expect.stringContaining('file_path'),
      "Error: File '/etc/passwd' not found",
      '     1\tkept',
    ]);
    expect(results.join('')).not.toMatch(/\n\s+at /);
  });

  test('edits and plans made in one step all land', async () => {
    const plan = (content) => call('write_todos', { todos: [{ content, status: 'pending' }] });
    const results = await resultsOf(
      write('/a.md', 'a b c'),
      [edit('a', 'A'), edit('b', 'B'), edit('c', 'C'), plan("it's one"), plan('two')],
      read('/a.md'),
    );
    expect(results).toContain(
      `Updated todo list to [{'content': "it's one", 'status': 'pending'}]`,
    );
    expect(results.at(-1)).toBe('     1\tA B C');
  });

  test("files survive a restart, and are not another caller's or another epoch's", async () => {
    const engine = await start(({ messages }) => {
      const { role, content } = messages.at(-1);
      if (role === 'tool') return say('Ok');
      return calls(content === 'write' ? write('/a.md', 'mine') : read('/a.md'));
    });
    await engine.turn('write');
    await engine.restart();
    expect((await engine.turn('read')).results).toEqual(['     1\tmine']);

    const other = engine.as({ 'x-harness-engine-subject': 'other' });
    expect((await other.turn('read')).results[0]).toContain('not found');
    await engine.request('POST', '/sessions/clear', engine.pair);
    expect((await engine.turn('read')).results[0]).toContain('not found');
  });

  test("the harness's own tools can be gated and edited like any other", async () => {
    const engine = await start(
      [calls(write('/a.md', 'draft'), call('ls', { path: '/x' })), calls(read('/a.md')), say('Ok')],
      {
        agent: { interrupt_on: { builtin: { write_file: true } } },
      },
    );
    const paused = await engine.turn('Write');
    await engine.restart();
    const answer = (content) => ({
      ...APPROVE,
      decision: 'edit',
      edited_args: { file_path: '/a.md', content },
    });
    expect(await engine.answer(paused, answer(5))).toMatchObject({ code: 'answer_invalid' });

    expect((await engine.resume(paused, answer('final'))).results.at(-1)).toBe('     1\tfinal');
  });

  test('a very large result becomes a file that the model can page through', async () => {
    const [exported, page] = await resultsOf(
      call('tracker_export_log', { lines: 50_000 }, 'big'),
      read('/large_tool_results/big', { offset: 49_999 }),
    );
    expect(exported).toMatch(/^Tool result too large.*\/large_tool_results\/big/);
    expect(exported.length).toBeLessThan(5000);
    expect(page).toBe(' 50000\tline 50000');
  });

  test('a very long message is moved to a file, and stays moved after a restart', async () => {
    const engine = await start(() => say('Ok'));
    await engine.turn('a long line\n'.repeat(20_000));
    await engine.restart();
    await engine.turn('And?');

    const [first, second] = engine.model.requests.map(historyOf);
    expect(first[0]).toContain('/conversation_history/');
    expect(second).toEqual([first[0], 'assistant: Ok', 'user: And?']);
  });

  test('a long history is summarised once, out of sight, and the summary outlives a pause and a restart', async () => {
    const engine = await start(
      (request) => {
        if (isSummaryRequest(request)) return say('THE SUMMARY');
        return request.messages.at(-1).content === 'Close it'
          ? calls(call('tracker_close_issue', { id: 1 }))
          : say('x '.repeat(request.messages.length < 8 ? 11_000 : 1));
      },
      { config: { models: [{ model_id: 'mock-1', context_window: 20_000 }] } },
    );
    for (const message of ['one', 'two', 'three']) await engine.turn(message);
    expect(engine.model.requests.filter(isSummaryRequest)).toHaveLength(0);

    const paused = await engine.turn('Close it');
    expect(paused).toMatchObject({ end: 'run.paused', text: '' });
    await engine.restart();
    await engine.resume(paused, APPROVE);

    expect(engine.model.requests.filter(isSummaryRequest)).toHaveLength(1);
    expect(historyOf(engine.model.requests.at(-1))).toEqual([
      expect.stringContaining('THE SUMMARY'),
      'user: Close it',
      'assistant: tracker_close_issue({"id":1})',
      'tool: Closed issue 1',
    ]);
  });

  test('a model that reports an overflow gets a summarised history', async () => {
    const overflow = {
      status: 400,
      body: { error: { message: "This model's maximum context length is 8192 tokens" } },
    };
    const engine = await start((request) => {
      if (isSummaryRequest(request)) return say('THE SUMMARY');
      return JSON.stringify(request.messages).length > 50_000 ? overflow : say('x '.repeat(30_000));
    });
    await engine.turn('one');

    expect((await engine.turn('two')).end).toBe('run.completed');
    expect(historyOf(engine.model.requests.at(-1))).toEqual([
      expect.stringContaining('THE SUMMARY'),
      'user: two',
    ]);
  });

  describe('on a model whose window is far smaller than the engine assumes', () => {
    const overflow = { status: 400, body: { error: { code: 'context_length_exceeded' } } };
    const smallModel = (size) => (request) => {
      if (JSON.stringify(request.messages).length > size) return overflow;
      return say(isSummaryRequest(request) ? 'THE SUMMARY' : 'Ok');
    };

    test.each([25_000, 150_000])(
      'a message of %i characters does not end the conversation',
      async (length) => {
        const engine = await start(smallModel(12_000));
        expect((await engine.turn('x '.repeat(length / 2))).text).toBe('Ok');
        expect((await engine.turn('And?')).text).toBe('Ok');
        expect(historyOf(engine.model.requests.at(-1)).at(-1)).toBe('user: And?');
      },
    );

    test('a prompt that can never fit is reported as that', async () => {
      const engine = await start(smallModel(100));
      expect((await engine.turn('Hi')).data.code).toBe('context_overflow');
    });
  });

  test('a pattern that would backtrack for hours, or an endless path, is an ordinary tool error', async () => {
    const results = await resultsOf(
      write(`/${'a'.repeat(60)}`, 'x'),
      call('glob', { pattern: `${'*a'.repeat(20)}*b` }),
      write(`/${'a'.repeat(5000)}`, 'x'),
    );
    expect(results.slice(1)).toEqual([
      expect.stringContaining('timed out'),
      expect.stringContaining('A path holds at most'),
    ]);
  });
});
