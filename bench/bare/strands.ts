import { Agent } from '@strands-agents/sdk';
import { OpenAIModel } from '@strands-agents/sdk/models/openai';
import { MODEL_ID, SYSTEM_PROMPT } from '../model/script.ts';
import { serveSessions } from './serve-sessions.ts';

const model = new OpenAIModel({
  api: 'chat',
  modelId: MODEL_ID,
  clientConfig: { baseURL: process.env.OPENAI_BASE_URL },
});

serveSessions(() => {
  const agent = new Agent({
    model,
    systemPrompt: SYSTEM_PROMPT,
    // By default it keeps only the last 40 messages, and the engine sends them all.
    contextManager: false,
    printer: false,
  });

  return async (message, onText) => {
    for await (const update of agent.stream(message)) {
      if (update.type !== 'modelStreamUpdateEvent') {
        continue;
      }
      const { event } = update;
      if (event.type === 'modelContentBlockDeltaEvent' && event.delta.type === 'textDelta') {
        onText(event.delta.text);
      }
    }
  };
});
