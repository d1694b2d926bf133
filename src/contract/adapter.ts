import type { Method, Replies, RequestOf, Turn } from './worker-protocol.ts';

/**
 * A harness's only door to models, tools and files. It rejects with an `EngineError` when the
 * engine refuses something that the harness can recover from (`context_overflow`, `file_refused`),
 * and with the abort reason once the turn is over.
 */
export type AskEngine = <M extends Method>(
  request: RequestOf<M> & { method: M },
) => Promise<Replies[M]>;

/** One conversation's live harness. It is a cache: a new session given the same turn acts alike. */
export interface HarnessSession {
  /**
   * Runs the harness's loop until the model answers without calling a tool. Turns never overlap.
   * The signal fires on a pause, a cancel, a failure or a wait for subagents; the promise must then
   * settle promptly.
   */
  run(turn: Turn, ask: AskEngine, signal: AbortSignal): Promise<void>;
  /** Frees what the session holds, within a second. A worker that is at fault is not given the time. */
  close?(): void | Promise<void>;
}

/** Translates between one harness SDK and the engine. It holds no policy and no credential. */
export interface HarnessAdapter {
  /** `scratch` is a path that only this session uses. It does not exist yet, and is removed after. */
  openSession(scratch: string): HarnessSession;
  /** Asks for one turn that goes nowhere at start-up, so that lazy set-up delays no real one. */
  rehearse?: boolean;
}
