import { devNull } from 'node:os';
import type { AskEngine, HarnessAdapter } from '../contract/adapter.ts';
import type { Turn, WorkerRequest } from '../contract/worker-protocol.ts';

const EMPTY_TURN: Turn = {
  systemPrompt: 'Rehearsal',
  tools: [],
  modelId: 'rehearsal',
  contextWindow: 100_000,
  options: {},
  history: [{ role: 'user', text: 'Ready?', index: 0 }],
  compaction: null,
  state: null,
};

async function answer({ method }: WorkerRequest): Promise<unknown> {
  return method === 'model.step'
    ? { role: 'assistant', text: 'Ready.', calls: [], index: 1, countedTokens: 0 }
    : null;
}

/** Runs one turn that goes nowhere, so that the first real one does not wait for lazy set-up. */
export async function rehearse(adapter: HarnessAdapter): Promise<void> {
  if (!adapter.rehearse) return;
  const session = adapter.openSession(devNull);
  await session.run(EMPTY_TURN, answer as AskEngine, new AbortController().signal);
  await session.close?.();
}
