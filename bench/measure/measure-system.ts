import type { LaunchOptions, System } from '../systems/system.ts';
import { warmUp, type Workload } from '../workloads.ts';
import { firstTokenP50Ms } from './first-token.ts';
import type { Quiet } from './tree-monitor.ts';
import { withSystem } from './with-system.ts';

const QUIET: Quiet = {
  // Outlasts the longest known timer for deferred work: LangGraph saves 3 s after its last change.
  deferredWorkMs: 3000,
  windowMs: 1000,
  // Not zero, because an idle server may poll: LangGraph's workers take some 30 ms a second.
  cpuMs: 80,
};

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
export function measureSystem(
  system: System,
  workloads: Workload[],
  options: LaunchOptions,
): Promise<SystemResult> {
  return withSystem(system, options, QUIET, async (target, monitor) => {
    await warmUp(target);

    const results = new Map<string, WorkloadResult>();
    for (const workload of workloads) {
      const load = await workload.prepare(target);
      const { result: turns, cpuMs } = await monitor.measureCpu(load);
      console.error(`${system.name}: ${workload.name}, ${turns.length} turns, ${cpuMs} ms of CPU`);

      results.set(workload.name, {
        cpuMsPerTurn: cpuMs / turns.length,
        firstTokenP50Ms: firstTokenP50Ms(turns),
      });
    }
    return { system, workloads: results, peakResidentBytes: monitor.peakResidentBytes };
  });
}
