import type { Spend } from '../contract/budgets.ts';

/** Which conversation a binding belongs to. The scope keeps apart callers who share the ids. */
export interface ConversationKey {
  scope: string;
  agentId: string;
  conversationId: string;
}

export interface BindingAddress extends ConversationKey {
  bindingId: string;
  epoch: number;
}

/** One insert into a binding's log: a state change together with the events that announce it. */
export interface LogEntry<Fact, Event> {
  /** Counts from 1 within a binding, with no gaps. */
  position: number;
  runId: string | null;
  /** Milliseconds since the epoch. */
  at: number;
  facts: Fact[];
  events: Event[];
  /** The run's event count once this entry is included. */
  lastSequence: number;
}

/** What an entry means for the indexes, which only help to find logs and never hold the truth. */
export interface AppendHints {
  opensBinding?: BindingAddress;
  opensRun?: boolean;
  /** Set when the binding gains its first unfinished run or loses its last. */
  busy?: boolean;
  /** The entry must survive a power cut, not only a crash, before the append resolves. */
  sync?: boolean;
}

export interface EventRange {
  runId: string;
  /** Positions to look between, inclusive. */
  from: number;
  to: number;
  afterSequence: number;
  maxEntries: number;
}

export interface LogStore<Fact, Event> {
  /** Rejects with `harness_session_conflict` if the position is taken: another owner wrote it. */
  append(bindingId: string, entry: LogEntry<Fact, Event>, hints: AppendHints): Promise<void>;
  /** The entries that hold facts, without their events, and the log's last position. */
  readFacts(bindingId: string): Promise<{ head: number; entries: LogEntry<Fact, never>[] }>;
  /** One run's entries that hold events past a sequence number, without their facts. */
  readEvents(bindingId: string, range: EventRange): Promise<LogEntry<never, Event>[]>;
  /** The latest epoch for each agent that has this conversation. */
  findBindings(scope: string, conversationId: string): Promise<BindingAddress[]>;
  findRun(runId: string): Promise<BindingAddress | undefined>;
  /** Every binding that has an unfinished run. */
  findBusy(): Promise<BindingAddress[]>;
}

export interface Versioned {
  agentId: string;
  version: number;
}

/** Versions are immutable and the highest is current, so one insert publishes an agent. */
export interface AgentStore<Version extends Versioned> {
  /** False if that version number is taken. */
  insert(version: Version): Promise<boolean>;
  /** The latest version when no number is given. */
  find(agentId: string, version?: number): Promise<Version | undefined>;
  listLatest(): Promise<Version[]>;
}

export type FileNamespace = readonly [string, string, string];

export interface FileStore {
  /** The paths, sorted. */
  list(namespace: FileNamespace): Promise<string[]>;
  read(namespace: FileNamespace, path: string): Promise<string | undefined>;
  write(namespace: FileNamespace, path: string, content: string): Promise<void>;
  /** Removes one file, or all of them when no path is given, and says how many went. */
  remove(namespace: FileNamespace, path?: string): Promise<number>;
}

export interface ResourceOwner {
  harnessId: string;
  agentId: string;
}

/** What an agent owns in a harness's service. Only that harness reads a record. */
export interface ResourceStore {
  listOwners(): Promise<ResourceOwner[]>;
  read(owner: ResourceOwner): Promise<unknown>;
  /** Undefined removes the record. */
  write(owner: ResourceOwner, record: unknown): Promise<void>;
}

/** What each agent has spent, by UTC day as `YYYY-MM-DD`. */
export interface SpendingStore {
  read(agentId: string, day: string): Promise<Spend>;
  add(agentId: string, day: string, spend: Spend): Promise<void>;
}

/** The store keeps JSON and does not look inside it; the layers above say what it holds. */
export interface Store {
  /** Random, made with the store. It keys binding ids, so no two deployments share one. */
  readonly secret: string;
  log<Fact, Event>(): LogStore<Fact, Event>;
  agents<Version extends Versioned>(): AgentStore<Version>;
  readonly files: FileStore;
  readonly resources: ResourceStore;
  readonly spending: SpendingStore;
  /** Rejects when the store cannot be reached. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
