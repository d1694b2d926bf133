import { pathToFileURL } from 'node:url';
import type { HarnessAdapter } from '../contract/adapter.ts';

type AdapterModule = Promise<{ adapter?: HarnessAdapter }>;

/** Imported on demand, so that an SDK is loaded only where it runs. */
const ADAPTERS: Record<string, () => AdapterModule> = {
  agentcore: () => import('./agentcore/adapter.ts'),
  claude_agent_sdk: () => import('./claude/adapter.ts'),
  dynamic_agents: () => import('./deep-agents/adapter.ts'),
  strands: () => import('./strands/adapter.ts'),
};

/** `entry` is the path of an adapter from outside. */
export async function loadAdapter(harnessId: string, entry?: string): Promise<HarnessAdapter> {
  const loading: AdapterModule | undefined = entry
    ? import(pathToFileURL(entry).href)
    : ADAPTERS[harnessId]?.();
  const adapter = (await loading)?.adapter;
  if (!adapter) throw new Error(`The module of harness '${harnessId}' exports no 'adapter'.`);
  return adapter;
}
