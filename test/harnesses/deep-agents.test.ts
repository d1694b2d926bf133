import { expect, test } from 'vitest';
import { historyOf, say } from '../../src/conformance/rig/script.ts';
import { startEngine } from '../support/engine.ts';

test('a very long message is moved to a file, and stays moved after a restart', async () => {
  const engine = await startEngine({ harness: 'dynamic_agents', script: () => say('Ok') });
  await engine.turn('a long line\n'.repeat(20_000));
  await engine.restart();
  await engine.turn('And?');

  const [first, second] = engine.model.requests.map(historyOf);
  expect(first[0]).toContain('/conversation_history/');
  expect(second).toEqual([first[0], 'assistant: Ok', 'user: And?']);
});
