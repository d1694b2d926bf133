import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { listen } from './loopback.ts';

interface Tool {
  inputSchema: z.ZodObject;
  annotations?: { destructiveHint: boolean };
  answer(args: { id?: number; lines?: number }): string;
  isError?: true;
}

const issue = z.object({ id: z.int(), delay_ms: z.int().optional() });

const TOOLS: Record<string, Tool> = {
  get_issue: { inputSchema: issue, answer: ({ id }) => `Issue ${id}: login page is slow` },
  close_issue: {
    inputSchema: issue,
    annotations: { destructiveHint: true },
    answer: ({ id }) => `Closed issue ${id}`,
  },
  broken: { inputSchema: z.object({}), answer: () => 'tracker database is offline', isError: true },
  export_log: {
    inputSchema: z.object({ lines: z.int() }),
    answer: ({ lines = 0 }) => Array.from({ length: lines }, (_, n) => `line ${n + 1}`).join('\n'),
  },
};

/** An MCP server on the real SDK, over Streamable HTTP. Each call waits for `hold`. */
export async function startTracker() {
  const calls: string[] = [];
  const headers: Record<string, string>[] = [];
  const tracker = { calls, sortedCalls: () => calls.toSorted(), headers, hold: Promise.resolve() };

  function createServer(): McpServer {
    const server = new McpServer({ name: 'tracker', version: '1.0.0' });
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { inputSchema, annotations, isError = false } = tool;
      server.registerTool(name, { inputSchema, annotations }, async (args) => {
        calls.push(`${name} ${JSON.stringify(args)}`);
        await tracker.hold;
        return { content: [{ type: 'text', text: tool.answer(args) }], isError };
      });
    }
    return server;
  }

  const handler = createMcpHandler(createServer, { responseMode: 'sse' });
  const server = await listen(
    getRequestListener((request) => {
      headers.push(Object.fromEntries(request.headers));
      return handler.fetch(request);
    }),
  );
  return Object.assign(tracker, server);
}
