import type { Failure } from '../../contract/errors.ts';
import type { EventDraft } from '../../contract/events.ts';
import type { Interrupt } from '../../contract/interrupts.ts';

/** Turns one run's canonical events, in order, into the text of an SSE stream. */
export type Encode = (event: EventDraft) => string;

const DISPLAYED_CODE_POINTS = 2000;

export const RESTARTED_STEP = 'The answer was interrupted and starts again below.';

export function frame(name: string, data: object): string {
  return `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`;
}

/** Clients know these failures by one fixed text. All others say what is wrong. */
export function failureText({ code, message }: Failure): string {
  return code === 'provider_error' || code === 'internal_error'
    ? 'Agent execution failed. Check server logs for details.'
    : message;
}

/** Only the display is cut; the model has the whole result. */
export function displayed(result: string): string {
  if (result.length <= DISPLAYED_CODE_POINTS) return result;
  const codePoints = Array.from(result);
  const cut = codePoints.length - DISPLAYED_CODE_POINTS;
  return cut <= 0
    ? result
    : `${codePoints.slice(0, DISPLAYED_CODE_POINTS).join('')}...[${cut} chars]`;
}

export function interruptPayload(interrupt: Interrupt): object {
  if (interrupt.type === 'form_input') {
    const { agent, prompt, fields } = interrupt;
    return { agent, prompt, fields };
  }
  const { agent, tool_name, tool_args, allowed_decisions, tool_approvals } = interrupt;
  const several = tool_approvals.length > 1 ? { tool_approvals } : {};
  return { agent, tool_name, tool_args, allowed_decisions, ...several };
}

/** CAIPE's clients expect no frames at all for a call that a person rejected. */
export function withoutRejectedCalls(encode: Encode): Encode {
  const rejected = new Set<string>();
  return (event) => {
    const keyOf = (callId: string) => `${String(event.namespace)} ${callId}`;
    if (event.event_type === 'tool.started' && event.data.decision === 'reject') {
      rejected.add(keyOf(event.data.tool_call_id));
      return '';
    }
    const hidden =
      event.event_type === 'tool.completed' && rejected.has(keyOf(event.data.tool_call_id));
    return hidden ? '' : encode(event);
  };
}
