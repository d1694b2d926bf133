import { Agent, configureLogging, FunctionTool } from '@strands-agents/sdk';
import type { HarnessAdapter } from '../../contract/adapter.ts';
import { Dialogue } from '../dialogue.ts';
import type { StrandsOptions } from './descriptor.ts';
import { GatewayModel } from './gateway-model.ts';
import { toStrandsMessages } from './messages.ts';
import { Summarizer } from './summarizer.ts';

// It would write plain text to the console. Whatever ends a turn reaches the server's log anyway.
const ignore = () => {};
configureLogging({ debug: ignore, info: ignore, warn: ignore, error: ignore });

export const adapter: HarnessAdapter = {
  rehearse: true,

  openSession: () => ({
    // An agent is cheap to make, so each turn has its own and nothing can go stale.
    async run(turn, ask, signal) {
      const options = turn.options as StrandsOptions;
      const dialogue = new Dialogue(turn, ask);
      const messages = toStrandsMessages(dialogue);
      const prompt = messages.splice(-1);
      const agent = new Agent({
        model: new GatewayModel(dialogue),
        systemPrompt: turn.systemPrompt,
        messages,
        tools: brokeredTools(dialogue),
        toolExecutor: options.tool_execution,
        conversationManager: new Summarizer(dialogue, options),
        // The gateway retries, and publishes the deltas.
        retryStrategy: null,
        printer: false,
      });
      await agent.invoke(prompt, { cancelSignal: signal });
    },
  }),
};

function brokeredTools(dialogue: Dialogue): FunctionTool[] {
  // Strands refuses two names that differ only by `-` and `_`. The broker goes by the call's id.
  const specs = new Map(dialogue.turn.tools.map((spec) => [spec.name.replaceAll('-', '_'), spec]));
  return [...specs.values()].map(
    ({ name, description, inputSchema }) =>
      new FunctionTool({
        name,
        description: description || name,
        inputSchema,
        callback: async (_input, { toolUse }) => (await dialogue.result(toolUse.toolUseId)).text,
      }),
  );
}
