// A small MCP server for the example agents. Its issues live in memory and reset when it restarts.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const issues = [
  { id: 1, title: 'The login page is slow', priority: 'high', open: true },
  { id: 2, title: 'A typo on the pricing page', priority: 'low', open: true },
  { id: 3, title: 'Exports time out on large projects', priority: 'high', open: true },
];

function reply(text: string, isError = false) {
  return { content: [{ type: 'text' as const, text }], isError };
}

function describe({ id, title, priority, open }: (typeof issues)[number]): string {
  return `#${id} ${title} (${priority}, ${open ? 'open' : 'closed'})`;
}

serveStdio(() => {
  const server = new McpServer({ name: 'example-tracker', version: '1.0.0' });

  server.registerTool(
    'list_issues',
    { description: 'List every issue.', annotations: { readOnlyHint: true } },
    () => reply(issues.map(describe).join('\n')),
  );

  server.registerTool(
    'open_issue',
    {
      description: 'Open a new issue.',
      inputSchema: z.object({
        title: z.string(),
        priority: z.enum(['low', 'high']).default('low'),
      }),
    },
    ({ title, priority }) => {
      const issue = { id: issues.length + 1, title, priority, open: true };
      issues.push(issue);
      return reply(`Opened ${describe(issue)}`);
    },
  );

  server.registerTool(
    'close_issue',
    {
      description: 'Close an issue.',
      inputSchema: z.object({ id: z.int() }),
      annotations: { destructiveHint: true },
    },
    ({ id }) => {
      const issue = issues.find((candidate) => candidate.id === id);
      if (!issue?.open) return reply(`There is no open issue #${id}.`, true);
      issue.open = false;
      return reply(`Closed ${describe(issue)}`);
    },
  );

  return server;
});
