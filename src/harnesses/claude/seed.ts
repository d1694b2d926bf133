import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from '@anthropic-ai/claude-agent-sdk';
import { groupResults } from '../../contract/messages.ts';
import type { Dialogue } from '../dialogue.ts';
import { type Block, envelope, toBlocks } from './wire.ts';

/** The last message, or all the results of the last step. */
export function promptOf(dialogue: Dialogue): Block[] {
  return groupResults(dialogue.history).at(-1)?.flatMap(toBlocks) ?? [];
}

/**
 * Writes all that comes before the prompt as a session file, and returns the options that resume
 * it. The file's format is no promise of the SDK's, which is why its version is pinned.
 */
export function seedSession(
  home: string,
  dialogue: Dialogue,
): Pick<Options, 'resume' | 'resumeSessionAt'> {
  const earlier = groupResults(dialogue.history).slice(0, -1);
  if (earlier.length === 0) return {};

  const session = { sessionId: randomUUID(), timestamp: new Date().toISOString() };
  const assistant = envelope(dialogue);
  const uuids = earlier.map(() => randomUUID());
  const lines = earlier.map((group, position) => {
    const content = group.flatMap(toBlocks);
    const message =
      group[0].role === 'assistant'
        ? { ...assistant, id: `msg_${uuids[position]}`, content }
        : { role: 'user', content };
    const place = { uuid: uuids[position], parentUuid: uuids[position - 1] ?? null };
    return `${JSON.stringify({ type: message.role, ...place, ...session, message })}\n`;
  });

  const file = join(home, 'seed.jsonl');
  writeFileSync(file, lines.join(''));
  // Without a place to resume at, the SDK would answer the last step's calls as interrupted.
  return { resume: file, resumeSessionAt: uuids.at(-1) };
}
