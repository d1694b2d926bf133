import { randomUUID } from 'node:crypto';
import { globSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

const PREFIX = 'harness-worker-';

/** A path for one worker's own files, which is made only if its harness needs it. */
export function reserveScratch(root: string) {
  const path = join(root, `${PREFIX}${randomUUID()}`);
  // What cannot be removed now goes when the server next starts.
  const remove = () => void rm(path, { recursive: true, force: true }).catch(() => {});
  return { path, remove };
}

/** Removes what an earlier server's workers left, and nothing else that the folder may hold. */
export function sweepScratch(root: string): void {
  for (const name of globSync(`${PREFIX}*`, { cwd: root })) {
    rmSync(join(root, name), { recursive: true, force: true });
  }
}
