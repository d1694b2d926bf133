import type { ReplyListener } from '../../contract/model.ts';
import { postForEvents } from './post-for-events.ts';

/** A piece of what the model writes, at `holder[key]` inside its event. */
export interface Piece {
  kind: Parameters<ReplyListener['onDelta']>[0];
  /** Tells apart the blocks or items of one reply. */
  block: unknown;
  holder: Record<string, unknown>;
  key: string;
}

/** What must be known of a provider's events to stream them. */
export interface StreamFormat<Event = never> {
  pieceOf(event: Event): Piece | undefined;
  isLast(event: Event): boolean;
}

/**
 * A `fetch` for the AI SDK that streams each piece to the listener itself. The SDK is given the
 * response once it has ended, with each run of pieces joined, because its work for each event would
 * be most of what an answer costs.
 */
export function condensedFetch(format: StreamFormat, listener: ReplyListener) {
  return async (url: unknown, init: RequestInit = {}): Promise<Response> => {
    const events: unknown[] = [];
    let open: Piece | undefined;

    const headers = Object.fromEntries(new Headers(init.headers));
    await postForEvents(
      { url: String(url), headers },
      init.body as string,
      listener.signal,
      (data) => {
        if (data === '[DONE]') return true;
        const event = JSON.parse(data) as never;
        const piece = format.pieceOf(event);
        const text = piece?.holder[piece.key];
        if (!piece || typeof text !== 'string') {
          open = undefined;
          events.push(event);
          return format.isLast(event);
        }

        listener.onDelta(piece.kind, text);
        if (open?.kind === piece.kind && open.block === piece.block) {
          open.holder[open.key] = String(open.holder[open.key]) + text;
        } else {
          open = piece;
          events.push(event);
        }
        return false;
      },
    );

    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  };
}
