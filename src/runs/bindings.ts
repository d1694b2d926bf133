import { keyedDigest } from '../contract/json.ts';
import type { BindingAddress, ConversationKey } from '../store/store.ts';
import { Binding } from './binding.ts';
import type { BindingLog } from './log-writer.ts';

const SWEEP_MS = 5000;
const IDLE_LIFETIME_MS = 300_000;
const MOST_KEPT = 256;

interface Slot {
  loading: Promise<Binding>;
  binding?: Binding;
  usedAt: number;
}

export interface Conversation {
  /** Its open epoch, which has no header until something is written to it. */
  binding: Binding;
  /** Whoever started it. Clearing a conversation does not change that. */
  owner: string | undefined;
}

/** Finds bindings and keeps one object for each, so that a log has one writer in this process. */
export class Bindings {
  readonly #log: BindingLog;
  readonly #secret: string;
  readonly #onLoad: (binding: Binding) => void;
  /** Least recently used first. */
  readonly #slots = new Map<string, Slot>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();

  constructor(log: BindingLog, secret: string, onLoad: (binding: Binding) => void) {
    this.#log = log;
    this.#secret = secret;
    this.#onLoad = onLoad;
  }

  digest(...parts: (string | number)[]): string {
    return keyedDigest(this.#secret, parts);
  }

  async conversation(key: ConversationKey): Promise<Conversation> {
    const { scope, agentId, conversationId } = key;
    const known = await this.#log.findBindings(scope, conversationId);
    let owner: string | undefined;
    for (let epoch = known.find((other) => other.agentId === agentId)?.epoch ?? 0; ; epoch++) {
      const bindingId = `binding-${this.digest(scope, agentId, conversationId, epoch)}`;
      const binding = await this.#load({ scope, agentId, conversationId, epoch, bindingId });
      owner ??= binding.state.header?.owner;
      if (!binding.state.closed) return { binding, owner };
    }
  }

  /** The agents that have a conversation with this id. */
  async agentsIn(scope: string, conversationId: string): Promise<string[]> {
    const known = await this.#log.findBindings(scope, conversationId);
    return known.map((address) => address.agentId);
  }

  async holdingRun(runId: string): Promise<Binding | undefined> {
    const address = await this.#log.findRun(runId);
    return address && this.#load(address);
  }

  /** Loads every binding that has an unfinished run. One that cannot be read spares the rest. */
  async loadBusy(onError: (error: unknown) => void): Promise<void> {
    for (const address of await this.#log.findBusy()) await this.#load(address).catch(onError);
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.allSettled(this.#slots.values().map(async ({ binding }) => binding?.stored()));
  }

  #load(address: BindingAddress): Promise<Binding> {
    const slot = this.#slots.get(address.bindingId) ?? this.#newSlot(address);
    slot.usedAt = Date.now();
    this.#slots.delete(address.bindingId);
    this.#slots.set(address.bindingId, slot);
    return slot.loading;
  }

  #newSlot(address: BindingAddress): Slot {
    const drop = () => this.#slots.delete(address.bindingId);
    const loading = Binding.load(this.#log, address).then((binding) => {
      slot.binding = binding;
      binding.broken.addEventListener('abort', drop);
      this.#onLoad(binding);
      return binding;
    });
    loading.catch(drop);
    const slot: Slot = { loading, usedAt: 0 };
    return slot;
  }

  #sweep(): void {
    const now = Date.now();
    for (const [id, { binding, usedAt }] of this.#slots) {
      // A request that was just handed the binding may still be about to write to it.
      const lifetime = this.#slots.size > MOST_KEPT ? SWEEP_MS : IDLE_LIFETIME_MS;
      if (now - usedAt < lifetime) return;
      if (binding?.idle) this.#slots.delete(id);
    }
  }
}
