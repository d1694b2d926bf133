import { join } from 'node:path';
import type { System } from './system.ts';

type MessageTuple = [message: { content: string }, metadata: unknown];

export const langgraph: System = {
  name: 'langgraph',
  role: 'peer',
  packageDirs: [
    'node_modules/@langchain/langgraph-api',
    'node_modules/deepagents',
    'node_modules/@langchain/langgraph',
    'node_modules/@langchain/core',
    'node_modules/@langchain/openai',
  ],
  sendsDone: false,

  command: ({ port }, { modelUrl }) => ({
    nodeArgs: [join(import.meta.dirname, '../peers/langgraph-server.ts')],
    env: {
      PORT: String(port),
      OPENAI_API_KEY: 'dummy',
      OPENAI_BASE_URL: modelUrl,
      LANGSMITH_TRACING: 'false',
      // The default level formats several coloured lines per turn, which is not work to compare.
      LOG_LEVEL: 'warn',
    },
    readyPath: '/ok',
  }),

  turnRequest: (conversationId, message) => ({
    path: `/threads/${conversationId}/runs/stream`,
    body: {
      assistant_id: 'bench',
      input: { messages: [{ role: 'user', content: message }] },
      stream_mode: ['messages-tuple'],
      if_not_exists: 'create',
    },
  }),

  readEvent({ event, data }) {
    switch (event) {
      case 'messages': {
        const [message] = JSON.parse(data) as MessageTuple;
        return { type: 'text', text: message.content };
      }
      case 'error':
        throw new Error(`The turn failed: ${data}`);
      default:
        return undefined;
    }
  },
};
