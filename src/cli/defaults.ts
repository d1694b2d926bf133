import { existsSync } from 'node:fs';
import { join } from 'node:path';

const host = '127.0.0.1';
const port = 8001;

export const DEFAULTS = { host, port, url: `http://${host}:${port}`, dataDir: '.harness-engine' };

const OWN_CONFIG = 'harness-engine.yaml';

export const EXAMPLES = join(import.meta.dirname, '../../examples/harness-engine.yaml');

export function findConfigFile(chosen: string | undefined): string {
  return chosen ?? (existsSync(OWN_CONFIG) ? OWN_CONFIG : EXAMPLES);
}
