import { join } from 'node:path';
import type { System } from './system.ts';

type Chunk = { type: 'text-delta'; payload: { text: string } } | { type: 'finish' | 'error' };

export const mastra: System = {
  name: 'mastra',
  role: 'peer',
  packageDirs: [
    'node_modules/@mastra/core',
    'node_modules/@mastra/hono',
    'node_modules/@mastra/memory',
    'node_modules/@mastra/libsql',
  ],
  sendsDone: true,

  command: ({ port }, { modelUrl }) => ({
    nodeArgs: [join(import.meta.dirname, '../peers/mastra-server.ts')],
    env: {
      PORT: String(port),
      OPENAI_API_KEY: 'dummy',
      OPENAI_BASE_URL: modelUrl,
      MASTRA_TELEMETRY_DISABLED: 'true',
      // Keeps it from refreshing its list of model providers over the network.
      MASTRA_OFFLINE: 'true',
    },
    readyPath: '/api/agents',
  }),

  turnRequest: (conversationId, message) => ({
    path: '/api/agents/bench/stream',
    body: {
      messages: [{ role: 'user', content: message }],
      memory: { thread: conversationId, resource: 'bench-user' },
    },
  }),

  readEvent({ data }) {
    if (data === '[DONE]') {
      return undefined;
    }
    const chunk = JSON.parse(data) as Chunk;
    switch (chunk.type) {
      case 'text-delta':
        return { type: 'text', text: chunk.payload.text };
      case 'finish':
        return { type: 'done' };
      case 'error':
        throw new Error(`The turn failed: ${data}`);
      default:
        return undefined;
    }
  },
};
