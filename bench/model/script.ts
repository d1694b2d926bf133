// What the client asks and the model answers. The prompt is the only thing that every server
// passes through unchanged, so it carries the model's instructions.

export interface Cue {
  /** The turn's position in its conversation, from 1. */
  turn: number;
  chunkDelayMs: number;
  /** How many calls the model makes, in one step, before it answers. */
  toolCalls: number;
}

export const MODEL_ID = 'mock-1';
// The Claude Agent SDK shapes its requests by the model's name, so it is given a real one.
export const CLAUDE_MODEL_ID = 'claude-sonnet-4-6';
export const SYSTEM_PROMPT = 'You are a helpful assistant.';

// The chunks all differ, so one that is lost, repeated or out of order changes the answer.
export const ANSWER_CHUNKS = Array.from({ length: 200 }, (_, index) =>
  index === 0 ? 'Answer:' : ` w${index}`,
);
export const ANSWER = ANSWER_CHUNKS.join('');

export const CALLED_TOOL = { server: 'server0', name: 'tool0' };
export const TOOL_RESULT = 'Found it. '.repeat(50);

export function writePrompt({ turn, chunkDelayMs, toolCalls }: Cue): string {
  const prompt = `This is turn ${turn}. Answer with ${chunkDelayMs} ms between chunks.`;
  return toolCalls > 0 ? `${prompt} First make ${toolCalls} calls.` : prompt;
}

const PROMPT = /This is turn (\d+)\. Answer with (\d+) ms between chunks\.(?: First make (\d+))?/;

export function readPrompt(prompt: string): Cue | undefined {
  const [, turn, chunkDelayMs, toolCalls = 0] = PROMPT.exec(prompt) ?? [];
  if (turn === undefined) {
    return undefined;
  }
  return { turn: Number(turn), chunkDelayMs: Number(chunkDelayMs), toolCalls: Number(toolCalls) };
}
