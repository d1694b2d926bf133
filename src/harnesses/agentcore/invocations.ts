import { randomBytes } from 'node:crypto';
import {
  type BedrockAgentCoreClient,
  BedrockAgentCoreServiceException,
  InvokeHarnessCommand,
} from '@aws-sdk/client-bedrock-agentcore';
import { EngineError } from '../../contract/errors.ts';
import type { Message } from '../../contract/messages.ts';
import {
  type ModelReply,
  type ModelRequest,
  ProviderError,
  type ReplyListener,
} from '../../contract/model.ts';
import { isNamed } from './aws-clients.ts';
import { allowOnly, toHarnessMessages, toInlineFunction } from './messages.ts';
import { modelOf, type Profile } from './profile.ts';
import { ReplyReader } from './reply.ts';

/** Below the shortest idle time that AWS allows a session, so one that is reused is still there. */
const REUSE_MS = 50_000;

export interface Target {
  profile: Profile;
  harnessArn: string;
  qualifier?: string;
  /** Stands for the binding in AWS, and tells nothing of it. */
  conversation: string;
  onMissing(): Promise<void>;
}

/**
 * One run's invocations. A session is only a cache: a run starts a new one with its whole history,
 * and keeps it for as long as the session is known to be waiting for results.
 */
export class Invocations {
  readonly #client: BedrockAgentCoreClient;
  readonly #target: Target;
  #waiting: { sessionId: string; sent: Message[]; callIds: string; until: number } | undefined;

  constructor(client: BedrockAgentCoreClient, target: Target) {
    this.#client = client;
    this.#target = target;
  }

  async generate(request: ModelRequest, listener: ReplyListener): Promise<ModelReply> {
    const { profile, harnessArn, qualifier, conversation } = this.#target;
    const { sessionId, sent } = this.#takeSession(request.messages);
    const command = new InvokeHarnessCommand({
      harnessArn,
      qualifier,
      runtimeSessionId: sessionId,
      // If the harness keeps memory, this keeps one conversation's from another's.
      actorId: conversation,
      messages: toHarnessMessages(request.messages.slice(sent)),
      model: modelOf(profile),
      // Left out, the harness's own prompt would apply.
      systemPrompt: [{ text: request.system || 'You are a helpful assistant.' }],
      tools: request.tools.map(toInlineFunction),
      allowedTools: allowOnly(request.tools),
      skills: [],
    });

    // Closing the stream is the only way to stop the loop in AWS.
    const hangUp = new AbortController();
    const abortSignal = AbortSignal.any([listener.signal, hangUp.signal]);
    const reader = new ReplyReader(listener);
    try {
      const { stream } = await this.#client.send(command, { abortSignal });
      if (!stream) throw new Error('The response is not a stream.');
      const reply = await reader.read(stream);
      if (reader.wentOn) hangUp.abort();
      else if (reply.calls.length > 0) {
        const callIds = reply.calls.map(({ id }) => id).join();
        const until = Date.now() + REUSE_MS;
        this.#waiting = { sessionId, sent: request.messages, callIds, until };
      }
      return reply;
    } catch (error) {
      hangUp.abort();
      if (isNamed(error, 'ResourceNotFoundException')) await this.#target.onMissing();
      throw explain(error);
    }
  }

  /** The session that is waiting for exactly these results, or else a new one. */
  #takeSession(messages: Message[]): { sessionId: string; sent: number } {
    const waiting = this.#waiting;
    this.#waiting = undefined;
    const step = waiting && messages[waiting.sent.length];
    const callIds = step?.role === 'assistant' && step.calls.map(({ id }) => id).join();
    // A middleware may have edited what the session was sent before.
    const isUnchanged = waiting?.sent.every(({ text }, index) => text === messages[index]?.text);
    if (waiting?.callIds === callIds && isUnchanged && Date.now() < waiting.until) {
      return { sessionId: waiting.sessionId, sent: waiting.sent.length };
    }

    const unique = randomBytes(16).toString('hex');
    return { sessionId: `harness-session-${this.#target.conversation}-${unique}`, sent: 0 };
  }
}

/** The gateway explains a `ProviderError` as it does any model's, and never quotes it. */
function explain(error: unknown): unknown {
  const unavailable = (message: string) =>
    new EngineError('harness_unavailable', message, { cause: error });
  if (isNamed(error, 'CredentialsProviderError')) {
    return unavailable('The server has no AWS credentials.');
  }
  if (!(error instanceof BedrockAgentCoreServiceException)) return error;

  // An exception inside a stream has no status.
  const status =
    error.$metadata?.httpStatusCode ?? (isNamed(error, 'ValidationException') ? 400 : 500);
  if (status === 401 || status === 403) {
    return unavailable(
      "AWS refused the server's credentials, or does not let them invoke this harness.",
    );
  }
  if (status === 404) return unavailable('AWS has no such harness.');
  const overQuota = isNamed(error, 'ServiceQuotaExceededException');
  return new ProviderError(overQuota ? 429 : status, error.message);
}
