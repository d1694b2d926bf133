// Plays any number of MCP servers with ten tools each: over HTTP if PORT is set, otherwise over stdio.

import { randomUUID } from 'node:crypto';
import { serve } from '@hono/node-server';
import {
  createMcpHandler,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { TOOL_RESULT } from '../model/script.ts';

const TOOLS = 10;

const definition = {
  description: 'Looks up the records that match a query, and returns the newest ones first.',
  inputSchema: z.object({
    query: z.string().describe('Words that a record must hold'),
    state: z.enum(['open', 'closed']).optional(),
    limit: z.number().optional().describe('The most records to return'),
  }),
};

function createServer(): McpServer {
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
  for (let index = 0; index < TOOLS; index++) {
    server.registerTool(`tool${index}`, definition, () => ({
      content: [{ type: 'text', text: TOOL_RESULT }],
    }));
  }
  return server;
}

const sessionless = createMcpHandler(createServer);
const sessions = new Map<string | null, WebStandardStreamableHTTPServerTransport>();
let listings = 0;

async function withSession(request: Request): Promise<Response> {
  let transport = sessions.get(request.headers.get('mcp-session-id'));
  if (!transport) {
    const id = randomUUID();
    transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    sessions.set(id, transport);
    await createServer().connect(transport);
  }
  return transport.handleRequest(request);
}

function route(request: Request): Response | Promise<Response> {
  const { pathname } = new URL(request.url);
  if (request.headers.get('mcp-method') === 'tools/list') {
    listings += 1;
  }
  if (pathname === '/ready' || pathname === '/listings') {
    return Response.json(listings);
  }
  return pathname === '/session' ? withSession(request) : sessionless.fetch(request);
}

if (process.env.PORT) {
  serve({ fetch: route, port: Number(process.env.PORT), hostname: '127.0.0.1' });
} else {
  await createServer().connect(new StdioServerTransport());
}
