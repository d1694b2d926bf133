import { serve } from '@hono/node-server';
import { Mastra } from '@mastra/core';
import { Agent } from '@mastra/core/agent';
import { type HonoBindings, type HonoVariables, MastraServer } from '@mastra/hono';
import { LibSQLStore } from '@mastra/libsql';
import { Memory } from '@mastra/memory';
import { Hono } from 'hono';
import { MODEL_ID, SYSTEM_PROMPT } from '../model/script.ts';

const agent = new Agent({
  id: 'bench',
  name: 'Bench',
  instructions: SYSTEM_PROMPT,
  model: {
    id: `openai/${MODEL_ID}`,
    api: 'chat',
    url: process.env.OPENAI_BASE_URL,
    apiKey: process.env.OPENAI_API_KEY,
  },
  // By default Mastra sends the model only recent messages, which favours it in long conversations.
  memory: new Memory(),
});

const mastra = new Mastra({
  agents: { bench: agent },
  storage: new LibSQLStore({ id: 'bench', url: 'file:mastra.db' }),
});

const app = new Hono<{ Bindings: HonoBindings; Variables: HonoVariables }>();
await new MastraServer({ app, mastra }).init();

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(process.env.PORT) });
