import { hasCode } from '../contract/errors.ts';
import { LIMITS } from '../contract/limits.ts';
import type { ToolResult } from '../contract/messages.ts';
import type { ConversationFiles } from '../files/conversation-files.ts';

const PREVIEW_CHARS = 2000;

/** Clients know a failure by the `ERROR: ` that opens each of these. */
export function failed(tool: string, reason: string): ToolResult {
  return {
    outcome: 'error',
    text: `ERROR: Tool '${tool}' failed: ${reason}\nYou can retry with different arguments or try a different approach.`,
  };
}

export function notRun(tool: string, reason: string): ToolResult {
  return { outcome: 'cancelled', text: `ERROR: Tool '${tool}' was not run: ${reason}.` };
}

export function outcomeUnknown(tool: string, reason: string): ToolResult {
  return {
    outcome: 'unknown',
    text: `ERROR: The outcome of tool '${tool}' is unknown: ${reason}. It may or may not have taken effect. Check before repeating it; a repeat needs a person's approval.`,
  };
}

/** Moves a long result to a file that the model can page through, and leaves a preview. */
export async function moveToFile(
  result: ToolResult,
  callId: string,
  files: ConversationFiles,
): Promise<ToolResult> {
  const { text } = result;
  const path = `/large_tool_results/${callId.replaceAll(/[^\w-]/g, '_')}`;
  // Files are read by the line, and JSON often comes as a single one.
  const wrapped = text.slice(0, LIMITS.fileChars).replaceAll(/[^\n]{1,1000}\n?/gu, endLine);
  const kept = Math.max(text.length, wrapped.length) > LIMITS.fileChars ? 'Its beginning' : 'It';
  let notice = `${kept} is saved at ${path}, with long lines wrapped. Read it in parts with read_file, or search it with grep.`;
  try {
    await files.write(path, wrapped.slice(0, LIMITS.fileChars));
  } catch (error) {
    if (!hasCode(error, 'file_refused')) throw error;
    notice = `It could not be saved: ${error.message}`;
  }
  const opening = result.outcome === 'success' ? '' : 'ERROR: ';
  // A cut may split a surrogate pair, and providers refuse half of one.
  const preview = `${text.slice(0, PREVIEW_CHARS)}\n...\n${text.slice(-PREVIEW_CHARS)}`;
  return {
    ...result,
    text: `${opening}Tool result too large (${text.length} characters). ${notice}\n\n${preview.toWellFormed()}`,
  };
}

function endLine(piece: string): string {
  return piece.endsWith('\n') ? piece : `${piece}\n`;
}
