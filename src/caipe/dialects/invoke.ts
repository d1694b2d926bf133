import { type EventDraft, isFromSubagent } from '../../contract/events.ts';
import { failureText } from './shared.ts';

const NEEDS_A_PERSON =
  'Agent requires human interaction which is not supported via the invoke endpoint. Use the streaming chat endpoint or consider disabling tool approvals and the user input tool for this agent.';

/** A whole run as one reply. `thinking` is the text before the last tool call, not reasoning. */
export async function invokeResult(batches: AsyncIterable<EventDraft[]>) {
  let thinking = '';
  let content = '';

  for await (const events of batches) {
    for (const { event_type, data } of events.filter((event) => !isFromSubagent(event))) {
      switch (event_type) {
        case 'content.delta':
          content += data.text;
          break;
        case 'step.abandoned':
          content = '';
          break;
        case 'tool.started':
          thinking += content;
          content = '';
          break;
        case 'run.completed':
          return {
            status: 200,
            body: { success: true, content, thinking: thinking || null },
          } as const;
        case 'run.paused':
          return failure(400, { error: NEEDS_A_PERSON, interrupt_type: data.type });
        case 'run.failed':
          return failure(data.code === 'at_capacity' ? 503 : 500, { error: failureText(data) });
        default:
      }
    }
  }
  return failure(409, { error: 'The run was cancelled.' });
}

function failure(status: 400 | 409 | 500 | 503, fields: object) {
  return { status, body: { success: false, ...fields } };
}
