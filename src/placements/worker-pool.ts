import { EngineError } from '../contract/errors.ts';
import type { Placement } from './placement.ts';
import { WorkerHandle } from './worker-handle.ts';

export interface PoolSettings {
  /** Workers of every kind: busy, idle and warm. */
  maxWorkers: number;
  /** Started ahead of need, for the default harness. */
  warmWorkers: number;
  idleSeconds: number;
  /** How long a run waits for a worker when all are busy. */
  waitSeconds: number;
}

/** A paused conversation may wait days for its answer, so it gives up its worker sooner. */
const PAUSED_IDLE_SECONDS = 15;

function atCapacity(): EngineError {
  return new EngineError(
    'at_capacity',
    'This agent is at capacity right now. Please try again in a moment.',
  );
}

/** Lends workers to bindings. A worker serves one binding in its life, and is then killed. */
export class WorkerPool {
  readonly #placement: Placement;
  readonly #warmHarness: string;
  readonly #settings: () => PoolSettings;
  readonly #warm = new Set<WorkerHandle>();
  readonly #busy = new Set<WorkerHandle>();
  /** By binding id, longest idle first. */
  readonly #idle = new Map<string, { worker: WorkerHandle; expiry: NodeJS.Timeout }>();
  readonly #bindingOf = new WeakMap<WorkerHandle, string>();
  /** Runs that wait for room, in order. Each returns true once it has a worker. */
  readonly #waiting = new Set<() => boolean>();
  #closed = false;

  constructor(placement: Placement, warmHarness: string, settings: () => PoolSettings) {
    this.#placement = placement;
    this.#warmHarness = warmHarness;
    this.#settings = settings;
  }

  get counts(): { busy: number; idle: number; warm: number } {
    return { busy: this.#busy.size, idle: this.#idle.size, warm: this.#warm.size };
  }

  /** Tops up the warm pool. A warm worker that dies is not replaced until the next lease. */
  refill(): void {
    const { warmWorkers, maxWorkers } = this.#settings();
    while (!this.#closed && this.#warm.size < warmWorkers && this.#size < maxWorkers) {
      this.#warm.add(this.#launch(this.#warmHarness));
    }
  }

  async lease(bindingId: string, harnessId: string, signal: AbortSignal): Promise<WorkerHandle> {
    signal.throwIfAborted();
    const worker = this.#take(bindingId, harnessId);
    if (worker) return worker;

    const { promise, resolve, reject } = Promise.withResolvers<WorkerHandle>();
    const retry = () => {
      const freed = this.#take(bindingId, harnessId);
      if (freed) resolve(freed);
      return freed !== undefined;
    };
    const giveUp = () => {
      this.#waiting.delete(retry);
      reject(signal.aborted ? signal.reason : atCapacity());
    };
    const deadline = setTimeout(giveUp, this.#settings().waitSeconds * 1000);
    signal.addEventListener('abort', giveUp);
    this.#waiting.add(retry);
    return promise.finally(() => {
      clearTimeout(deadline);
      signal.removeEventListener('abort', giveUp);
    });
  }

  release(worker: WorkerHandle, paused: boolean): void {
    const bindingId = this.#bindingOf.get(worker);
    if (bindingId === undefined || !this.#busy.delete(worker)) return;
    const { idleSeconds } = this.#settings();
    const seconds = paused ? Math.min(idleSeconds, PAUSED_IDLE_SECONDS) : idleSeconds;
    const expiry = setTimeout(() => worker.kill(), seconds * 1000).unref();
    this.#idle.set(bindingId, { worker, expiry });
    this.#serveWaiting();
    // Starting a worker takes CPU, so it waits until this answer is out.
    setImmediate(() => this.refill());
  }

  /** Kills the binding's idle worker, and says whether it had one. */
  evict(bindingId: string): boolean {
    const idle = this.#idle.get(bindingId);
    idle?.worker.kill();
    return idle !== undefined;
  }

  close(): void {
    this.#closed = true;
    this.#waiting.clear();
    for (const worker of [...this.#warm, ...this.#busy]) worker.kill();
    for (const { worker } of this.#idle.values()) worker.kill();
  }

  get #size(): number {
    return this.#warm.size + this.#busy.size + this.#idle.size;
  }

  #take(bindingId: string, harnessId: string): WorkerHandle | undefined {
    const worker = this.#takeIdle(bindingId) ?? this.#takeWarm(harnessId) ?? this.#start(harnessId);
    if (!worker) return undefined;
    this.#busy.add(worker);
    this.#bindingOf.set(worker, bindingId);
    return worker;
  }

  #takeIdle(bindingId: string): WorkerHandle | undefined {
    const idle = this.#idle.get(bindingId);
    clearTimeout(idle?.expiry);
    this.#idle.delete(bindingId);
    return idle?.worker;
  }

  #takeWarm(harnessId: string): WorkerHandle | undefined {
    const [oldest] = harnessId === this.#warmHarness ? this.#warm : [];
    if (oldest) this.#warm.delete(oldest);
    return oldest;
  }

  #start(harnessId: string): WorkerHandle | undefined {
    const { maxWorkers } = this.#settings();
    if (this.#closed || this.#busy.size >= maxWorkers) return undefined;
    while (this.#size >= maxWorkers) {
      const [longestIdle] = this.#idle.values();
      const [spare] = this.#warm;
      (longestIdle?.worker ?? spare)?.kill();
    }
    return this.#launch(harnessId);
  }

  #launch(harnessId: string): WorkerHandle {
    return new WorkerHandle(this.#placement, harnessId, (worker) => this.#forget(worker));
  }

  #forget(worker: WorkerHandle): void {
    this.#warm.delete(worker);
    const bindingId = this.#bindingOf.get(worker);
    if (this.#busy.delete(worker)) this.#serveWaiting();
    else if (bindingId !== undefined) this.#takeIdle(bindingId);
  }

  #serveWaiting(): void {
    for (const retry of this.#waiting) {
      if (!retry()) return;
      this.#waiting.delete(retry);
    }
  }
}
