import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, globSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { OPTIONAL_PACKAGES } from '../contract/product.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(ROOT, 'node_modules/.cache/harness-engine');
const SOURCES = ['package*.json', 'src/{worker,harnesses,contract}/**/*.ts'];
const BUNDLER = fileURLToPath(new URL('bin/cli.mjs', import.meta.resolve('rolldown/package.json')));

/**
 * The worker's entry file, bundled once for each state of its sources. Loading an SDK module by
 * module would triple the time and memory that every conversation's process takes to start.
 */
export async function bundleWorker(): Promise<string> {
  const folder = join(CACHE, `worker-${sourceHash()}`);
  if (!existsSync(folder)) await build(folder);
  return join(folder, 'main.mjs');
}

function sourceHash(): string {
  const hash = createHash('sha256');
  for (const file of globSync(SOURCES, { cwd: ROOT }).toSorted()) {
    hash.update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex').slice(0, 16);
}

async function build(folder: string): Promise<void> {
  const staging = join(CACHE, `building-${randomUUID()}`);
  const flags = [
    '--platform=node',
    '--entryFileNames=[name].mjs',
    '--chunkFileNames=[name]-[hash].mjs',
    // A peer dependency may be missing, and finds its own files by where it is installed.
    `--external=${Object.keys(OPTIONAL_PACKAGES).join(',')}`,
    `--dir=${staging}`,
  ];
  try {
    // In a process of its own, so that the server does not keep the bundler's memory.
    await promisify(execFile)(process.execPath, [BUNDLER, 'src/worker/main.ts', ...flags], {
      cwd: ROOT,
    });
    renameSync(staging, folder);
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    // Another server may have finished the same bundle first.
    if (!existsSync(folder)) throw error;
  }
}
