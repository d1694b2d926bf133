import { type BaseMessage, HumanMessage } from '@langchain/core/messages';
import { agent } from '../peers/langgraph-agent.ts';
import { serveSessions } from './serve-sessions.ts';

// One graph serves every conversation. A checkpointer would add the cost of saving each step.
serveSessions(() => {
  let history: BaseMessage[] = [];

  return async (message, onText) => {
    const stream = await agent.stream(
      { messages: [...history, new HumanMessage(message)] },
      { streamMode: ['messages', 'values'] },
    );
    for await (const [mode, payload] of stream) {
      if (mode === 'messages') {
        onText(payload[0].text);
      } else {
        history = payload.messages;
      }
    }
  };
});
