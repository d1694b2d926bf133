import { readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  name: string;
  version: string;
}

/** The `package.json` in a folder that is given relative to `bench/`. */
export function readManifest(packageDir: string): Manifest {
  const file = join(import.meta.dirname, packageDir, 'package.json');
  return JSON.parse(readFileSync(file, 'utf8')) as Manifest;
}
