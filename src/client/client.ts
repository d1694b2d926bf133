import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { AgentSummary } from '../api/engine/agents.ts';
import type { RunRequestBody } from '../api/engine/run-request.ts';
import type { SessionRecord } from '../api/engine/sessions.ts';
import type { RunRecord } from '../api/engine/wire.ts';
import { type EventDraft, isTerminal } from '../contract/events.ts';

export interface Pair {
  agent_id: string;
  conversation_id: string;
}

const RECONNECT_MS = 500;
const RECONNECT_ATTEMPTS = 240;

/** The server answered, and said no. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** A typed client of the engine API. */
export class EngineClient {
  readonly #url: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    this.#url = `${url.replace(/\/+$/, '')}/api/v1`;
    this.#token = token;
  }

  async listAgents(): Promise<AgentSummary[]> {
    return (await this.#call<{ agents: AgentSummary[] }>('GET', '/agents')).agents;
  }

  startRun(body: RunRequestBody): Promise<RunRecord> {
    return this.#call('POST', '/runs', body);
  }

  cancelRun(runId: string): Promise<RunRecord> {
    return this.#call('DELETE', `/runs/${runId}`);
  }

  lookUpSession(pair: Pair): Promise<SessionRecord> {
    return this.#call('POST', '/sessions/lookup', pair);
  }

  async clearSession(pair: Pair): Promise<void> {
    await this.#call('POST', '/sessions/clear', pair);
  }

  /** Yields each event once, up to the terminal one, waiting out a server that restarts. */
  async *follow(runId: string, onDisconnect?: () => void): AsyncGenerator<EventDraft> {
    let after = '0';
    for (let attempts = 0; attempts < RECONNECT_ATTEMPTS; attempts++) {
      try {
        const { body } = await this.#send('GET', `/runs/${runId}/events/stream?after=${after}`);
        const frames = body
          ?.pipeThrough(new TextDecoderStream())
          .pipeThrough(new EventSourceParserStream());
        for await (const frame of frames ?? []) {
          const data = JSON.parse(frame.data);
          // A form that a subagent asks for has a namespace too, and its pause is the root's.
          const namespace = data.interrupt_id ? undefined : data.namespace;
          const event = { event_type: frame.event, data, namespace } as EventDraft;
          after = frame.id ?? after;
          attempts = 0;
          yield event;
          if (isTerminal(event)) return;
        }
      } catch (error) {
        if (error instanceof ApiError && error.status < 500) throw error;
      }
      if (attempts === 0) onDisconnect?.();
      await sleep(RECONNECT_MS);
    }
    throw new Error('The server did not come back. The run goes on when it does.');
  }

  async #call<Data>(method: string, path: string, body?: object): Promise<Data> {
    const response = await this.#send(method, path, body);
    return ((await response.json()) as { data: Data }).data;
  }

  async #send(method: string, path: string, body?: object): Promise<Response> {
    const response = await fetch(this.#url + path, {
      method,
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    }).catch((cause: unknown) => {
      throw new Error(`No server answers at ${new URL(this.#url).origin}. Is it running?`, {
        cause,
      });
    });
    if (response.ok) return response;

    const refusal = (await response.json().catch(() => ({}))) as {
      detail?: unknown;
      error?: string;
    };
    const reason = refusal.detail ?? refusal.error ?? `HTTP ${response.status}`;
    throw new ApiError(
      response.status,
      typeof reason === 'string' ? reason : JSON.stringify(reason),
    );
  }
}
