import { fingerprint } from '../../contract/json.ts';
import type { Message } from '../../contract/messages.ts';

/**
 * A history may hold ids that another provider made. Each that this one would refuse is replaced,
 * the same way every time, so that results still match their calls and a cached prompt stays valid.
 */
export function fitCallIds(messages: Message[], accepted: RegExp): Message[] {
  const fit = (id: string) => (accepted.test(id) ? id : `call_${fingerprint(id).slice(0, 24)}`);
  return messages.map((message) => {
    if (message.role === 'user') return message;
    if (message.role === 'tool') return { ...message, callId: fit(message.callId) };
    return { ...message, calls: message.calls.map((call) => ({ ...call, id: fit(call.id) })) };
  });
}
