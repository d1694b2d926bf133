import { createDeepAgent, createFilesystemMiddleware } from 'deepagents';
import { createMiddleware, todoListMiddleware } from 'langchain';
import type { HarnessAdapter } from '../../contract/adapter.ts';
import { TOOL_DESCRIPTIONS } from '../../contract/file-tools.ts';
import { brokerMiddleware, summarizingMiddleware } from './engine-middleware.ts';
import { EngineFiles } from './engine-files.ts';
import { GatewayModel } from './gateway-model.ts';
import { currentSession, Session } from './session.ts';

/** Deep Agents drops a part of its own when it is given middleware of the same name. */
const without = (name: string) => createMiddleware({ name });

/** Built once: all that differs between agents and conversations arrives with each turn. */
const graph = createDeepAgent({
  model: new GatewayModel(),
  middleware: [
    createFilesystemMiddleware({
      backend: () => new EngineFiles(currentSession().ask),
      tools: ['ls', 'read_file', 'write_file', 'edit_file', 'glob', 'grep'],
      customToolDescriptions: TOOL_DESCRIPTIONS,
    }),
    summarizingMiddleware,
    // Delegation belongs to the engine, which also leaves no call without a result.
    without('subAgentMiddleware'),
    without('parentNotifierMiddleware'),
    without('patchToolCallsMiddleware'),
    brokerMiddleware,
    // Its `afterModel` hook answers parallel calls behind the broker's back. Here they take turns.
    { ...todoListMiddleware(), afterModel: undefined },
  ],
});

export const adapter: HarnessAdapter = {
  rehearse: true,

  openSession() {
    const session = new Session();
    return {
      async run(turn, ask, signal) {
        const input = session.beginTurn(turn, ask);
        await graph.invoke(input, { signal, configurable: { session } });
      },
    };
  },
};
