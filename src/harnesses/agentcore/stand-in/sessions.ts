import { matchesGlob } from 'node:path';
import type {
  HarnessMessage,
  HarnessTool,
  InvokeHarnessRequest,
} from '@aws-sdk/client-bedrock-agentcore';
import type { StoredHarness } from './harnesses.ts';
import { callModel, type Frame } from './model.ts';
import { requireValid } from './refusal.ts';

const BUILT_IN_TOOLS = ['shell', 'file_operations'];

/** The data plane. A session keeps what it has been sent, but not a step that waits for results. */
export class Sessions {
  readonly #histories = new Map<string, HarnessMessage[]>();

  /** Refuses a bad request at once. The model is called as the result is read. */
  invoke(
    harness: StoredHarness,
    sessionId: string,
    request: Partial<InvokeHarnessRequest>,
    signal: AbortSignal,
  ): AsyncGenerator<Frame> {
    requireValid(harness.status === 'READY', `A harness that is ${harness.status}`);
    requireValid(/^[a-zA-Z0-9][\w-]{32,99}$/.test(sessionId), 'runtimeSessionId');
    const allowed = request.allowedTools ?? harness.allowedTools ?? ['*'];
    requireValid(
      allowed.every((pattern) => pattern.length <= 64),
      'allowedTools',
    );

    const messages = [...(this.#histories.get(sessionId) ?? []), ...(request.messages ?? [])];
    const alternates = messages.every(({ role }, index) => role !== messages[index - 1]?.role);
    requireValid(alternates && messages.at(-1)?.role === 'user', 'The order of the messages');
    this.#histories.set(sessionId, messages);

    const tools = allowedOf(request.tools ?? [], allowed);
    const { model = harness.model, systemPrompt = harness.systemPrompt } = request;
    const step = callModel({ model, systemPrompt, messages, tools } as typeof request, signal);
    return answeringUnknownCalls(step, tools);
  }
}

/** A plain name in the list stands for a built-in tool, and `@name` for one that was supplied. */
function allowedOf(supplied: HarnessTool[], patterns: string[]): HarnessTool[] {
  const matches = (name: string) => patterns.some((pattern) => matchesGlob(name, pattern));
  const builtIn = BUILT_IN_TOOLS.filter((name) => matches(name) || matches('@builtin'));
  return [
    ...builtIn.map((name) => ({ type: undefined, name })),
    ...supplied.filter(({ name }) => matches(`@${name}`)),
  ];
}

/** The real loop would go on to another step. The engine hangs up before that. */
async function* answeringUnknownCalls(step: AsyncGenerator<Frame>, tools: HarnessTool[]) {
  let unknown: string | undefined;
  for await (const frame of step) {
    const { start } = frame[1] as { start?: { toolUse: { toolUseId: string; name: string } } };
    if (start && !tools.some(({ name }) => name === start.toolUse.name)) {
      unknown = start.toolUse.toolUseId;
    }
    yield frame;
  }
  if (!unknown) return;
  const start = { toolResult: { toolUseId: unknown, status: 'error' } };
  yield ['messageStart', { role: 'user' }] satisfies Frame;
  yield ['contentBlockStart', { contentBlockIndex: 0, start }] satisfies Frame;
}
