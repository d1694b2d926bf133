import type { Catalog } from '../agents/catalog.ts';
import type { Harness, PlacementKind } from '../agents/harness.ts';
import { DEFAULT_PROFILE } from '../contract/blueprint.ts';
import type { Placement } from '../placements/placement.ts';
import { type PoolCounts, type PoolSettings, WorkerPool } from '../placements/worker-pool.ts';
import type { Log } from '../telemetry/log.ts';

export interface WorkersOptions {
  catalog: Catalog;
  /** One is added before any harness needs it. */
  placements: Partial<Record<PlacementKind, Placement>>;
  settings: (placement: PlacementKind) => PoolSettings;
  log: Log;
}

/** One pool for each harness, so that one that hangs or crashes takes no room from the others. */
export class Workers {
  readonly #options: WorkersOptions;
  readonly #pools = new Map<string, { pool: WorkerPool; harness: Harness }>();

  constructor(options: WorkersOptions) {
    this.#options = options;
  }

  countsOf(harnessId: string): PoolCounts {
    return this.#pools.get(harnessId)?.pool.counts ?? { busy: 0, idle: 0, warm: 0 };
  }

  poolOf(harness: Harness): WorkerPool {
    return (this.#pools.get(harness.id) ?? this.#open(harness)).pool;
  }

  /** Follows a new catalog, and warms the harnesses that agents use. */
  configure(inUse: Harness[]): void {
    const { catalog } = this.#options;
    for (const [id, entry] of this.#pools) {
      const next = catalog.find(id);
      const isSame = next?.subject.fingerprint === entry.harness.subject.fingerprint;
      if (!isSame || next.obstacle) entry.pool.renew();
      entry.harness = next ?? entry.harness;
    }
    for (const harness of inUse) this.poolOf(harness).refill();
  }

  /** Kills the binding's idle worker, and says whether it had one. */
  evict(bindingId: string): boolean {
    return this.#pools.values().some(({ pool }) => pool.evict(bindingId));
  }

  close(): void {
    for (const { pool } of this.#pools.values()) pool.close();
  }

  #open(harness: Harness) {
    const { catalog, placements, settings, log } = this.#options;
    // What is left of a managed harness here is only a relay.
    const placement = harness.mode === 'process' ? 'process' : 'in_process';
    const pool = new WorkerPool({
      launch(listener) {
        const channel = placements[placement]?.launch(entry.harness.descriptor, listener);
        if (!channel) throw new Error(`There is no ${placement} placement.`);
        return channel;
      },
      settings() {
        const shared = settings(harness.descriptor.startsProcess ? 'process' : placement);
        const canRun = catalog.find(harness.id) && !entry.harness.obstacle;
        return {
          ...shared,
          maxWorkers: entry.harness.maxWorkers ?? shared.maxWorkers,
          warmWorkers: canRun ? shared.warmWorkers : 0,
        };
      },
      onFaultBetweenRuns(reason) {
        log.error({ harness_id: harness.id, err: reason }, 'A worker failed between runs');
        catalog.health.recordFailure(entry.harness, DEFAULT_PROFILE, reason, reason);
      },
    });
    const entry: { pool: WorkerPool; harness: Harness } = { pool, harness };
    this.#pools.set(harness.id, entry);
    return entry;
  }
}
