import type { Failure } from './errors.ts';
import type { Decision, Interrupt } from './interrupts.ts';
import type { JsonObject } from './json.ts';
import type { ToolOutcome } from './messages.ts';

export interface Usage {
  input_tokens: number;
  output_tokens: number;
}

type Empty = Record<string, never>;
type InterruptData = Interrupt & { interrupt_type: Interrupt['type'] };

interface EventData {
  'run.started': {
    harness_id: string;
    /** The agent's own harness, if the conversation began on the operator's fallback for it. */
    fallback_from?: string;
    agent_version: number;
    binding_id: string;
  };
  'content.delta': { text: string };
  'reasoning.delta': { text: string };
  /** The deltas since the last finished step are void; the step is done again. */
  'step.abandoned': Empty;
  /** Totals for the run so far. */
  'usage.updated': { usage: Usage };
  'tool.started': {
    tool_call_id: string;
    tool_name: string;
    arguments: JsonObject;
    /** Present when a resumed run announces a call that a person has answered. */
    decision?: Decision['kind'];
  };
  'tool.completed': { tool_call_id: string; result: string; outcome: ToolOutcome };
  warning: { code: string; message: string };
  'interrupt.requested': InterruptData;
  'run.completed': Empty;
  'run.paused': InterruptData & { run_id: string };
  'run.failed': Failure;
  'run.cancelled': Empty;
}

export type EventType = keyof EventData;

/** An event before the log has given it a place. */
export type EventDraft = { [T in EventType]: { event_type: T; data: EventData[T] } }[EventType] & {
  /** For a subagent's event: the `task` calls that lead to it, outermost first. */
  namespace?: string[];
};

export type RunEvent = EventDraft & {
  run_id: string;
  /** Counts from 1 within a run, with no gaps. */
  sequence: number;
  /** Empty for the root agent. */
  namespace: string[];
  created_at: string;
};

type Delta = Extract<EventDraft, { event_type: 'content.delta' | 'reasoning.delta' }>;

export function isFromSubagent({ namespace }: EventDraft): boolean {
  return namespace !== undefined && namespace.length > 0;
}

export function isDelta(event: EventDraft): event is Delta {
  return event.event_type === 'content.delta' || event.event_type === 'reasoning.delta';
}

const TERMINALS: ReadonlySet<EventType> = new Set([
  'run.completed',
  'run.paused',
  'run.failed',
  'run.cancelled',
]);

export function isTerminal(event: EventDraft): boolean {
  return TERMINALS.has(event.event_type);
}

/** A pending interrupt as clients see it, in `run.paused` and wherever else they look one up. */
export function pauseData(interrupt: Interrupt, runId: string): EventData['run.paused'] {
  return { ...interrupt, interrupt_type: interrupt.type, run_id: runId };
}

export function warning(code: string, message: string): EventDraft {
  return { event_type: 'warning', data: { code, message } };
}
