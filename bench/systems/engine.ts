import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_ID, SYSTEM_PROMPT } from '../model/script.ts';
import type { System } from './system.ts';

const ENTRY_POINT = join(import.meta.dirname, '../../bin/harness-engine.js');
const TOKEN = 'dummy-token-for-the-benchmark';
const CONFIG = {
  agents: [
    { id: 'bench', system_prompt: SYSTEM_PROMPT, model: { id: MODEL_ID, provider: 'openai' } },
  ],
};

export function engine(placement: 'in_process' | 'process'): System {
  return {
    name: placement,
    role: 'engine',
    packageDirs: ['..', '../node_modules/deepagents'],
    startsProcessPerConversation: placement === 'process',
    sendsDone: true,

    command({ port, folder }, { modelUrl, profileDir }) {
      const configFile = join(folder, 'config.json');
      writeFileSync(configFile, JSON.stringify(CONFIG));

      return {
        nodeArgs: [
          ...(profileDir ? ['--cpu-prof', '--cpu-prof-dir', profileDir] : []),
          ENTRY_POINT,
          'serve',
          '--port',
          String(port),
          '--data-dir',
          join(folder, 'data'),
          '--config',
          configFile,
          '--placement',
          placement,
        ],
        env: { HARNESS_ENGINE_TOKEN: TOKEN, OPENAI_API_KEY: 'dummy', OPENAI_ENDPOINT: modelUrl },
        readyPath: '/readyz',
      };
    },

    turnRequest: (conversationId, message) => ({
      path: '/api/v1/chat/stream/start',
      headers: { authorization: `Bearer ${TOKEN}` },
      body: { agent_id: 'bench', conversation_id: conversationId, message },
    }),

    readEvent({ event, data }) {
      switch (event) {
        case 'content':
          return { type: 'text', text: (JSON.parse(data) as { text: string }).text };
        case 'done':
          return { type: 'done' };
        case 'error':
          throw new Error(`The turn failed: ${data}`);
        default:
          return undefined;
      }
    },
  };
}
