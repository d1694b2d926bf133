import { expect } from 'expect';
import { APPROVE } from '../rig/api.ts';
import { listen } from '../rig/loopback.ts';
import { call, calls, say, systemPromptOf } from '../rig/script.ts';
import { type Scenario, scenario } from '../scenario.ts';

const PERSON = { email: 'user@example.com', team: 'ops', access_token: 'a-dummy-secret' };
const AS_PERSON = { 'x-user-context': Buffer.from(JSON.stringify(PERSON)).toString('base64') };
const SLACK = { client_context: { source: 'slack', channel: 'help' } };

const STYLE = {
  id: 'House_Style',
  description: 'Tone: plain',
  skill_content: 'Use short sentences.',
  ancillary_files: { 'ref/words.md': 'Avoid jargon.' },
};
const STYLE_FOLDER = '/skills/agent-skills/house-style';

export const ABILITIES: Scenario[] = [
  scenario(
    "a prompt is rendered for each turn's user and client, and a resume keeps them",
    ['stream.text', 'tools.broker', 'human_input.resume'],
    async (rig) => {
      const system_prompt =
        '<{{ user.email }} {{ client_context.channel }}{{ user.access_token }}>';
      const engine = await rig.start(
        [calls(call('tracker_close_issue', { id: 1 })), say('Done'), say('Ok')],
        {
          agent: { system_prompt },
        },
      );
      const person = engine.as(AS_PERSON);
      const paused = await person.turn('Close it', SLACK);
      await engine.restart();
      await person.resume(paused, APPROVE);
      await person.turn('Hi');

      expect(
        engine.model.requests.map((request) => systemPromptOf(request).split('\n')[0]),
      ).toEqual(['<user@example.com help>', '<user@example.com help>', '<user@example.com >']);
    },
  ),

  scenario(
    'a prompt that cannot be rendered fails its turn alone',
    ['stream.text'],
    async (rig) => {
      const engine = await rig.start([say('Ok')], {
        agent: {
          system_prompt: '{% if client_context %}{{ client_context.explode() }}{% endif %}Hi',
        },
      });
      expect((await engine.turn('one', SLACK)).data.code).toBe('prompt_invalid');
      expect((await engine.turn('two')).text).toBe('Ok');
    },
  ),

  scenario(
    'built-in tools tell of the user, the agent and the time, and wait',
    ['tools.broker'],
    async (rig) => {
      const steps = [
        call('user_info', { thought: 'Who is this?' }),
        call('self_identity'),
        call('current_datetime', { timezone_name: 'Asia/Tokyo' }),
        call('wait', { seconds: 0.01 }),
        call('wait', { seconds: 3 }),
        call('fetch_url', { url: 'http://localhost' }),
      ];
      const builtin_tools = {
        user_info: {},
        self_identity: {},
        current_datetime: {},
        wait: { max_seconds: 2 },
        fetch_url: {},
      };
      const engine = await rig.start([...steps.map((step) => calls(step)), say('Done')], {
        agent: { builtin_tools },
      });

      expect((await engine.as(AS_PERSON).turn('Go', SLACK)).results).toEqual([
        '{"email": "user@example.com", "team": "ops", "is_admin": false, "client_context": {"source": "slack", "channel": "help"}}',
        expect.stringMatching(/^\{"id": "helper", .*"model_id": "mock-1"/),
        expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+09:00$/),
        'Waited for 0.01 seconds',
        'ERROR: You can wait at most 2 seconds.',
        expect.stringContaining('no such tool'),
      ]);
    },
  ),

  scenario(
    'a web request can be gated, and is sent once after a restart',
    ['tools.broker', 'human_input.resume'],
    async (rig) => {
      const methods: unknown[] = [];
      using site = await listen(({ method }, response) =>
        response.end(`Request ${methods.push(method)}`),
      );
      const curl = { enabled: true, https_only: false, allow_non_public_urls: true };
      const engine = await rig.start(
        [calls(call('curl', { command: `curl -d a=1 ${site.url}` })), say('Done')],
        {
          agent: { builtin_tools: { curl }, interrupt_on: { builtin: { '*': true } } },
        },
      );
      const paused = await engine.turn('Send it');
      await engine.restart();

      expect((await engine.resume(paused, APPROVE)).results).toEqual(['Request 1']);
      expect(methods).toEqual(['POST']);
    },
  ),

  scenario(
    'skills are listed in the prompt, and read as files that cannot be changed',
    ['tools.files'],
    async (rig) => {
      const main = `${STYLE_FOLDER}/SKILL.md`;
      const steps = [
        call('edit_file', { file_path: main, old_string: 'short', new_string: 'long' }),
        call('read_file', { file_path: main }),
        call('glob', { pattern: '**/*.md', path: '/skills' }),
      ];
      const skills = [STYLE, { id: 'risky', scan_status: 'flagged' }, { id: 'unused' }];
      const engine = await rig.start([...steps.map((step) => calls(step)), say('Done')], {
        agent: { skills: [STYLE.id, 'risky'] },
        config: { skills },
      });
      const run = await engine.turn('Go');

      expect(run.of('warning')).toMatchObject([
        { message: expect.stringMatching(/not found: risky$/) },
      ]);
      const prompt = systemPromptOf(engine.model.requests[0]);
      expect(prompt).toContain(`- House_Style: Tone: plain (${main})`);
      expect(prompt).not.toMatch(/short sentences|unused/);
      expect(run.results).toEqual([
        expect.stringContaining('read-only'),
        expect.stringMatching(/description: "Tone: plain".*Use short sentences\./s),
        expect.stringContaining(`'${STYLE_FOLDER}/ref/words.md'`),
      ]);
    },
  ),
];
