import type { HarnessAdapter } from '../contract/adapter.ts';

/** Imported on demand, so that an SDK is loaded only where it runs. */
const ADAPTERS: Record<string, () => Promise<{ adapter: HarnessAdapter }>> = {
  dynamic_agents: () => import('./deep-agents/adapter.ts'),
};

export async function loadAdapter(harnessId: string): Promise<HarnessAdapter> {
  const load = ADAPTERS[harnessId];
  if (!load) throw new Error(`Harness '${harnessId}' has no adapter.`);
  return (await load()).adapter;
}
