// What tools add to a warm turn of the whole engine.

import { markdownTable } from '../markdown.ts';
import { firstTokenP50Ms } from '../measure/first-token.ts';
import type { Quiet } from '../measure/tree-monitor.ts';
import { withSystem } from '../measure/with-system.ts';
import { engine, type Placement } from '../systems/engine.ts';
import type { LaunchOptions } from '../systems/system.ts';
import { inSequence, type Target } from '../workloads.ts';

const QUIET: Quiet = { deferredWorkMs: 0, windowMs: 250, cpuMs: 20 };
const CONVERSATIONS = 8;
const FOLLOW_UPS = 15;

export interface Shape {
  placement: Placement;
  servers: number;
  toolCalls: number;
}

export const SHAPES: Shape[] = (['in_process', 'process'] as const).flatMap((placement) => [
  { placement, servers: 1, toolCalls: 0 },
  { placement, servers: 1, toolCalls: 1 },
  { placement, servers: 1, toolCalls: 11 },
  { placement, servers: 20, toolCalls: 0 },
  { placement, servers: 20, toolCalls: 1 },
]);

export function measureTurns(
  shape: Shape,
  serverUrl: string,
  options: LaunchOptions,
): Promise<string[]> {
  const { placement, servers, toolCalls } = shape;
  const ids = Array.from({ length: servers }, (_, index) => `server${index}`);
  const system = engine(placement, {
    agent: { allowed_tools: Object.fromEntries(ids.map((id) => [id, true])) },
    config: {
      mcp_servers: ids.map((id) => ({ id, transport: 'http', endpoint: `${serverUrl}/${id}` })),
    },
  });
  const listings = async () => Number(await (await fetch(`${serverUrl}/listings`)).text());

  return withSystem(system, options, QUIET, async (target, monitor) => {
    const warmUp = await openConversations(target, toolCalls);
    await warmUp();
    const followUps = await openConversations(target, toolCalls);
    const listedBefore = await listings();
    const { result: turns, cpuMs } = await monitor.measureCpu(followUps);
    return [
      `\`${placement}\``,
      String(servers),
      String(toolCalls),
      (cpuMs / turns.length).toFixed(1),
      firstTokenP50Ms(turns).toFixed(1),
      String((await listings()) - listedBefore),
    ];
  });
}

export function formatTurns(rows: string[][]): string {
  const figures = ['Servers', 'Calls', 'CPU, ms', 'First token, ms', 'Listings'];
  return markdownTable(['Placement'], figures, rows);
}

/** Takes the first turn of each, and returns the follow-ups. */
async function openConversations(target: Target, toolCalls: number) {
  const turns = Array.from({ length: CONVERSATIONS }, () => {
    const conversation = target.newConversation();
    return () => conversation.takeTurn({ toolCalls });
  });
  const takeEach = async (times: number) => {
    const timings = [];
    for (const turn of turns) {
      timings.push(...(await inSequence(times, turn)));
    }
    return timings;
  };
  await takeEach(1);
  return () => takeEach(FOLLOW_UPS);
}
