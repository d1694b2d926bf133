import { EngineError } from '../contract/errors.ts';
import { STOPPED, WorkerHandle, type WorkerOptions } from './worker-handle.ts';

export interface PoolSettings {
  /** Workers of every kind: busy, idle and warm. */
  maxWorkers: number;
  /** Started ahead of need. */
  warmWorkers: number;
  idleSeconds: number;
  /** How long a run waits for a worker when all are busy. */
  waitSeconds: number;
  silenceSeconds: number;
}

export interface PoolOptions {
  launch: WorkerOptions['launch'];
  /** Read on each use, so a reloaded config applies at once. */
  settings(): PoolSettings;
  /** A warm or idle worker died, so no run will report it. */
  onFaultBetweenRuns(reason: EngineError): void;
}

export interface PoolCounts {
  busy: number;
  idle: number;
  warm: number;
}

/** A paused conversation may wait days for its answer, so it gives up its worker sooner. */
const PAUSED_IDLE_SECONDS = 15;

function atCapacity(): EngineError {
  return new EngineError(
    'at_capacity',
    'This agent is at capacity right now. Please try again in a moment.',
  );
}

/** Lends one harness's workers to bindings. A worker serves one binding in its life, and is then killed. */
export class WorkerPool {
  readonly #options: PoolOptions;
  readonly #warm = new Set<WorkerHandle>();
  readonly #busy = new Set<WorkerHandle>();
  /** By binding id, longest idle first. */
  readonly #idle = new Map<string, { worker: WorkerHandle; expiry: NodeJS.Timeout }>();
  readonly #bindingOf = new WeakMap<WorkerHandle, string>();
  readonly #outdated = new WeakSet<WorkerHandle>();
  /** Runs that wait for room, in order. Each returns true once it has a worker. */
  readonly #waiting = new Set<() => boolean>();
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  get counts(): PoolCounts {
    return { busy: this.#busy.size, idle: this.#idle.size, warm: this.#warm.size };
  }

  /** Tops up the warm pool. A warm worker that dies is not replaced until the next lease. */
  refill(): void {
    const { warmWorkers, maxWorkers } = this.#options.settings();
    while (!this.#closed && this.#warm.size < warmWorkers && this.#size < maxWorkers) {
      this.#warm.add(this.#launch());
    }
  }

  async lease(bindingId: string, signal: AbortSignal): Promise<WorkerHandle> {
    signal.throwIfAborted();
    const worker = this.#take(bindingId);
    if (worker) return worker;

    const { promise, resolve, reject } = Promise.withResolvers<WorkerHandle>();
    const retry = () => {
      const freed = this.#take(bindingId);
      if (freed) resolve(freed);
      return freed !== undefined;
    };
    const giveUp = () => {
      this.#waiting.delete(retry);
      reject(signal.aborted ? signal.reason : atCapacity());
    };
    const deadline = setTimeout(giveUp, this.#options.settings().waitSeconds * 1000);
    signal.addEventListener('abort', giveUp);
    this.#waiting.add(retry);
    return promise.finally(() => {
      clearTimeout(deadline);
      signal.removeEventListener('abort', giveUp);
    });
  }

  release(worker: WorkerHandle, paused: boolean): void {
    if (this.#outdated.has(worker)) worker.kill();
    const bindingId = this.#bindingOf.get(worker);
    if (bindingId === undefined || !this.#busy.delete(worker)) return;
    const { idleSeconds } = this.#options.settings();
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

  /** Keeps no worker that runs the harness as it was. A busy one finishes its run first. */
  renew(): void {
    for (const worker of this.#busy) this.#outdated.add(worker);
    for (const worker of this.#warm) worker.kill();
    for (const { worker } of this.#idle.values()) worker.kill();
  }

  close(): void {
    this.#closed = true;
    this.#waiting.clear();
    this.renew();
    for (const worker of this.#busy) worker.kill();
  }

  get #size(): number {
    return this.#warm.size + this.#busy.size + this.#idle.size;
  }

  #take(bindingId: string): WorkerHandle | undefined {
    const worker = this.#takeIdle(bindingId) ?? this.#takeWarm() ?? this.#start();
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

  #takeWarm(): WorkerHandle | undefined {
    const [oldest] = this.#warm;
    if (oldest) this.#warm.delete(oldest);
    return oldest;
  }

  #start(): WorkerHandle | undefined {
    const { maxWorkers } = this.#options.settings();
    if (this.#closed || this.#busy.size >= maxWorkers) return undefined;
    while (this.#size >= maxWorkers) {
      const [longestIdle] = this.#idle.values();
      const [spare] = this.#warm;
      (longestIdle?.worker ?? spare)?.kill();
    }
    return this.#launch();
  }

  #launch(): WorkerHandle {
    return new WorkerHandle({
      launch: this.#options.launch,
      silenceSeconds: this.#options.settings().silenceSeconds,
      onDeath: (worker, reason) => this.#forget(worker, reason),
    });
  }

  #forget(worker: WorkerHandle, reason: EngineError): void {
    if (!this.#busy.has(worker) && reason !== STOPPED) this.#options.onFaultBetweenRuns(reason);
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
