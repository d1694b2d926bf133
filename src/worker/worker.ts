import type { AskEngine, HarnessSession } from '../contract/adapter.ts';
import { EngineError, hasCode, stackOf } from '../contract/errors.ts';
import type { Recorded } from '../contract/messages.ts';
import {
  type EngineMessage,
  type Turn,
  WORKER_PROTOCOL_VERSION,
  type WorkerMessage,
} from '../contract/worker-protocol.ts';

/** The worker's side of the protocol: one harness session, driven one turn at a time. */
export class Worker {
  readonly #session: HarnessSession;
  readonly #send: (message: WorkerMessage) => void;
  readonly #requests = new Map<number, Omit<PromiseWithResolvers<unknown>, 'promise'>>();
  readonly #turns = new Map<number, AbortController>();
  #history: Recorded[] = [];
  #lastTurn = Promise.resolve();
  #lastRequestId = 0;

  constructor(session: HarnessSession, send: (message: WorkerMessage) => void) {
    this.#session = session;
    this.#send = send;
    send({ type: 'ready', protocol: WORKER_PROTOCOL_VERSION });
  }

  receive(message: EngineMessage): void {
    switch (message.type) {
      case 'turn': {
        const abort = new AbortController();
        this.#turns.set(message.turnId, abort);
        // An aborted turn may still be unwinding.
        this.#lastTurn = this.#lastTurn.then(() =>
          this.#runTurn(message.turnId, message.turn, abort.signal),
        );
        break;
      }
      case 'abort':
        this.#abort(message.turnId);
        break;
      case 'reply':
        this.#requests.get(message.id)?.resolve(message.result);
        this.#requests.delete(message.id);
        break;
      case 'refusal': {
        const { code, message: reason } = message.failure;
        this.#requests.get(message.id)?.reject(new EngineError(code, reason));
        this.#requests.delete(message.id);
        break;
      }
    }
  }

  /** Never rejects. */
  async close(): Promise<void> {
    for (const turnId of this.#turns.keys()) this.#abort(turnId);
    await Promise.allSettled([Promise.try(() => this.#session.close?.())]);
  }

  #abort(turnId: number): void {
    const turn = this.#turns.get(turnId);
    turn?.abort();
    for (const request of this.#requests.values()) request.reject(turn?.signal.reason);
    this.#requests.clear();
  }

  async #runTurn(turnId: number, turn: Turn, signal: AbortSignal): Promise<void> {
    const cutoff = turn.compaction?.cutoff ?? 0;
    this.#history = [...this.#history, ...turn.history].filter(({ index }) => index >= cutoff);

    const ask = (request: Parameters<AskEngine>[0]) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const id = ++this.#lastRequestId;
        this.#requests.set(id, { resolve, reject });
        this.#send({ type: 'request', turnId, id, request });
      });

    let error: string | null = null;
    let code: 'limit_exceeded' | 'worker_lost' | undefined;
    try {
      signal.throwIfAborted();
      await this.#session.run({ ...turn, history: this.#history }, ask as AskEngine, signal);
    } catch (cause) {
      error = stackOf(cause);
      code = (['limit_exceeded', 'worker_lost'] as const).find((known) => hasCode(cause, known));
    }
    this.#turns.delete(turnId);
    this.#send({ type: 'finished', turnId, error, code });
  }
}
