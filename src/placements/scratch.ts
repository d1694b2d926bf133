import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

/** A path for one worker's own files, which is made only if its harness needs it. */
export function reserveScratch(root: string) {
  const path = join(root, randomUUID());
  // What cannot be removed now goes when the server next starts.
  const remove = () => void rm(path, { recursive: true, force: true }).catch(() => {});
  return { path, remove };
}
