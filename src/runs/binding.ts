import type { EventValidator } from '../contract/event-validator.ts';
import type { EventDraft, RunEvent } from '../contract/events.ts';
import type { BindingAddress } from '../store/store.ts';
import { BindingState, type Run } from './binding-state.ts';
import type { BindingHeader, Entry, Fact } from './facts.ts';
import { type BindingLog, LogWriter } from './log-writer.ts';
import { RunFeed } from './run-feed.ts';

const ENTRIES_PER_READ = 1000;

/** Losing one of these to a power cut would repeat a side effect or take back an answer. */
const SYNCED_FACTS: ReadonlySet<Fact['type']> = new Set(['dispatching', 'ended', 'closed']);

/**
 * One epoch of one conversation: its state, and the log that is the truth behind it. A commit
 * changes the state at once, so decisions never race; events reach readers only once stored.
 */
export class Binding {
  readonly address: BindingAddress;
  readonly state = new BindingState();
  readonly #log: BindingLog;
  readonly #writer: LogWriter;
  readonly #feeds = new Map<string, RunFeed>();
  readonly #broken = new AbortController();

  static async load(log: BindingLog, address: BindingAddress): Promise<Binding> {
    const { head, entries } = await log.readFacts(address.bindingId);
    const binding = new Binding(log, address, head);
    for (const entry of entries) binding.state.apply(entry, entry.facts);
    for (const run of binding.state.unfinished) await binding.#restoreFeed(run, head);
    return binding;
  }

  private constructor(log: BindingLog, address: BindingAddress, head: number) {
    this.address = address;
    this.#log = log;
    this.#writer = new LogWriter(log, address.bindingId, head, {
      onStored: (entry) => this.#publish(entry),
      onFailure: (error) => {
        this.#broken.abort(error);
        for (const feed of this.#feeds.values()) feed.wake();
      },
    });
  }

  get id(): string {
    return this.address.bindingId;
  }

  get header(): BindingHeader {
    if (!this.state.header) throw new Error(`Binding ${this.id} has not been opened.`);
    return this.state.header;
  }

  /** An agent from the config file has no versions, and always reports the first. */
  get agentVersion(): number {
    return this.header.pinnedVersion ?? 1;
  }

  /** Fires when a write fails. This object is then useless, and the binding must be loaded again. */
  get broken(): AbortSignal {
    return this.#broken.signal;
  }

  /** Nothing is under way, so it can be dropped from memory. */
  get idle(): boolean {
    return this.#feeds.size === 0 && this.#writer.idle;
  }

  /** Facts and events given together are stored together. Await `stored` before relying on them. */
  commit(runId: string | null, facts: Fact[], events: EventDraft[] = []): void {
    const { state } = this;
    const run = runId === null ? undefined : state.runs.get(runId);
    if (run) for (const event of events) this.eventsOf(run).accept(event);

    const lastSequence = run?.lastSequence ?? 0;
    const { entry, hints } = this.#writer.add({ runId, facts, events, lastSequence });
    const wasBusy = state.unfinished.size > 0;
    state.apply(entry, facts);

    if (wasBusy !== state.unfinished.size > 0) hints.busy = !wasBusy;
    for (const { type } of facts) {
      if (SYNCED_FACTS.has(type)) hints.sync = true;
      if (type === 'opened') hints.opensBinding = this.address;
      if (type === 'accepted') {
        hints.opensRun = true;
        this.#feeds.set(String(runId), new RunFeed());
      }
    }
  }

  stored(): Promise<void> {
    return this.#writer.stored();
  }

  /** Where an unfinished run's events stand. */
  eventsOf(run: Run): EventValidator {
    const feed = this.#feeds.get(run.id);
    if (!feed) throw new Error(`Run ${run.id} has ended.`);
    return feed.validator;
  }

  /** A page of the run's stored events after a sequence number. */
  async read(run: Run, after: number): Promise<RunEvent[]> {
    return this.#feeds.get(run.id)?.recentAfter(after) ?? this.#readStore(run, after);
  }

  /** Yields the run's events in batches until its terminal event, or until the signal fires. */
  async *follow(run: Run, after: number, signal: AbortSignal): AsyncGenerator<RunEvent[]> {
    const feed = this.#feeds.get(run.id);
    const wake = () => feed?.wake();
    signal.addEventListener('abort', wake);
    try {
      for (let cursor = after; !signal.aborted;) {
        const events = feed?.recentAfter(cursor) ?? (await this.#readStore(run, cursor));
        const last = events.at(-1);
        if (last) {
          cursor = last.sequence;
          yield events;
        } else if (!feed || feed.ended) {
          return;
        } else {
          this.#writer.throwIfFailed();
          await feed.nextChange();
        }
      }
    } finally {
      signal.removeEventListener('abort', wake);
    }
  }

  async #readStore(run: Run, after: number): Promise<RunEvent[]> {
    const entries = await this.#log.readEvents(this.id, {
      runId: run.id,
      from: run.firstPosition,
      to: run.lastPosition,
      afterSequence: after,
      maxEntries: ENTRIES_PER_READ,
    });
    return entries.flatMap(eventsIn).filter((event) => event.sequence > after);
  }

  async #restoreFeed(run: Run, head: number): Promise<void> {
    const feed = new RunFeed();
    // Entries that hold only deltas were not part of the fold, and may reach to the log's end.
    run.lastPosition = head;
    for (;;) {
      const events = await this.#readStore(run, feed.stored);
      if (events.length === 0) break;
      for (const event of events) feed.validator.accept(event);
      feed.publish(events);
    }
    run.lastSequence = feed.stored;
    this.#feeds.set(run.id, feed);
  }

  #publish(entry: Entry): void {
    const runId = String(entry.runId);
    const feed = this.#feeds.get(runId);
    feed?.publish(eventsIn(entry));
    if (feed?.ended) this.#feeds.delete(runId);
  }
}

function eventsIn({ runId, at, events, lastSequence }: Entry): RunEvent[] {
  const created_at = new Date(at).toISOString();
  const before = lastSequence - events.length;
  return events.map((event, offset) => ({
    run_id: String(runId),
    sequence: before + offset + 1,
    namespace: [],
    created_at,
    ...event,
  }));
}
