import type { HarnessDescriptor } from '../contract/descriptor.ts';
import type { EngineMessage } from '../contract/worker-protocol.ts';

export interface ChannelListener {
  /** Whatever the worker sent, unchecked. */
  onMessage(message: unknown): void;
  /** The worker is gone. `reason` is for the log. */
  onExit(reason: string): void;
}

export interface WorkerChannel {
  send(message: EngineMessage): void;
  /** `gently` gives the harness a moment to free what it holds. */
  kill(gently: boolean): void;
}

/** Where workers run. Each placement carries the same protocol. */
export interface Placement {
  /** Never calls the listener before it returns. */
  launch(harness: HarnessDescriptor, listener: ChannelListener): WorkerChannel;
}
