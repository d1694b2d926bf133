// The services that servers call. Each has a process of its own, whose CPU is charged to no one.

import { join } from 'node:path';
import { type Server, startServer } from './start-server.ts';

/** How to reach the one harness of the AgentCore stand-in. */
export interface AgentCoreAddress {
  endpoint: string;
  harnessArn: string;
}

export function startModel(): Promise<Server> {
  return startScript('model/server.ts');
}

export function startToolServers(): Promise<Server> {
  return startScript('tools/server.ts');
}

export async function startAgentCore(): Promise<Server & { address: AgentCoreAddress }> {
  const server = await startScript('model/agentcore-server.ts');
  const response = await fetch(server.url);
  return { ...server, address: (await response.json()) as AgentCoreAddress };
}

function startScript(file: string): Promise<Server> {
  return startServer(({ port }) => ({
    nodeArgs: [join(import.meta.dirname, file)],
    env: { PORT: String(port) },
    readyPath: '/ready',
  }));
}
