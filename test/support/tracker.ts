import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { listen } from './loopback.ts';

const issue = z.object({ id: z.int(), delay_ms: z.int().optional() });
const text = (content, isError = false) => ({
  content: [{ type: 'text', text: content }],
  isError,
});

const TOOLS = {
  get_issue: { inputSchema: issue, answer: ({ id }) => text(`Issue ${id}: login page is slow`) },
  close_issue: {
    inputSchema: issue,
    annotations: { destructiveHint: true },
    answer: ({ id }) => text(`Closed issue ${id}`),
  },
  broken: { inputSchema: z.object({}), answer: () => text('tracker database is offline', true) },
  export_log: {
    inputSchema: z.object({ lines: z.int() }),
    answer: ({ lines }) =>
      text(Array.from({ length: lines }, (_, n) => `line ${n + 1}`).join('\n')),
  },
};

/** An MCP server on the real SDK, over Streamable HTTP. Each call waits for `hold`. */
export async function startTracker() {
  const calls: string[] = [];
  const tracker = {
    calls,
    sortedCalls: () => calls.toSorted(),
    headers: [],
    hold: Promise.resolve(),
  };

  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'tracker', version: '1.0.0' });
      for (const [name, { answer, ...config }] of Object.entries(TOOLS)) {
        server.registerTool(name, config, async (args) => {
          tracker.calls.push(`${name} ${JSON.stringify(args)}`);
          await tracker.hold;
          return answer(args);
        });
      }
      return server;
    },
    { responseMode: 'sse' },
  );
  const server = await listen(
    getRequestListener((request) => {
      tracker.headers.push(Object.fromEntries(request.headers));
      return handler.fetch(request);
    }),
  );
  return Object.assign(tracker, server);
}
