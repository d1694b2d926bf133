import type { EventSourceMessage } from 'eventsource-parser';
import type { TurnEvent } from './system.ts';

/** Reads the engine's chat stream, which the bare servers imitate. */
export function readChatEvent({ event, data }: EventSourceMessage): TurnEvent | undefined {
  switch (event) {
    case 'content':
      return { type: 'text', text: (JSON.parse(data) as { text: string }).text };
    case 'done':
      return { type: 'done' };
    case 'error':
      throw new Error(`The turn failed: ${data}`);
    default:
      return undefined;
  }
}
