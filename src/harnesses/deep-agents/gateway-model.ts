import { ContextOverflowError } from '@langchain/core/errors';
import { BaseChatModel, type BindToolsInput } from '@langchain/core/language_models/chat_models';
import { AIMessage, type BaseMessage, SystemMessage } from '@langchain/core/messages';
import type { ChatResult } from '@langchain/core/outputs';
import type { Runnable } from '@langchain/core/runnables';
import { isLangChainTool } from '@langchain/core/tools';
import { convertToOpenAIFunction } from '@langchain/core/utils/function_calling';
import { hasCode } from '../../contract/errors.ts';
import type { ToolSpec } from '../../contract/messages.ts';
import type { Session } from './session.ts';

const specs = new WeakMap<object, ToolSpec>();

/**
 * The engine's ModelGateway as a LangChain model. Bound to tools it takes the agent's next step;
 * unbound it serves the harness's own calls. It sees only finished messages: the gateway publishes
 * the deltas itself.
 */
export class GatewayModel extends BaseChatModel {
  readonly #session: Session | undefined;

  /** The graph is built with a model that has no session; each turn swaps in its own. */
  constructor(session?: Session) {
    super({});
    this.#session = session;
  }

  override get profile() {
    return { maxInputTokens: this.#session?.contextWindow };
  }

  _llmType(): string {
    return 'harness-engine';
  }

  /** The agent only ever invokes the result, so a step skips the callback machinery of a Runnable. */
  override bindTools(tools: BindToolsInput[]) {
    const nativeTools = tools.filter(isLangChainTool).map(specOf);
    const invoke = async (messages: BaseMessage[]) => {
      const { ask, messages: map } = this.#boundSession();
      const step = await ask({
        method: 'model.step',
        ...this.#prompt(messages),
        nativeTools,
      }).catch(signalOverflow);
      return map.toLangChain(step);
    };
    return { invoke } as unknown as Runnable;
  }

  async _generate(messages: BaseMessage[]): Promise<ChatResult> {
    const { ask } = this.#boundSession();
    const text = await ask({ method: 'model.internal', ...this.#prompt(messages) });
    return { generations: [{ text, message: new AIMessage(text) }] };
  }

  #boundSession(): Session {
    if (!this.#session) throw new Error('The model was called outside a turn.');
    return this.#session;
  }

  #prompt(messages: BaseMessage[]) {
    const map = this.#boundSession().messages;
    const [first, ...rest] = messages;
    const hasSystem = SystemMessage.isInstance(first);
    return {
      system: hasSystem ? first.text : '',
      messages: (hasSystem ? rest : messages).map((message) => map.toEngine(message)),
    };
  }
}

function specOf(tool: Parameters<typeof convertToOpenAIFunction>[0]): ToolSpec {
  let spec = specs.get(tool);
  if (!spec) {
    const { name, description = '', parameters } = convertToOpenAIFunction(tool);
    const { $schema: _, ...inputSchema } = parameters as Record<string, unknown>;
    spec = { name, description, inputSchema };
    specs.set(tool, spec);
  }
  return spec;
}

/** The summariser catches this class, shortens the history and tries again. */
function signalOverflow(error: unknown): never {
  throw hasCode(error, 'context_overflow') ? new ContextOverflowError(error.message) : error;
}
