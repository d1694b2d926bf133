import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The token that a server in this data folder made for itself, if one has. */
export function readSavedToken(dataDir: string): string | undefined {
  const path = join(dataDir, 'token');
  return (existsSync(path) && readFileSync(path, 'utf8').trim()) || undefined;
}

export function saveNewToken(dataDir: string): string {
  const token = randomBytes(32).toString('base64url');
  writeFileSync(join(dataDir, 'token'), `${token}\n`, { mode: 0o600 });
  return token;
}

/** Takes the same time whatever the guess. */
export function tokenMatcher(token: string): (guess: string) => boolean {
  const expected = hash('sha256', token, 'buffer');
  return (guess) => timingSafeEqual(hash('sha256', guess, 'buffer'), expected);
}
