import { ChatOpenAI } from '@langchain/openai';
import { createDeepAgent } from 'deepagents';
import { MODEL_ID, SYSTEM_PROMPT } from '../model/script.ts';

// No checkpointer here: LangGraph's server attaches its own.
export const agent = createDeepAgent({
  systemPrompt: SYSTEM_PROMPT,
  model: new ChatOpenAI({
    model: MODEL_ID,
    configuration: { baseURL: process.env.OPENAI_BASE_URL },
  }),
});
