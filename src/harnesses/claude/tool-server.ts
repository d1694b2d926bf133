import {
  createSdkMcpServer,
  type McpSdkServerConfigWithInstance,
} from '@anthropic-ai/claude-agent-sdk';
import { LIMITS } from '../../contract/limits.ts';
import type { Dialogue } from '../dialogue.ts';
import { TOOL_SERVER } from './wire.ts';

/** The engine's tools as the SDK's one MCP server. Raw handlers take JSON Schema as it is. */
export function toolServer(currentTurn: () => Dialogue): McpSdkServerConfigWithInstance {
  const config = createSdkMcpServer({ name: TOOL_SERVER, tools: [] });
  config.instance.server.fallbackRequestHandler = async ({ method, params }) => {
    const dialogue = currentTurn();
    if (method === 'tools/list') return { tools: dialogue.turn.tools.map(describe) };
    if (method !== 'tools/call') throw new Error(`There is no method ${method}.`);

    const { text, isError } = await dialogue.result(
      String(params?._meta?.['claudecode/toolUseId']),
    );
    return { content: [{ type: 'text', text }], isError };
  };
  return config;
}

/** The model is given the real schema by the engine, which also checks the arguments. */
function describe({ name, description }: { name: string; description: string }) {
  return {
    name,
    description,
    inputSchema: { type: 'object' },
    // Only so that a step's calls run together, as on every harness. It permits nothing.
    annotations: { readOnlyHint: true },
    _meta: { 'anthropic/maxResultSizeChars': LIMITS.stepChars },
  };
}
