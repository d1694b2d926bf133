import { Conversation } from '../conversation.ts';
import { startServer } from '../start-server.ts';
import type { LaunchOptions, System } from '../systems/system.ts';
import { type Target, warmUp, type Workload } from '../workloads.ts';
import { TreeMonitor } from './tree-monitor.ts';

export interface WorkloadResult {
  cpuMsPerTurn: number;
  firstTokenP50Ms: number;
}

export interface SystemResult {
  system: System;
  workloads: Map<string, WorkloadResult>;
  peakResidentBytes: number;
}

/** Starts a system, warms it up, runs the workloads in order and stops it. */
export async function measureSystem(
  system: System,
  workloads: Workload[],
  options: LaunchOptions,
): Promise<SystemResult> {
  console.error(`${system.name}: starting`);
  await using server = await startServer((site) => system.command(site, options));
  using monitor = new TreeMonitor(server.pid);

  const target: Target = {
    newConversation: () => new Conversation(system, server.url),
    startsProcessPerConversation: system.startsProcessPerConversation ?? false,
  };

  try {
    await warmUp(target);

    const results = new Map<string, WorkloadResult>();
    for (const workload of workloads) {
      const load = await workload.prepare(target);
      const { result: turns, cpuMs } = await monitor.measureCpu(load);
      console.error(`${system.name}: ${workload.name}, ${turns.length} turns, ${cpuMs} ms of CPU`);

      results.set(workload.name, {
        cpuMsPerTurn: cpuMs / turns.length,
        firstTokenP50Ms: median(turns.map((turn) => turn.firstTokenMs)),
      });
    }
    return { system, workloads: results, peakResidentBytes: monitor.peakResidentBytes };
  } catch (cause) {
    throw new Error(`${system.name} failed. Its log ends:\n${server.logTail()}`, { cause });
  }
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? Number.NaN;
}
